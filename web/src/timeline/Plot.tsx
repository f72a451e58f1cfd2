import { useLayoutEffect, useRef } from "preact/hooks";
import type { TimeRange } from "../api";
import { useTheme } from "../theme";
import { drawStrips, type Strip } from "./draw";

interface Props {
  /** The newest answer. */
  strip: Strip | undefined;
  /** An older one for the whole run, to show where the newest does not reach. */
  backdrop?: Strip | undefined;
  view: TimeRange;
  width: number;
  height: number;
  label: string;
}

/** One row's canvas. */
export function Plot({ strip, backdrop, view, width, height, label }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const scale = devicePixelRatio;
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    const strips = [backdrop, strip].filter((each) => each !== undefined);
    if (pen) drawStrips(pen, strips, view, scale);
  }, [strip, backdrop, view.from, view.to, width, height, scale, theme]);
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label={label}
      width={Math.round(width * scale)}
      height={Math.round(height * scale)}
      style={{ width, height }}
    />
  );
}
