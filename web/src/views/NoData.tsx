// What a tab says when it has nothing to draw.
import type { Note } from "../api";
import { Button } from "../components/Button";
import { Empty } from "../components/States";
import type { TabProps } from "../tab-props";
import { hrefOf, navigate, useUrlState } from "../url-state";

/** Notes that tell why a view is empty, and which analysis would fill it. */
const REASONS = /^(not-recorded|nothing-chosen|no-meter|platform-missing)$/;

export function NoData({ notes }: { notes: Note[] }) {
  const { filters, time } = useUrlState();
  const reasons = notes.filter((note) => REASONS.test(note.code));
  const isNarrowed =
    (filters.length > 0 || time !== null) && !reasons.some(({ code }) => code !== "nothing-chosen");
  return (
    <Empty title={isNarrowed ? "Nothing fits the selection" : "Nothing of this kind was recorded"}>
      {(reasons.length > 0 ? reasons : notes).map((note) => (
        <p key={note.text}>{note.text}</p>
      ))}
      {isNarrowed && (
        <Button onClick={() => navigate({ filters: [], time: null })}>Show the whole run</Button>
      )}
    </Empty>
  );
}

/** There is time, as from a kernel trace, but nothing says in which code. */
export function NoStacks() {
  return (
    <Empty title="No function is known here">
      <p>
        This time was recorded without stacks. To see functions, record with{" "}
        <code>wattline record -a hotspots -- COMMAND</code>
      </p>
      <div class="choices">
        <a class="button" href={hrefOf({ tab: "bottom-up", options: { by: "process" } })}>
          See it by process
        </a>
        <a class="button" href={hrefOf({ tab: "bottom-up", options: { by: "thread,tid" } })}>
          See it by thread
        </a>
      </div>
    </Empty>
  );
}

function OtherMetrics({ metric, result }: TabProps) {
  const others = result.metrics.filter(({ name, available }) => available && name !== metric.name);
  return (
    <div class="choices">
      {others.map(({ name, title }) => (
        <Button key={name} onClick={() => navigate({ metric: name })}>
          Switch to {title}
        </Button>
      ))}
    </div>
  );
}

/** The function is in the result, but has nothing under this metric and selection. */
export function NoWeight({ name, ...props }: TabProps & { name: string }) {
  const isNarrowed = props.state.filters.length > 0 || props.state.time !== null;
  return (
    <Empty title={`${props.metric.title}: none in this function`}>
      <p>
        Nothing in {isNarrowed ? "the selection" : "the run"} is charged to <code>{name}</code>{" "}
        under this metric.
      </p>
      <OtherMetrics {...props} />
    </Empty>
  );
}

export function NoMetric(props: TabProps) {
  const { metric } = props;
  return (
    <Empty title={`${metric.title}: not in this result`}>
      <p>
        To fill this tab, record with <code>wattline record -a {metric.analysis}</code>
      </p>
      <OtherMetrics {...props} />
    </Empty>
  );
}
