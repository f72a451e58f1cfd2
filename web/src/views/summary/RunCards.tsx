// How far to trust the result, and where it was recorded.
import type { Note, Row } from "../../api";
import { type Fact, Facts } from "../../components/Facts";
import { Icon } from "../../components/Icon";
import { NoteList } from "../../components/Notes";
import { formatMeasure } from "../../format";

type Field = [column: string, title: string];

const TRUST: Field[] = [
  ["complete_stacks_pct", "Complete stacks"],
  ["named_pct", "Time with a name"],
  ["lost_samples", "Lost samples"],
  ["accounted_cpu_s", "CPU time, by the kernel's count"],
  ["hidden_kernel_s", "Hidden in the kernel"],
  ["unsampled_s", "Too short to sample"],
  ["collector_cpu_s", "Cost of recording, in CPU time"],
];

const MACHINE: Field[] = [
  ["target", "Command"],
  ["exit_status", "Exit status"],
  ["analysis", "Analysis"],
  ["sampler", "Sampler"],
  ["started", "Started"],
  ["cpu_model", "Processor"],
  ["cpus", "CPUs"],
  ["arch", "Architecture"],
  ["kernel", "Kernel"],
  ["version", "wattline"],
];

const factsOf = (run: Row, fields: Field[]) =>
  fields.flatMap(([column, title]): Fact[] => {
    const cell = run[column];
    if (cell == null) return [];
    const text = typeof cell === "number" ? formatMeasure(column, cell) : String(cell);
    return [[title, column === "started" ? text.replace("T", " ").replace("Z", " UTC") : text]];
  });

export function Trust({ run, notes }: { run: Row; notes: Note[] }) {
  const warnings = notes.filter(({ level }) => level === "warning").length;
  return (
    <section class="card trust">
      <h2 class="card-title">
        <span class="spacer">How far to trust it</span>
        <span class={warnings > 0 ? "verdict warning" : "verdict"}>
          <Icon name={warnings > 0 ? "warning" : "check"} />
          {warnings === 1 ? "1 warning" : `${warnings || "No"} warnings`}
        </span>
      </h2>
      <Facts facts={factsOf(run, TRUST)} />
      {notes.length > 0 && <NoteList notes={notes} />}
    </section>
  );
}

export function Machine({ run }: { run: Row }) {
  return (
    <section class="card">
      <h2 class="card-title">Command and machine</h2>
      <Facts facts={factsOf(run, MACHINE)} />
    </section>
  );
}
