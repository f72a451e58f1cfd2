// The tab of a view that has no code of its own here.
import { useMemo } from "preact/hooks";
import { isExported, type ViewInfo } from "../api";
import { Choice } from "../components/Choice";
import { NoteList } from "../components/Notes";
import { Search } from "../components/Search";
import { Await } from "../components/States";
import { tablesOf } from "../rows";
import type { TabProps } from "../tab-props";
import { navigate } from "../url-state";
import { useReport } from "../use-report";
import { AnyTable } from "./AnyTable";
import { groupings } from "./groupings";
import { NoData } from "./NoData";
import { Residency } from "./Residency";

export function GenericTab({ info, state, result, metric, view }: TabProps & { view: ViewInfo }) {
  const option = `by.${view.name}`;
  const by = state.options[option];
  const answer = useReport(state, {
    view: view.name,
    by,
    metric: view.takes_metric ? metric.name : undefined,
  });
  // Facts come first, and alone they are not worth a page unless one is known.
  const tables = useMemo(
    () =>
      (answer.value ? tablesOf(answer.value) : [])
        .filter(({ rows }) => rows.some((row) => Object.values(row).some((cell) => cell !== null)))
        .sort((a, b) => Number(b.layout === "facts") - Number(a.layout === "facts")),
    [answer.value],
  );
  const fitting =
    result.metrics.find(({ name, available }) => available && name === view.name) ?? metric;
  return (
    <>
      <div class="toolbar">
        {view.takes_keys && !isExported && (
          <Choice
            label="Group by"
            value={by ?? ""}
            options={[["", "Default"], ...groupings(info.keys, view.name, by ?? "")]}
            onChange={(next) => navigate({ options: { [option]: next || null } })}
          />
        )}
        <span class="clip muted spacer">
          {view.description.charAt(0).toUpperCase() + view.description.slice(1)}
        </span>
        <Search state={state} />
      </div>
      <Await answer={answer}>
        {({ notes }) =>
          tables.length === 0 ? (
            <NoData notes={notes} />
          ) : (
            <div class="page cards">
              {tables[0] && <Residency table={tables[0]} />}
              {tables.map((table) => (
                <AnyTable key={table.name} table={table} state={state} metric={fitting.name} />
              ))}
              {notes.length > 0 && <NoteList notes={notes} />}
            </div>
          )
        }
      </Await>
    </>
  );
}
