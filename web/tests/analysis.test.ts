// The summary, grids, flame graph and source, on real recordings.
import assert from "node:assert/strict";
import { describe } from "node:test";

import type { Page } from "playwright-core";

import type { Report } from "../src/api-types";
import {
  browserTest,
  eventually,
  NEEDS_ROOT,
  once,
  program,
  record,
  serve,
  stateOf,
  wattline,
} from "./harness";
import { interruptsResult, pollerResult, threadsResult, twinsResult } from "./recordings";

const phasesResult = once(() => record("phases.wlp", [], [program("phases")]));
const phases = once(() => serve(phasesResult()));
const threads = once(() => serve(threadsResult()));
const poller = once(() => serve(pollerResult()));

const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
const grid = (page: Page, name: string) => page.locator(`[role$="grid"][aria-label="${name}"]`);
const rows = (page: Page, name: string) =>
  grid(page, name).locator('[role="rowgroup"] [role="row"]');
const selected = (page: Page, name: string) =>
  grid(page, name).getByRole("row", { selected: true });
const row = (page: Page, name: string, text: string) =>
  rows(page, name)
    .filter({ has: page.getByText(text, { exact: true }) })
    .first();

/** The share that the terminal gives a function of phases, as the page writes it. */
function shareOf(name: string, column: string): string {
  const report = JSON.parse(
    wattline(["report", "hotspots", phasesResult(), "--format", "json"]),
  ) as Report;
  const found = report.tables.hotspots?.find((each) => each.function === name);
  return `${Number(found?.[column]).toFixed(1)}%`;
}

