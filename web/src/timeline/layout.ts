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
  level: 38,
};
/** Rows are asked for in whole pages, so that scrolling seldom waits. */
const PAGE = 16;
/** The busiest threads. A longer list would push sleep states and power out of sight. */
const FOLDED_ROWS = 6;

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
  /** With those that folding hides. */
  rowCount: number;
  canFold: boolean;
  top: number;
  height: number;
}

/** `closed` and `unfolded` name groups. */
export function placeGroups(
  all: readonly TimelineRow[],
  closed: readonly string[],
  unfolded: readonly string[],
): Group[] {
  const listed = all.map((row, index) => ({ row, index }));
  let bottom = 0;
  return [...new Set(all.map((row) => row.group))].map((name, _, names) => {
    const members = listed.filter(({ row }) => row.group === name);
    const isOpen = !closed.includes(name);
    const isOfThreads = members.some(({ row }) => row.filter?.startsWith("tid="));
    const canFold = isOfThreads && names.length > 1 && members.length > FOLDED_ROWS + 2;
    const shown = canFold && !unfolded.includes(name) ? members.slice(0, FOLDED_ROWS) : members;
    let height = HEADING_HEIGHT;
    const rows = (isOpen ? shown : []).map((member): PlacedRow => {
      const placed = { ...member, top: height, height: ROW_HEIGHTS[member.row.kind] };
      height += placed.height;
      return placed;
    });
    const top = bottom;
    bottom += height;
    return { name, isOpen, rows, rowCount: members.length, canFold, top, height };
  });
}

/** The rows that reach into a span of pixels from the top of all groups. */
export function rowsInSight(group: Group, sight: Span): PlacedRow[] {
  const [start, end] = [sight.start - group.top, sight.end - group.top];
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
