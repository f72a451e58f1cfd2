// What lies over and under the rows: the axis, its grid, the selection and the pointer's line.
import type { TimeRange } from "../api";
import { formatMoment, formatRange, formatSeconds } from "../format";
import { clamp, lengthOf, shareAt, timeAt } from "./range";
import type { Axis } from "./ticks";

const percent = (share: number) => `${share * 100}%`;

/** The style that lays a box over a range. Edges far out of sight are drawn just out of it. */
export function bandOf(range: TimeRange, view: TimeRange) {
  const left = clamp(shareAt(view, range.from), -0.01, 1.01);
  return { left: percent(left), width: percent(clamp(shareAt(view, range.to), left, 1.01) - left) };
}

interface RulerProps {
  axis: Axis;
  view: TimeRange;
  width: number;
  selection: TimeRange | null;
  /** The pointer's share of the width. */
  pointer: number | undefined;
}

export function Ruler({ axis, view, width, selection, pointer }: RulerProps) {
  const isInSight = selection !== null && selection.to > view.from && selection.from < view.to;
  return (
    <div class="tl-ruler">
      <div class="tl-name" title={formatRange(view)}>
        <span class="muted">
          <output aria-label="Time in view" aria-live="off">
            {formatSeconds(lengthOf(view))}
          </output>{" "}
          in view
        </span>
        {axis.origin && <span class="tl-origin">{axis.origin}</span>}
      </div>
      <div class="tl-track">
        {axis.ticks.map(({ share, label }) => (
          <span class="tl-tick" style={{ left: Math.round(share * width) }}>
            {(1 - share) * width > 7 * label.length && label}
          </span>
        ))}
        {isInSight && (
          <div class="tl-span" style={bandOf(selection, view)}>
            <span class="tl-flag">{formatSeconds(lengthOf(selection))}</span>
          </div>
        )}
        {pointer !== undefined && (
          <span
            class="tl-flag tl-now"
            style={{ left: percent(pointer), translate: percent(-pointer) }}
          >
            {formatMoment(timeAt(view, pointer), lengthOf(view) / width)}
          </span>
        )}
      </div>
    </div>
  );
}

export function Grid({ axis, width }: Pick<RulerProps, "axis" | "width">) {
  return (
    <div class="tl-layer">
      {axis.ticks.map(({ share }) => (
        <div class="tl-line" style={{ left: Math.round(share * width) }} />
      ))}
    </div>
  );
}

export function Overlay({ view, width, selection, pointer }: Omit<RulerProps, "axis">) {
  return (
    <div class="tl-layer tl-over">
      {selection && <div class="tl-band" style={bandOf(selection, view)} />}
      {pointer !== undefined && (
        <div class="tl-line tl-pointer" style={{ left: Math.round(pointer * width) }} />
      )}
    </div>
  );
}
