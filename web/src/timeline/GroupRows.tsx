import { isExported, type TimelineRow, type TimeRange } from "../api";
import { Icon } from "../components/Icon";
import { formatCount } from "../format";
import { navigate } from "../url-state";
import type { Group, PlacedRow } from "./layout";
import { HATCHED, hasOwnScale, legendOf, valueText } from "./look";
import { bandOf } from "./Marks";
import { Plot } from "./Plot";
import type { Strips } from "./use-strips";

export function Swatch({ color }: { color: string }) {
  if (color === HATCHED) return <span class="swatch tl-hatched" />;
  return <span class="swatch" style={{ background: `var(${color})` }} />;
}

function RowName({ row, filters }: { row: TimelineRow; filters: string[] }) {
  const { filter } = row;
  const name = (
    <>
      <span class="clip">{row.name}</span>
      {hasOwnScale(row) && row.series.length > 0 && (
        <span class="tl-scale">0 – {valueText(row, row.max)}</span>
      )}
    </>
  );
  if (filter === null || isExported) {
    return (
      <div class="tl-name" title={row.name}>
        {name}
      </div>
    );
  }
  const isOn = filters.includes(filter);
  // A click moves the filter from row to row.
  const key = filter.slice(0, filter.indexOf("=") + 1);
  const others = filters.filter((each) => !each.startsWith(key));
  return (
    <button
      type="button"
      class="tl-name"
      aria-pressed={isOn}
      title={`${row.name}\n${isOn ? "Remove the filter" : "Filter every tab by"} ${filter}`}
      onClick={() => navigate({ filters: isOn ? others : [...others, filter] })}
    >
      {name}
      <Icon name="filter" />
    </button>
  );
}

/** An event to outline in its row. */
export interface Outline {
  rowId: string;
  range: TimeRange;
}

interface Props {
  group: Group;
  inSight: PlacedRow[];
  strips: Strips;
  view: TimeRange;
  width: number;
  filters: string[];
  outlines: Outline[];
  onToggle: () => void;
  onFold: () => void;
}

export function GroupRows(props: Props) {
  const { group, inSight, strips, view, width } = props;
  const drawn = ({ row }: PlacedRow) => strips.newest.get(row.id)?.row ?? row;
  const whole = ({ row }: PlacedRow) => strips.whole.get(row.id)?.row ?? [];
  const legend = legendOf([...inSight.flatMap(whole), ...inSight.map(drawn)]);
  const showsShares = inSight.some(({ row }) => !hasOwnScale(row));
  return (
    <section class="tl-group" aria-label={group.name} style={{ height: group.height }}>
      <header class="tl-heading">
        <button type="button" class="tl-name" aria-expanded={group.isOpen} onClick={props.onToggle}>
          <Icon name={group.isOpen ? "down" : "right"} />
          <span class="clip">{group.name}</span>
          <span class="tl-count">{formatCount(group.rowCount)}</span>
        </button>
        <ul class="tl-legend" aria-label="Legend">
          {legend.map(({ name, color }) => (
            <li>
              <Swatch color={color} />
              {name}
            </li>
          ))}
          {group.isOpen && group.canFold && (
            <li>
              <button
                type="button"
                class="tl-fold"
                // Else it would start a drag across the rows.
                onPointerDown={(event) => event.stopPropagation()}
                onClick={props.onFold}
              >
                {group.rows.length < group.rowCount
                  ? `Busiest ${group.rows.length} · show all ${formatCount(group.rowCount)}`
                  : "Show only the busiest"}
              </button>
            </li>
          )}
          {showsShares && <li class="tl-scale">height: 0 – 100% of the time</li>}
        </ul>
      </header>
      {inSight.map((placed) => {
        const { row, top, height } = placed;
        return (
          <div key={row.id} class="tl-row" data-row={row.id} style={{ top, height }}>
            <RowName row={drawn(placed)} filters={props.filters} />
            <div class="tl-track">
              <Plot
                strip={strips.newest.get(row.id)}
                backdrop={strips.whole.get(row.id)}
                view={view}
                width={width}
                height={height - 1}
                label={`${group.name}: ${row.name}`}
              />
              {props.outlines.map(
                ({ rowId, range }) =>
                  rowId === row.id && <div class="tl-outline" style={bandOf(range, view)} />,
              )}
            </div>
          </div>
        );
      })}
    </section>
  );
}
