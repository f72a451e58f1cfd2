// Chooses the page: a result, the navigator or a new analysis.
import { api } from "../api";
import { Failure, Loading } from "../components/States";
import { Navigator } from "../project/Navigator";
import { NewAnalysis } from "../project/NewAnalysis";
import { useUrlState } from "../url-state";
import { useAnswer } from "../use-answer";
import { ResultPage } from "./ResultPage";
import { TopBar } from "./TopBar";
import "./shell.css";

export function App() {
  const state = useUrlState();
  const { value: info, error, reload } = useAnswer(api.info, null);
  if (info && (state.result !== null || !info.can_change))
    return <ResultPage key={state.result} info={info} state={state} />;
  const Page = state.tab === "new" ? NewAnalysis : Navigator;
  return (
    <>
      <TopBar hasNavigator={info?.can_change} />
      <main class="pane">
        {error ? (
          <Failure error={error} retry={reload} />
        ) : info ? (
          <Page info={info} state={state} />
        ) : (
          <Loading />
        )}
      </main>
    </>
  );
}
