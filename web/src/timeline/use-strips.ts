// Fetches the rows in sight, one request at a time. What was asked for meanwhile is skipped, so
// the server never falls behind a turning wheel.
import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Timeline, type TimelineQuery, type TimelineRow } from "../api";
import { toError } from "../use-answer";
import type { Span } from "./columns";
import type { Strip } from "./draw";

export interface Strips {
  /** Undefined until the first answer. */
  rows: TimelineRow[] | undefined;
  /** By row id: the newest values, and the newest for the whole run. */
  newest: ReadonlyMap<string, Strip>;
  whole: ReadonlyMap<string, Strip>;
  /** The question that was last answered, and for which spans. */
  question: string;
  answered: Span[];
  /** Values that were fetched under other filters are not shown. */
  filters: string;
  error?: Error;
}

const NOTHING: Strips = {
  rows: undefined,
  newest: new Map(),
  whole: new Map(),
  question: "",
  answered: [],
  filters: "",
};
/** More than fit on any screen. */
const MOST_KEPT = 1024;
const MOST_SPANS = 12;

function withRows(kept: ReadonlyMap<string, Strip>, answer: Timeline): Map<string, Strip> {
  const strips = new Map(kept);
  const range = { from: answer.from_s, to: answer.to_s };
  for (const row of answer.rows.filter(({ series }) => series.length > 0)) {
    strips.delete(row.id);
    strips.set(row.id, { row, range });
  }
  return new Map([...strips].slice(-MOST_KEPT));
}

function merge(old: Strips, query: TimelineQuery, span: Span, answer: Timeline): Strips {
  const [question, filters] = [JSON.stringify(query), JSON.stringify(query.filters)];
  const base = old.filters === filters ? old : NOTHING;
  const newest = withRows(base.newest, answer);
  // A row with nothing in this range has no series, and its old values must go.
  const range = { from: answer.from_s, to: answer.to_s };
  for (const row of answer.rows.slice(span.start, span.end)) newest.set(row.id, { row, range });
  return {
    rows: answer.rows,
    newest,
    whole: query.time ? base.whole : withRows(base.whole, answer),
    question,
    answered: [...(old.question === question ? old.answered.slice(-MOST_SPANS) : []), span],
    filters,
  };
}

/** `spansIn` says which of the rows are wanted. */
export function useStrips(query: TimelineQuery, spansIn: (rows: TimelineRow[]) => Span[]) {
  const [strips, setStrips] = useState(NOTHING);
  const asking = useRef<AbortController | null>(null);
  const question = JSON.stringify(query);
  const isCurrent = strips.question === question;
  const wanted = strips.rows ? spansIn(strips.rows) : [];
  const missing = (wanted.length > 0 ? wanted : [{ start: 0, end: 32 }]).find(
    ({ start, end }) =>
      !isCurrent || !strips.answered.some((span) => span.start <= start && end <= span.end),
  );
  const error = isCurrent ? strips.error : undefined;

  useEffect(() => {
    if (!missing || error || asking.current || query.pixels <= 0) return;
    const { signal } = (asking.current = new AbortController());
    const settle = (update: (old: Strips) => Strips) => {
      asking.current = null;
      if (!signal.aborted) setStrips(update);
    };
    const rows = { firstRow: missing.start, rowCount: missing.end - missing.start };
    api.timeline({ ...query, ...rows }, signal).then(
      (answer) => settle((old) => merge(old, query, missing, answer)),
      (cause: unknown) => settle((old) => ({ ...old, question, error: toError(cause) })),
    );
  });
  useEffect(() => () => asking.current?.abort(), []);

  const retry = () => setStrips((old) => ({ ...old, question: "" }));
  return { strips, error, isLoading: missing !== undefined && !error, retry };
}
