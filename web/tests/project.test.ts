// The navigator and the new analysis, which change a folder and start programs.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";

import type { Page } from "playwright-core";

import {
  background,
  browserTest,
  eventually,
  needsShared,
  newFolder,
  program,
  serve,
  shared,
  wattline,
} from "./harness";
import { ANDROID_TRACE, threadsResult } from "./recordings";

const REFUSED = { expectsRefusals: true };

/** Opens a new folder that holds copies of one result, and gives its path. */
async function open(page: Page, files: string[], state?: Record<string, string>): Promise<string> {
  const folder = newFolder();
  for (const file of files) copyFileSync(threadsResult(), join(folder, file));
  await page.goto((await serve(folder)).url(state));
  return folder;
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const command = (page: Page) => page.getByRole("textbox", { name: "Command" });
const progress = (page: Page) => page.getByRole("region", { name: "Progress" });
const commandLineIs = (page: Page, text: string) =>
  eventually(async () =>
    assert.equal(await page.getByLabel("Command line").locator("code").innerText(), text),
  );

describe("navigator", () => {
  browserTest("lists results, marks a damaged one, and opens one", async (page) => {
    const folder = await open(page, ["first.wlp"]);
    writeFileSync(join(folder, "damaged.wlp"), "not a result");
    await page.reload();
    await page.getByText("damaged.wlp is not a wattline result").waitFor();
    assert.equal(await link(page, "damaged.wlp").count(), 0);
    await link(page, "first.wlp").click();
    await page.getByText("The hottest function is").waitFor();
    await page.goBack();
    await page.getByRole("table", { name: "Results" }).getByText("hotspots").waitFor();
  });

  browserTest(
    "renames without overwriting, and deletes after asking",
    async (page) => {
      const folder = await open(page, ["first.wlp", "second.wlp"]);
      await button(page, "Rename first.wlp").click();
      await page.getByLabel("New name").fill("second");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText("choose another name").waitFor();
      await page.getByLabel("New name").fill("<b>third");
      await page.keyboard.press("Enter");
      await link(page, "<b>third.wlp").waitFor();

      await button(page, "Delete second.wlp").click();
      await button(page, "Cancel").click();
      await button(page, "Delete <b>third.wlp").click();
      await button(page, "Delete").click();
      await link(page, "<b>third.wlp").waitFor({ state: "detached" });
      assert.deepEqual(readdirSync(folder), ["second.wlp"]);
    },
    REFUSED,
  );

  browserTest(
    "imports a picked trace",
    async (page) => {
      await open(page, []);
      await page.getByText("No results here yet").waitFor();
      const picking = page.waitForEvent("filechooser");
      await button(page, "Import…").click();
      await (await picking).setFiles(shared(ANDROID_TRACE));
      await link(page, "Open android-idle-freq.wlp").click();
      await page.getByText("Sleep states, all CPUs").waitFor();
    },
    { skip: needsShared(ANDROID_TRACE) },
  );

  browserTest(
    "imports a dropped result, and says why another file is none",
    async (page) => {
      const folder = await open(page, []);
      await page.getByText("No results here yet").waitFor();
      const dataTransfer = await page.evaluateHandle(
        (base64) => {
          const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
          const files = new DataTransfer();
          files.items.add(new File([bytes], "dropped.wlp"));
          files.items.add(new File(["milk and eggs"], "shopping.txt"));
          return files;
        },
        readFileSync(threadsResult(), "base64"),
      );
      await page.dispatchEvent("main", "drop", { dataTransfer });
      await link(page, "dropped.wlp").waitFor();
      await page.getByRole("alert").getByText("shopping.txt was not imported").waitFor();
      assert.deepEqual(readdirSync(folder), ["dropped.wlp"]);
    },
    REFUSED,
  );
});

describe("new analysis", () => {
  browserTest(
    "the command line follows the form, and a bad knob stops the start",
    async (page) => {
      await open(page, []);
      await link(page, "New analysis").click();
      assert.ok(await button(page, "Start").isDisabled());
      await command(page).fill("echo 'two words'");
      await commandLineIs(page, "wattline record -a hotspots -- echo 'two words'");
      await page.getByRole("switch", { name: "kernel-stacks" }).uncheck();
      await page.getByLabel("Duration").fill("2");
      await commandLineIs(
        page,
        "wattline record -a hotspots -k kernel-stacks=off -d 2 --stop-command -- echo 'two words'",
      );
      await page.getByLabel("stack-size").fill("99999");
      await page.getByRole("alert").getByText("stack-size").waitFor();
      assert.ok(await button(page, "Start").isDisabled());
      await page.getByRole("radio", { name: "sleep" }).check();
      await commandLineIs(page, "wattline record -a sleep -d 2 --stop-command -- echo 'two words'");
    },
    REFUSED,
  );

  browserTest("a copy is edited, saved and recorded with", async (page) => {
    await open(page, [], { tab: "new" });
    await button(page, "Copy to custom…").click();
    await page.getByRole("dialog").getByLabel("Name").fill("coarse");
    await button(page, "Save").click();
    await page.getByRole("heading", { name: "Knobs of coarse" }).waitFor();
    await page.getByLabel("sampling-interval").fill("5");
    await button(page, "Save changes").click();
    await command(page).fill(`${program("threads")} worker 0.1`);
    await commandLineIs(page, `wattline record -a coarse -- ${program("threads")} worker 0.1`);
    await button(page, "Start").click();
    await link(page, "Open the result").click();
    await page.getByText("one every 5.00 ms").waitFor();
  });

  browserTest("a recording shows its progress, outlives the page and stops", async (page) => {
    const folder = await open(page, [], { tab: "new" });
    await command(page).fill(`${program("threads")} worker 600`);
    await button(page, "Start").click();
    await eventually(async () => assert.match(await progress(page).innerText(), /Samples\s+[1-9]/));
    await link(page, "All results").click();
    await page.getByRole("table").getByText("recording", { exact: true }).waitFor();
    assert.ok(await button(page, "Delete r000-hotspots.wlp").isDisabled());
    await link(page, "r000-hotspots.wlp").click();
    await button(page, "Stop").click();
    await link(page, "Open the result").click();
    await page.getByText("The hottest function is burn").waitFor();
    const summary = wattline(["report", join(folder, "r000-hotspots.wlp"), "--format", "json"]);
    assert.match(summary, /"truncated": ?false/);
  });

  browserTest("attaches to a picked process, and leaves it running", async (page) => {
    const target = background(program("threads"), ["worker", "600"]);
    try {
      await open(page, [], { tab: "new" });
      await page.getByText("Attach to a process").click();
      await page.getByLabel("Search processes").fill(String(target.pid));
      await page.getByRole("radiogroup", { name: "Processes" }).getByRole("radio").first().check();
      await page.getByLabel("Duration").fill("0.3");
      await commandLineIs(page, `wattline record -a hotspots -d 0.3 -p ${String(target.pid)}`);
      await button(page, "Start").click();
      await link(page, "Open the result").click();
      await page.getByText("The hottest function is burn").waitFor();
      assert.deepEqual([target.exitCode, target.signalCode], [null, null]);
    } finally {
      target.kill();
    }
  });

  browserTest("a command that does not exist says so", async (page) => {
    await open(page, [], { tab: "new" });
    await command(page).fill("./no-such-program");
    await button(page, "Start").click();
    await progress(page).getByText("The recording failed").waitFor();
    await page.getByRole("log").getByText("no-such-program").waitFor();
  });
});
