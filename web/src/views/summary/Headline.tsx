// The run in a few sentences, and its main numbers.
import type { Report, Row } from "../../api";
import { type Tile, Tiles } from "../../components/Tiles";
import {
  formatCount,
  formatJoules,
  formatNumber,
  formatPercent,
  formatSeconds,
  formatWatts,
} from "../../format";
import { toFunction } from "../../links";
import { numberIn, placeOf, shortName, textIn } from "../../rows";
import { hrefOf, type UrlState } from "../../url-state";

function FunctionLink({ row, metric }: { row: Row; metric: string }) {
  return (
    <a
      href={hrefOf(toFunction("source", row, metric))}
      title={textIn(row, "function") ?? undefined}
    >
      {shortName(row)}
    </a>
  );
}

function Time({ run, isNarrowed }: { run: Row; isNarrowed: boolean }) {
  const cpu = numberIn(run, "cpu_s");
  const joules = numberIn(run, "energy_j");
  return (
    <p>
      {isNarrowed ? "The selection covers" : "The run lasted"}{" "}
      <strong>{formatSeconds(numberIn(run, "elapsed_s"))}</strong>
      {cpu !== null && (
        <>
          {" "}
          and used <strong>{formatSeconds(cpu)}</strong> of CPU time
        </>
      )}
      .
      {joules !== null && (
        <>
          {" "}
          The machine took <strong>{formatJoules(joules)}</strong> in that time (
          {textIn(run, "energy_basis")}).
        </>
      )}
    </p>
  );
}

function Cost({ row, lost }: { row: Row; lost: number }) {
  return (
    <>
      <strong>{formatNumber(numberIn(row, "per_s"))} a second</strong>, which cost about{" "}
      {formatSeconds(lost)} of deep sleep.
    </>
  );
}

function Wakeups({ row }: { row: Row }) {
  const lost = numberIn(row, "sleep_lost_s");
  if (!lost) return null;
  if (row.cause === "unknown")
    return (
      <p>
        The costliest wake-ups have no recorded cause
        {row.process != null && `, and ran ${textIn(row, "process") ?? ""}`}:{" "}
        <Cost row={row} lost={lost} />
      </p>
    );
  return (
    <p>
      The costliest wake-ups come from{" "}
      {row.function == null ? (
        <strong>{row.source ?? row.cause}</strong>
      ) : (
        <FunctionLink row={row} metric="wakeups" />
      )}
      {row.process != null && ` in ${textIn(row, "process") ?? ""}`} (
      {[row.cause, placeOf(row) ?? []].flat().join(", ")}): <Cost row={row} lost={lost} />
    </p>
  );
}

function tilesOf(run: Row): Tile[] {
  const detail = (name: string, words: (value: number) => string) => {
    const value = numberIn(run, name);
    return value === null ? null : words(value);
  };
  const tiles: [name: string, value: string | null, detail: string | null][] = [
    [
      "Elapsed",
      detail("elapsed_s", formatSeconds),
      detail("suspended_s", (s) => `${formatSeconds(s)} suspended`) ??
        detail("cpus", (n) => `on ${n} CPU${n === 1 ? "" : "s"}`),
    ],
    [
      "CPU time",
      detail("cpu_s", formatSeconds),
      detail("core_s", (s) => `of ${formatSeconds(s)} on all CPUs`),
    ],
    [
      "Paused for GC",
      detail("gc_pause_s", formatSeconds),
      detail("gc_pauses", (n) => `in ${formatCount(n)} pause${n === 1 ? "" : "s"}`),
    ],
    [
      "Wake-ups per core",
      detail("wakeups_per_s_per_core", (n) => `${formatNumber(n)}/s`),
      detail("target_wakeups_per_s", (n) => `${formatNumber(n)}/s by the target`),
    ],
    [
      "Energy",
      detail("energy_j", formatJoules),
      [run.energy_basis, run.energy_meter].filter(Boolean).join(", "),
    ],
    ["Mean power", detail("avg_w", formatWatts), textIn(run, "energy_basis")],
    [
      "Samples",
      run.sampler == null ? null : detail("samples", formatCount),
      detail("sampling_interval_ms", (ms) => `one every ${formatSeconds(ms / 1e3)}`),
    ],
  ];
  return tiles.flatMap(([name, value, more]) =>
    value === null ? [] : [{ name, value, detail: more }],
  );
}

export function Headline({ report, run, state }: { report: Report; run: Row; state: UrlState }) {
  const hottest = report.layout.top_functions?.is_detail
    ? undefined
    : report.tables.top_functions?.[0];
  const cause = report.tables.top_wakeups?.[0];
  // Whichever keeps the CPUs awake for longer is told first.
  const isMostlyWaking =
    (numberIn(cause, "sleep_lost_s") ?? 0) > (numberIn(hottest, "self_s") ?? 0);
  return (
    <>
      <header class="headline">
        <h1 class="clip" title={textIn(run, "target") ?? undefined}>
          {run.target ?? "The whole machine"}
        </h1>
        <Time run={run} isNarrowed={state.filters.length > 0 || state.time !== null} />
        {cause && isMostlyWaking && <Wakeups row={cause} />}
        {hottest && (
          <p>
            The hottest function is <FunctionLink row={hottest} metric="cpu" />, with{" "}
            <strong>{formatPercent(numberIn(hottest, "self_pct"))}</strong> of the CPU time.
          </p>
        )}
        {cause && !isMostlyWaking && <Wakeups row={cause} />}
      </header>
      <Tiles tiles={tilesOf(run)} />
    </>
  );
}
