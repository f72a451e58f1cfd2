// What the wheel and the pointer do over the rows.
import type { TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useState } from "preact/hooks";
import { isExported, type TimeRange } from "../api";
import { navigate } from "../url-state";
import { NAMES_WIDTH } from "./layout";
import { between, clamp, lengthOf, roundToPixels, shareAt, timeAt } from "./range";
import type { Viewport } from "./use-viewport";

export interface Hover {
  /** In the window. */
  x: number;
  y: number;
  /** Of the width. */
  share: number;
  rowId: string | undefined;
}

type Drag =
  | { kind: "pan"; view: TimeRange; share: number }
  | { kind: "select"; anchor: number; share: number; range: TimeRange | null };

type Pointer = TargetedPointerEvent<HTMLElement>;

/** How near counts as on an edge, and how short a drag as a click. */
const REACH_PX = 4;
const ZOOM_PER_PIXEL = 0.003;
const PIXELS_PER_LINE = 32;

export function useGestures(
  viewport: Viewport,
  width: number,
  selected: TimeRange | null,
  onClick: (hover: Hover) => void,
) {
  const { view } = viewport;
  const [hover, setHover] = useState<Hover | null>(null);
  const [drag, setDrag] = useState<Drag | null>(null);

  const shareOf = (event: Pointer | TargetedWheelEvent<HTMLElement>) =>
    (event.clientX - event.currentTarget.getBoundingClientRect().left - NAMES_WIDTH) / width;
  const isNear = (a: number, b: number) => Math.abs(a - b) * width <= REACH_PX;
  const hoverOf = (event: Pointer): Hover => ({
    x: event.clientX,
    y: event.clientY,
    share: shareOf(event),
    rowId: (event.target as Element).closest<HTMLElement>("[data-row]")?.dataset.row,
  });
  /** Dragging an edge of the selection keeps the other one. */
  const otherEdge = (share: number) => {
    if (selected && isNear(share, shareAt(view, selected.from))) return selected.to;
    return selected && isNear(share, shareAt(view, selected.to)) ? selected.from : null;
  };

  function onWheel(event: TargetedWheelEvent<HTMLElement>) {
    const share = shareOf(event);
    if (share < 0 || isExported) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    // A pinch on a touchpad comes as small turns with Control held.
    const speed = event.ctrlKey && Math.abs(down) < 50 ? 4 * ZOOM_PER_PIXEL : ZOOM_PER_PIXEL;
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) viewport.pan((across || down) / width);
    else viewport.zoom(Math.exp(clamp(down * speed, -1, 1)), share);
  }

  function onPointerDown(event: Pointer) {
    const share = shareOf(event);
    if (share < 0 || isExported) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setHover(hoverOf(event));
    if (event.button === 0 && !event.shiftKey && event.pointerType !== "touch") {
      const anchor = otherEdge(share) ?? timeAt(view, share);
      setDrag({ kind: "select", anchor, share, range: null });
    } else {
      event.preventDefault();
      setDrag({ kind: "pan", view, share });
    }
  }

  function rangeOf(now: Drag & { kind: "select" }, share: number): TimeRange | null {
    if (!now.range && isNear(share, now.share)) return null;
    const range = roundToPixels(between(now.anchor, timeAt(view, clamp(share, 0, 1))), view, width);
    return { from: range.from, to: Math.min(range.to, viewport.run.to) };
  }

  function onPointerMove(event: Pointer) {
    const share = shareOf(event);
    if (drag?.kind === "pan") {
      const shift = drag.share - share;
      viewport.move(() => ({ from: timeAt(drag.view, shift), to: timeAt(drag.view, 1 + shift) }));
    } else if (drag) setDrag({ ...drag, range: rangeOf(drag, share) });
    else setHover(share >= 0 && share <= 1 ? hoverOf(event) : null);
  }

  function onPointerUp(event: Pointer) {
    setDrag(null);
    setHover(null);
    if (drag?.kind !== "select") return;
    const range = rangeOf(drag, shareOf(event));
    if (range) navigate({ time: lengthOf(range) > 0 ? range : null });
    else if (hover) onClick(hover);
  }

  const isOnEdge = hover !== null && otherEdge(hover.share) !== null;
  return {
    hover: drag ? null : hover,
    /** The selection, as far as a drag has taken it. */
    selection: (drag?.kind === "select" ? drag.range : null) ?? selected,
    cursor: drag?.kind === "pan" ? "grabbing" : isOnEdge ? "ew-resize" : "crosshair",
    forgetHover: () => setHover(null),
    handlers: {
      onWheel,
      onPointerDown,
      onPointerMove,
      onPointerUp,
      onPointerCancel: () => setDrag(null),
      onPointerLeave: () => setHover(null),
      onContextMenu: (event: MouseEvent) => {
        if (!isExported && !(event.target as Element).closest(".tl-name")) event.preventDefault();
      },
    },
  };
}
