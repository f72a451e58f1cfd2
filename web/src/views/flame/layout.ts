// Where the flame graph's boxes go. The top row stands for the whole, and is the node null.
import { ancestorsOf, type CallNode, type CallTree } from "../../call-tree";

export const BOX_HEIGHT = 20;
/** In pixels. A narrower box, and all below it, is left out. */
const NARROWEST = 0.5;

export interface Box {
  node: CallNode | null;
  x: number;
  width: number;
  /** It lies above the zoomed box, so its width says nothing. */
  isAbove: boolean;
}

/** The boxes of each row, from left to right, with `zoom` as wide as the graph. */
export function layOut(tree: CallTree, zoom: CallNode | null, width: number): Box[][] {
  const left = zoom?.start ?? 0;
  const scale = width / (zoom?.share ?? 100);
  const path = [null, ...(zoom ? [...ancestorsOf(zoom).reverse(), zoom] : [])];
  const rows = path.map((node): Box[] => [{ node, x: 0, width, isAbove: node !== zoom }]);
  let level = zoom?.children ?? tree.roots;
  for (;;) {
    level = level.filter((node) => node.share * scale >= NARROWEST);
    if (level.length === 0) return rows;
    rows.push(
      level.map((node) => ({
        node,
        x: (node.start - left) * scale,
        width: node.share * scale,
        isAbove: false,
      })),
    );
    level = level.flatMap((node) => node.children);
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
