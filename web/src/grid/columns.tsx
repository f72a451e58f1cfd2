// Turns the columns of a report's table into those of a grid.
import type { Column, Row } from "../api";
import { Bar } from "../components/Bar";
import { baseName, formatCount, formatMeasure, formatPercent, titleOf, UNKNOWN } from "../format";
import { numberIn, shortName, type Table } from "../rows";
import type { GridColumn } from "./Grid";
import { widthFor } from "./measure";

/** Numbers that name something, and so have no separators. */
const IDENTIFIERS = new Set(["pid", "tid", "cpu", "line"]);
const SORT_MARK_WIDTH = 14;
const WIDEST_TEXT = 260;
const MEASURED_ROWS = 200;

export function headingOf({ name, title }: Column): string {
  // "self_wakeups" is plainly "Self": the header says which metric it is.
  const text = title?.trim() ?? titleOf(name.replace(/^(self|total)_(?!pct$).*/, "$1"));
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function cellText(row: Row, { name, type }: Column): string {
  const cell = row[name];
  if (cell == null) return UNKNOWN;
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell === "string" || IDENTIFIERS.has(name)) return String(cell);
  return type === "integer" ? formatCount(cell) : formatMeasure(name, cell);
}

function shortText(row: Row, column: Column): string {
  const text = cellText(row, column);
  if (column.show === "symbol") return shortName(row, column.name);
  return column.show === "path" && row[column.name] != null ? baseName(text) : text;
}

export function isShown(column: Column, rows: Row[]): boolean {
  if (column.show !== "if-known") return column.show !== "never";
  return rows.some((row) => row[column.name] != null && row[column.name] !== false);
}

function barColumn(column: Column): GridColumn<Row> {
  return {
    name: column.name,
    title: headingOf(column),
    width: 150,
    cell: (row) => (
      <>
        <span class="share">{formatPercent(numberIn(row, column.name))}</span>
        <Bar percent={numberIn(row, column.name)} />
      </>
    ),
  };
}

function gridColumn(column: Column, rows: Row[]): GridColumn<Row> {
  if (column.show === "bar") return barColumn(column);
  const title = headingOf(column);
  const isNumber = column.type === "integer" || column.type === "number";
  const texts = rows.slice(0, MEASURED_ROWS).map((row) => shortText(row, column));
  // A row further down may have a longer unit than those measured.
  if (column.name.endsWith("_s")) texts.push("00.0 ms");
  const wanted = Math.max(widthFor("heading", [title]) + SORT_MARK_WIDTH, widthFor("cell", texts));
  const isLong = column.show === "symbol" || (wanted > WIDEST_TEXT && column.show !== "path");
  return {
    name: column.name,
    title,
    isNumber,
    width: isNumber ? Math.max(wanted, 60) : Math.min(wanted, isLong ? 180 : 96),
    wanted: Math.min(wanted, WIDEST_TEXT),
    grow: isLong ? (column.show === "symbol" ? 2 : 1) : 0,
    cell: (row) => {
      const cell = row[column.name];
      const isFaint = cell == null || (cell === 0 && !IDENTIFIERS.has(column.name));
      return (
        <span
          class={`clip ${column.show}${isFaint ? " faint" : ""}`}
          title={isNumber ? undefined : cellText(row, column)}
        >
          {shortText(row, column)}
        </span>
      );
    },
  };
}

/** Puts the weights before the names, where they stay in view and close to a name's start. */
function weightsFirst(columns: GridColumn<Row>[]): GridColumn<Row>[] {
  const isWeight = ({ name }: GridColumn<Row>) => /^(self|total)_/.test(name);
  return [...columns.filter(isWeight), ...columns.filter((column) => !isWeight(column))];
}

export const gridColumns = (table: Table): GridColumn<Row>[] =>
  weightsFirst(
    table.columns
      .filter((column) => isShown(column, table.rows))
      .map((column) => gridColumn(column, table.rows)),
  );
