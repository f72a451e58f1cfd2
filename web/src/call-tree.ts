// Links the rows of a tree table, which come in pre-order with the heaviest sibling first.
import type { Row } from "./api";
import { numberIn, type Table } from "./rows";

export interface CallNode {
  /** Made from the path of names, so a link to it holds under another metric or filter. */
  id: string;
  row: Row;
  depth: number;
  parent: CallNode | null;
  children: CallNode[];
  /** Its left edge and its width, in percent of the whole. */
  start: number;
  share: number;
}

export interface CallTree {
  nodes: CallNode[];
  roots: CallNode[];
  byId: Map<string, CallNode>;
}

/** Two rounds of FNV-1a, since 32 bits would collide among tens of thousands of nodes. */
function hash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(i), 0x5bd1e995);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

export function linkTree(table: Table): CallTree {
  const keys = table.columns.filter(({ type }) => type === "text").map(({ name }) => name);
  const weight = table.columns.find(({ show }) => show === "bar")?.name ?? "";
  const tree: CallTree = { nodes: [], roots: [], byId: new Map() };
  const path: CallNode[] = [];
  for (const row of table.rows) {
    path.length = Math.min(path.length, numberIn(row, "depth") ?? 0);
    const parent = path.at(-1) ?? null;
    const siblings = parent?.children ?? tree.roots;
    const before = siblings.at(-1);
    let id = hash([parent?.id, ...keys.map((key) => row[key])].join("\n"));
    while (tree.byId.has(id)) id = hash(id);
    const node: CallNode = {
      id,
      row,
      depth: path.length,
      parent,
      children: [],
      start: before ? before.start + before.share : (parent?.start ?? 0),
      share: numberIn(row, weight) ?? 0,
    };
    siblings.push(node);
    path.push(node);
    tree.nodes.push(node);
    tree.byId.set(id, node);
  }
  return tree;
}

export function ancestorsOf(node: CallNode | undefined): CallNode[] {
  const found = [];
  for (let at = node?.parent; at; at = at.parent) found.push(at);
  return found;
}

/** From a node down through its heaviest calls, while each keeps a fair part of its caller. */
export function hotPath(from: CallNode | undefined): CallNode[] {
  const path = [];
  for (let at = from; at; at = at.children[0]) {
    if (at !== from && at.share < (at.parent?.share ?? 0) / 5) break;
    path.push(at);
  }
  return path;
}

/** The nodes whose ancestors are all open. */
export function openNodes(tree: CallTree, isOpen: (node: CallNode) => boolean): CallNode[] {
  let closedAt = Infinity;
  return tree.nodes.filter((node) => {
    if (node.depth > closedAt) return false;
    closedAt = isOpen(node) ? Infinity : node.depth;
    return true;
  });
}

/** The share that some nodes cover together; one inside another counts once. */
export function coveredShare(tree: CallTree, chosen: Set<CallNode>): number {
  return openNodes(tree, (node) => !chosen.has(node))
    .filter((node) => chosen.has(node))
    .reduce((sum, node) => sum + node.share, 0);
}
