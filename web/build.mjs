// Usage: node build.mjs OUT_DIR. Writes index.html, app.js and app.css, which the binary embeds.
import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

if (process.argv.length !== 3) {
  console.error("usage: node build.mjs OUT_DIR");
  process.exit(2);
}
const here = fileURLToPath(new URL(".", import.meta.url));
const outdir = resolve(process.argv[2]);

await build({
  absWorkingDir: here,
  entryPoints: { app: "src/main.tsx" },
  outdir,
  bundle: true,
  minify: true,
  format: "iife",
  target: ["chrome111", "firefox115", "safari16.4"],
  logLevel: "warning",
}).catch(() => process.exit(1));
copyFileSync(join(here, "index.html"), join(outdir, "index.html"));
