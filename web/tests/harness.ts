/**
 * Real recordings, real servers and one Chromium for all tests. For example:
 *
 *   const server = once(() => serve(record("spin.wlp", [], [program("phases")])));
 *   browserTest("shows the summary", async (page) => {
 *     await page.goto((await server()).url({ tab: "summary" }));
 *   });
 */
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once as nextEvent } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** The project's folder. */
export const ROOT = process.env["WATTLINE_SOURCE"] ?? ".";
export const WATTLINE = process.env["WATTLINE"] ?? "wattline";
export const HOSTILE_NAME = "<script>alert(1)</script>";
/** Values for the option `skip`. */
export const NEEDS_ROOT = process.getuid?.() === 0 ? false : "tracepoints need root";
export const needsShared = (path: string): string | false =>
  existsSync(shared(path)) ? false : `${shared(path)} is absent`;

/** Only a failing test waits this long. */
const PATIENCE_MS = 30_000;
const scratch = mkdtempSync(join(tmpdir(), "wattline-web-"));
const children: ChildProcess[] = [];
let browser: Promise<Browser> | undefined;

after(async () => {
  await (await browser)?.close();
  const running = children.filter((child) => child.exitCode === null && !child.signalCode);
  for (const child of running) child.kill();
  await Promise.all(running.map((child) => nextEvent(child, "exit")));
  rmSync(scratch, { recursive: true, force: true });
});

/** Makes something when the first test asks for it. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

export function shared(path: string): string {
  return resolve(ROOT, "../shared", path);
}

/** A new, empty folder that is removed after the tests. */
export const newFolder = (): string => mkdtempSync(join(scratch, "folder-"));

/** The user's own analyses stay out of the tests. */
const environment = (extra: Record<string, string> = {}) => ({
  ...process.env,
  XDG_CONFIG_HOME: join(scratch, "config"),
  ...extra,
});

/** Runs wattline to its end, and gives what it printed. Throws if it fails. */
export function wattline(words: string[], env: Record<string, string> = {}): string {
  const options = { cwd: scratch, env: environment(env), stdio: "pipe", encoding: "utf8" } as const;
  return execFileSync(WATTLINE, words, options);
}

/** Compiles NAME.c from tests/programs or examples, and gives the program's path. */
export function program(name: string): string {
  const path = join(scratch, "bin", name);
  if (existsSync(path)) return path;
  const sources = ["tests/programs", "examples"].map((folder) => join(ROOT, folder, `${name}.c`));
  const source = sources.find((file) => existsSync(file));
  assert.ok(source, `there is no program called ${name}`);
  mkdirSync(join(scratch, "bin"), { recursive: true });
  execFileSync("cc", ["-O2", "-g", "-pthread", "-o", path, source]);
  return path;
}

/** Records a command, and gives the result's path. A bare file name gets a folder of its own. */
export function record(
  file: string,
  flags: string[],
  command: string[],
  env: Record<string, string> = {},
): string {
  const path = file.startsWith("/") ? file : join(newFolder(), file);
  wattline(["record", "-q", "-o", path, ...flags, "--", ...command], env);
  return path;
}

/** Starts a program that is ended after the tests. */
export function background(command: string, words: string[]) {
  const child = spawn(command, words, { env: environment(), stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  return child;
}

export interface Server {
  /** The printed URL, with more of the page's state after the token. */
  url(state?: Record<string, string>): string;
}

/** Starts `wattline view` on a result or a folder. */
export async function serve(path: string): Promise<Server> {
  const child = background(WATTLINE, ["view", path, "--no-open"]);
  for await (const line of createInterface({ input: child.stdout })) {
    const printed = /http:\S+/.exec(line)?.[0];
    assert.ok(printed, `wattline view printed no URL, but: ${line}`);
    return {
      url: (state) => (state ? `${printed}&${String(new URLSearchParams(state))}` : printed),
    };
  }
  assert.fail(`wattline view ${path} ended without a URL`);
}

function launch(): Promise<Browser> {
  const folders = (process.env["PATH"] ?? "").split(delimiter);
  const paths = folders.map((folder) => join(folder, "chromium"));
  const executablePath = paths.find((path) => existsSync(path));
  assert.ok(executablePath, "chromium is not on PATH; run scripts/install-packages");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export interface TestOptions {
  skip?: string | false;
  /** The test provokes refusals from the server, which Chromium logs as console errors. */
  expectsRefusals?: boolean;
  context?: BrowserContextOptions;
}

function watch(page: Page, options: TestOptions): string[] {
  const problems: string[] = [];
  let origin: string | undefined;
  page.on("pageerror", (error) => problems.push(`page error: ${error.stack ?? error.message}`));
  page.on("console", (message) => {
    const isRefusal = message.text().includes("the server responded with a status of");
    if (message.type() === "error" && !(isRefusal && options.expectsRefusals))
      problems.push(`console error: ${message.text()} (${message.location().url})`);
  });
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.context().on("request", (request) => {
    const url = new URL(request.url());
    if (request.isNavigationRequest()) origin ??= url.origin;
    if (url.origin !== origin) problems.push(`request to another origin: ${url.href}`);
  });
  return problems;
}

/**
 * A test with a fresh page. It fails on any console error, page error, alert, or request to another
 * origin than the first page's. With WATTLINE_SHOTS=DIR, a failure leaves a screenshot there.
 */
export function browserTest(
  name: string,
  body: (page: Page) => Promise<void>,
  options: TestOptions = {},
): void {
  void test(name, { skip: options.skip ?? false }, async () => {
    const viewport = { width: 1280, height: 800 };
    const context = await (
      await (browser ??= launch())
    ).newContext({ viewport, ...options.context });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const problems = watch(page, options);
    try {
      await body(page);
    } catch (error) {
      const shots = process.env["WATTLINE_SHOTS"];
      if (shots) await page.screenshot({ path: join(shots, `${name.replace(/\W+/g, "-")}.png`) });
      if (problems.length === 0) throw error;
      problems.push(String(error));
    } finally {
      await context.close();
    }
    assert.deepEqual(problems, []);
  });
}

/** Repeats a check until it stops throwing, and gives what it returned. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** The page's state, from its URL. */
export const stateOf = (page: Page): URLSearchParams =>
  new URLSearchParams(new URL(page.url()).hash.slice(1));
