// Each CPU's time in its sleep states or at its frequencies, as one bar a CPU.
import type { Row } from "../api";
import { formatHertz, formatPercent, formatSeconds } from "../format";
import { numberIn, type Table, textIn } from "../rows";
import { sleepVariable } from "../theme";

const UNKNOWN = "unknown";
const NARROWEST_LABEL_PCT = 14;
const MOST_IN_LEGEND = 14;

interface Scale {
  nameOf: (row: Row) => string;
  /** The colour of each name, in the legend's order. */
  colours: (rows: Row[]) => Map<string, string>;
}

/** Each CPU lists its states from shallow to deep, but only those that it was in. */
function statesInOrder(rows: Row[]): string[] {
  const order = ["active"];
  let at = 0;
  rows.forEach((row, index) => {
    const name = SLEEP.nameOf(row);
    if (row.cpu !== rows[index - 1]?.cpu) at = 0;
    if (name === UNKNOWN) return;
    if (!order.includes(name)) order.splice(at + 1, 0, name);
    at = order.indexOf(name);
  });
  return order;
}

const SLEEP: Scale = {
  nameOf: (row) => textIn(row, "state") ?? UNKNOWN,
  colours: (rows) =>
    new Map(statesInOrder(rows).map((name, rank) => [name, `var(${sleepVariable(rank)})`])),
};

const speedName = (mhz: number | null) => (mhz === null ? UNKNOWN : formatHertz(mhz * 1e6));

const FREQUENCY: Scale = {
  nameOf: (row) => speedName(numberIn(row, "mhz")),
  colours(rows) {
    const speeds = [...new Set(rows.flatMap((row) => numberIn(row, "mhz") ?? []))];
    const shade = (rank: number) =>
      `color-mix(in oklab, var(--fast) ${(100 * rank) / Math.max(speeds.length - 1, 1)}%, var(--slow))`;
    return new Map(speeds.sort((a, b) => a - b).map((mhz, rank) => [speedName(mhz), shade(rank)]));
  },
};

const SCALES: Record<string, Scale> = { idle: SLEEP, frequency: FREQUENCY };

function Part({ row, name, colour }: { row: Row; name: string; colour: string }) {
  const percent = numberIn(row, "residency_pct") ?? 0;
  return (
    <span
      style={{ width: `${percent}%`, background: colour }}
      title={`${name}: ${formatSeconds(numberIn(row, "residency_s"))}, ${formatPercent(percent)}`}
    >
      {percent >= NARROWEST_LABEL_PCT && <span>{`${name} · ${formatPercent(percent)}`}</span>}
    </span>
  );
}

/** Draws nothing for other tables. */
export function Residency({ table: { name, rows } }: { table: Table }) {
  const scale = SCALES[name];
  if (!scale) return null;
  const colours = scale.colours(rows).set(UNKNOWN, "var(--unknown)");
  const used = [...colours].filter(([each]) => rows.some((row) => scale.nameOf(row) === each));
  const step = Math.ceil(used.length / MOST_IN_LEGEND);
  return (
    <figure class="card residency" aria-label="Residency by CPU">
      <figcaption>
        {used
          .filter((_, index) => index % step === 0)
          .map(([each, colour]) => (
            <span key={each}>
              <span class="swatch" style={{ background: colour }} /> {each}
            </span>
          ))}
      </figcaption>
      {[...new Set(rows.map((row) => row.cpu))].map((cpu) => (
        <>
          <span class="muted">CPU {cpu}</span>
          <div>
            {rows
              .filter((row) => row.cpu === cpu && row.residency_pct)
              .map((row) => (
                <Part
                  row={row}
                  name={scale.nameOf(row)}
                  colour={colours.get(scale.nameOf(row)) ?? ""}
                />
              ))}
          </div>
        </>
      ))}
    </figure>
  );
}
