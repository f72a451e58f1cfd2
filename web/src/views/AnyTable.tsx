// Any table of any view, drawn from its layout alone.
import { useMemo, useState } from "preact/hooks";
import type { Column, Row } from "../api";
import { linkTree } from "../call-tree";
import { Button } from "../components/Button";
import { type Fact, Facts } from "../components/Facts";
import { Tiles } from "../components/Tiles";
import { formatCount, titleOf } from "../format";
import { cellText, headingOf, isShown } from "../grid/columns";
import { TableGrid } from "../grid/TableGrid";
import { TreeGrid } from "../grid/TreeGrid";
import { openSource, toFunction } from "../links";
import { type Table, textIn } from "../rows";
import { hrefOf, type UrlState } from "../url-state";

const MOST_ROWS = 16;
const ABOUT_CODE = new Set(["function", "file", "line"]);

interface Props {
  table: Table;
  state: UrlState;
  /** The metric under which a row's source is shown. */
  metric: string;
}

function factOf(row: Row, column: Column): Fact {
  const text = cellText(row, column);
  return [headingOf(column), column.name === "stack" ? text.replaceAll(";", " › ") : text];
}

/** What the grid leaves out of a row, or shortens. */
function Details({ table, row, metric, onClose }: Props & { row: Row; onClose: () => void }) {
  const facts = table.columns
    .filter(({ name, show }) => row[name] != null && ["never", "symbol", "path"].includes(show))
    .map((column) => factOf(row, column));
  if (facts.length === 0) return null;
  return (
    <div class="row-details" role="region" aria-label="Selected row">
      <Facts facts={facts} />
      {textIn(row, "function") !== null && (
        <a class="button" href={hrefOf(toFunction("source", row, metric))}>
          Show source
        </a>
      )}
      <Button kind="quiet" icon="close" label="Close the details" onClick={onClose} />
    </div>
  );
}

/** A trace has no stacks, and its empty columns of code would push the numbers aside. */
function withoutEmptyCode(table: Table): Table {
  const columns = table.columns.filter(
    ({ name }) => !ABOUT_CODE.has(name) || table.rows.some((row) => row[name] != null),
  );
  // Grouped by code alone, "n/a" is the row's only name.
  return columns.some(({ type }) => type === "text") ? { ...table, columns } : table;
}

function TableCard(props: Props) {
  const { state, metric } = props;
  const table = useMemo(() => withoutEmptyCode(props.table), [props.table]);
  const title = table.title ?? titleOf(table.name);
  const tree = useMemo(() => (table.layout === "tree" ? linkTree(table) : null), [table]);
  const [chosen, setChosen] = useState<Row | null>(null);
  const row = chosen && table.rows.includes(chosen) ? chosen : null;
  const shared = {
    label: title,
    table,
    search: state.options.search,
    mostRows: MOST_ROWS,
    onOpen: (each: Row) => openSource(each, metric),
  };
  return (
    <section class="card table-card">
      <h2>
        {title}
        <span class="muted">
          {formatCount(table.rows.length)}
          {table.leftOut > 0 && ` of ${formatCount(table.rows.length + table.leftOut)}`}
          {table.rows.length === 1 ? " row" : " rows"}
        </span>
      </h2>
      {tree ? (
        <TreeGrid
          {...shared}
          tree={tree}
          selected={tree.nodes.find((node) => node.row === row)}
          onSelect={(node) => setChosen(node.row)}
        />
      ) : (
        <TableGrid
          {...shared}
          state={state}
          isSelected={(each) => each === row}
          onSelect={setChosen}
        />
      )}
      {row && <Details {...props} row={row} onClose={() => setChosen(null)} />}
    </section>
  );
}

export function AnyTable(props: Props) {
  const { layout, columns, rows } = props.table;
  if (layout !== "facts") return <TableCard {...props} />;
  const shown = columns.filter((column) => isShown(column, rows));
  return (
    <Tiles
      tiles={shown.map((column) => ({
        name: headingOf(column),
        value: cellText(rows[0] ?? {}, column),
      }))}
    />
  );
}
