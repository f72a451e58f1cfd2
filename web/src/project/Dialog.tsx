import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../components/Button";
import { Problem } from "./Problem";
import { useAction } from "./use-action";

interface Props {
  title: string;
  /** The label of the button that acts. */
  verb: string;
  isDangerous?: boolean;
  /** The dialog closes when this succeeds, and else shows why it failed. */
  act: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, verb, isDangerous, act, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const close = () => dialog.current?.close();
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);
  return (
    <dialog ref={dialog} class="pj-dialog" aria-label={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.run(() => act().then(close));
        }}
      >
        <h2>{title}</h2>
        {children}
        <Problem text={action.error?.message} />
        <footer>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" kind={isDangerous ? "danger" : "primary"} aria-busy={action.isBusy}>
            {verb}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
