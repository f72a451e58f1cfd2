import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { api, type TimeRange } from "../api";
import { formatSeconds } from "../format";
import { useAnswer } from "../use-answer";
import { bandOf } from "./Marks";
import { Plot } from "./Plot";
import { between, clamp, lengthOf, shareAt, timeAt } from "./range";
import { firstGroup, silhouetteOf } from "./silhouette";
import type { Viewport } from "./use-viewport";

interface Props {
  result: string | null;
  viewport: Viewport;
  selection: TimeRange | null;
  width: number;
}

const HEIGHT = 39;
const PIXELS = 640;
const REACH_PX = 6;

async function fetchPicture(result: string | null, range: TimeRange, signal: AbortSignal) {
  const ask = async (pixels: number, rowCount: number) =>
    firstGroup((await api.timeline({ result, pixels, firstRow: 0, rowCount }, signal)).rows);
  const row = silhouetteOf(await ask(PIXELS, (await ask(1, 1)).length));
  return row && { row, range };
}

/** The first group over the whole run, with a window that shows and moves the view. */
export function Overview({ result, viewport, selection, width }: Props) {
  const { view, run, isWhole } = viewport;
  const strip = useAnswer((signal) => fetchPicture(result, run, signal), result).value;
  /** While dragging: the view for a time under the pointer. */
  const viewAt = useRef<((time: number) => TimeRange) | null>(null);

  const timeOf = (event: TargetedPointerEvent<HTMLElement>) => {
    const x = event.clientX - event.currentTarget.getBoundingClientRect().left;
    return timeAt(run, clamp(x / width, 0, 1));
  };
  const isNear = (a: number, b: number) =>
    Math.abs(shareAt(run, a) - shareAt(run, b)) * width < REACH_PX;

  function start(event: TargetedPointerEvent<HTMLElement>) {
    const grabbed = timeOf(event);
    const slide = (from: number) => (time: number) => ({
      from: view.from + time - from,
      to: view.to + time - from,
    });
    const stretch = (anchor: number) => (time: number) =>
      isNear(anchor, time) ? view : between(anchor, time);
    const isWide = !isNear(view.from, timeAt(view, 0.5));
    if (isWide && isNear(grabbed, view.from)) viewAt.current = stretch(view.to);
    else if (isWide && isNear(grabbed, view.to)) viewAt.current = stretch(view.from);
    else if (isWhole) viewAt.current = stretch(grabbed);
    else
      viewAt.current = slide(
        grabbed > view.from && grabbed < view.to ? grabbed : timeAt(view, 0.5),
      );
    event.currentTarget.setPointerCapture(event.pointerId);
    follow(event);
  }

  function follow(event: TargetedPointerEvent<HTMLElement>) {
    const next = viewAt.current?.(timeOf(event));
    if (next) viewport.move(() => next);
  }

  return (
    <div class="tl-overview">
      <div class="tl-name">
        <span class="clip">Whole run</span>
        <span class="tl-scale">{formatSeconds(lengthOf(run))}</span>
      </div>
      <div
        class="tl-track"
        onPointerDown={start}
        onPointerMove={follow}
        onLostPointerCapture={() => (viewAt.current = null)}
      >
        <Plot strip={strip} view={run} width={width} height={HEIGHT} label="Overview of the run" />
        {selection && <div class="tl-band" style={bandOf(selection, run)} />}
        {!isWhole && <div class="tl-window" style={bandOf(view, run)} />}
      </div>
    </div>
  );
}
