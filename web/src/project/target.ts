// What to record, as the form holds it: every field is text until it is sent.
import type { Process, Recording } from "../api-types";

export interface Target {
  kind: "command" | "process" | "system";
  command: string;
  pid: number | null;
  delay: string;
  duration: string;
}

/** Null while the target is not chosen yet. */
export function recordingOf(
  analysis: string,
  knobs: Record<string, string>,
  { kind, command, pid, delay, duration }: Target,
): Recording | null {
  const what = {
    command: command.trim() ? { command } : null,
    process: pid === null ? null : { pid },
    system: { system: true },
  }[kind];
  const seconds = (text: string) => (text.trim() ? Number(text) : undefined);
  return (
    what && { analysis, knobs, ...what, delay_s: seconds(delay), duration_s: seconds(duration) }
  );
}

/** Those that hold every word: the one with that PID first, then the newest. */
export function findProcesses(processes: readonly Process[], search: string): Process[] {
  const words = search.toLowerCase().split(/\s+/);
  const isExact = ({ pid }: Process) => Number(pid === Number(search));
  return processes
    .filter(({ pid, name, command }) => {
      const text = `${pid} ${name} ${command}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => isExact(b) - isExact(a) || b.pid - a.pid);
}
