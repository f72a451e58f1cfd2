// The exact event at a place in a row.
import { api, isExported, type TimelineEvent, type TimeRange } from "../api";
import type { UrlState } from "../url-state";
import { useAnswer } from "../use-answer";

export interface Place {
  rowId: string;
  range: TimeRange;
}

/** Resolves unless the question has changed by then. */
const rest = (ms: number, signal: AbortSignal) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => clearTimeout(timer));
  });

export const rangeOfEvent = (event: TimelineEvent): TimeRange => ({
  from: event.start_s,
  to: event.start_s + (event.duration_s ?? 0),
});

/** Asks once the place has stayed the same for `delayMs`. Never gives another place's event. */
export function useEvent({ result, filters }: UrlState, place: Place | null, delayMs: number) {
  const { value, error, isLoading } = useAnswer(
    async (signal) => {
      if (!place || isExported) return null;
      await rest(delayMs, signal);
      const event = await api.event(result, place.rowId, place.range, signal, filters);
      return event && { event, rowId: place.rowId, range: rangeOfEvent(event) };
    },
    [result, filters, place],
  );
  // While the pointer moves within one long event, it stays.
  const stillHolds =
    value?.rowId === place?.rowId &&
    (value?.range.from ?? Infinity) <= (place?.range.from ?? 0) &&
    (place?.range.to ?? Infinity) <= (value?.range.to ?? 0);
  return { found: (!isLoading || stillHolds ? value : null) ?? null, error };
}
