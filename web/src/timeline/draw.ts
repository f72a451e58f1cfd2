// Paints one row. Everything here is in device pixels, and lies on them, so that edges are sharp.
import type { Series, TimelineRow, TimeRange } from "../api";
import { cssValue } from "../theme";
import { coveredPixels, resample, runsOf, type Span } from "./columns";
import { byRank, colorOf, HATCHED, valueText } from "./look";
import { clamp } from "./range";

/** A row's values, and the time that they cover. */
export interface Strip {
  row: TimelineRow;
  range: TimeRange;
}

interface Plot {
  pen: CanvasRenderingContext2D;
  row: TimelineRow;
  covered: Span;
  top: number;
  height: number;
  /** Device pixels to a CSS pixel. */
  scale: number;
  pixelsOf: (series: Series) => Float64Array;
}

const PADDING = 3;

function fillOf({ pen, scale }: Plot, variable: string): string | CanvasPattern {
  const color = cssValue(variable);
  if (variable !== HATCHED) return color;
  const tile = document.createElement("canvas");
  const size = (tile.width = tile.height = Math.round(6 * scale));
  const tilePen = tile.getContext("2d");
  if (!tilePen) return color;
  tilePen.fillStyle = color;
  for (let x = 0; x < size; x++) tilePen.fillRect(x, size - 1 - x, Math.ceil(scale), 1);
  return pen.createPattern(tile, "repeat") ?? color;
}

/** Black or white, whichever reads better on a colour given as #rrggbb. */
function inkOn(color: string): string {
  const channel = (at: number) => parseInt(color.slice(at, at + 2), 16);
  return 0.3 * channel(1) + 0.59 * channel(3) + 0.11 * channel(5) > 135 ? "#10151c" : "#ffffff";
}

function labelIfItFits({ pen, scale }: Plot, run: Span, y: number, text: () => string): void {
  const room = run.end - run.start - 10 * scale;
  if (room > 14 * scale && pen.measureText(text()).width < room)
    pen.fillText(text(), Math.round((run.start + run.end) / 2), Math.round(y));
}

/** Series lie on each other, the lowest rank at the bottom. */
function drawStacked(plot: Plot): void {
  const { pen, row, top, height, scale } = plot;
  const sums = new Float64Array(pen.canvas.width);
  const layers = byRank(row).map((series, layer) => {
    const pixels = plot.pixelsOf(series);
    const tops = pixels.map((value, x) => {
      if (!(value > 0)) return NaN;
      const sum = (sums[x] = (sums[x] ?? 0) + value);
      // However brief, an event gets a mark that can be seen.
      const least = Math.round(2 * scale) + (row.kind === "rate" ? layer : 0);
      return clamp(Math.round((sum / row.max) * height), least, height);
    });
    return { series, pixels, tops };
  });
  // Each layer is filled down to the base, and the lower ones then cover it.
  for (const { series, pixels, tops } of layers.reverse()) {
    const fill = (pen.fillStyle = fillOf(plot, colorOf(row, series)));
    for (const { start, end, value } of runsOf(tops))
      pen.fillRect(start, top + height - value, end - start, value);
    if (row.kind !== "states" || typeof fill !== "string") continue;
    pen.fillStyle = inkOn(fill);
    for (const run of runsOf(pixels.map((share) => (share > 0.9 ? 1 : NaN))))
      labelIfItFits(plot, run, top + height / 2, () => series.name);
  }
}

function drawStates(plot: Plot): void {
  const { pen, covered, top, height } = plot;
  pen.fillStyle = fillOf(plot, HATCHED);
  pen.fillRect(covered.start, top, covered.end - covered.start, height);
  drawStacked(plot);
}

function drawLevel(plot: Plot): void {
  const { pen, row, top, height, scale } = plot;
  const line = Math.round(1.25 * scale);
  const yOf = (value: number) =>
    top + Math.round((1 - clamp(value / row.max, 0, 1)) * (height - line));
  for (const series of byRank(row)) {
    const pixels = plot.pixelsOf(series);
    const runs = [...runsOf(pixels)];
    pen.fillStyle = fillOf(plot, HATCHED);
    for (const { start, end } of runsOf(pixels.map((value) => (Number.isNaN(value) ? 1 : NaN))))
      pen.fillRect(start, top, end - start, height);

    pen.fillStyle = cssValue(colorOf(row, series));
    pen.globalAlpha = 0.3;
    for (const { start, end, value } of runs)
      pen.fillRect(start, yOf(value), end - start, top + height - yOf(value));
    pen.globalAlpha = 1;
    runs.forEach(({ start, end, value }, index) => {
      const y = yOf(value);
      const before = runs[index - 1];
      const joint = before?.end === start ? yOf(before.value) : y;
      pen.fillRect(start, y, end - start, line);
      pen.fillRect(start, Math.min(y, joint), 1, Math.abs(y - joint) + line);
    });

    pen.fillStyle = cssValue("--muted");
    for (const run of runs.filter(({ value }) => value !== 0)) {
      const y = yOf(run.value);
      const fitsBelow = top + height - y > 16 * scale;
      labelIfItFits(plot, run, y + (fitsBelow ? 9 : -7) * scale, () => valueText(row, run.value));
    }
  }
}

const PAINTERS: Record<TimelineRow["kind"], (plot: Plot) => void> = {
  activity: drawStacked,
  rate: drawStacked,
  states: drawStates,
  level: drawLevel,
};

/** Later strips cover earlier ones, which so fill the sides while an answer is on its way. */
export function drawStrips(
  pen: CanvasRenderingContext2D,
  strips: readonly Strip[],
  view: TimeRange,
  scale: number,
): void {
  const { width, height: wholeHeight } = pen.canvas;
  const top = Math.round(PADDING * scale);
  const placed = strips.map((strip) => ({
    ...strip,
    covered: coveredPixels(strip.range, view, width),
  }));
  const fillsView = placed.map(({ covered }) => covered.end - covered.start === width);
  pen.clearRect(0, 0, width, wholeHeight);
  pen.font = `${Math.round(11 * scale)}px ${cssValue("--font")}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { row, range, covered } of placed.slice(Math.max(fillsView.lastIndexOf(true), 0))) {
    pen.save();
    pen.beginPath();
    pen.rect(covered.start, 0, covered.end - covered.start, wholeHeight);
    pen.clip();
    pen.clearRect(0, 0, width, wholeHeight);
    const pixelsOf = (series: Series) => resample(series.values, range, view, width);
    PAINTERS[row.kind]({ pen, row, covered, top, height: wholeHeight - 2 * top, scale, pixelsOf });
    pen.restore();
  }
}
