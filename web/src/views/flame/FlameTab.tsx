// The call tree as a flame graph, with callers above what they call.
import { useMemo } from "preact/hooks";
import { type CallNode, coveredShare, linkTree } from "../../call-tree";
import { Button } from "../../components/Button";
import { Switch } from "../../components/Choice";
import { Search } from "../../components/Search";
import { formatPercent } from "../../format";
import { chooseFunction } from "../../links";
import { firstTable, matcher } from "../../rows";
import type { TabProps } from "../../tab-props";
import { navigate } from "../../url-state";
import { useReport } from "../../use-report";
import { SelectionBar } from "../SelectionBar";
import { WithTable } from "../WithTable";
import { colourModules } from "./colours";
import { FlameCanvas } from "./FlameCanvas";
import "./flame.css";

const select = (node: CallNode | null) =>
  chooseFunction(node?.row ?? {}, { call: node?.id ?? null });

function zoomTo(node: CallNode | null): void {
  navigate({ options: { frame: node?.id ?? null } });
  select(node);
}

function Legend({ colours }: { colours: Map<string, string> }) {
  return (
    <ul class="flame-legend" aria-label="Colours of modules">
      {[...colours].map(([module, colour]) => (
        <li key={module}>
          <span class="swatch" style={{ background: `var(${colour})` }} />
          {module}
        </li>
      ))}
    </ul>
  );
}

export function FlameTab({ state, metric }: TabProps) {
  const { invert, search, frame = "", call = "" } = state.options;
  const question = invert ? { view: "callers", function: "*" } : { view: "tree" };
  const answer = useReport(state, { ...question, metric: metric.name });
  const graph = useMemo(() => {
    const table = firstTable(answer.value);
    const tree = linkTree(table);
    return { tree, colours: colourModules(tree), isCut: table.leftOut > 0 };
  }, [answer.value]);
  const { tree, colours } = graph;
  const matches = useMemo(() => {
    if (!search) return null;
    const isMatch = matcher(search);
    const nodes = new Set(tree.nodes.filter((node) => isMatch(node.row)));
    return { nodes, share: coveredShare(tree, nodes) };
  }, [tree, search]);
  const zoom = tree.byId.get(frame) ?? null;
  const selected = tree.byId.get(call) ?? null;
  return (
    <>
      <div class="toolbar">
        <Switch
          label="Invert"
          isOn={Boolean(invert)}
          onChange={(isOn) =>
            navigate({ options: { invert: isOn ? "1" : null, frame: null, call: null } })
          }
        />
        <Button disabled={!zoom} onClick={() => zoomTo(null)}>
          Reset zoom
        </Button>
        {search ? <span class="spacer" /> : <Legend colours={colours} />}
        <strong role="status">
          {matches &&
            answer.value &&
            (matches.nodes.size === 0
              ? "No match"
              : `${graph.isCut ? "At least " : ""}${formatPercent(matches.share)} matched`)}
        </strong>
        <Search state={state} />
      </div>
      <WithTable answer={answer}>
        {(table) => (
          <>
            <FlameCanvas
              tree={tree}
              metric={metric}
              colours={colours}
              found={matches?.nodes ?? null}
              zoom={zoom}
              selected={selected}
              onZoom={zoomTo}
              onSelect={select}
            />
            <SelectionBar
              state={state}
              table={table}
              row={selected?.row}
              hint="Click to zoom, double-click for the source. Arrow keys move, Enter zooms in and Escape out."
            />
          </>
        )}
      </WithTable>
    </>
  );
}
