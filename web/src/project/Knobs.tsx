import type { Knob } from "../api";

export type KnobValues = Record<string, string>;

interface ControlProps {
  knob: Knob;
  value: string;
  onChange: (value: string) => void;
}

function Control({ knob, value, onChange }: ControlProps) {
  const named = { id: `knob-${knob.name}`, "aria-describedby": `about-${knob.name}` };
  switch (knob.type) {
    case "switch":
      return (
        <input
          {...named}
          type="checkbox"
          role="switch"
          class="pj-switch"
          checked={value === "on"}
          onChange={(event) => onChange(event.currentTarget.checked ? "on" : "off")}
        />
      );
    case "number":
      return (
        <input
          {...named}
          type="number"
          step="any"
          min={knob.least ?? undefined}
          max={knob.most ?? undefined}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      );
    case "choice":
      return (
        <select {...named} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {knob.choices?.map((choice) => (
            <option value={choice}>{choice}</option>
          ))}
        </select>
      );
  }
}

interface Props {
  knobs: Knob[];
  /** The analysis's own values, and those that differ from them. */
  usual: KnobValues;
  changes: KnobValues;
  onChange: (changes: KnobValues) => void;
}

export function Knobs({ knobs, usual, changes, onChange }: Props) {
  const set = (name: string, value: string) => {
    const pairs = Object.entries({ ...changes, [name]: value });
    onChange(Object.fromEntries(pairs.filter(([each, text]) => text !== usual[each])));
  };
  return (
    <div class="pj-knobs">
      {knobs.map((knob) => (
        <div key={knob.name} class={`pj-knob${knob.name in changes ? " pj-changed" : ""}`}>
          <label class="mono" for={`knob-${knob.name}`}>
            {knob.name}
          </label>
          <Control
            knob={knob}
            value={changes[knob.name] ?? usual[knob.name] ?? ""}
            onChange={(value) => set(knob.name, value)}
          />
          <span class="muted" id={`about-${knob.name}`}>
            {knob.description}
          </span>
        </div>
      ))}
    </div>
  );
}
