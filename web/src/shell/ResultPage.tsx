// An open result: the header, the tabs, and the chosen tab's body.
import { useErrorBoundary, useMemo } from "preact/hooks";
import { api, type ResultInfo } from "../api";
import { Choice } from "../components/Choice";
import { Await, Empty, Failure } from "../components/States";
import type { PageProps } from "../tab-props";
import { navigate } from "../url-state";
import { toError, useAnswer } from "../use-answer";
import { NoMetric } from "../views/NoData";
import { Filters } from "./Filters";
import { TabBar } from "./TabBar";
import { type Tab, tabsOf } from "./tabs";
import { TopBar } from "./TopBar";

function TabBody({
  tab,
  result,
  ...page
}: PageProps & { tab: Tab | undefined; result: ResultInfo }) {
  const [fault, retry] = useErrorBoundary((cause) => console.error(cause)) as [unknown, () => void];
  const metric = result.metrics.find(({ name }) => name === page.state.metric) ?? result.metrics[0];
  if (fault) return <Failure error={toError(fault)} retry={retry} />;
  if (!tab || !metric) return <Empty title={`There is no tab “${page.state.tab}”`} />;
  const Body = tab.takesMetric && !metric.available ? NoMetric : tab.Body;
  return <Body {...page} result={result} metric={metric} />;
}

export function ResultPage(props: PageProps) {
  const { info, state } = props;
  const answer = useAnswer((signal) => api.result(state.result, signal), state.result);
  const tabs = useMemo(() => tabsOf(info), [info]);
  const tab = tabs.find(({ name }) => name === state.tab);
  return (
    <>
      <TopBar name={state.result ?? info.result} hasNavigator={info.can_change}>
        <Filters {...props} />
        {tab?.takesMetric && answer.value && (
          <Choice
            label="Metric"
            value={state.metric}
            options={answer.value.metrics.map(({ name, title, available }) => [
              name,
              available ? title : `${title} (not recorded)`,
            ])}
            onChange={(metric) => navigate({ metric })}
          />
        )}
      </TopBar>
      <TabBar tabs={tabs} current={tab} />
      <main id="tab-panel" class="pane" role="tabpanel" aria-labelledby={tab && `tab-${tab.name}`}>
        <Await answer={answer}>
          {(result) => <TabBody key={state.tab} {...props} tab={tab} result={result} />}
        </Await>
      </main>
    </>
  );
}
