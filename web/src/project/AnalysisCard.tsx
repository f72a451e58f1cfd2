// What to measure: the type of analysis, and its knobs.
import { useState } from "preact/hooks";
import { type Analyses, type Analysis, api } from "../api";
import { Button } from "../components/Button";
import { Dialog } from "./Dialog";
import { Knobs, type KnobValues } from "./Knobs";
import { Problem } from "./Problem";
import { useAction } from "./use-action";

interface Props {
  catalog: Analyses;
  chosen: Analysis;
  changes: KnobValues;
  onChoose: (name: string) => void;
  onChange: (changes: KnobValues) => void;
  onSaved: (name: string) => void;
}

function CopyDialog({
  catalog,
  chosen,
  changes,
  onSaved,
  onClose,
}: Props & { onClose: () => void }) {
  const [name, setName] = useState(`my-${chosen.name}`);
  const [description, setDescription] = useState(chosen.description);
  const save = async () => {
    if (catalog.analyses.some((each) => each.name === name))
      throw new Error(`There is an analysis called ${name} already; choose another name.`);
    await api.saveAnalysis({ name, description, knobs: { ...chosen.knobs, ...changes } });
    onSaved(name);
  };
  return (
    <Dialog
      title={`Copy ${chosen.name} to a custom analysis`}
      verb="Save"
      act={save}
      onClose={onClose}
    >
      <label class="pj-label">
        Name
        <input
          required
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <label class="pj-label">
        Description
        <input value={description} onInput={(event) => setDescription(event.currentTarget.value)} />
      </label>
      <p class="muted">
        It is saved in this folder, where <code>wattline record -a {name}</code> finds it too.
      </p>
    </Dialog>
  );
}

function Types({ catalog, chosen, onChoose }: Props) {
  return (
    <div class="pj-types" role="radiogroup" aria-label="Analysis">
      {catalog.analyses.map(({ name, description, is_built_in, problem }) => (
        <label key={name} class="pj-type">
          <input
            type="radio"
            name="analysis"
            aria-label={name}
            checked={name === chosen.name}
            onChange={() => onChoose(name)}
          />
          <span class="pj-file">
            <b class="clip">{name}</b>
            {!is_built_in && <span class="pj-badge">custom</span>}
            {problem && <span class="pj-badge pj-warning">faulty</span>}
          </span>
          <span class="muted">{description}</span>
        </label>
      ))}
    </div>
  );
}

export function AnalysisCard(props: Props) {
  const { catalog, chosen, changes, onChange, onSaved } = props;
  const [isCopying, setIsCopying] = useState(false);
  const saving = useAction();
  const isChanged = Object.keys(changes).length > 0;
  const save = async () => {
    const { name, description } = chosen;
    await api.saveAnalysis({ name, description, knobs: { ...chosen.knobs, ...changes } });
    onSaved(name);
  };
  return (
    <section class="card pj-card">
      <h2>What to measure</h2>
      <Types {...props} />
      <Problem text={chosen.problem} />
      {!chosen.problem && (
        <>
          <div class="pj-line">
            <h3 class="spacer clip">Knobs of {chosen.name}</h3>
            {isChanged && (
              <Button kind="quiet" onClick={() => onChange({})}>
                Reset
              </Button>
            )}
            {!chosen.is_built_in && (
              <Button disabled={!isChanged} onClick={() => saving.run(save)}>
                Save changes
              </Button>
            )}
            <Button onClick={() => setIsCopying(true)}>Copy to custom…</Button>
          </div>
          <Problem text={saving.error?.message} />
          <Knobs knobs={catalog.knobs} usual={chosen.knobs} changes={changes} onChange={onChange} />
        </>
      )}
      {isCopying && <CopyDialog {...props} onClose={() => setIsCopying(false)} />}
    </section>
  );
}
