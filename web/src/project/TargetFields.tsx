import { ProcessPicker } from "./ProcessPicker";
import type { Target } from "./target";

const KINDS: [kind: Target["kind"], label: string][] = [
  ["command", "Launch a command"],
  ["process", "Attach to a process"],
  ["system", "Whole system"],
];

interface SecondsProps {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

function Seconds({ label, placeholder, value, onChange }: SecondsProps) {
  return (
    <label class="pj-label spacer">
      {label}
      <span class="pj-unit">
        <input
          type="number"
          min={0}
          step="any"
          placeholder={placeholder}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
        s
      </span>
    </label>
  );
}

interface Props {
  target: Target;
  onChange: (change: Partial<Target>) => void;
}

export function TargetFields({ target, onChange }: Props) {
  return (
    <>
      <div class="pj-segments" role="radiogroup" aria-label="Target">
        {KINDS.map(([kind, label]) => (
          <label key={kind}>
            <input
              type="radio"
              name="target"
              checked={kind === target.kind}
              onChange={() => onChange({ kind })}
            />
            {label}
          </label>
        ))}
      </div>
      {target.kind === "command" && (
        <div class="pj-label">
          <input
            class="mono"
            aria-label="Command"
            aria-describedby="about-command"
            placeholder="./app --its-arguments"
            spellcheck={false}
            value={target.command}
            onInput={(event) => onChange({ command: event.currentTarget.value })}
          />
          <p class="muted" id="about-command">
            It runs in the results' folder. Quotes work; for pipes, variables or wildcards use{" "}
            <code>sh -c '…'</code>.
          </p>
        </div>
      )}
      {target.kind === "process" && (
        <ProcessPicker pid={target.pid} onPick={(pid) => onChange({ pid })} />
      )}
      {target.kind === "system" && (
        <p class="muted">Every process on every CPU, for the duration or until you stop it.</p>
      )}
      <div class="pj-line pj-times">
        <Seconds
          label="Delay"
          placeholder="none"
          value={target.delay}
          onChange={(delay) => onChange({ delay })}
        />
        <Seconds
          label="Duration"
          placeholder={target.kind === "system" ? "until stopped" : "until it exits"}
          value={target.duration}
          onChange={(duration) => onChange({ duration })}
        />
      </div>
    </>
  );
}
