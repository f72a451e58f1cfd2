import { api, type Report, type ReportQuery } from "./api";
import type { UrlState } from "./url-state";
import { type Answer, useAnswer } from "./use-answer";

/** More rows than this take longer to send than anyone would wait; the heaviest are kept. */
const MOST_ROWS = 30_000;

type Question = Omit<ReportQuery, "result">;

/** A question about what the header has chosen: the result, its filters and its range of time. */
export const queryOf = ({ result, filters, time }: UrlState, question: Question): ReportQuery => ({
  result,
  filters,
  time,
  limit: MOST_ROWS,
  ...question,
});

export function useReport(state: UrlState, question: Question): Answer<Report> {
  const query = queryOf(state, question);
  return useAnswer((signal) => api.report(query, signal), query);
}
