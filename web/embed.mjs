// Usage: node embed.mjs OUT.c
// Builds the page and writes it as the C arrays of src/export/page.h.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const web = dirname(fileURLToPath(import.meta.url));
const arrays = { wl_page_html: "index.html", wl_page_script: "app.js", wl_page_style: "app.css" };

const installed = join(web, "node_modules/.package-lock.json");
if (!existsSync(installed) || statSync(installed).mtime < statSync(join(web, "package.json")).mtime)
  execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: web, stdio: "inherit" });

const folder = mkdtempSync(join(tmpdir(), "wattline-page-"));
try {
  execFileSync(process.execPath, [join(web, "build.mjs"), folder], { stdio: "inherit" });
  const definitions = Object.entries(arrays).map(([name, file]) => {
    const bytes = new Int8Array(readFileSync(join(folder, file)));
    return `const char ${name}[] = {${bytes.join(",")},0};\n`;
  });
  const text = `#include "export/page.h"\n${definitions.join("")}`;
  const output = process.argv[2];
  if (!existsSync(output) || readFileSync(output, "utf8") !== text) writeFileSync(output, text);
} finally {
  rmSync(folder, { recursive: true });
}
