// A grid's order, which the URL holds as a column's name, after "-" when it descends.
import type { Row } from "../api";
import type { Sort } from "./Grid";
import type { Table } from "../rows";

const collator = new Intl.Collator("en", { numeric: true });

export function parseSort(text: string | undefined, table: Table): Sort | null {
  const name = text?.replace(/^-/, "");
  return name !== undefined && table.columns.some((column) => column.name === name)
    ? { name, isDescending: name !== text }
    : null;
}

/** The first click on a heading puts large numbers first and text in order; the next reverses. */
export function nextSort(now: Sort | null, name: string, table: Table): string {
  const isText = table.columns.find((column) => column.name === name)?.type === "text";
  const isDescending = now?.name === name ? !now.isDescending : !isText;
  return isDescending ? `-${name}` : name;
}

/** Unknown values come last either way. */
export function sorted(rows: Row[], sort: Sort | null): Row[] {
  if (!sort) return rows;
  return [...rows].sort(({ [sort.name]: a }, { [sort.name]: b }) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const order = typeof a === "string" ? collator.compare(a, String(b)) : Number(a) - Number(b);
    return sort.isDescending ? -order : order;
  });
}
