// One typed function for each route in docs/api.md. A failure rejects with the server's words.
import type * as T from "./api-types";
import { type Params, request } from "./transport";

export type * from "./api-types";
export { isExported, NotExported } from "./transport";

type Value = string | number | readonly string[] | null | undefined;

function paramsOf(values: Record<string, Value>): Params {
  return Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().map((each): Params[number] => [name, String(each)]),
  );
}

const rangeText = (range?: T.TimeRange | null) =>
  range && `${range.from.toFixed(9)}:${range.to.toFixed(9)}`;

const get = <A>(route: string, values: Record<string, Value>, signal?: AbortSignal) =>
  request<A>(route, paramsOf(values), { signal });

const post = <A>(route: string, body: object, signal?: AbortSignal) =>
  request<A>(route, [], {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

export const api = {
  info: (signal?: AbortSignal) => get<T.Info>("info", {}, signal),
  result: (result: string | null, signal?: AbortSignal) =>
    get<T.ResultInfo>("result", { result }, signal),
  report: (query: T.ReportQuery, signal?: AbortSignal) =>
    get<T.Report>(
      "report",
      {
        result: query.result,
        view: query.view,
        by: query.by,
        filter: query.filters,
        time: rangeText(query.time),
        function: query.function,
        metric: query.metric === "cpu" ? null : query.metric,
        no_inline: query.noInline ? 1 : null,
        limit: query.limit,
      },
      signal,
    ),
  timeline: (query: T.TimelineQuery, signal?: AbortSignal) =>
    get<T.Timeline>(
      "timeline",
      {
        result: query.result,
        pixels: query.pixels,
        time: rangeText(query.time),
        filter: query.filters,
        first_row: query.firstRow,
        row_count: query.rowCount,
      },
      signal,
    ),
  event: (
    result: string | null,
    row: string,
    time: T.TimeRange,
    signal?: AbortSignal,
    filters?: readonly string[],
  ) =>
    get<T.TimelineEvent | null>(
      "event",
      { result, row, time: rangeText(time), filter: filters },
      signal,
    ),

  results: (signal?: AbortSignal) => get<T.Report>("results", {}, signal),
  rename: (result: string, name: string) => post<{ result: string }>("rename", { result, name }),
  delete: (result: string) => post<object>("delete", { result }),
  import: (file: File, signal?: AbortSignal) =>
    request<{ result: string }>("import", [["name", file.name]], {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: file,
      signal,
    }),
  analyses: (signal?: AbortSignal) => get<T.Analyses>("analyses", {}, signal),
  saveAnalysis: (analysis: Pick<T.Analysis, "name" | "description" | "knobs">) =>
    post<object>("analyses", analysis),
  processes: (signal?: AbortSignal) => get<{ processes: T.Process[] }>("processes", {}, signal),
  commandLine: (recording: T.Recording, signal?: AbortSignal) =>
    post<{ command_line: string }>("command-line", recording, signal),
  record: (recording: T.Recording) => post<T.RecordStatus>("record", recording),
  recordStatus: (signal?: AbortSignal) => get<T.RecordStatus>("record", {}, signal),
  stop: () => post<T.RecordStatus>("stop", {}),
};
