/** Arithmetic on ranges of time, in seconds from the start of the run. */

export interface Range {
  from: number;
  to: number;
}

/** Ticks are still a few nanoseconds apart at this zoom. */
export const SHORTEST_S = 20e-9;

export const lengthOf = (range: Range): number => range.to - range.from;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const between = (a: number, b: number): Range => ({
  from: Math.min(a, b),
  to: Math.max(a, b),
});

/** The time at a share of the way through a range. */
export const timeAt = (range: Range, share: number): number => range.from + share * lengthOf(range);

export const shareAt = (range: Range, time: number): number =>
  (time - range.from) / lengthOf(range);

/** Slides a range into the run, and changes its length only if it must. */
export function confine(range: Range, run: Range): Range {
  const length = Math.max(lengthOf(range), SHORTEST_S);
  if (length >= lengthOf(run)) return run;
  const from = clamp(range.from, run.from, run.to - length);
  return { from, to: from + length };
}

/** A factor below 1 zooms in. The time at `anchor`, a share of the width, stays where it is. */
export function zoom(view: Range, factor: number, anchor: number, run: Range): Range {
  const length = Math.max(lengthOf(view) * factor, SHORTEST_S);
  const from = timeAt(view, anchor) - anchor * length;
  return confine({ from, to: from + length }, run);
}

export function pan(view: Range, widths: number, run: Range): Range {
  return confine({ from: timeAt(view, widths), to: timeAt(view, 1 + widths) }, run);
}

/** A view of a range that leaves its edges in sight. */
export function frame(range: Range, run: Range): Range {
  return confine({ from: timeAt(range, -0.05), to: timeAt(range, 1.05) }, run);
}

const nanosecondText = (seconds: number): string => seconds.toFixed(9).replace(/\.?0+$/, "");

/** `FROM:TO`, as `--time` takes it. */
export const rangeText = (range: Range): string =>
  `${nanosecondText(range.from)}:${nanosecondText(range.to)}`;

/** Either end may be left out. Gives null for anything that is no part of the run. */
export function parseRange(text: string | null, run: Range): Range | null {
  const ends = text?.split(":");
  if (ends?.length !== 2) return null;
  const from = Math.max(ends[0] ? Number(ends[0]) : run.from, run.from);
  const to = Math.min(ends[1] ? Number(ends[1]) : run.to, run.to);
  return from < to ? { from, to } : null;
}

/** Drops the digits that are finer than a pixel, which nobody chose. */
export function roundToPixels(range: Range, view: Range, width: number): Range {
  const digits = clamp(Math.ceil(-Math.log10(lengthOf(view) / width)), 0, 9);
  return { from: Number(range.from.toFixed(digits)), to: Number(range.to.toFixed(digits)) };
}
