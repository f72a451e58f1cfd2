// The exported page, and names that look like markup in it and in the served page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe } from "node:test";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import {
  browserTest,
  eventually,
  newFolder,
  once,
  program,
  record,
  serve,
  wattline,
} from "./harness";
import { HOSTILE_THREAD, threadsResult, twinsResult } from "./recordings";

const ODD_NAMES = { first_phase: "a</script>b", recurse: "<lambda>", ping: 'operator""_x' };

const oddResult = once(() => {
  const path = join(newFolder(), "odd");
  const renames = Object.entries(ODD_NAMES).map((pair) => `--redefine-sym=${pair.join("=")}`);
  execFileSync("objcopy", ["--strip-debug", ...renames, program("phases"), path]);
  return record("odd.wlp", [], [path]);
});

function exported(result: string): string {
  const path = join(newFolder(), "page.html");
  wattline(["export", result, "--format", "html", "-o", path]);
  return pathToFileURL(path).href;
}

const threadsPage = once(() => exported(threadsResult()));
const show = (page: Page, name: string) => page.getByRole("tab", { name, exact: true }).click();
const cell = (page: Page, name: string) =>
  page.getByRole("gridcell", { name, exact: true }).first();

describe("export", () => {
  browserTest("holds every tab, and asks for nothing", async (page) => {
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(threadsPage());
    await page.getByText("The hottest function is").waitFor();
    assert.equal(await page.getByRole("button", { name: "Add filter" }).count(), 0);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await page.getByRole("tabpanel", { name: await tab.innerText() }).waitFor();
      await page.locator("main :is(canvas, .card, [role$=grid], .state h2)").first().waitFor();
      assert.equal(await page.getByText(/Not in this file|This cannot be shown/).count(), 0);
    }
    assert.deepEqual(requests, [threadsPage()]);
  });

  browserTest("drills from process to source, and inverts the flame graph", async (page) => {
    await page.goto(`${threadsPage()}#tab=bottom-up&by=process`);
    for (const name of ["Process", "Module", "Function"]) {
      await page.getByRole("columnheader", { name }).waitFor();
      await page.getByRole("row").nth(1).dblclick();
    }
    for (const name of ["Source", "Assembly"])
      await page.getByRole("grid", { name }).getByRole("row", { selected: true }).waitFor();
    await show(page, "Flame graph");
    await page.getByLabel("Invert").check();
    await eventually(async () => {
      await page.locator("canvas").hover({ position: { x: 50, y: 30 } });
      assert.match(await page.getByRole("tooltip").innerText(), /^burn/);
    });
  });

  browserTest("says what needs the server", async (page) => {
    await page.goto(`${threadsPage()}#tab=top-down&filter=thread%3Dworker`);
    await page.getByText("Not in this file").waitFor();
    await page.getByRole("button", { name: "Remove the filter" }).click();
    await page.getByRole("treegrid").waitFor();
  });

  const openers = {
    exported: (result: string) => Promise.resolve(exported(result)),
    served: async (result: string) => (await serve(result)).url(),
  };
  for (const [kind, urlOf] of Object.entries(openers)) {
    browserTest(`a thread's name stays text in the ${kind} page`, async (page) => {
      await page.goto(await urlOf(threadsResult()));
      await show(page, "Bottom-up");
      await page.getByLabel("Group by").selectOption("Thread");
      await cell(page, HOSTILE_THREAD).waitFor();
    });

    browserTest(`Source opens on one whole C++ function in the ${kind} page`, async (page) => {
      await page.goto(await urlOf(twinsResult()));
      await show(page, "Source");
      await page.getByRole("grid", { name: "Assembly" }).waitFor();
      assert.equal(await page.getByLabel("Function").inputValue(), "void count_to<long>(long)");
    });

    browserTest(`functions' names stay text in the ${kind} page`, async (page) => {
      await page.goto(await urlOf(oddResult()));
      await show(page, "Top-down");
      for (const name of Object.values(ODD_NAMES)) {
        await page.getByRole("searchbox").fill(name);
        await cell(page, name).waitFor();
      }
      await page.getByRole("searchbox").fill(ODD_NAMES.first_phase);
      await cell(page, ODD_NAMES.first_phase).click();
      const depth = Number(
        await page.getByRole("row", { selected: true }).getAttribute("aria-level"),
      );
      await show(page, "Flame graph");
      await page
        .getByRole("application")
        .locator("canvas")
        .hover({ position: { x: 50, y: depth * 20 + 10 } });
      await page.getByRole("tooltip").getByText(ODD_NAMES.first_phase).waitFor();
      await page.getByRole("searchbox").fill(ODD_NAMES.recurse);
      await page.getByText("% matched").waitFor();
    });
  }
});
