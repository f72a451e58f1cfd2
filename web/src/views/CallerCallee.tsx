// One function, with the calls that lead to it and those that it makes.
import { useMemo, useState } from "preact/hooks";
import type { Row } from "../api";
import { linkTree } from "../call-tree";
import { Search } from "../components/Search";
import { TableGrid } from "../grid/TableGrid";
import { TreeGrid } from "../grid/TreeGrid";
import { chooseFunction, openSource, toFunction } from "../links";
import { shortName, type Table, textIn } from "../rows";
import type { TabProps } from "../tab-props";
import { navigate } from "../url-state";
import { useReport } from "../use-report";
import { BY_FUNCTION } from "./groupings";
import { SelectionBar } from "./SelectionBar";
import { WithTable } from "./WithTable";

const LISTED_COLUMNS = new Set(["function", "module", "self_pct", "total_pct"]);

function Relatives({ label, table }: { label: string; table: Table }) {
  const tree = useMemo(() => linkTree(table), [table]);
  const [selected, setSelected] = useState("");
  return (
    <TreeGrid
      label={label}
      table={table}
      tree={tree}
      opensHotPath={false}
      selected={tree.byId.get(selected)}
      onSelect={(node) => setSelected(node.id)}
      onOpen={(row) => navigate(toFunction("callers", row))}
    />
  );
}

function Side({
  state,
  metric,
  view,
  label,
  row,
}: TabProps & { view: string; label: string; row: Row }) {
  const answer = useReport(state, { view, function: textIn(row, "function"), metric: metric.name });
  return (
    <section class="pane">
      <h2 class="pane-title">
        {label} <span class="clip muted">of {shortName(row)}</span>
      </h2>
      <WithTable answer={answer} hidesNotes>
        {(table) => <Relatives label={label} table={table} />}
      </WithTable>
    </section>
  );
}

function Functions({ table, ...props }: TabProps & { table: Table }) {
  const { state } = props;
  const list = useMemo(
    (): Table => ({
      ...table,
      columns: table.columns
        .filter(({ name }) => LISTED_COLUMNS.has(name))
        .map((column) => (column.show === "bar" ? { ...column, show: "plain" } : column)),
    }),
    [table],
  );
  // Several modules can have a function of one name, and each has a row.
  const named = table.rows.filter((each) => each.function === state.function);
  const row =
    state.function === null
      ? (table.rows[0] ?? {})
      : (named.find((each) => each.module === state.options.module) ??
        named[0] ?? { function: state.function });
  return (
    <>
      <div class="split calls">
        <TableGrid
          label="Functions"
          table={list}
          state={state}
          search={state.options.search}
          isSelected={(each) => each === row}
          onSelect={(each) => chooseFunction(each, { module: textIn(each, "module") })}
          onOpen={openSource}
        />
        <div class="split down">
          <Side {...props} view="callers" label="Callers" row={row} />
          <Side {...props} view="tree" label="Callees" row={row} />
        </div>
      </div>
      <SelectionBar state={state} table={table} row={row} hint="" />
    </>
  );
}

export function CallerCallee(props: TabProps) {
  const answer = useReport(props.state, {
    view: "hotspots",
    by: BY_FUNCTION,
    metric: props.metric.name,
  });
  return (
    <>
      <div class="toolbar">
        <span class="muted">
          Choose a function. Double-click a caller or a callee to move to it.
        </span>
        <span class="spacer" />
        <Search state={props.state} />
      </div>
      <WithTable answer={answer}>{(table) => <Functions {...props} table={table} />}</WithTable>
    </>
  );
}
