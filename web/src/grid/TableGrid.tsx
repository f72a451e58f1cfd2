// A report's flat table as a grid that can be sorted and searched.
import { useMemo } from "preact/hooks";
import type { Row } from "../api";
import { Empty } from "../components/States";
import { matcher, type Table } from "../rows";
import { navigate, type UrlState } from "../url-state";
import { gridColumns } from "./columns";
import { Grid } from "./Grid";
import { nextSort, parseSort, sorted } from "./sort";

interface Props {
  label: string;
  table: Table;
  state: UrlState;
  search?: string;
  isSelected: (row: Row) => boolean;
  onSelect: (row: Row) => void;
  onOpen?: (row: Row) => void;
  mostRows?: number;
}

export function TableGrid({ table, state, search = "", isSelected, ...rest }: Props) {
  const option = `sort.${state.tab}.${table.name}`;
  const sort = parseSort(state.options[option], table);
  const columns = useMemo(() => gridColumns(table), [table]);
  const ordered = useMemo(() => sorted(table.rows, sort), [table, state.options[option]]);
  const rows = useMemo(
    () => (search ? ordered.filter(matcher(search)) : ordered),
    [ordered, search],
  );
  if (rows.length === 0) return <Empty title={`No row matches “${search}”`} />;
  const bar = table.layout === "ranked" && table.columns.find((column) => column.show === "bar");
  const shownSort = sort ?? (bar ? { name: bar.name, isDescending: true } : null);
  return (
    <Grid
      {...rest}
      // A new order or search starts at the top.
      top={`${state.options[option] ?? ""} ${search}`}
      columns={columns}
      rows={rows}
      selected={rows.findIndex(isSelected)}
      sort={shownSort}
      onSort={({ name }) =>
        navigate({ options: { [option]: nextSort(shownSort, name, table) } }, "replace")
      }
    />
  );
}
