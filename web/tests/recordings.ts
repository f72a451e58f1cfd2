// Results that several test files look at.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { HOSTILE_NAME, newFolder, once, program, record, ROOT, shared, wattline } from "./harness";

/** The kernel keeps 15 bytes of a thread's name. */
export const HOSTILE_THREAD = HOSTILE_NAME.slice(0, 15);
export const ANDROID_TRACE = "data/ftrace/android-idle-freq.txt";

export const threadsResult = once(() =>
  record("threads.wlp", [], [program("threads"), "worker", "0.4", HOSTILE_NAME, "0.2"]),
);

/** More threads than the timeline has rows for. */
export const crowdResult = once(() => {
  const busier = Array.from({ length: 100 }, () => ["busy", "0.008"]).flat();
  return record("crowd.wlp", [], [program("threads"), ...busier, "least", "0.004"]);
});

/** Two C++ programs, "one" and "two", with the same functions. */
export const twinsResult = once(() => {
  const folder = newFolder();
  const [one, two] = [join(folder, "one"), join(folder, "two")];
  execFileSync("c++", ["-O2", "-g", "-o", one, join(ROOT, "tests/programs/overloads.cpp")]);
  copyFileSync(one, two);
  return record("twins.wlp", [], ["sh", "-c", `${one} && ${two}`]);
});

export const pollerResult = once(() =>
  record(
    "poller.wlp",
    ["-a", "energy", "-d", "0.5", "--stop-command"],
    ["sh", "-c", `${program("poller")} & trap 'kill $!' TERM; wait; true`],
  ),
);

export function imported(trace: string): string {
  const path = join(newFolder(), "imported.wlp");
  wattline(["import", "-o", path, trace]);
  return path;
}

/** A trace with neither sleep states nor stacks. */
export function interruptsResult(): string {
  const path = join(newFolder(), "trace.txt");
  const line = (time: number) =>
    `<idle>-0 [000] d.h1 ${time}.000000: irq_handler_entry: irq=19 name=eth0\n`;
  writeFileSync(path, [100, 101, 102].map(line).join(""));
  return imported(path);
}

export const androidResult = once(() => imported(shared(ANDROID_TRACE)));

/** Sensors that this machine lacks, in a made-up /sys like that of tests/e2e/fake_machine.py. */
export const sensorsResult = once(() => {
  const root = newFolder();
  const create = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const cpus = ["online", "possible", "present"].map((name) => `sys/devices/system/cpu/${name}`);
  for (const path of ["proc", ...cpus]) symlinkSync(`/${path}`, create(path));
  const files = {
    "thermal/thermal_zone0/type": HOSTILE_NAME,
    "thermal/thermal_zone0/temp": "47500",
    "hwmon/hwmon0/name": "ina226",
    "hwmon/hwmon0/power1_input": "2500000",
    "power_supply/AC/type": "Mains",
    "power_supply/AC/online": "1",
  };
  for (const [path, text] of Object.entries(files))
    writeFileSync(create(`sys/class/${path}`), `${text}\n`);
  const knobs = ["cpu-sampling=off", "platform-data=on", "meters=on", "poll-interval=20"];
  const flags = knobs.flatMap((knob) => ["-k", knob]);
  return record("sensors.wlp", flags, ["sleep", "0.3"], { WATTLINE_ROOT: root });
});
