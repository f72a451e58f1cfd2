// What a Java program adds to the page.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";

import { browserTest, newFolder, once, record, serve } from "./harness";

const SOURCE = `package demo;

public class Busy {
    static long mix(long value) {
        for (int i = 0; i < 1_000_000; i++)
            value = value * 6364136223846793005L + (value >>> 29);
        return value;
    }

    public static void main(String[] arguments) {
        System.gc();
        long value = 1;
        for (int i = 0; i < 400; i++)
            value = mix(value);
        System.out.println(value);
    }
}
`;

const busy = once(() => {
  const folder = newFolder();
  writeFileSync(join(folder, "Busy.java"), SOURCE);
  execFileSync("javac", ["-d", folder, join(folder, "Busy.java")]);
  return serve(record("java.wlp", ["--source-dir", folder], ["java", "-cp", folder, "demo.Busy"]));
});

describe("java", () => {
  browserTest("pauses are in the summary and on the timeline", async (page) => {
    await page.goto((await busy()).url());
    await page.getByText("Paused for GC").waitFor();
    await page.getByText("in 1 pause", { exact: true }).waitFor();
    await page.getByRole("tab", { name: "Timeline" }).click();
    await page.getByRole("img", { name: /^Garbage collection: java/ }).waitFor();
  });

  browserTest("drills from a class to a method's source and machine code", async (page) => {
    await page.goto((await busy()).url({ tab: "bottom-up" }));
    await page.getByLabel("Group by").selectOption("Java class");
    for (const name of ["demo.Busy", "demo.Busy.mix"])
      await page.getByRole("gridcell", { name, exact: true }).dblclick();
    const selected = (name: string) =>
      page.getByRole("grid", { name }).getByRole("row", { selected: true });
    await selected("Source")
      .getByText(/1_000_000|6364136223846793005L/)
      .waitFor();
    await selected("Assembly").getByText(/^0x/).first().waitFor();
  });
});
