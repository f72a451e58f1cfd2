// A colour for each module, so that the program, its libraries and the kernel stand apart.
import type { CallTree } from "../../call-tree";
import { textIn } from "../../rows";
import { seriesVariable } from "../../theme";

const KERNEL = "[kernel]";
const KERNEL_COLOUR = seriesVariable(1);
const MODULE_COLOURS = [0, 2, 3, 5].map(seriesVariable);
export const OTHER_COLOUR = seriesVariable(7);

/** Gives the modules that fill most of the graph a variable each. */
export function colourModules(tree: CallTree): Map<string, string> {
  const areas = new Map<string, number>();
  for (const { row, share } of tree.nodes) {
    const module = textIn(row, "module");
    if (module !== null) areas.set(module, (areas.get(module) ?? 0) + share);
  }
  const largest = [...areas]
    .filter(([module]) => !module.startsWith("["))
    .sort(([, a], [, b]) => b - a);
  const colours = new Map<string, string>();
  MODULE_COLOURS.forEach((colour, index) => {
    const module = largest[index]?.[0];
    if (module !== undefined) colours.set(module, colour);
  });
  return areas.has(KERNEL) ? colours.set(KERNEL, KERNEL_COLOUR) : colours;
}
