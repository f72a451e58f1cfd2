// The colours of a row's series, and its values in words.
import type { Series, TimelineRow } from "../api";
import { fixed, formatHertz, formatNumber, formatPercent, formatWatts } from "../format";
import { seriesVariable, sleepVariable } from "../theme";

/** Not a colour: it stands for hatching. */
export const HATCHED = "--unknown";

interface Unit {
  color: number;
  text: (value: number) => string;
}

const DEGREES: Unit = { color: 1, text: (value) => `${fixed(value, 1)} °C` };
const UNITS: Record<string, Unit> = {
  MHz: { color: 3, text: (value) => formatHertz(value * 1e6) },
  W: { color: 5, text: formatWatts },
  C: DEGREES,
  "°C": DEGREES,
  "%": { color: 4, text: formatPercent },
};
const RUNNING_COLOR = 2;
/** Paused, throttled or held awake. */
const HINDERED_COLOR = 5;

const unitOf = (row: TimelineRow): Unit =>
  UNITS[row.unit ?? ""] ?? {
    color: RUNNING_COLOR,
    text: (value) => `${formatNumber(value)} ${row.unit ?? ""}`.trim(),
  };

/** The variable of a series' colour, which is the same at every zoom. */
export function colorOf(row: TimelineRow, series: Series): string {
  switch (row.kind) {
    case "activity":
      return seriesVariable(series.name === "running" ? RUNNING_COLOR : HINDERED_COLOR);
    case "states":
      return series.name === "unknown" ? HATCHED : sleepVariable(series.rank);
    case "rate":
      return seriesVariable(series.rank);
    case "level":
      return seriesVariable(unitOf(row).color + series.rank);
  }
}

export function valueText(row: TimelineRow, value: number): string {
  if (row.kind === "level") return unitOf(row).text(value);
  return row.kind === "rate" ? `${formatNumber(value)}/s` : formatPercent(value * 100);
}

/** Shares always go from 0 to 100%, which their group's heading says. */
export const hasOwnScale = (row: TimelineRow) => row.kind === "rate" || row.kind === "level";

export const byRank = (row: TimelineRow): Series[] =>
  [...row.series].sort((a, b) => a.rank - b.rank);

export interface LegendEntry {
  name: string;
  color: string;
}

export function legendOf(rows: readonly TimelineRow[]): LegendEntry[] {
  const entries = new Map<string, LegendEntry & { rank: number }>();
  for (const row of rows.filter((each) => each.kind !== "level" || each.series.length > 1)) {
    for (const series of row.series) {
      const color = colorOf(row, series);
      entries.set(`${color} ${series.name}`, { name: series.name, color, rank: series.rank });
    }
    if (row.kind === "states")
      entries.set(`${HATCHED} unknown`, { name: "unknown", color: HATCHED, rank: Infinity });
  }
  return [...entries.values()].sort((a, b) => a.rank - b.rank);
}
