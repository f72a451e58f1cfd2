// The run at a glance.
import { useMemo } from "preact/hooks";
import type { Report } from "../../api";
import { Await } from "../../components/States";
import { tablesOf } from "../../rows";
import type { TabProps } from "../../tab-props";
import type { UrlState } from "../../url-state";
import { useReport } from "../../use-report";
import { AnyTable } from "../AnyTable";
import { Headline } from "./Headline";
import { CHARTS, Ranking } from "./Ranking";
import { Machine, Trust } from "./RunCards";
import "./summary.css";

function Summary({ report, state }: { report: Report; state: UrlState }) {
  const run = report.tables.run?.[0] ?? {};
  const tables = useMemo(
    () =>
      tablesOf(report).filter(
        (table) => !table.is_detail && table.rows.length > 0 && table.name !== "run",
      ),
    [report],
  );
  return (
    <div class="page cards">
      <Headline report={report} run={run} state={state} />
      <div class="summary-cards">
        {Object.entries(CHARTS).map(([name, chart]) => {
          const table = tables.find((each) => each.name === name);
          return table && <Ranking key={name} table={table} chart={chart} state={state} />;
        })}
        <Trust run={run} notes={report.notes} />
        <Machine run={run} />
      </div>
      {tables
        .filter(({ name }) => !(name in CHARTS))
        .map((table) => (
          <AnyTable key={table.name} table={table} state={state} metric={state.metric} />
        ))}
    </div>
  );
}

export function SummaryTab({ state }: TabProps) {
  const answer = useReport(state, { view: "summary" });
  return <Await answer={answer}>{(report) => <Summary report={report} state={state} />}</Await>;
}
