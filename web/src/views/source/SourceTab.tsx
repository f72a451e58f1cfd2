// Chooses a function, and asks for its source and machine code.
import { useState } from "preact/hooks";
import { api, isExported, type ReportQuery } from "../../api";
import { Button } from "../../components/Button";
import { Choice, type Option } from "../../components/Choice";
import { Await } from "../../components/States";
import { formatPercent } from "../../format";
import { toFunction } from "../../links";
import { firstTable, lacksStacks, numberIn, shortName, textIn } from "../../rows";
import type { TabProps } from "../../tab-props";
import { hrefOf, navigate } from "../../url-state";
import { toError, useAnswer } from "../../use-answer";
import { queryOf, useReport } from "../../use-report";
import { BY_FUNCTION } from "../groupings";
import { NoStacks, NoWeight } from "../NoData";
import { type Code, SideBySide } from "./SideBySide";
import "./source.css";

/** An exported page holds the code of only the heaviest. */
const OFFERED_FUNCTIONS = isExported ? 20 : 100;

/** Left to themselves, the two views may each pick another function; the source's pick holds. */
async function fetchCode(query: ReportQuery, signal: AbortSignal): Promise<Code> {
  const source = await api.report(query, signal);
  const name = query.function ?? firstTable(source).picked;
  const asm = await api.report({ ...query, view: "asm", function: name }, signal).catch(toError);
  return { name, source, asm };
}

export function SourceTab(props: TabProps) {
  const { state, metric } = props;
  const query = queryOf(state, {
    view: "source",
    function: state.function,
    metric: metric.name,
    limit: 0,
  });
  const answer = useAnswer((signal) => fetchCode(query, signal), query);
  const hotspots = useReport(state, {
    view: "hotspots",
    by: BY_FUNCTION,
    metric: metric.name,
    limit: OFFERED_FUNCTIONS,
  });
  const [jumps, setJumps] = useState(0);

  const name = state.function ?? answer.value?.name ?? "";
  const offered = new Map<string, string>();
  for (const row of firstTable(hotspots.value).rows.slice(0, OFFERED_FUNCTIONS)) {
    const each = textIn(row, "function");
    if (each !== null && !offered.has(each))
      offered.set(each, `${shortName(row)} (${formatPercent(numberIn(row, "self_pct"))} self)`);
  }
  const options: Option[] = offered.has(name) ? [...offered] : [[name, name], ...offered];
  const jump = () => {
    navigate({ options: { file: null, line: null, address: null } }, "replace");
    setJumps(jumps + 1);
  };
  if (!name && lacksStacks(firstTable(hotspots.value))) return <NoStacks />;
  return (
    <>
      <div class="toolbar source-toolbar">
        <Choice
          label="Function"
          value={name}
          options={options}
          onChange={(next) => navigate(toFunction("source", { function: next }))}
        />
        <Button icon="flame" onClick={jump}>
          Hottest line
        </Button>
        <span class="spacer" />
        {name && (
          <a href={hrefOf(toFunction("callers", { function: name }))}>Callers and callees</a>
        )}
      </div>
      <Await answer={answer}>
        {(code) =>
          code.name !== null && firstTable(code.source).rows.length === 0 ? (
            <NoWeight {...props} name={code.name} />
          ) : (
            <SideBySide key={code.name} code={code} state={state} reveal={jumps} />
          )
        }
      </Await>
    </>
  );
}
