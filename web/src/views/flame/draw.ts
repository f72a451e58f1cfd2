// Paints the rows of a flame graph that are in view.
import type { CallNode } from "../../call-tree";
import { shortName, textIn } from "../../rows";
import { cssValue } from "../../theme";
import { OTHER_COLOUR } from "./colours";
import { type Box, BOX_HEIGHT } from "./layout";

const JAVA = "java.jit";
const PADDING = 5;
const NARROWEST_LABEL = 30;

export interface Scene {
  rows: Box[][];
  colours: Map<string, string>;
  /** What the search found, or null with no search. */
  found: Set<CallNode> | null;
  selected: CallNode | null;
  hovered: Box | undefined;
  scrollTop: number;
  width: number;
  height: number;
}

function fitted(context: CanvasRenderingContext2D, text: string, room: number): string {
  const width = context.measureText(text).width;
  if (width <= room) return text;
  let length = Math.floor((text.length * room) / width);
  while (length > 0 && context.measureText(`${text.slice(0, length)}…`).width > room) length--;
  return length > 1 ? `${text.slice(0, length)}…` : "";
}

/** Of package.Class.method the end says the most: cut short, all would read "com.exa…". */
function labelOf(context: CanvasRenderingContext2D, node: CallNode | null, room: number): string {
  const name = node ? shortName(node.row) : "All";
  const parts = node?.row.module === JAVA ? name.split(".") : [name];
  const longer = [name, parts.slice(-2).join(".")];
  return (
    longer.find((text) => context.measureText(text).width <= room) ??
    fitted(context, parts.at(-1) ?? name, room)
  );
}

export function drawFlames(canvas: HTMLCanvasElement, scene: Scene): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  canvas.width = Math.round(scene.width * devicePixelRatio);
  canvas.height = Math.round(scene.height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `12px ${cssValue("--font")}`;
  context.textBaseline = "middle";
  context.textRendering = "optimizeSpeed"; // no ligatures in names
  context.lineWidth = 2;
  const fills = new Map([...scene.colours].map(([module, name]) => [module, cssValue(name)]));
  const other = cssValue(OTHER_COLOUR);
  const heat = cssValue("--heat");
  const text = cssValue("--text");
  const muted = cssValue("--muted");
  const strength = Number(cssValue("--flame-strength"));

  const drawBox = (box: Box, y: number) => {
    const { node, x } = box;
    const width = box.width > 2 ? box.width - 1 : box.width;
    const isMissed = scene.found !== null && !(node && scene.found.has(node));
    const isFaded = isMissed || (box.isAbove && !scene.found);
    // Paler, or a run of narrow calls would pass for one wide call.
    const usual = box.width <= 1 ? strength / 2 : strength;
    const alpha = isFaded ? 0.18 : scene.found ? 0.75 : usual;
    context.globalAlpha = alpha + (box === scene.hovered ? 0.18 : 0);
    const fill = scene.found ? heat : fills.get(textIn(node?.row, "module") ?? "");
    context.fillStyle = isMissed ? other : (fill ?? other);
    context.beginPath();
    context.roundRect(x, y, width, BOX_HEIGHT - 1, width > 6 ? 2 : 0);
    context.fill();
    context.globalAlpha = 1;
    if (node && node === scene.selected) {
      context.strokeStyle = text;
      context.strokeRect(x + 1, y + 1, Math.max(width - 2, 0), BOX_HEIGHT - 3);
    }
    if (width < NARROWEST_LABEL) return;
    context.fillStyle = isFaded ? muted : text;
    const label = labelOf(context, node, width - 2 * PADDING);
    context.fillText(label, x + PADDING, y + BOX_HEIGHT / 2);
  };

  const first = Math.floor(scene.scrollTop / BOX_HEIGHT);
  scene.rows
    .slice(first, first + Math.ceil(scene.height / BOX_HEIGHT) + 1)
    .forEach((row, offset) => {
      for (const box of row) drawBox(box, (first + offset) * BOX_HEIGHT - scene.scrollTop);
    });
}
