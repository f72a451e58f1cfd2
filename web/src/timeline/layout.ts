// Where groups and rows lie, and which of them are in sight.
import type { TimelineRow } from "../api-types";
import type { Span } from "./columns";

/** In CSS pixels. The stylesheet takes them from here. */
export const NAMES_WIDTH = 232;
export const HEADING_HEIGHT = 28;
const ROW_HEIGHTS: Record<TimelineRow["kind"], number> = {
  activity: 26,
  states: 26,
  rate: 52,
  level: 44,
};
/** Rows are asked for in whole pages, so that scrolling seldom waits. */
const PAGE = 16;

export interface PlacedRow {
  row: TimelineRow;
  /** In the server's list. */
  index: number;
  /** From the top of its group. */
  top: number;
  height: number;
}

export interface Group {
  name: string;
  isOpen: boolean;
  rows: PlacedRow[];
  top: number;
  height: number;
}

export function placeGroups(rows: readonly TimelineRow[], closed: readonly string[]): Group[] {
  const groups = new Map<string, Group>();
  rows.forEach((row, index) => {
    const name = row.group;
    const group = groups.get(name) ?? emptyGroup(name, !closed.includes(name));
    groups.set(name, group);
    const height = ROW_HEIGHTS[row.kind];
    group.rows.push({ row, index, top: group.height, height });
    if (group.isOpen) group.height += height;
  });
  let top = 0;
  for (const group of groups.values()) {
    group.top = top;
    top += group.height;
  }
  return [...groups.values()];
}

function emptyGroup(name: string, isOpen: boolean): Group {
  return { name, isOpen, rows: [], top: 0, height: HEADING_HEIGHT };
}

/** The rows that reach into a span of pixels from the top of all groups. */
export function rowsInSight(group: Group, sight: Span): PlacedRow[] {
  const [start, end] = [sight.start - group.top, sight.end - group.top];
  if (!group.isOpen) return [];
  return group.rows.filter(({ top, height }) => top + height > start && top < end);
}

/** The spans of rows to ask for. A closed group between two open ones is left out. */
export function spansOf(rows: readonly Pick<PlacedRow, "index">[]): Span[] {
  const spans: Span[] = [];
  for (const index of rows.map((row) => row.index).sort((a, b) => a - b)) {
    const start = index - (index % PAGE);
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = start + PAGE;
    else spans.push({ start, end: start + PAGE });
  }
  return spans;
}
