// Follows the server's recording, which outlives this page.
import { useEffect } from "preact/hooks";
import { api, type RecordStatus } from "../api";
import { useAnswer } from "../use-answer";

const POLL_MS = 400;

export const isLive = (status: RecordStatus | undefined) =>
  status?.state === "running" || status?.state === "stopping";

export function useRecordStatus() {
  const answer = useAnswer(api.recordStatus, null);
  useEffect(() => {
    if (!isLive(answer.value)) return;
    const timer = setTimeout(answer.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [answer.value]);
  return answer;
}
