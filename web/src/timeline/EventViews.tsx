// An event in words: beside the pointer, or in a pane once it is clicked.
import type { Frame, TimelineEvent, TimeRange } from "../api";
import { Button } from "../components/Button";
import { type Fact, Facts } from "../components/Facts";
import { Tooltip } from "../components/Tooltip";
import { baseName, formatMoment, formatSeconds } from "../format";
import { toFunction } from "../links";
import { hrefOf } from "../url-state";
import { resample } from "./columns";
import type { Strip } from "./draw";
import { Swatch } from "./GroupRows";
import { byRank, colorOf, HATCHED, valueText } from "./look";
import type { Hover } from "./use-gestures";

const TOOLTIP_FRAMES = 10;

function factsOf(event: TimelineEvent): Fact[] {
  const facts: Fact[] = [["Start", formatMoment(event.start_s, 1e-9)]];
  if (event.duration_s) facts.push(["Duration", formatSeconds(event.duration_s)]);
  return [...facts, ...event.facts.map(({ name, value }): Fact => [name, value])];
}

function whereIs({ file, line, module }: Frame): string {
  if (file === null) return baseName(module ?? "");
  return line ? `${baseName(file)}:${line}` : baseName(file);
}

/** With a metric, each frame leads to its line of source. */
function Stack({ frames, metric }: { frames: Frame[]; metric?: string }) {
  return (
    <ol class="tl-stack" aria-label="Stack, innermost first">
      {frames.map((frame) => {
        const name = frame.function_short ?? frame.function ?? "[unknown]";
        return (
          <li>
            {metric && frame.function && frame.file ? (
              <a class="mono clip" href={hrefOf(toFunction("source", { ...frame }, metric))}>
                {name}
              </a>
            ) : (
              <span class="mono clip">{name}</span>
            )}
            <span class="muted clip">{whereIs(frame)}</span>
          </li>
        );
      })}
    </ol>
  );
}

/** What the row shows under the pointer. */
function Readings({ strip, near }: { strip: Strip; near: TimeRange }) {
  const { row } = strip;
  const readings = byRank(row)
    .map((series) => ({
      name: series.name,
      color: colorOf(row, series),
      value: resample(series.values, strip.range, near, 1)[0] ?? NaN,
    }))
    .filter(({ value }) => value > 0 || (!Number.isNaN(value) && row.series.length === 1));
  const nothing = row.kind === "rate" || row.kind === "activity" ? "none" : "unknown";
  return (
    <ul class="tl-readings">
      {readings.map(({ name, color, value }) => (
        <li>
          <Swatch color={color} />
          {name} <b>{valueText(row, value)}</b>
        </li>
      ))}
      {readings.length === 0 && (
        <li class="muted">
          {nothing === "unknown" && <Swatch color={HATCHED} />}
          {nothing}
        </li>
      )}
    </ul>
  );
}

interface TipProps {
  hover: Hover;
  strip: Strip;
  near: TimeRange;
  event: TimelineEvent | undefined;
  error: Error | undefined;
}

export function EventTip({ hover, strip, near, event, error }: TipProps) {
  const beyond = (event?.stack.length ?? 0) - TOOLTIP_FRAMES;
  return (
    <Tooltip x={hover.x} y={hover.y}>
      <p class="clip">
        <b>{strip.row.name}</b> <span class="muted">· {strip.row.group}</span>
      </p>
      <Readings strip={strip} near={near} />
      {error && <p class="muted">{error.message}</p>}
      {event && (
        <div class="tl-event">
          <h3>{event.title}</h3>
          <Facts facts={factsOf(event)} />
        </div>
      )}
      {event?.stack[0] && (
        <div class="tl-event">
          <Stack frames={event.stack.slice(0, TOOLTIP_FRAMES)} />
          {beyond > 0 && <p class="muted">Click for {beyond} more</p>}
        </div>
      )}
    </Tooltip>
  );
}

interface PaneProps {
  event: TimelineEvent;
  /** What its stack is charged under. */
  metric: string;
  onZoom: () => void;
  onClose: () => void;
}

export function EventPane({ event, metric, onZoom, onClose }: PaneProps) {
  return (
    <aside class="tl-pane" aria-label="Event">
      <header>
        <h2 class="clip">{event.title}</h2>
        <Button kind="quiet" icon="search" onClick={onZoom}>
          Zoom to the event
        </Button>
        <span class="spacer" />
        <Button kind="quiet" icon="close" label="Close the event" onClick={onClose} />
      </header>
      <div class="tl-pane-body" tabIndex={0}>
        <Facts facts={factsOf(event)} />
        {event.stack.length > 0 && <Stack frames={event.stack} metric={metric} />}
      </div>
    </aside>
  );
}
