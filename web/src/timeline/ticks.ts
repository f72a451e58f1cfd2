// The time axis. It counts in whole nanoseconds, so that labels carry no rounding error.
import type { TimeRange } from "../api-types";
import { lengthOf, shareAt } from "./range";

export interface Tick {
  /** Of the width. */
  share: number;
  label: string;
}

export interface Axis {
  /** What labels are counted from, where they would be too long otherwise. */
  origin: string | null;
  ticks: Tick[];
}

const SECOND = 1e9;
const LEAST_GAP_PX = 84;
/** Beyond this many steps from the start, labels become offsets. */
const MOST_STEPS = 10_000;
const CLOCK_STEPS_S = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const UNITS = [
  { name: "s", ns: SECOND },
  { name: "ms", ns: 1e6 },
  { name: "µs", ns: 1e3 },
  { name: "ns", ns: 1 },
] as const;

function stepOfAtLeast(ns: number): number {
  if (ns > 10 * SECOND) {
    const seconds = CLOCK_STEPS_S.find((step) => step * SECOND >= ns);
    return (seconds ?? Math.ceil(ns / SECOND / 86_400) * 86_400) * SECOND;
  }
  const power = 10 ** Math.max(Math.floor(Math.log10(ns)), 0);
  return power * ([1, 2, 5].find((multiple) => multiple * power >= ns) ?? 10);
}

function clockLabel(ns: number): string {
  const seconds = Math.round(ns / SECOND);
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ] as const;
  const shown = parts.filter(([count]) => count > 0);
  return shown.map(([count, unit]) => `${count} ${unit}`).join(" ");
}

/** All labels of an axis get the unit of the largest, and as many decimals as the step needs. */
function label(ns: number, step: number, largest: number): string {
  if (ns === 0) return "0";
  if (step > 10 * SECOND) return clockLabel(ns);
  const unit = UNITS.find((candidate) => largest >= candidate.ns) ?? UNITS[3];
  const decimals = Math.max(Math.ceil(Math.log10(unit.ns / step) - 1e-9), 0);
  return `${(ns / unit.ns).toFixed(decimals)} ${unit.name}`;
}

export function axisOf(view: TimeRange, width: number): Axis {
  if (width <= 0 || lengthOf(view) <= 0) return { origin: null, ticks: [] };
  const step = stepOfAtLeast((lengthOf(view) * SECOND * LEAST_GAP_PX) / width);
  const [from, to] = [Math.round(view.from * SECOND), Math.round(view.to * SECOND)];
  const grain = 1000 ** Math.ceil(Math.log10((to - from) * 1.001) / 3);
  const origin = from / step > MOST_STEPS ? Math.floor(from / grain) * grain : 0;
  const ticks: Tick[] = [];
  for (let ns = Math.ceil(from / step) * step; ns <= to; ns += step) {
    const text = label(ns - origin, step, to - origin);
    ticks.push({ share: shareAt(view, ns / SECOND), label: origin ? `+${text}` : text });
  }
  return { origin: origin ? label(origin, grain, SECOND) : null, ticks };
}
