// What a pane shows while it has no data: loading, empty or failed.
import type { ComponentChildren } from "preact";
import { NotExported } from "../api";
import type { Answer } from "../use-answer";
import { Button } from "./Button";
import { Icon } from "./Icon";

/** Text in which `backquotes` mark code. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
  );
}

export function Loading({ what = "Loading" }: { what?: string }) {
  return (
    <div class="state loading" role="status" aria-busy="true">
      <span class="spinner" />
      <p>{what}…</p>
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="state" role="status">
      <Icon name="empty" />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => void }) {
  // A message may begin with a file's name, which keeps its case.
  const text = error.message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  const message = (
    <p>
      <Prose text={text} />
    </p>
  );
  if (error instanceof NotExported) return <Empty title="Not in this file">{message}</Empty>;
  return (
    <div class="state failure" role="alert">
      <Icon name="warning" />
      <h2>This cannot be shown</h2>
      {message}
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

interface AwaitProps<T> {
  answer: Answer<T>;
  children: (value: T) => ComponentChildren;
}

/** Shows an answer. The previous one stays, dimmed, while the next is on its way. */
export function Await<T>({ answer, children }: AwaitProps<T>) {
  if (answer.error) return <Failure error={answer.error} retry={answer.reload} />;
  if (answer.value === undefined) return <Loading />;
  return (
    <div class="pane" aria-busy={answer.isLoading}>
      {children(answer.value)}
    </div>
  );
}
