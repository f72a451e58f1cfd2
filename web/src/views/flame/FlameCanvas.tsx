// The flame graph's canvas, with its pointer and keys.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Metric } from "../../api";
import type { CallNode, CallTree } from "../../call-tree";
import { type Fact, Facts } from "../../components/Facts";
import { Tooltip } from "../../components/Tooltip";
import { formatMeasure, formatPercent, UNKNOWN } from "../../format";
import { openSource } from "../../links";
import { numberIn, shortName, textIn } from "../../rows";
import { useTheme } from "../../theme";
import { useSize } from "../../use-size";
import { drawFlames } from "./draw";
import { BOX_HEIGHT, boxAt, boxBeside, layOut, rowOf } from "./layout";

const LONGEST_NAME = 400;

interface Props {
  tree: CallTree;
  metric: Metric;
  colours: Map<string, string>;
  found: Set<CallNode> | null;
  zoom: CallNode | null;
  selected: CallNode | null;
  onZoom: (node: CallNode | null) => void;
  onSelect: (node: CallNode | null) => void;
}

function factsOf({ row }: CallNode, metric: Metric): Fact[] {
  const weight = (kind: string) => {
    const name = `${kind}_${metric.suffix.replace(/^_/, "")}`;
    return `${formatMeasure(name, numberIn(row, name))} (${formatPercent(numberIn(row, `${kind}_pct`))})`;
  };
  return [
    ["Total", weight("total")],
    ["Self", weight("self")],
    ["Module", textIn(row, "module") ?? UNKNOWN],
  ];
}

function nameOf({ row }: CallNode): string {
  const name = textIn(row, "function") ?? UNKNOWN;
  return name.length > LONGEST_NAME ? shortName(row) : name;
}

export function FlameCanvas({
  tree,
  metric,
  colours,
  found,
  zoom,
  selected,
  onZoom,
  onSelect,
}: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(scroller);
  const theme = useTheme();
  const [scrollTop, setScrollTop] = useState(0);
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const rows = useMemo(() => layOut(tree, zoom, width), [tree, zoom, width]);

  const boxUnder = ({ x, y }: { x: number; y: number }) => {
    const corner = canvas.current?.getBoundingClientRect();
    return corner && boxAt(rows, x - corner.left, y - corner.top + scrollTop);
  };
  const hovered = pointer ? boxUnder(pointer) : undefined;

  useLayoutEffect(() => {
    if (canvas.current)
      drawFlames(canvas.current, {
        rows,
        colours,
        found,
        selected,
        hovered,
        scrollTop,
        width,
        height,
      });
  }, [rows, colours, found, selected, hovered, scrollTop, height, theme]);

  useLayoutEffect(() => {
    const box = scroller.current;
    const top = rowOf(selected ?? zoom) * BOX_HEIGHT;
    if (box && (top < box.scrollTop || top + BOX_HEIGHT > box.scrollTop + height))
      box.scrollTop = top - height / 3;
  }, [selected, zoom, height]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const from = rows[rowOf(selected)]?.some((box) => box.node === selected) ? selected : zoom;
    const next = boxBeside(rows, from, event.key);
    if (next) onSelect(next.node);
    else if (event.key === "Enter") onZoom(from);
    else if (event.key === "Escape") onZoom(null);
    else if (event.key === "s" && from) openSource(from.row);
    else if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    setPointer(null);
  };

  return (
    <div class="flames">
      <div
        ref={scroller}
        role="application"
        aria-label="Flame graph. Arrow keys move, Enter zooms in, Escape zooms out, S shows the source."
        tabIndex={0}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: Math.max(height, rows.length * BOX_HEIGHT) }}>
          <canvas
            ref={canvas}
            style={{ width, height, cursor: hovered ? "pointer" : "default" }}
            onPointerMove={({ x, y }) => setPointer({ x, y })}
            onPointerLeave={() => setPointer(null)}
            onClick={(event) => {
              const box = boxUnder(event);
              if (box) onZoom(box.node);
            }}
            onDblClick={() => selected && hovered?.node && openSource(selected.row)}
          />
        </div>
      </div>
      {pointer && hovered?.node && (
        <Tooltip {...pointer}>
          <strong>{nameOf(hovered.node)}</strong>
          <Facts facts={factsOf(hovered.node, metric)} />
        </Tooltip>
      )}
      <span class="unseen" aria-live="polite">
        {selected && `${shortName(selected.row)}, ${formatPercent(selected.share)}`}
      </span>
    </div>
  );
}
