// The summary's small bar charts.
import type { Row } from "../../api";
import { Bar } from "../../components/Bar";
import { formatMeasure, formatPercent, UNKNOWN } from "../../format";
import { narrowed, toFunction } from "../../links";
import { numberIn, placeOf, shortName, type Table, textIn } from "../../rows";
import { type Change, hrefOf, type UrlState } from "../../url-state";

const MOST_ROWS = 10;

interface Chart {
  /** The column that a bar stands for, less its "_s" or "_pct". */
  weight: string;
  /** What the numbers are. */
  caption: string;
  more: Change;
  name: (row: Row) => string;
  detail?: (row: Row) => string | null;
  link?: (row: Row, state: UrlState) => Change | null;
  colour?: (row: Row) => string;
}

const functionLink = (metric: string) => (row: Row) =>
  row.function == null ? null : toFunction("source", row, metric);

const causeOf = (row: Row) => (row.cause === "unknown" ? "unknown cause" : textIn(row, "cause"));

const wakerOf = (row: Row) =>
  row.function == null
    ? (textIn(row, "source") ?? textIn(row, "process") ?? causeOf(row) ?? UNKNOWN)
    : shortName(row);

/** What fires on a busy CPU wakes nothing, but would on an idle one. */
const rateOf = (row: Row) =>
  row.per_s
    ? formatMeasure("per_s", numberIn(row, "per_s"))
    : `fired ${formatMeasure("per_s", numberIn(row, "events_per_s"))}`;

/** By the name of the summary's table, in the order shown. */
export const CHARTS: Record<string, Chart> = {
  top_wakeups: {
    weight: "sleep_lost",
    caption: "deep sleep lost",
    more: { tab: "wakeups" },
    name: wakerOf,
    detail: (row) =>
      [rateOf(row), causeOf(row), row.process, placeOf(row)]
        .filter((part) => part && part !== wakerOf(row))
        .join(" · "),
    link: functionLink("wakeups"),
    colour: () => "--series-3",
  },
  top_functions: {
    weight: "self",
    caption: "own CPU time",
    more: { tab: "bottom-up", metric: "cpu", options: { by: null } },
    name: shortName,
    detail: (row) => textIn(row, "module"),
    link: functionLink("cpu"),
  },
  sleep_states: {
    weight: "residency",
    caption: "",
    more: { tab: "idle" },
    name: (row) => textIn(row, "state") ?? "unknown",
    colour: (row) =>
      row.state === "active"
        ? "--active"
        : (row.state ?? "unknown") === "unknown"
          ? "--unknown"
          : "--sleep-3",
  },
  frequencies: {
    weight: "residency",
    caption: "",
    more: { tab: "frequency" },
    name: (row) => (row.mhz == null ? "unknown" : formatMeasure("mhz", numberIn(row, "mhz"))),
    colour: (row) => (row.mhz == null ? "--unknown" : "--series-2"),
  },
  top_processes: {
    weight: "self",
    caption: "CPU time",
    more: { tab: "bottom-up", metric: "cpu", options: { by: "process" } },
    name: (row) => textIn(row, "process") ?? UNKNOWN,
    link: (row, { filters }) => ({
      tab: "bottom-up",
      metric: "cpu",
      filters: narrowed(filters, "process", textIn(row, "process") ?? ""),
      options: { by: "module" },
    }),
  },
};

export function Ranking({ table, chart, state }: { table: Table; chart: Chart; state: UrlState }) {
  // A trace without sleep states tells what fired, but not what that cost.
  const isWeighed = table.rows.some((row) => numberIn(row, `${chart.weight}_s`) !== null);
  return (
    <section class="card">
      <h2 class="card-title">
        {table.title} <span class="clip muted spacer">{isWeighed && chart.caption}</span>
        <a href={hrefOf(chart.more)} aria-label={`${table.title ?? ""}: see all`}>
          See all
        </a>
      </h2>
      <ol class={isWeighed ? "ranking" : "ranking unweighed"}>
        {table.rows.slice(0, MOST_ROWS).map((row, index) => {
          const link = chart.link?.(row, state);
          const percent = numberIn(row, `${chart.weight}_pct`);
          const label = [chart.name(row), chart.detail?.(row)].filter(Boolean).join(" · ");
          return (
            <li key={index} style={{ "--bar": chart.colour && `var(${chart.colour(row)})` }}>
              <span class="clip muted" title={label}>
                {link ? (
                  <a href={hrefOf(link)}>{chart.name(row)}</a>
                ) : (
                  <span class="name">{chart.name(row)}</span>
                )}
                {chart.detail?.(row)}
              </span>
              {isWeighed && (
                <>
                  {" "}
                  <span class="muted">
                    {formatMeasure("s", numberIn(row, `${chart.weight}_s`))}
                  </span>
                  <span>{formatPercent(percent)}</span>
                  <Bar percent={percent} />
                </>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
