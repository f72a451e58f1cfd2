// Arithmetic on ranges of time, in seconds from the start of the run.
import type { TimeRange } from "../api-types";

/** Ticks are still a few nanoseconds apart at this zoom. */
export const SHORTEST_S = 20e-9;

export const lengthOf = (range: TimeRange): number => range.to - range.from;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const between = (a: number, b: number): TimeRange => ({
  from: Math.min(a, b),
  to: Math.max(a, b),
});

/** The time at a share of the way through a range. */
export const timeAt = (range: TimeRange, share: number): number =>
  range.from + share * lengthOf(range);

export const shareAt = (range: TimeRange, time: number): number =>
  (time - range.from) / lengthOf(range);

/** Slides a range into the run, and changes its length only if it must. */
export function confine(range: TimeRange, run: TimeRange): TimeRange {
  const length = Math.max(lengthOf(range), SHORTEST_S);
  if (length >= lengthOf(run)) return run;
  const from = clamp(range.from, run.from, run.to - length);
  return { from, to: from + length };
}

/** A factor below 1 zooms in. The time at `anchor`, a share of the width, stays where it is. */
export function zoom(view: TimeRange, factor: number, anchor: number, run: TimeRange): TimeRange {
  const length = Math.max(lengthOf(view) * factor, SHORTEST_S);
  const from = timeAt(view, anchor) - anchor * length;
  return confine({ from, to: from + length }, run);
}

export function pan(view: TimeRange, widths: number, run: TimeRange): TimeRange {
  return confine({ from: timeAt(view, widths), to: timeAt(view, 1 + widths) }, run);
}

/** A view of a range that leaves its edges in sight. */
export function frame(range: TimeRange, run: TimeRange): TimeRange {
  return confine({ from: timeAt(range, -0.05), to: timeAt(range, 1.05) }, run);
}

/** Drops the digits that are finer than a pixel, which nobody chose. */
export function roundToPixels(range: TimeRange, view: TimeRange, width: number): TimeRange {
  const digits = clamp(Math.ceil(-Math.log10(lengthOf(view) / width)), 0, 9);
  return { from: Number(range.from.toFixed(digits)), to: Number(range.to.toFixed(digits)) };
}

/** An event with some of its surroundings. An instant is seen ten times closer than before. */
export function surround(event: TimeRange, viewLength: number): TimeRange {
  const margin = lengthOf(event) || viewLength / 20;
  return { from: event.from - margin, to: event.to + margin };
}
