// A report's tree table as a grid whose rows open and close.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Row } from "../api";
import { ancestorsOf, type CallNode, type CallTree, hotPath, openNodes } from "../call-tree";
import { Icon } from "../components/Icon";
import { Empty } from "../components/States";
import { matcher, type Table } from "../rows";
import { gridColumns } from "./columns";
import { Grid, type GridColumn } from "./Grid";

const INDENT = 12;

interface Props {
  label: string;
  table: Table;
  tree: CallTree;
  /** Keeps only the rows that match, and their ancestors. */
  search?: string;
  /** Whether it starts with the hot path open, or only as far as the first fork. */
  opensHotPath?: boolean;
  selected: CallNode | undefined;
  onSelect: (node: CallNode) => void;
  onOpen: (row: Row) => void;
  mostRows?: number;
}

const trunk = (node: CallNode): CallNode[] =>
  node.children.length === 1 ? [node, ...node.children.flatMap(trunk)] : [node];

function searchTree(tree: CallTree, search: string) {
  const matches = matcher(search);
  const found = new Set(tree.nodes.filter((node) => matches(node.row)));
  const above = new Set<CallNode>();
  const below = new Set<CallNode>();
  for (const node of tree.nodes) {
    if (found.has(node) || (node.parent && below.has(node.parent))) below.add(node);
    if (!found.has(node)) continue;
    for (let at = node.parent; at && !above.has(at); at = at.parent) above.add(at);
  }
  return { found, above, below };
}

export function TreeGrid({
  table,
  tree,
  search,
  opensHotPath = true,
  selected,
  onSelect,
  onOpen,
  ...rest
}: Props) {
  const searched = useMemo(() => (search ? searchTree(tree, search) : null), [tree, search]);
  const atFirst = useMemo(
    () =>
      searched?.above ??
      new Set([
        ...(opensHotPath ? hotPath(tree.roots[0]) : tree.roots.flatMap(trunk)),
        ...ancestorsOf(selected),
      ]),
    [tree, searched],
  );
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  useLayoutEffect(() => setToggled(new Map()), [search]);
  const isOpen = (node: CallNode) => toggled.get(node.id) ?? atFirst.has(node);
  const setOpen = (nodes: CallNode[], open: boolean) =>
    setToggled(new Map([...toggled, ...nodes.map((node) => [node.id, open] as const)]));
  const nodes = useMemo(
    () =>
      openNodes(tree, isOpen).filter(
        (node) => !searched || searched.above.has(node) || searched.below.has(node),
      ),
    [atFirst, toggled],
  );

  const onKey = (key: string, node: CallNode) => {
    const child = node.children[0];
    const actions: Record<string, () => void> = {
      ArrowRight: () =>
        child && isOpen(node)
          ? onSelect(nodes[nodes.indexOf(node) + 1] ?? node)
          : setOpen([node], true),
      ArrowLeft: () =>
        child && isOpen(node) ? setOpen([node], false) : onSelect(node.parent ?? node),
      "*": () => setOpen(hotPath(node), true),
    };
    actions[key]?.();
    return key in actions;
  };

  const twisty = (node: CallNode) => (
    <span
      class="twisty"
      style={{ marginLeft: node.depth * INDENT }}
      onClick={() => setOpen([node], !isOpen(node))}
      onDblClick={(event) => event.stopPropagation()}
    >
      {node.children.length > 0 && <Icon name={isOpen(node) ? "down" : "right"} />}
    </span>
  );

  const flat = useMemo(() => gridColumns(table).filter(({ name }) => name !== "depth"), [table]);
  const name = flat.find(({ isNumber }) => isNumber === false);
  const depth = nodes.reduce((deepest, node) => Math.max(deepest, node.depth), 0);
  const columns = flat.map((column): GridColumn<CallNode> =>
    column === name
      ? {
          ...column,
          width: 160 + depth * INDENT,
          grow: 500,
          cell: (node) => [twisty(node), column.cell(node.row)],
        }
      : { ...column, cell: (node) => column.cell(node.row) },
  );

  if (nodes.length === 0)
    return <Empty title={search ? `No call matches “${search}”` : "No calls"} />;
  return (
    <Grid
      {...rest}
      role="treegrid"
      columns={columns}
      rows={nodes}
      top={search}
      selected={selected ? nodes.indexOf(selected) : -1}
      onSelect={onSelect}
      onOpen={(node) => onOpen(node.row)}
      onKey={onKey}
      traits={(node) => ({
        class: searched?.found.has(node) ? "found" : "",
        "aria-level": node.depth + 1,
        "aria-expanded": node.children.length > 0 ? isOpen(node) : undefined,
      })}
    />
  );
}
