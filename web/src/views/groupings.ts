// The ways to group the bottom-up grid, and where a double click on a row leads.
import { isExported, type Row } from "../api";
import type { Option } from "../components/Choice";
import { titleOf } from "../format";
import { narrowed, toFunction } from "../links";
import { textIn } from "../rows";
import type { Change, UrlState } from "../url-state";

export const BY_FUNCTION = "function,module";

/** An exported page holds exactly these. */
const COMMON: Option[] = [
  [BY_FUNCTION, "Function"],
  ["process", "Process"],
  ["module", "Module"],
  ["thread,tid", "Thread"],
  ["file,line,function", "Source line"],
  ["cpu", "CPU"],
];

const TITLES: Record<string, string> = { class: "Java class", kind: "Kind of code" };
const COVERED = new Set(["tid", "line", "function", "process", "module", "thread", "cpu"]);
const ABOUT_WAKEUPS = new Set(["wakeups", "sleep-lost"]);
const ONLY_FOR_WAKEUPS = new Set(["cause", "source"]);

/** `subject` is the metric or view, and `current` may be any keys that a link names. */
export function groupings(keys: string[], subject: string, current: string): Option[] {
  const others = keys.filter(
    (key) =>
      !isExported &&
      !COVERED.has(key) &&
      key !== "stack" &&
      (ABOUT_WAKEUPS.has(subject) || !ONLY_FOR_WAKEUPS.has(key)),
  );
  const options = [...COMMON, ...others.map((key): Option => [key, TITLES[key] ?? titleOf(key)])];
  return !current || options.some(([by]) => by === current)
    ? options
    : [...options, [current, current]];
}

/** The key that a row is narrowed to, and the grouping that comes next. The first that fits wins. */
const DRILLS: [key: string, next: string][] = [
  ["tid", BY_FUNCTION],
  ["process", "module"],
  ["pid", "module"],
  ["file", "file,line,function"],
];

export function drill(state: UrlState, by: string, row: Row): Change | null {
  if (textIn(row, "function") !== null) return toFunction("source", row);
  const keys = by.split(",");
  const [key, next] = DRILLS.find(([each]) => keys.includes(each)) ?? [keys[0] ?? "", BY_FUNCTION];
  const value = textIn(row, key);
  if (value === null) return null;
  return {
    filters: narrowed(state.filters, key, value),
    options: { by: next === BY_FUNCTION ? null : next, search: null, row: null },
  };
}
