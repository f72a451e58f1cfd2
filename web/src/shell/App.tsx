import { api } from "../api";
import { Await } from "../components/States";
import { Navigator } from "../project/Navigator";
import { NewAnalysis } from "../project/NewAnalysis";
import type { PageProps } from "../tab-props";
import { TimelineTab } from "../timeline/TimelineTab";
import { useUrlState } from "../url-state";
import { useAnswer } from "../use-answer";

function ResultPage(props: PageProps) {
  const answer = useAnswer((signal) => api.result(props.state.result, signal), props.state.result);
  return (
    <Await answer={answer}>
      {(result) =>
        result.metrics[0] && <TimelineTab {...props} result={result} metric={result.metrics[0]} />
      }
    </Await>
  );
}

export function App() {
  const state = useUrlState();
  const answer = useAnswer(api.info, null);
  const Project = state.tab === "new" ? NewAnalysis : Navigator;
  return (
    <Await answer={answer}>
      {(info) =>
        info.can_change && !state.result ? (
          <Project info={info} state={state} />
        ) : (
          <ResultPage info={info} state={state} />
        )
      }
    </Await>
  );
}
