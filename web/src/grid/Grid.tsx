// A grid that renders only the rows in view, and is one stop for the Tab key.
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../components/Icon";
import { useSize } from "../use-size";
import "./grid.css";

const ROW_HEIGHT = 24;
const HEAD_HEIGHT = 29;
const SPARE_ROWS = 8;

export interface GridColumn<T> {
  name: string;
  title: string;
  /** The least width in pixels. */
  width: number;
  /** Its share of the room that is left over. */
  grow?: number;
  /** Without `grow`: the width that it takes where there is room. */
  wanted?: number;
  isNumber?: boolean;
  cell: (row: T) => ComponentChildren;
}

export interface Sort {
  name: string;
  isDescending: boolean;
}

export interface RowTraits {
  class?: string;
  "aria-level"?: number;
  "aria-expanded"?: boolean;
}

interface Props<T> {
  label: string;
  role?: "grid" | "treegrid";
  columns: GridColumn<T>[];
  rows: readonly T[];
  /** -1 for none. The grid scrolls to it when it or `reveal` changes. */
  selected: number;
  reveal?: unknown;
  /** The grid scrolls to its top when this changes. */
  top?: string;
  onSelect: (row: T) => void;
  /** On a double click or Enter. */
  onOpen?: (row: T) => void;
  /** Returns whether it used the key. */
  onKey?: (key: string, row: T) => boolean;
  traits?: (row: T) => RowTraits;
  sort?: Sort | null;
  onSort?: (column: GridColumn<T>) => void;
  /** Makes the grid as tall as its rows, up to this many, instead of filling its parent. */
  mostRows?: number;
}

function Heading<T>({
  column,
  sort,
  onSort,
}: { column: GridColumn<T> } & Pick<Props<T>, "sort" | "onSort">) {
  const order =
    sort?.name !== column.name ? undefined : sort.isDescending ? "descending" : "ascending";
  const title = <span class="clip">{column.title}</span>;
  return (
    <div role="columnheader" class={column.isNumber ? "cell number" : "cell"} aria-sort={order}>
      {onSort ? (
        <button type="button" onClick={() => onSort(column)}>
          {title}
          {order && <Icon name={order === "descending" ? "down" : "up"} />}
        </button>
      ) : (
        title
      )}
    </div>
  );
}

/** Scrolls as little as it can to a row nearby, and puts a distant one in the middle. */
function scrollToRow(box: HTMLElement, index: number): void {
  const room = box.clientHeight - HEAD_HEIGHT;
  const top = index * ROW_HEIGHT;
  const nearest = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - room));
  box.scrollTop = Math.abs(nearest - box.scrollTop) > 2 * ROW_HEIGHT ? top - room / 2 : nearest;
}

export function Grid<T>(props: Props<T>) {
  const { columns, rows, selected, onSelect, onOpen, mostRows } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [scrollTop, setScrollTop] = useState(0);
  // A held key moves only this, because browsers limit how often the URL may change.
  const [held, setHeld] = useState<number | null>(null);
  const cursor = held ?? selected;

  useLayoutEffect(() => {
    if (box.current && cursor >= 0) scrollToRow(box.current, cursor);
    setScrollTop(box.current?.scrollTop ?? 0);
  }, [cursor, props.reveal]);
  // What this returns runs after the effect above, and not on the first render.
  useEffect(() => () => box.current?.scrollTo({ top: 0 }), [props.top]);

  const release = () => {
    const row = held === null ? undefined : rows[held];
    setHeld(null);
    if (row !== undefined) onSelect(row);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== box.current || event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 2);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    const next = Math.max(0, Math.min(rows.length - 1, cursor + (step ?? 0)));
    const row = rows[next];
    if (row === undefined) return;
    if (step !== undefined && event.repeat) setHeld(next);
    else if (step !== undefined) onSelect(row);
    else if (event.key === "Enter") onOpen?.(row);
    else if (!props.onKey?.(event.key, row)) return;
    event.preventDefault();
  };

  const first = Math.max(0, Math.min(rows.length, Math.floor(scrollTop / ROW_HEIGHT)) - SPARE_ROWS);
  const shown = rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const tracks = columns.map(
    ({ width, grow, wanted = width }) =>
      `minmax(${width}px, ${grow ? `${grow}fr` : `${wanted}px`})`,
  );
  const minWidth = columns.reduce((sum, column) => sum + column.width, 0);
  return (
    <div
      ref={box}
      class={mostRows ? "grid fitted" : "grid"}
      role={props.role ?? "grid"}
      aria-label={props.label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={
        cursor >= first && cursor < first + shown.length ? `${id}-${cursor}` : undefined
      }
      tabIndex={0}
      style={{
        "--tracks": tracks.join(" "),
        maxHeight: mostRows && HEAD_HEIGHT + mostRows * ROW_HEIGHT,
      }}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
      onKeyUp={release}
      onBlur={release}
    >
      <div class="row head" role="row" aria-rowindex={1} style={{ minWidth, height: HEAD_HEIGHT }}>
        {columns.map((column) => (
          <Heading key={column.name} column={column} sort={props.sort} onSort={props.onSort} />
        ))}
      </div>
      <div
        role="rowgroup"
        style={{ minWidth, height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}
      >
        {shown.map((row, offset) => {
          const index = first + offset;
          const traits = props.traits?.(row);
          return (
            <div
              {...traits}
              key={index}
              id={`${id}-${index}`}
              class={`row ${index % 2 ? "odd" : ""} ${traits?.class ?? ""}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === cursor}
              style={{ height: ROW_HEIGHT }}
              onClick={() => onSelect(row)}
              onDblClick={() => onOpen?.(row)}
            >
              {columns.map((column) => (
                <div
                  key={column.name}
                  role="gridcell"
                  class={column.isNumber ? "cell number" : "cell"}
                >
                  {column.cell(row)}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
