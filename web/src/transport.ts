// How a request gets its answer: from the server, or from the list inside an exported page.
import { recall, remember } from "./storage";

export type Params = [name: string, value: string][];

interface Embedded {
  route: string;
  params: Params;
  answer: unknown;
}

/** The request needs the server, and this page is an exported file. */
export class NotExported extends Error {
  constructor() {
    super("This exported page does not hold that view. Open the result with `wattline view`.");
  }
}

const UNKEYED = new Set(["result", "limit", "pixels", "first_row", "row_count"]);

function keyOf(route: string, params: Params): string {
  const kept = params.filter(
    ([name, value]) => !UNKEYED.has(name) && `${name}=${value}` !== "metric=cpu",
  );
  return JSON.stringify([
    route.replace(/^\/?api\//, ""),
    kept.map((pair) => pair.join("=")).sort(),
  ]);
}

function readEmbedded(): Map<string, unknown> | null {
  const text = document.getElementById("wattline-answers")?.textContent;
  if (!text) return null;
  const list = JSON.parse(text) as Embedded[];
  return new Map(list.map((entry) => [keyOf(entry.route, entry.params), entry.answer]));
}

const embedded = readEmbedded();
export const isExported = embedded !== null;

let token: string | null = null;

/** Moves the token from the fragment to storage, so that bookmarks and screenshots lack it. */
export function takeToken(): boolean {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get("token");
  if (given === null) return false;
  token = given;
  remember("token", given);
  fragment.delete("token");
  history.replaceState(null, "", `#${fragment.toString()}`);
  return true;
}

function errorOf(answer: unknown): string | null {
  return typeof answer === "object" && answer !== null && "error" in answer
    ? String(answer.error)
    : null;
}

function answerFromPage(answers: Map<string, unknown>, route: string, params: Params): unknown {
  const answer = answers.get(keyOf(route, params));
  if (answer === undefined) throw new NotExported();
  const error = errorOf(answer);
  if (error !== null) throw new Error(error);
  return answer;
}

export async function request<T>(route: string, params: Params, init: RequestInit): Promise<T> {
  if (embedded) return answerFromPage(embedded, route, params) as T;
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${token ?? recall("token") ?? ""}`);
  const query = params.length > 0 ? `?${new URLSearchParams(params).toString()}` : "";
  const response = await fetch(`/api/${route}${query}`, { ...init, headers }).catch(
    (cause: unknown) => {
      if (init.signal?.aborted) throw cause;
      throw new Error(
        "The server does not answer. Start `wattline view` again and open the address that it prints.",
      );
    },
  );
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer as T;
  throw new Error(
    errorOf(answer) ?? `The server's answer (status ${response.status}) is unreadable.`,
  );
}
