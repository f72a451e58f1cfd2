import type { TimelineRow } from "../api-types";

/** The rows of the first group, which are the threads or else the CPUs. */
export const firstGroup = (rows: readonly TimelineRow[]): TimelineRow[] =>
  rows.filter((row) => row.group === rows[0]?.group);

/** Lays rows on each other, for a picture without numbers. Of states, only being active counts. */
export function silhouetteOf(rows: readonly TimelineRow[]): TimelineRow | undefined {
  const values: number[] = [];
  for (const row of rows) {
    for (const series of row.series.filter(({ rank }) => row.kind !== "states" || rank === 0))
      series.values.forEach(
        (value, column) => (values[column] = (values[column] ?? 0) + (value ?? 0)),
      );
  }
  const series = [{ name: "", rank: 0, values }];
  return rows[0] && { ...rows[0], kind: "rate", max: Math.max(...values, 1e-9), series };
}
