// Usage: node first-screen.mjs PROGRAM RESULT
// Prints the seconds from starting `wattline view` to a painted summary, in a running browser.
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

if (process.argv.length !== 4) {
  console.error("usage: node first-screen.mjs PROGRAM RESULT");
  process.exit(2);
}
const [program, result] = process.argv.slice(2);

async function printedUrl(server) {
  for await (const line of createInterface({ input: server.stdout })) return line;
  throw new Error(`wattline view ${result} ended without a URL`);
}

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
const page = await browser.newPage();
const start = performance.now();
const server = spawn(program, ["view", result, "--no-open"], {
  stdio: ["ignore", "pipe", "ignore"],
});
try {
  await page.goto(await printedUrl(server), { waitUntil: "commit" });
  // Checked at every frame; a locator would wait up to half a second between its tries.
  await page.waitForFunction(() => document.querySelector(".ranking li"));
  await page.evaluate(() => new Promise(requestAnimationFrame));
  console.log(((performance.now() - start) / 1000).toFixed(3));
} finally {
  server.kill();
  await browser.close();
}
