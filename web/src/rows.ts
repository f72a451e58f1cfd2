// Reading a report's rows, whose columns are only known at run time.
import type { Report, Row, TableLayout } from "./api";
import { baseName, UNKNOWN } from "./format";

export function numberIn(row: Row | undefined, name: string): number | null {
  const cell = row?.[name];
  return typeof cell === "number" ? cell : null;
}

export function textIn(row: Row | undefined, name: string): string | null {
  const cell = row?.[name];
  return cell == null ? null : String(cell);
}

/** A name up to this long is shown as written: its brackets may not be C++'s. */
const SHORT_ENOUGH = 20;

export function shortName(row: Row, column = "function"): string {
  const name = textIn(row, column) ?? UNKNOWN;
  return name.length <= SHORT_ENOUGH ? name : (textIn(row, `${column}_short`) ?? name);
}

/** Such as "poller.c:23". */
export function placeOf(row: Row): string | null {
  const file = textIn(row, "file");
  return file && [baseName(file), textIn(row, "line") ?? []].flat().join(":");
}

/** Whether a row's text holds the words searched for, in any case. */
export function matcher(search: string): (row: Row) => boolean {
  const wanted = search.toLowerCase();
  return (row) =>
    Object.values(row).some(
      (cell) => typeof cell === "string" && cell.toLowerCase().includes(wanted),
    );
}

export interface Table extends Omit<TableLayout, "rows"> {
  name: string;
  rows: Row[];
  /** How many of the lightest rows the limit cut off. */
  leftOut: number;
}

export const tablesOf = (report: Report): Table[] =>
  Object.entries(report.layout).map(([name, layout]) => {
    const rows = report.tables[name] ?? [];
    return { ...layout, name, rows, leftOut: layout.rows - rows.length };
  });

const ABOUT_CODE = ["function", "module"];

/** Whether the table is about code, and its one row names none. */
export function lacksStacks({ rows: [row, ...others] }: Table): boolean {
  if (!row || others.length > 0) return false;
  return ABOUT_CODE.some((key) => key in row) && ABOUT_CODE.every((key) => row[key] == null);
}

const NO_TABLE: Table = {
  name: "",
  title: null,
  picked: null,
  layout: "ranked",
  is_detail: false,
  columns: [],
  rows: [],
  leftOut: 0,
};

export const firstTable = (report: Report | undefined): Table =>
  (report && tablesOf(report)[0]) ?? NO_TABLE;
