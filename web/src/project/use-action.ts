// The busy and failed states of something that the user asked the server to do.
import { useState } from "preact/hooks";
import { toError } from "../use-answer";

export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  const run = (action: () => Promise<unknown>) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    action().then(
      () => setState({ isBusy: false }),
      (cause: unknown) => setState({ isBusy: false, error: toError(cause) }),
    );
  };
  return { ...state, run };
}
