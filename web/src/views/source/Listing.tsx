// Source lines or instructions, each with its heat.
import { useMemo } from "preact/hooks";
import type { Row } from "../../api";
import { formatMeasure, formatPercent } from "../../format";
import { Grid, type GridColumn } from "../../grid/Grid";
import { widthFor } from "../../grid/measure";
import { numberIn, placeOf, type Table, textIn } from "../../rows";
import { highlight, type Language } from "./highlight";

const WIDEST_CODE = 1400;

export const heatOf = (row: Row | undefined) => numberIn(row, "total_pct") ?? 0;

export const hottestOf = (rows: Row[]) =>
  rows.reduce<Row | undefined>(
    (best, row) => (!best || heatOf(row) > heatOf(best) ? row : best),
    undefined,
  );

/** Puts a heading before each file's lines, since inlining can bring in several. */
function withHeadings(rows: Row[]): Row[] {
  if (rows.every((row) => row.file === rows[0]?.file)) return rows;
  return rows.flatMap((row, index) =>
    row.file === rows[index - 1]?.file ? [row] : [{ heading: row.file ?? "Unknown file" }, row],
  );
}

function columnsOf(table: Table, language: Language): GridColumn<Row>[] {
  const hottest = heatOf(hottestOf(table.rows));
  const self = table.columns.find(({ name }) => /^self_(?!pct$)/.test(name))?.name ?? "";
  const widthOf = (name: string, title: string) => {
    const texts = table.rows.map((row) => (textIn(row, name) ?? "").replaceAll("\t", "    "));
    const longest = texts.reduce((most, text) => (text.length > most.length ? text : most), "");
    return Math.max(widthFor("code", [longest]), widthFor("heading", [title]));
  };
  const gutter = (name: string, title: string): GridColumn<Row> => ({
    name,
    title,
    width: widthOf(name, title),
    isNumber: true,
    cell: (row) => (
      <span class="code faint" title={placeOf(row) ?? undefined}>
        {row[name]}
      </span>
    ),
  });
  return [
    {
      name: "total",
      title: "Total %",
      width: 72,
      isNumber: true,
      cell: (row) =>
        heatOf(row) > 0 && (
          <span class="heat" style={{ "--heat-share": `${12 + (58 * heatOf(row)) / hottest}%` }}>
            {formatPercent(heatOf(row))}
          </span>
        ),
    },
    {
      name: "self",
      title: "Self",
      width: 78,
      isNumber: true,
      cell: (row) => (row[self] ? formatMeasure(self, numberIn(row, self)) : null),
    },
    ...(language === "assembly" ? [gutter("address", "Address")] : []),
    gutter("line", "Line"),
    {
      name: "text",
      title: language === "assembly" ? "Instruction" : "Code",
      width: Math.min(widthOf("text", "Instruction"), WIDEST_CODE),
      grow: 1,
      cell: (row) =>
        row.heading ? (
          <strong class="clip">{row.heading}</strong>
        ) : (
          <span class="code clip">{highlight(textIn(row, "text") ?? "", language)}</span>
        ),
    },
  ];
}

interface Props {
  label: string;
  language: Language;
  table: Table;
  selected: Row | undefined;
  reveal: number;
  isLinked?: (row: Row) => boolean;
  onSelect: (row: Row) => void;
}

export function Listing({ language, table, selected, isLinked, onSelect, ...rest }: Props) {
  const columns = useMemo(() => columnsOf(table, language), [table]);
  const rows = useMemo(
    () => (language === "source" ? withHeadings(table.rows) : table.rows),
    [table],
  );
  const at = selected ? rows.indexOf(selected) : -1;
  // A heading cannot be selected, so the selection steps over it.
  const select = (row: Row) => {
    const index = rows.indexOf(row);
    onSelect(
      (row.heading ? (rows[index === at - 1 ? index - 1 : index + 1] ?? selected) : row) ?? row,
    );
  };
  return (
    <Grid
      {...rest}
      columns={columns}
      rows={rows}
      selected={at}
      onSelect={select}
      traits={(row) => ({ class: row.heading ? "heading" : isLinked?.(row) ? "linked" : "" })}
    />
  );
}
