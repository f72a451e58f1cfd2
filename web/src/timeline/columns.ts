// Fits the server's columns to the pixels of a canvas.
import type { TimeRange } from "../api-types";
import { lengthOf, shareAt, timeAt } from "./range";

export type Values = readonly (number | null)[];

/** Pixels from `start` up to `end`, or rows. */
export interface Span {
  start: number;
  end: number;
}

/** The pixels of a view that an answer says something about. */
export function coveredPixels(answer: TimeRange, view: TimeRange, width: number): Span {
  const pixelAt = (time: number) =>
    Math.min(Math.max(Math.round(shareAt(view, time) * width), 0), width);
  return { start: pixelAt(answer.from), end: pixelAt(answer.to) };
}

/**
 * A value for each pixel, or NaN where there is none. Wide columns are stretched. Narrow ones are
 * averaged, since picking one of them would make short events come and go.
 */
export function resample(
  values: Values,
  answer: TimeRange,
  view: TimeRange,
  width: number,
): Float64Array {
  const pixels = new Float64Array(width).fill(NaN);
  const step = ((lengthOf(view) / lengthOf(answer)) * values.length) / width;
  const offset = shareAt(answer, view.from) * values.length;
  for (let x = 0; x < width; x++) {
    const first = Math.floor(offset + x * step + Math.min(step, 1) / 2);
    const end = Math.max(Math.round(offset + (x + 1) * step), first + 1);
    let [sum, count] = [0, 0];
    for (let column = first; column < end; column++) {
      const value = values[column];
      if (value === null || value === undefined) continue;
      sum += value;
      count++;
    }
    if (count > 0) pixels[x] = sum / count;
  }
  return pixels;
}

/** Stretches of equal pixels, each of which takes one call to draw. NaN makes none. */
export function* runsOf(pixels: Float64Array): Generator<Span & { value: number }> {
  for (let start = 0, end = 1; start < pixels.length; start = end++) {
    const value = pixels[start] ?? NaN;
    while (pixels[end] === value) end++;
    if (!Number.isNaN(value)) yield { start, end, value };
  }
}

/** The time within a few pixels of the pointer: a hand cannot aim at one. */
export function nearPointer(view: TimeRange, share: number, width: number): TimeRange {
  const reach = Math.max(1.5 / width, 1e-9 / lengthOf(view));
  return {
    from: Math.max(timeAt(view, share - reach), view.from),
    to: Math.min(timeAt(view, share + reach), view.to),
  };
}
