// The form that adds a filter, and suggests the values that the result holds.
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../components/Button";
import { firstTable, textIn } from "../rows";
import type { PageProps } from "../tab-props";
import { navigate, type UrlState } from "../url-state";
import { useReport } from "../use-report";

const SUGGESTIONS = 200;
/** The view that lists a key's values, where that is not hotspots. */
const LISTED_BY: Record<string, string> = { cause: "wakeups", source: "wakeups" };

function Suggestions({ state, name }: { state: UrlState; name: string }) {
  const by = name === "stack" ? "function" : name;
  const answer = useReport(state, {
    view: LISTED_BY[by] ?? "hotspots",
    by,
    filters: [],
    limit: SUGGESTIONS,
  });
  const values = new Set(firstTable(answer.value).rows.flatMap((row) => textIn(row, by) ?? []));
  return (
    <datalist id="filter-values">
      {[...values].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

function FilterForm({ info, state, onDone }: PageProps & { onDone: () => void }) {
  const keys = [...new Set([...info.keys, "stack"])];
  const [key, setKey] = useState(keys[0] ?? "");
  const [sign, setSign] = useState("=");
  const [value, setValue] = useState("");
  const first = useRef<HTMLSelectElement>(null);
  useEffect(() => first.current?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    navigate({ filters: [...new Set([...state.filters, `${key}${sign}${value}`])] });
    onDone();
  };
  return (
    <form
      class="popover"
      role="dialog"
      aria-label="Add a filter"
      onSubmit={submit}
      onKeyDown={(event) => event.key === "Escape" && onDone()}
    >
      <select
        ref={first}
        aria-label="Key"
        value={key}
        onChange={(event) => setKey(event.currentTarget.value)}
      >
        {keys.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <select
        aria-label="Test"
        value={sign}
        onChange={(event) => setSign(event.currentTarget.value)}
      >
        <option value="=">is</option>
        <option value="!=">is not</option>
      </select>
      <input
        aria-label="Value"
        list="filter-values"
        required
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      <Suggestions state={state} name={key} />
      <Button kind="primary" type="submit">
        Add
      </Button>
      <p class="muted">
        <code>*</code> stands for any text. <code>stack</code> keeps a function and all that it
        calls.
      </p>
    </form>
  );
}

export function AddFilter(props: PageProps) {
  const [isOpen, setOpen] = useState(false);
  const anchor = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const closeIfOutside = ({ target }: Event) => {
      if (target instanceof Node && !anchor.current?.contains(target)) setOpen(false);
    };
    addEventListener("pointerdown", closeIfOutside);
    return () => removeEventListener("pointerdown", closeIfOutside);
  }, []);
  const close = () => {
    setOpen(false);
    anchor.current?.querySelector("button")?.focus();
  };
  return (
    <div ref={anchor}>
      <Button
        kind="quiet"
        icon="plus"
        aria-haspopup="dialog"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        Add filter
      </Button>
      {isOpen && <FilterForm {...props} onDone={close} />}
    </div>
  );
}