describe("analysis", () => {
  for (const colorScheme of ["light", "dark"] as const)
    browserTest(
      `every tab shows something in the ${colorScheme} theme`,
      async (page) => {
        await page.goto((await phases()).url());
        await page.getByText("The hottest function is").waitFor();
        assert.equal(await page.locator("html").getAttribute("data-theme"), colorScheme);
        for (const each of await page.getByRole("tab").all()) {
          await each.click();
          await page.getByRole("tabpanel", { name: await each.innerText() }).waitFor();
          await page.locator("main :is(canvas, .card, [role$=grid], .state h2)").first().waitFor();
          assert.equal(await page.getByRole("alert").count(), 0);
        }
      },
      { context: { colorScheme } },
    );

  browserTest("the token leaves the URL, and a reload keeps it and the theme", async (page) => {
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    await page.getByRole("button", { name: "Switch to the dark theme" }).click();
    assert.equal(new URL(page.url()).hash, "#tab=bottom-up");
    await page.reload();
    await rows(page, "Bottom-up").first().waitFor();
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  });

  browserTest("drills from process to source, and Back undoes it", async (page) => {
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    await page.getByLabel("Group by").selectOption("Process");
    const step = async (heading: string, text: string) => {
      await page.getByRole("columnheader", { name: heading }).waitFor();
      await row(page, "Bottom-up", text).dblclick();
    };
    await step("Process", "phases");
    await step("Module", "phases");
    await step("Function", "recurse");
    await selected(page, "Source").waitFor();
    assert.deepEqual(stateOf(page).getAll("filter"), ["process=phases", "module=phases"]);
    await page.goBack();
    await selected(page, "Bottom-up").getByText("recurse").waitFor();
    await page.goBack();
    await page.getByRole("columnheader", { name: "Function" }).waitFor({ state: "detached" });
    assert.deepEqual(stateOf(page).getAll("filter"), ["process=phases"]);
  });

  browserTest("the grid sorts and searches, and has the terminal's numbers", async (page) => {
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    await page.getByRole("searchbox").fill("ping");
    await row(page, "Bottom-up", "first_phase").waitFor({ state: "detached" });
    await row(page, "Bottom-up", "ping").getByText(shareOf("ping", "total_pct")).waitFor();
    await page.getByRole("searchbox").fill("no such name");
    await page.getByText("No row matches").waitFor();
    await page.getByRole("searchbox").fill("");
    await page.getByRole("button", { name: "Total %" }).click();
    await eventually(async () => {
      const shares = await rows(page, "Bottom-up").locator("> :nth-child(4)").allInnerTexts();
      const numbers = shares.map((text) => parseFloat(text) || 0);
      assert.deepEqual(
        numbers,
        [...numbers].sort((a, b) => b - a),
      );
    });
  });

  browserTest("filters are added and removed, and an empty selection says so", async (page) => {
    await page.goto((await threads()).url({ tab: "bottom-up", by: "thread,tid" }));
    await page.getByRole("button", { name: "Add filter" }).click();
    await page.getByLabel("Key").selectOption("thread");
    await page.getByLabel("Value").fill("work*");
    await page.keyboard.press("Enter");
    await row(page, "Bottom-up", "worker").getByText("100.0%").waitFor();
    await page.getByRole("button", { name: "Remove the filter thread=work*" }).click();
    await rows(page, "Bottom-up").nth(1).waitFor();
    await page.goto((await threads()).url({ tab: "flame", filter: "thread=nobody" }));
    await page.getByRole("button", { name: "Show the whole run" }).click();
    await page.getByRole("application").waitFor();
  });

  browserTest("the keyboard walks the tabs and the tree, and opens the source", async (page) => {
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    await tab(page, "Bottom-up").press("ArrowRight");
    await row(page, "Top-down", "first_phase").click();
    const main = row(page, "Top-down", "main");
    const tree = grid(page, "Top-down");
    await selected(page, "Top-down").getByText("first_phase").waitFor();
    await tree.press("ArrowUp");
    await selected(page, "Top-down").getByText("main", { exact: true }).waitFor();
    await tree.press("ArrowLeft");
    await row(page, "Top-down", "first_phase").waitFor({ state: "detached" });
    assert.equal(await main.getAttribute("aria-expanded"), "false");
    await tree.press("Enter");
    await selected(page, "Source").getByText("first_phase").waitFor();
  });

  browserTest("callers and callees follow a double click", async (page) => {
    await page.goto((await phases()).url({ tab: "callers", function: "first_phase" }));
    await row(page, "Callers", "main").dblclick();
    await row(page, "Callees", "recurse").waitFor();
    assert.equal(stateOf(page).get("function"), "main");
  });

  browserTest("the keyboard passes functions of one name in two modules", async (page) => {
    await page.goto((await serve(twinsResult())).url({ tab: "callers", search: "count_to<long>" }));
    await rows(page, "Functions").first().click();
    await grid(page, "Functions").press("ArrowDown");
    await rows(page, "Functions")
      .nth(1)
      .and(selected(page, "Functions"))
      .getByText(/^(one|two)$/)
      .waitFor();
  });

  browserTest("the flame graph zooms, searches and inverts", async (page) => {
    await page.goto((await phases()).url({ tab: "flame" }));
    // A recursion counts once.
    await page.getByRole("searchbox").fill("recurse");
    await page.getByText(`${shareOf("recurse", "total_pct")} matched`).waitFor();

    const nameAt = async (x: number, depth: number) => {
      await page.locator("canvas").hover({ position: { x, y: depth * 20 + 10 } });
      return page.getByRole("tooltip").locator("strong").innerText();
    };
    let depth = 1;
    while ((await nameAt(50, depth)) !== "first_phase") depth++;
    await page.locator("canvas").click({ position: { x: 50, y: depth * 20 + 10 } });
    await page.reload();
    assert.equal(await nameAt(1200, depth), "first_phase");
    await page.getByRole("application").press("ArrowUp");
    await eventually(() => assert.equal(stateOf(page).get("function"), "main"));
    await page.getByRole("application").press("Escape");
    await eventually(async () => assert.notEqual(await nameAt(1000, depth), "first_phase"));

    await page.getByLabel("Invert").check();
    await eventually(async () => assert.match(await nameAt(50, 1), /^burn/));
  });

  browserTest("calls narrower than a pixel leave no gap in the flame graph", async (page) => {
    await page.route(/view=tree/, async (route) => {
      const json = (await (await route.fetch()).json()) as Report;
      const [first] = json.tables.tree ?? [];
      json.tables.tree = Array.from({ length: 5000 }, (_, index) => ({
        ...first,
        function: `f${index}`,
        total_pct: 100 / 5000,
      }));
      await route.fulfill({ json });
    });
    await page.goto((await phases()).url({ tab: "flame" }));
    await page.locator("canvas").hover({ position: { x: 600, y: 30 } });
    await page
      .getByRole("tooltip")
      .getByText(/^f2\d{3}$/)
      .waitFor();
  });

  browserTest("source and assembly share a selection", async (page) => {
    await page.goto((await phases()).url({ tab: "source", function: "first_phase" }));
    await selected(page, "Source").getByText("burn(0.5)").waitFor();
    const lineOf = (name: string) =>
      selected(page, name).locator("> :nth-last-child(2)").innerText();
    const hottest = await lineOf("Source");
    assert.equal(await lineOf("Assembly"), hottest);
    await row(page, "Assembly", "ret").click();
    await eventually(async () => assert.notEqual(await lineOf("Source"), hottest));
    assert.equal(await lineOf("Assembly"), await lineOf("Source"));
    await page.getByRole("button", { name: "Hottest line" }).click();
    await eventually(async () => assert.equal(await lineOf("Assembly"), hottest));
  });

  browserTest("a tab without data names the analysis that would fill it", async (page) => {
    await page.goto((await phases()).url({ tab: "idle" }));
    await page.getByText("-a sleep").waitFor();
    await tab(page, "Flame graph").click();
    await page.getByLabel("Metric").selectOption("wakeups");
    await page.getByText("wattline record -a energy").waitFor();
  });

  browserTest(
    "a wake-up leads to the line that set its timer",
    async (page) => {
      await page.goto((await poller()).url({ tab: "wakeups" }));
      await page.getByRole("searchbox").fill("wait_for_messages");
      await row(page, "Wake-ups", "sleep or timeout")
        .filter({ hasText: "wait_for_messages" })
        .dblclick();
      // On a machine that is never idle, the timer fires but wakes nothing.
      await selected(page, "Source")
        .getByText("poll(&incoming")
        .or(page.getByText("Wake-ups: none in this function"))
        .waitFor();
      assert.equal(stateOf(page).get("metric"), "wakeups");
    },
    { skip: NEEDS_ROOT },
  );

  browserTest("what a trace cannot know takes no room", async (page) => {
    await page.goto((await serve(interruptsResult())).url());
    const causes = page.locator(".card", { hasText: "Top causes of wake-ups" });
    assert.doesNotMatch(await causes.innerText(), /n\/a|sleep lost/);
    await tab(page, "Wake-ups").click();
    await page.getByRole("columnheader", { name: "Cause" }).waitFor();
    assert.equal(await page.getByRole("columnheader", { name: "Function" }).count(), 0);
  });

  browserTest("a slow request is dropped for a newer one", async (page) => {
    await page.route(/by=process/, () => undefined);
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    const asked = page.waitForRequest(/by=process/);
    await page.getByLabel("Group by").selectOption("Process");
    const late = await asked;
    await page.getByLabel("Group by").selectOption("Thread");
    await page.getByRole("columnheader", { name: "Thread" }).waitFor();

    assert.equal(await late.response(), null);
  });

  browserTest("a long list renders only the rows in view", async (page) => {
    await page.route(/view=hotspots/, async (route) => {
      const json = (await (await route.fetch()).json()) as Report;
      const [first] = json.tables.hotspots ?? [];
      json.tables.hotspots = Array.from({ length: 20_000 }, (_, index) => ({
        ...first,
        function: `f${index}`,
        function_short: `f${index}`,
      }));
      await route.fulfill({ json });
    });
    await page.goto((await phases()).url({ tab: "bottom-up" }));
    await grid(page, "Bottom-up").press("End");
    await selected(page, "Bottom-up").getByText("f19999").waitFor();
    assert.ok((await rows(page, "Bottom-up").count()) < 100);
  });

  browserTest(
    "a refusal shows its cause, and the filter can be removed",
    async (page) => {
      await page.goto((await phases()).url({ tab: "top-down", filter: "thred=x" }));
      await page.getByRole("alert").getByText("thred").waitFor();
      await page.getByRole("button", { name: "Remove the filter" }).click();
      await row(page, "Top-down", "main").waitFor();
    },
    { expectsRefusals: true },
  );
});
