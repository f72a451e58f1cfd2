import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const GAP = 14;
const MARGIN = 6;

/** After the point if it fits, else before it, and always inside the window. */
const place = (point: number, size: number, room: number) =>
  point + GAP + size + MARGIN <= room ? point + GAP : Math.max(MARGIN, point - GAP - size);

/** Floats beside a point, given in the window's coordinates. */
export function Tooltip({ x, y, children }: { x: number; y: number; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const left = place(x, box.offsetWidth, innerWidth);
    box.style.transform = `translate(${Math.round(left)}px, ${Math.round(place(y, box.offsetHeight, innerHeight))}px)`;
  });
  return (
    <div ref={ref} class="tooltip" role="tooltip">
      {children}
    </div>
  );
}
