// The timeline, on real recordings and on a phone's trace.
import assert from "node:assert/strict";
import { describe } from "node:test";

import type { Locator, Page } from "playwright-core";

import type { Report } from "../src/api-types";
import { formatSeconds } from "../src/format";
import {
  browserTest,
  eventually,
  HOSTILE_NAME,
  needsShared,
  once,
  serve,
  stateOf,
  wattline,
} from "./harness";
import {
  ANDROID_TRACE,
  androidResult,
  crowdResult,
  sensorsResult,
  threadsResult,
} from "./recordings";

const TIMELINE = { tab: "timeline" };
const threads = once(() => serve(threadsResult()));
const android = once(() => serve(androidResult()));
const ON_THE_PHONE = { skip: needsShared(ANDROID_TRACE) };

const track = (page: Page, name: string | RegExp) => page.getByRole("img", { name }).first();
const worker = (page: Page) => track(page, /^Threads: worker/);
const rowsOf = (page: Page, group: string) =>
  page.getByRole("region", { name: group, exact: true }).getByRole("img");

/** Moves the pointer to a share of a row's width. */
async function point(page: Page, row: Locator, share: number): Promise<void> {
  const box = await row.boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + share * box.width, box.y + box.height / 2);
}

async function drag(page: Page, row: Locator, from: number, to: number, button?: "right") {
  await point(page, row, from);
  await page.mouse.down({ button });
  await point(page, row, (from + to) / 2);
  await point(page, row, to);
  await page.mouse.up({ button });
}

/** Waits until a range in the URL is there and passes a test. */
const rangeIn = (page: Page, name: string, holds: (from: number, to: number) => boolean) =>
  eventually(() => {
    const [from = NaN, to = NaN] = (stateOf(page).get(name) ?? "").split(":").map(parseFloat);
    assert.ok(to > from && holds(from, to), `${name} is ${from}:${to}`);
    return { from, to, length: to - from };
  });

const report = (view: string, result: string, ...flags: string[]) =>
  (JSON.parse(wattline(["report", view, result, "--format", "json", ...flags])) as Report).tables;
const elapsed = once(() => Number(report("summary", threadsResult()).run?.[0]?.elapsed_s));
const isNear = (a: number, b: number) => Math.abs(a - b) < elapsed() / 200;

/** Points along a row until the tooltip holds a text, since a thread runs only some of the time. */
async function pointAt(page: Page, row: Locator, text: string): Promise<void> {
  let step = 0;
  await eventually(async () => {
    await point(page, row, 0.05 + ((step++ * 0.37) % 0.9));
    await page.getByRole("tooltip").getByText(text, { exact: true }).waitFor({ timeout: 1000 });
  });
}

