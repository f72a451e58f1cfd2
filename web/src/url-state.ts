// The selection lives in the URL's fragment, so that Back and bookmarks work.
import { useEffect, useState } from "preact/hooks";
import type { TimeRange } from "./api";
import { takeToken } from "./transport";

export interface UrlState {
  /** A file in the opened folder; null for the navigator, or when one file was opened. */
  result: string | null;
  /** A tab of the result; without a result, "new" is the new analysis. */
  tab: string;
  metric: string;
  /** Each is KEY=VALUE or KEY!=VALUE. */
  filters: string[];
  /** Narrows every tab. */
  time: TimeRange | null;
  function: string | null;
  /** What only one tab reads, such as its zoom. Each tab uses names of its own. */
  options: Record<string, string>;
}

/** Options are merged into the present ones, and null removes one. */
export type Change = Partial<Omit<UrlState, "options">> & {
  options?: Record<string, string | null>;
};

const SHARED = new Set(["result", "tab", "metric", "filter", "time", "function"]);

export function parseRange(text: string | null | undefined): TimeRange | null {
  const [from = NaN, to = NaN] = (text ?? "").split(":").map(parseFloat);
  return from >= 0 && to > from && Number.isFinite(to) ? { from, to } : null;
}

export const rangeToText = ({ from, to }: TimeRange) =>
  `${Number(from.toFixed(9))}:${Number(to.toFixed(9))}`;

function parse(hash: string): UrlState {
  const params = new URLSearchParams(hash.slice(1));
  return {
    result: params.get("result"),
    tab: params.get("tab") ?? "summary",
    metric: params.get("metric") ?? "cpu",
    filters: params.getAll("filter"),
    time: parseRange(params.get("time")),
    function: params.get("function"),
    options: Object.fromEntries([...params].filter(([name]) => !SHARED.has(name))),
  };
}

/** The link to the present state with a change. Another result starts afresh. */
export function hrefOf(change: Change): string {
  const now = parse(location.hash);
  const base = change.result === undefined || change.result === now.result ? now : parse("");
  const next = { ...base, ...change };
  const pairs: [string, string | null][] = [
    ["result", next.result],
    ["tab", next.tab === "summary" ? null : next.tab],
    ["metric", next.metric === "cpu" ? null : next.metric],
    ...next.filters.map((filter): [string, string] => ["filter", filter]),
    ["time", next.time && rangeToText(next.time)],
    ["function", next.function],
    ...Object.entries({ ...base.options, ...change.options }),
  ];
  const known = pairs.filter((pair): pair is [string, string] => pair[1] !== null);
  return `#${new URLSearchParams(known).toString().replace(/%3A|%2C/g, decodeURIComponent)}`;
}

const CHANGED = "wattline-navigate";

/** "replace" is for changes too small for Back to step through, such as typing or panning. */
export function navigate(change: Change, how: "push" | "replace" = "push"): void {
  const href = hrefOf(change);
  if (href === (location.hash || "#")) return;
  if (how === "push") history.pushState(null, "", href);
  else history.replaceState(null, "", href);
  dispatchEvent(new Event(CHANGED));
}

export function useUrlState(): UrlState {
  const [state, setState] = useState(() => parse(location.hash));
  useEffect(() => {
    const update = () => {
      // A restarted server's address, pasted into this tab, changes only the fragment.
      if (takeToken()) location.reload();
      setState(parse(location.hash));
    };
    update();
    addEventListener("hashchange", update);
    addEventListener(CHANGED, update);
    return () => {
      removeEventListener("hashchange", update);
      removeEventListener(CHANGED, update);
    };
  }, []);
  return state;
}
