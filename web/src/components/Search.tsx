import { useEffect, useRef } from "preact/hooks";
import { navigate, type UrlState } from "../url-state";
import { Icon } from "./Icon";

/** The search box of a tab. "/" goes to it, and its text is the URL's option "search". */
export function Search({ state }: { state: UrlState }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Search ( / )"
        spellcheck={false}
        value={state.options.search ?? ""}
        onInput={(event) =>
          navigate({ options: { search: event.currentTarget.value || null } }, "replace")
        }
      />
    </label>
  );
}
