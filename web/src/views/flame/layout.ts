// Where the flame graph's boxes go. The top row stands for the whole, and is the node null.
import { ancestorsOf, type CallNode, type CallTree } from "../../call-tree";

export const BOX_HEIGHT = 20;

export interface Box {
  node: CallNode | null;
  x: number;
  width: number;
  /** It lies above the zoomed box, so its width says nothing. */
  isAbove: boolean;
}

/**
 * Of the calls narrower than a pixel, the one at the pixel's middle stands for all. Together they can
 * be much of the graph, and a gap would read as their caller's own time.
 */
function boxOf(node: CallNode, x: number, width: number): Box | null {
  if (width >= 1) return { node, x, width, isAbove: false };
  const pixel = Math.round(x);
  return Math.round(x + width) > pixel ? { node, x: pixel, width: 1, isAbove: false } : null;
}

/** The boxes of each row, from left to right, with `zoom` as wide as the graph. */
export function layOut(tree: CallTree, zoom: CallNode | null, width: number): Box[][] {
  const left = zoom?.start ?? 0;
  const scale = width / (zoom?.share ?? 100);
  const path = [null, ...(zoom ? [...ancestorsOf(zoom).reverse(), zoom] : [])];
  const rows = path.map((node): Box[] => [{ node, x: 0, width, isAbove: node !== zoom }]);
  let level = zoom?.children ?? tree.roots;
  for (;;) {
    const row = level.flatMap(
      (node) => boxOf(node, (node.start - left) * scale, node.share * scale) ?? [],
    );
    if (row.length === 0) return rows;
    rows.push(row);
    level = row.flatMap(({ node }) => node?.children ?? []);
  }
}

export const boxAt = (rows: Box[][], x: number, y: number) =>
  rows[Math.floor(y / BOX_HEIGHT)]?.find((box) => x >= box.x && x < box.x + box.width);

export const rowOf = (node: CallNode | null) => (node ? node.depth + 1 : 0);

/** The box that an arrow key leads to, if any. */
export function boxBeside(rows: Box[][], node: CallNode | null, key: string): Box | undefined {
  const row = rowOf(node);
  const at = rows[row]?.findIndex((box) => box.node === node) ?? -1;
  const moves: Record<string, () => Box | undefined> = {
    ArrowLeft: () => rows[row]?.[at - 1],
    ArrowRight: () => rows[row]?.[at + 1],
    ArrowUp: () => rows[row - 1]?.find((box) => box.node === node?.parent),
    ArrowDown: () => rows[row + 1]?.find((box) => box.node?.parent === node),
  };
  return moves[key]?.();
}
