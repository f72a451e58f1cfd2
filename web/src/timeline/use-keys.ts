// The timeline's keys. They work wherever the focus is, unless it is in a control that needs them.
import { useLayoutEffect } from "preact/hooks";
import { isExported, type TimeRange } from "../api";
import { navigate } from "../url-state";
import type { Viewport } from "./use-viewport";

export const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;

/** `anchor` is the pointer's share of the width, if it is over the rows. */
export function useKeys(viewport: Viewport, selection: TimeRange | null, anchor?: number): void {
  const bindings: [keys: string[], act: () => void][] = [
    [["w", "+", "="], () => viewport.zoom(1 / ZOOM_STEP, anchor)],
    [["s", "-"], () => viewport.zoom(ZOOM_STEP, anchor)],
    [["a", "arrowleft"], () => viewport.pan(-PAN_STEP)],
    [["d", "arrowright"], () => viewport.pan(PAN_STEP)],
    [["0"], () => viewport.jumpTo(viewport.run)],
    [["f"], () => viewport.jumpTo(selection ?? viewport.run)],
    [["m"], () => navigate({ time: viewport.isWhole ? null : viewport.view })],
    [["escape"], () => navigate({ time: null })],
  ];
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTaken =
        event.defaultPrevented ||
        (event.target instanceof Element && event.target.closest("input, select, textarea"));
      if (isExported || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      const act = bindings.find(([keys]) => keys.includes(event.key.toLowerCase()))?.[1];
      if (!act) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
