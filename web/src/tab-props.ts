import type { Info, Metric, ResultInfo } from "./api";
import type { UrlState } from "./url-state";

/** What a page without a result is given: the navigator and the new analysis. */
export interface PageProps {
  info: Info;
  state: UrlState;
}

/** What every tab of a result is given. A tab is a flex column that fills the window's rest. */
export interface TabProps extends PageProps {
  result: ResultInfo;
  /** The chosen one of `result.metrics`. */
  metric: Metric;
}
