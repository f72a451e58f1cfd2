import { useState } from "preact/hooks";
import { api } from "../api";
import { Button } from "../components/Button";
import { Await } from "../components/States";
import { formatCount } from "../format";
import { useAnswer } from "../use-answer";
import { findProcesses } from "./target";

const MOST_SHOWN = 200;

interface Props {
  pid: number | null;
  onPick: (pid: number) => void;
}

export function ProcessPicker({ pid: picked, onPick }: Props) {
  const [search, setSearch] = useState("");
  const answer = useAnswer(api.processes, null);
  const found = findProcesses(answer.value?.processes ?? [], search);
  const list = (
    <div role="radiogroup" aria-label="Processes">
      {found.slice(0, MOST_SHOWN).map(({ pid, name, command }) => (
        <label key={pid} class="pj-process" title={command}>
          <input type="radio" name="pid" checked={pid === picked} onChange={() => onPick(pid)} />
          <span class="muted">{pid}</span>
          <b class="clip">{name}</b>
          <span class="mono muted clip">{command}</span>
        </label>
      ))}
      {found.length === 0 && <p class="muted">No process matches.</p>}
      {found.length > MOST_SHOWN && (
        <p class="muted">Search to find the other {formatCount(found.length - MOST_SHOWN)}.</p>
      )}
    </div>
  );
  return (
    <>
      <div class="pj-line">
        <input
          type="search"
          class="spacer"
          aria-label="Search processes"
          placeholder="Search by name, command or PID"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            if (found[0]) onPick(found[0].pid);
          }}
        />
        <Button onClick={answer.reload}>Refresh</Button>
      </div>
      <div class="pj-processes">
        <Await answer={answer}>{() => list}</Await>
      </div>
    </>
  );
}
