// Asks again whenever a question changes, and never lets a late answer replace a newer one.
import { useEffect, useState } from "preact/hooks";

export interface Answer<T> {
  /** While `isLoading`, this is the answer to the previous question, if there was one. */
  value: T | undefined;
  error: Error | undefined;
  isLoading: boolean;
  reload: () => void;
}

export const toError = (cause: unknown) =>
  cause instanceof Error ? cause : new Error(String(cause));

/** `question` is any JSON value that holds all that `ask` depends on. */
export function useAnswer<T>(
  ask: (signal: AbortSignal) => Promise<T>,
  question: unknown,
): Answer<T> {
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{ key?: string; value?: T; error?: Error }>({});
  const key = JSON.stringify([question, attempt]);
  useEffect(() => {
    const asking = new AbortController();
    const settle = (outcome: typeof last) => {
      if (!asking.signal.aborted) setLast({ key, ...outcome });
    };
    ask(asking.signal).then(
      (value) => settle({ value }),
      (cause: unknown) => settle({ error: toError(cause) }),
    );
    return () => asking.abort();
  }, [key]);
  const isLoading = last.key !== key;
  return {
    value: last.value,
    error: isLoading ? undefined : last.error,
    isLoading,
    reload: () => setAttempt((count) => count + 1),
  };
}
