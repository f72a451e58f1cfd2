// The recording that is running, or that ran last.
import { useLayoutEffect, useRef } from "preact/hooks";
import { api, type RecordStatus } from "../api";
import { Button } from "../components/Button";
import { Icon } from "../components/Icon";
import { formatCount, formatSeconds } from "../format";
import { hrefOf } from "../url-state";
import { Problem } from "./Problem";
import { useAction } from "./use-action";
import { isLive } from "./use-record-status";

const TITLES: Record<RecordStatus["state"], string> = {
  none: "",
  running: "Recording",
  stopping: "Stopping",
  done: "Recorded",
  failed: "The recording failed",
};

/** Follows the end of the text, unless the reader has scrolled away from it. */
function Output({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={box}
      class="pj-output"
      role="log"
      aria-label="Output"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 4;
      }}
    >
      {text}
    </pre>
  );
}

function Figure({ name, value }: { name: string; value: string }) {
  return (
    <div>
      <dt class="muted">{name}</dt>
      <dd>{value}</dd>
    </div>
  );
}

interface Props {
  status: RecordStatus;
  /** How long it is meant to last, if that is known. */
  duration: number | undefined;
  onStopped: () => void;
}

export function Progress({ status, duration, onStopped }: Props) {
  const { state, result, elapsed_s, samples, exit_status } = status;
  const card = useRef<HTMLElement>(null);
  const stopping = useAction();
  const live = isLive(status);
  useLayoutEffect(() => {
    if (live) card.current?.scrollIntoView({ block: "nearest" });
  }, [live]);
  return (
    <section ref={card} class={`card pj-card pj-${state}`} aria-label="Progress">
      <div class="pj-line">
        {live ? <span class="pj-dot" /> : <Icon name={state === "done" ? "check" : "warning"} />}
        <h2 class="spacer clip" role="status">
          {TITLES[state]} {state !== "failed" && result}
        </h2>
        {live && (
          <Button kind="danger" onClick={() => stopping.run(() => api.stop().then(onStopped))}>
            {state === "running" ? "Stop" : "Terminate"}
          </Button>
        )}
        {!live && result && (
          <a class={state === "done" ? "button primary" : "button"} href={hrefOf({ result })}>
            Open the result
          </a>
        )}
      </div>
      {live && duration !== undefined && duration > 0 && (
        <progress aria-label="Time recorded" max={duration} value={elapsed_s ?? 0} />
      )}
      <p class="mono muted pj-wrap">{status.command_line}</p>
      <dl class="pj-figures">
        {result && <Figure name="Elapsed" value={formatSeconds(elapsed_s)} />}
        {result && <Figure name="Samples" value={formatCount(samples)} />}
        {exit_status !== null && <Figure name="Exit status" value={String(exit_status)} />}
      </dl>
      <Problem text={stopping.error?.message} />
      {status.output && <Output text={status.output} />}
    </section>
  );
}
