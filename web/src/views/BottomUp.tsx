// The heaviest functions, or processes, modules, threads or lines.
import type { Row } from "../api";
import { Choice } from "../components/Choice";
import { Search } from "../components/Search";
import { TableGrid } from "../grid/TableGrid";
import { chooseFunction } from "../links";
import { textIn } from "../rows";
import type { TabProps } from "../tab-props";
import { navigate } from "../url-state";
import { useReport } from "../use-report";
import { BY_FUNCTION, drill, groupings } from "./groupings";
import { SelectionBar } from "./SelectionBar";
import { WithTable } from "./WithTable";

export function BottomUp({ info, state, metric }: TabProps) {
  const by = state.options.by ?? BY_FUNCTION;
  const answer = useReport(state, { view: "hotspots", by, metric: metric.name });
  const keys = by.split(",");
  // The function itself is in the URL already.
  const restOf = (row: Row) =>
    keys
      .filter((key) => key !== "function")
      .map((key) => row[key])
      .join(",");
  const isSelected = (row: Row) =>
    (keys.includes("function") ? textIn(row, "function") === state.function : true) &&
    restOf(row) === state.options.row;
  const open = (row: Row) => {
    const change = answer.isLoading ? null : drill(state, by, row);
    if (change) navigate(change);
  };
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Group by"
          value={by}
          options={groupings(info.keys, metric.name, by)}
          onChange={(next) =>
            navigate({ options: { by: next === BY_FUNCTION ? null : next, row: null } })
          }
        />
        <span class="spacer" />
        <Search state={state} />
      </div>
      <WithTable answer={answer}>
        {(table) => (
          <>
            <TableGrid
              label="Bottom-up"
              table={table}
              state={state}
              search={state.options.search}
              isSelected={isSelected}
              onSelect={(row) => chooseFunction(row, { row: restOf(row) })}
              onOpen={open}
            />
            <SelectionBar
              state={state}
              table={table}
              row={table.rows.find(isSelected)}
              hint={`Double-click a row, or press Enter, to ${keys.includes("function") ? "see its source" : "look inside it"}.`}
            />
          </>
        )}
      </WithTable>
    </>
  );
}
