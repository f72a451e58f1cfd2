// Colours one line of code, well enough for the C family, Java, Rust, Go and assembly.
import type { ComponentChildren } from "preact";

const KEYWORDS =
  "auto bool boolean break case catch char class const constexpr continue default def defer do double else " +
  "enum extends extern final finally float fn for func goto if impl implements inline instanceof int let long " +
  "loop match mut namespace new private protected pub public return short sizeof static struct switch " +
  "synchronized template throw throws try typedef typename union unsigned using var void volatile while";

/** Each pattern captures a comment, a literal and a keyword, in that order. */
const GRAMMARS = {
  source: new RegExp(
    String.raw`(//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*|/|$))|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.]*)|\b(${KEYWORDS.replaceAll(" ", "|")})\b`,
    "g",
  ),
  assembly: /(<.*>)|\b(\d\w*)|^(\S+)/g,
};

export type Language = keyof typeof GRAMMARS;

export function highlight(text: string, language: Language): ComponentChildren {
  const parts: ComponentChildren[] = [];
  let end = 0;
  for (const match of text.matchAll(GRAMMARS[language])) {
    const kind = match[1] ? "comment" : match[2] ? "literal" : "keyword";
    parts.push(text.slice(end, match.index), <span class={kind}>{match[0]}</span>);
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}
