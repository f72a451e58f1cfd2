// The time on screen. It changes with every turn of the wheel, and browsers limit how often the URL
// may, so the URL follows once it rests.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isExported, type TimeRange } from "../api";
import { navigate, parseRange, rangeToText } from "../url-state";
import { confine, frame, lengthOf, pan, zoom } from "./range";

const REST_MS = 150;

export interface Viewport {
  view: TimeRange;
  run: TimeRange;
  isWhole: boolean;
  /** Small moves, which Back does not step through. */
  move: (change: (view: TimeRange) => TimeRange) => void;
  zoom: (factor: number, anchor?: number) => void;
  pan: (widths: number) => void;
  /** A jump, which Back undoes. */
  jumpTo: (range: TimeRange) => void;
}

export function useViewport(inUrl: string | undefined, run: TimeRange): Viewport {
  const [moved, setMoved] = useState<TimeRange | null>(null);
  const written = useRef<string | null>(null);
  const settled = confine((isExported ? null : parseRange(inUrl)) ?? run, run);
  const view = moved ?? settled;
  const isWhole = (range: TimeRange) => lengthOf(range) >= lengthOf(run);
  const write = (range: TimeRange, how: "push" | "replace") => {
    written.current = isWhole(range) ? null : rangeToText(range);
    navigate({ options: { zoom: written.current } }, how);
  };

  // Back, or a link, overrules a move. The URL's echo of an earlier move does not.
  useLayoutEffect(() => {
    if ((inUrl ?? null) !== written.current) setMoved(null);
    written.current = inUrl ?? null;
  }, [inUrl]);
  useEffect(() => {
    if (!moved) return;
    const timer = setTimeout(() => write(moved, "replace"), REST_MS);
    return () => clearTimeout(timer);
  }, [moved]);

  const move: Viewport["move"] = (change) => {
    if (!isExported) setMoved((now) => confine(change(now ?? settled), run));
  };
  return {
    view,
    run,
    isWhole: isWhole(view),
    move,
    zoom: (factor, anchor = 0.5) => move((now) => zoom(now, factor, anchor, run)),
    pan: (widths) => move((now) => pan(now, widths, run)),
    jumpTo: (range) => {
      write(view, "replace");
      write(frame(range, run), "push");
      setMoved(null);
    },
  };
}
