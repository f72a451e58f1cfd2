// Numbers and names as people read them. Unknown is "n/a", never 0.

export const UNKNOWN = "n/a";
type Maybe = number | null | undefined;

const formats = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(
  (digits) =>
    new Intl.NumberFormat("en-US", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    }),
);

export const fixed = (value: number, digits: number) =>
  formats[digits]?.format(value) ?? String(value);

/** Three significant digits, and every digit before the point. */
export function formatNumber(value: Maybe): string {
  if (value == null) return UNKNOWN;
  if (value === 0) return "0";
  const magnitude = Math.floor(Math.log10(Math.abs(Number(value.toPrecision(3)))));
  return fixed(value, Math.min(9, Math.max(0, 2 - magnitude)));
}

export const formatCount = (value: Maybe) => (value == null ? UNKNOWN : fixed(value, 0));

/** `units` go from the largest down, each with its size. */
function scaled(value: Maybe, units: [size: number, name: string][]): string {
  if (value == null) return UNKNOWN;
  const [size, name] = (value === 0
    ? units.find(([each]) => each === 1)
    : (units.find(([each]) => Math.abs(value) >= each * 0.9995) ?? units.at(-1))) ?? [1, ""];
  return `${formatNumber(value / size)} ${name}`;
}

export const formatSeconds = (value: Maybe) =>
  scaled(value, [
    [1, "s"],
    [1e-3, "ms"],
    [1e-6, "µs"],
    [1e-9, "ns"],
  ]);
export const formatJoules = (value: Maybe) =>
  scaled(value, [
    [1e3, "kJ"],
    [1, "J"],
    [1e-3, "mJ"],
    [1e-6, "µJ"],
  ]);
export const formatWatts = (value: Maybe) =>
  scaled(value, [
    [1, "W"],
    [1e-3, "mW"],
    [1e-6, "µW"],
  ]);
export const formatHertz = (value: Maybe) =>
  scaled(value, [
    [1e9, "GHz"],
    [1e6, "MHz"],
    [1e3, "kHz"],
    [1, "Hz"],
  ]);

export function formatBytes(value: Maybe): string {
  if (value != null && value < 1e3) return `${fixed(value, 0)} B`;
  return scaled(value, [
    [1e9, "GB"],
    [1e6, "MB"],
    [1e3, "kB"],
  ]);
}

export function formatPercent(value: Maybe): string {
  if (value == null) return UNKNOWN;
  return value > 0 && value < 0.05 ? "<0.1%" : `${fixed(value, 1)}%`;
}

/** A moment of the run, with enough digits to tell apart moments that are `step` seconds apart. */
export const formatMoment = (seconds: number, step: number) =>
  `${fixed(seconds, Math.min(9, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9))))} s`;

export function formatRange({ from, to }: { from: number; to: number }): string {
  const step = (to - from) / 100;
  return `${formatMoment(from, step)} – ${formatMoment(to, step)}`;
}

/** By the end of a column's name. The first match wins: "per_s" is a rate, not a time. */
const UNITS: [suffix: string, format: (value: number) => string][] = [
  ["per_s", (value) => `${formatNumber(value)}/s`],
  ["per_s_per_core", (value) => `${formatNumber(value)}/s`],
  ["s", formatSeconds],
  ["ms", (value) => formatSeconds(value / 1e3)],
  ["pct", formatPercent],
  ["j", formatJoules],
  ["w", formatWatts],
  ["c", (value) => `${fixed(value, 1)} °C`],
  ["bytes", formatBytes],
  ["mhz", (value) => `${fixed(value, 0)} MHz`],
];

const unitOf = (name: string) => UNITS.find(([suffix]) => `_${name}`.endsWith(`_${suffix}`));

/** A number in the unit that its column's name ends in. */
export function formatMeasure(name: string, value: Maybe): string {
  if (value == null) return UNKNOWN;
  return (unitOf(name)?.[1] ?? (Number.isInteger(value) ? formatCount : formatNumber))(value);
}

/** A heading from a name such as "sleep_lost_s". The cells carry the unit. */
export function titleOf(name: string): string {
  const words = name
    .replace(/(^|_)per_s(?=_|$)/, "$1per second")
    .replace(/_pct$/, " %")
    .replace(/_(s|ms|j|w|c|bytes|mhz)$/, "")
    .replaceAll("_", " ")
    .replace(/\b(cpu|pid|tid|irq)(?=s?\b)/g, (word) => word.toUpperCase())
    .replace("wakeup", "wake-up");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
