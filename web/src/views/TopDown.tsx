// Calls from each thread's entry down.
import { useMemo } from "preact/hooks";
import { linkTree } from "../call-tree";
import { Search } from "../components/Search";
import { TreeGrid } from "../grid/TreeGrid";
import { chooseFunction, openSource } from "../links";
import type { Table } from "../rows";
import type { TabProps } from "../tab-props";
import type { UrlState } from "../url-state";
import { useReport } from "../use-report";
import { SelectionBar } from "./SelectionBar";
import { WithTable } from "./WithTable";

function Calls({ state, table }: { state: UrlState; table: Table }) {
  const tree = useMemo(() => linkTree(table), [table]);
  const selected = tree.byId.get(state.options.call ?? "");
  return (
    <>
      <TreeGrid
        label="Top-down"
        table={table}
        tree={tree}
        search={state.options.search}
        selected={selected}
        onSelect={(node) => chooseFunction(node.row, { call: node.id })}
        onOpen={openSource}
      />
      <SelectionBar
        state={state}
        table={table}
        row={selected?.row}
        hint="Double-click a row, or press Enter, to see its source."
      />
    </>
  );
}

export function TopDown({ state, metric }: TabProps) {
  const answer = useReport(state, { view: "tree", metric: metric.name });
  return (
    <>
      <div class="toolbar">
        <span class="muted">
          <kbd>←</kbd> <kbd>→</kbd> close and open a call, <kbd>*</kbd> opens its hot path
        </span>
        <span class="spacer" />
        <Search state={state} />
      </div>
      <WithTable answer={answer}>{(table) => <Calls state={state} table={table} />}</WithTable>
    </>
  );
}