describe("timeline", () => {
  browserTest("the wheel zooms about the pointer, and keys and a right drag pan", async (page) => {
    await page.goto((await threads()).url(TIMELINE));
    await point(page, worker(page), 0.25);
    await page.mouse.wheel(0, -300);
    const first = await rangeIn(page, "zoom", (from, to) => to - from < elapsed() / 2);
    assert.ok(isNear(first.from + first.length / 4, elapsed() / 4));

    await page.keyboard.press("d");
    const later = await rangeIn(page, "zoom", (from) => from > first.from);
    assert.ok(isNear(later.length, first.length));
    await drag(page, worker(page), 0.5, 0.25, "right");
    await rangeIn(page, "zoom", (from) => isNear(from, later.from + later.length / 4));
    await page.keyboard.press("w");
    const closer = await rangeIn(page, "zoom", (from, to) => to - from < first.length * 0.9);

    await page.reload();
    await page.getByLabel("Time in view").getByText(formatSeconds(closer.length)).waitFor();
    await page.getByRole("button", { name: "Whole run" }).click();
    await page.getByLabel("Time in view").getByText(formatSeconds(elapsed())).waitFor();
    await page.goBack();
    await page.getByLabel("Time in view").getByText(formatSeconds(closer.length)).waitFor();
  });

  browserTest("a tooltip gives the sample and its stack, which leads to source", async (page) => {
    await page.goto((await threads()).url(TIMELINE));
    await pointAt(page, worker(page), "burn");
    await page.getByRole("tooltip").getByRole("heading", { name: "Sample" }).waitFor();
    await page.mouse.down();
    await page.mouse.up();
    const event = page.getByRole("complementary", { name: "Event" });
    await event.getByRole("link", { name: "burn" }).click();
    await page.getByRole("grid", { name: "Source" }).getByRole("row", { selected: true }).waitFor();
    assert.equal(stateOf(page).get("function"), "burn");
    assert.match(stateOf(page).get("file") ?? "", /burn\.h$/);
  });

  browserTest("a dragged range filters the other tabs as --time does", async (page) => {
    await page.goto((await threads()).url({ ...TIMELINE, by: "process" }));
    await drag(page, worker(page), 0.2, 0.6);
    const { from, to } = await rangeIn(page, "time", (start) => isNear(start, elapsed() * 0.2));
    assert.ok(isNear(to, elapsed() * 0.6));

    await page.getByRole("tab", { name: "Bottom-up" }).click();
    const showsTimeOf = async (...flags: string[]) => {
      const row = report("hotspots", threadsResult(), "--by", "process", ...flags).hotspots?.[0];
      const name = formatSeconds(Number(row?.self_s));
      await page.getByRole("gridcell", { name, exact: true }).first().waitFor();
    };
    await showsTimeOf("--time", `${from}:${to}`);
    await page.getByRole("button", { name: "Remove the time range" }).click();
    await showsTimeOf();
  });

  browserTest("a row's name filters by its thread", async (page) => {
    await page.goto((await threads()).url(TIMELINE));
    await page.getByRole("button", { name: /^worker/ }).click();
    await eventually(async () => assert.equal(await rowsOf(page, "Threads").count(), 1));
    assert.match(stateOf(page).get("filter") ?? "", /^tid=\d+$/);
  });

  browserTest("a filter brings out a thread that had no row, with its events", async (page) => {
    await page.goto((await serve(crowdResult())).url({ ...TIMELINE, filter: "thread=least" }));
    const row = track(page, /^Threads: least/);
    const painted = await eventually(async () => {
      const share = await row.evaluate((canvas: HTMLCanvasElement) => {
        const { width, height } = canvas;
        const pixels = canvas.getContext("2d")?.getImageData(0, height - 4, width, 1).data;
        return Math.floor((pixels?.findIndex((value) => value > 0) ?? -1) / 4) / width;
      });
      assert.ok(share >= 0);
      return share;
    });
    await point(page, row, painted);
    await page.getByRole("tooltip").getByText("CPU time").waitFor();
  });

  browserTest("sensors have rows, and their names stay text", async (page) => {
    await page.goto((await serve(sensorsResult())).url(TIMELINE));
    await point(page, track(page, `Temperatures: ${HOSTILE_NAME}`), 0.5);
    await page.getByRole("tooltip").getByRole("heading", { name: "47.5 °C" }).waitFor();
    await point(page, track(page, /^Power: /), 0.5);
    await page.getByRole("tooltip").getByRole("heading", { name: "2.5 W" }).waitFor();
  });

  browserTest(
    "a phone's many threads are folded, and only the rows in sight are drawn",
    async (page) => {
      await page.goto((await android()).url(TIMELINE));
      await track(page, "CPU sleep states: CPU 7").waitFor();
      assert.equal(await rowsOf(page, "Threads").count(), 6);
      await page.getByRole("button", { name: "show all 82" }).click();
      await track(page, "CPU sleep states: CPU 0").waitFor({ state: "detached" });
      assert.ok((await rowsOf(page, "Threads").count()) < 41);
      await page.getByRole("button", { name: /^Threads/ }).click();
      await track(page, "CPU frequency: CPU 0").waitFor();
    },
    ON_THE_PHONE,
  );

  browserTest(
    "a sleep state's tooltip gives the trace's own times",
    async (page) => {
      await page.goto((await android()).url({ ...TIMELINE, zoom: "0.675:0.679" }));
      await point(page, track(page, "CPU sleep states: CPU 0"), 0.5);
      const tooltip = page.getByRole("tooltip");
      await tooltip.getByRole("heading", { name: "active" }).waitFor();
      assert.match(await tooltip.innerText(), /0\.674810000 s\s+Duration\s+5\.07 ms/);
    },
    ON_THE_PHONE,
  );

  browserTest(
    "a trace has residency bars, and says how to get functions",
    async (page) => {
      await page.goto((await android()).url({ tab: "idle" }));
      await page.getByRole("figure").getByText("state2 · 89.4%").first().waitFor();
      for (const name of ["Source", "Flame graph"]) {
        await page.getByRole("tab", { name }).click();
        await page.getByRole("tabpanel", { name }).getByText("record -a hotspots").waitFor();
      }
      await page.getByRole("link", { name: "See it by process" }).click();
      await page.getByRole("gridcell", { name: "surfaceflinger" }).waitFor();
    },
    ON_THE_PHONE,
  );
});
