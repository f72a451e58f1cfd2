// Runs the browser tests: node web/tests/run.mjs [NAME]..., where NAME.test.ts is a file here.
// WATTLINE names the program. All files become one bundle, so that they share one browser.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = resolve(here, "../..");
const options = process.argv.slice(2).filter((word) => word.startsWith("--"));
const names = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const files = names.length
  ? names.map((name) => `${name}.test.ts`)
  : readdirSync(here).filter((file) => file.endsWith(".test.ts"));

// Under node_modules, the bundle finds playwright-core and git does not find the bundle.
const cache = join(root, "web/node_modules/.cache");
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, "tests-"));
try {
  const outfile = join(folder, "tests.mjs");
  await build({
    stdin: { contents: files.map((file) => `import "./${file}";`).join("\n"), resolveDir: here },
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    sourcemap: "inline",
  });
  const env = {
    ...process.env,
    WATTLINE: resolve(process.env.WATTLINE ?? join(root, "build/bin/wattline")),
    WATTLINE_SOURCE: root,
  };
  const words = ["--enable-source-maps", "--test-reporter=spec", ...options, outfile];
  process.exitCode = spawnSync(process.execPath, words, { env, stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
