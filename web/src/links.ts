// Where a row leads.
import { isExported, type Row } from "./api";
import { textIn } from "./rows";
import { type Change, navigate } from "./url-state";

/** Shows a row's function in another tab, at the row's line if it has one. */
export function toFunction(tab: "source" | "callers", row: Row, metric?: string): Change {
  return {
    tab,
    function: textIn(row, "function"),
    options: { file: textIn(row, "file"), line: textIn(row, "line"), address: null },
    ...(metric === undefined ? {} : { metric }),
    // An exported page holds functions only for the run as a whole.
    ...(isExported ? { filters: [] } : {}),
  };
}

export function openSource(row: Row, metric?: string): void {
  if (textIn(row, "function") !== null) navigate(toFunction("source", row, metric));
}

/** Makes a row's function the one that Source and Caller/callee show next. */
export function chooseFunction(row: Row, options: Change["options"] = {}): void {
  const chosen = toFunction("source", row);
  navigate({ function: chosen.function, options: { ...chosen.options, ...options } }, "replace");
}

/** Filters on one key are alternatives, so narrowing to a value drops the key's other values. */
export const narrowed = (filters: string[], key: string, value: string) => [
  ...filters.filter((filter) => !filter.startsWith(`${key}=`)),
  `${key}=${value}`,
];
