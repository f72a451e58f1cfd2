// How wide text is in the user's own fonts, so that no number is cut short.
import { cssValue } from "../theme";

const FONTS = {
  cell: ["13px", "--font"],
  heading: ["600 12px", "--font"],
  code: ["12px", "--mono"],
} as const;
const CELL_PADDING = 21;
const pen = document.createElement("canvas").getContext("2d");

/** The width of a column that holds all these texts. */
export function widthFor(font: keyof typeof FONTS, texts: readonly string[]): number {
  if (!pen) return 0;
  const [size, family] = FONTS[font];
  pen.font = `${size} ${cssValue(family)}`;
  // The page's digits are all as wide as the widest; a canvas has no such setting.
  const shapes = new Set(texts.map((text) => text.replace(/\d/g, "0")));
  const widths = [...shapes].map((text) => pen.measureText(text).width + text.length / 8);
  return Math.ceil(Math.max(0, ...widths)) + CELL_PADDING;
}
