import { useState } from "preact/hooks";
import { type Analyses, api, type Recording } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { Await } from "../components/States";
import { recall, remember } from "../storage";
import type { PageProps } from "../tab-props";
import { hrefOf, navigate } from "../url-state";
import { useAnswer } from "../use-answer";
import { AnalysisCard } from "./AnalysisCard";
import { CommandLine } from "./CommandLine";
import type { KnobValues } from "./Knobs";
import { Problem } from "./Problem";
import { Progress } from "./Progress";
import "./project.css";
import "./new-analysis.css";
import { recordingOf, type Target } from "./target";
import { TargetFields } from "./TargetFields";
import { useAction } from "./use-action";
import { isLive, useRecordStatus } from "./use-record-status";

/** The target, the command line that it makes, and the recording itself. */
function Launcher({ analysis, knobs }: { analysis: string; knobs: KnobValues }) {
  const [target, setTarget] = useState<Target>(() => ({
    kind: "command",
    command: recall("command") ?? "",
    pid: null,
    delay: "",
    duration: "",
  }));
  const [started, setStarted] = useState<Recording | null>(null);
  const recording = recordingOf(analysis, knobs, target);
  const line = useAnswer(
    async (signal) => recording && (await api.commandLine(recording, signal)).command_line,
    recording,
  );
  const status = useRecordStatus();
  const starting = useAction();
  const canStart = recording !== null && !line.error && !isLive(status.value);

  function start(event: Event) {
    event.preventDefault();
    if (!canStart) return;
    remember("command", target.command);
    setStarted(recording);
    starting.run(() => api.record(recording).then(status.reload));
  }

  return (
    <div class="pj-column">
      <form class="card pj-card" onSubmit={start}>
        <h2>What to record</h2>
        <TargetFields target={target} onChange={(change) => setTarget({ ...target, ...change })} />
        <h3>The same from a terminal</h3>
        {line.value && <CommandLine text={line.value} />}
        {!line.value && !line.error && (
          <p class="pj-command muted">
            {target.kind === "process" ? "Pick a process" : "Type a command"} to see it.
          </p>
        )}
        <Problem text={(line.error ?? starting.error)?.message} />
        <Button type="submit" kind="primary" disabled={!canStart || starting.isBusy}>
          Start
        </Button>
      </form>
      <Problem text={status.error?.message}>
        <Button onClick={status.reload}>Try again</Button>
      </Problem>
      {status.value && status.value.state !== "none" && (
        <Progress status={status.value} duration={started?.duration_s} onStopped={status.reload} />
      )}
    </div>
  );
}

interface FormProps {
  catalog: Analyses;
  name: string | undefined;
  reload: () => void;
}

function Form({ catalog, name, reload }: FormProps) {
  const chosen = catalog.analyses.find((each) => each.name === name) ?? catalog.analyses[0];
  // Changes belong to one analysis as it was loaded: choosing another, or saving, ends them.
  const [edit, setEdit] = useState({ of: chosen, changes: {} });
  if (!chosen) return null;
  const changes: KnobValues = edit.of === chosen ? edit.changes : {};
  const choose = (analysis: string) => navigate({ options: { analysis } }, "replace");
  return (
    <div class="pj-columns">
      <AnalysisCard
        catalog={catalog}
        chosen={chosen}
        changes={changes}
        onChoose={choose}
        onChange={(next) => setEdit({ of: chosen, changes: next })}
        onSaved={(saved) => {
          choose(saved);
          reload();
        }}
      />
      <Launcher analysis={chosen.name} knobs={changes} />
    </div>
  );
}

export function NewAnalysis({ info, state }: PageProps) {
  const answer = useAnswer(api.analyses, null);
  return (
    <div class="page pj-page">
      <header class="pj-head">
        <div class="clip">
          <h1>New analysis</h1>
          <p class="mono muted clip">{info.folder}</p>
        </div>
        <a class="button" href={hrefOf({ tab: "summary", options: { analysis: null } })}>
          <Icon name="left" />
          All results
        </a>
      </header>
      <Await answer={answer}>
        {(catalog) => (
          <Form catalog={catalog} name={state.options.analysis} reload={answer.reload} />
        )}
      </Await>
    </div>
  );
}
