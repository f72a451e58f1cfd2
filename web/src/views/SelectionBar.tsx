import { isExported, type Row } from "../api";
import { formatCount } from "../format";
import { narrowed, toFunction } from "../links";
import { type Table, textIn } from "../rows";
import { hrefOf, type UrlState } from "../url-state";

interface Props {
  state: UrlState;
  table: Table;
  row: Row | undefined;
  /** What it says while no function is selected. */
  hint: string;
}

/** The foot of a tab: the selected function's whole name, and where to go from it. */
export function SelectionBar({ state, table, row, hint }: Props) {
  const name = textIn(row, "function");
  return (
    <div class="selection-bar">
      {row && name !== null ? (
        <>
          <strong class="clip" title={name}>
            {name}
          </strong>
          <a href={hrefOf(toFunction("source", row))}>Source</a>
          <a href={hrefOf(toFunction("callers", row))}>Callers</a>
          {!isExported && (
            <a
              href={hrefOf({ filters: narrowed(state.filters, "stack", name) })}
              title="Keep only the stacks that hold this function, in every tab"
            >
              Filter to it
            </a>
          )}
        </>
      ) : (
        <span class="clip muted">{hint}</span>
      )}
      <span class="spacer" />
      {table.leftOut > 0 && (
        <span class="muted" title="A filter or a range of time brings them in">
          The lightest {formatCount(table.leftOut)} rows are left out
        </span>
      )}
    </div>
  );
}
