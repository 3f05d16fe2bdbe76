// TeX in Markdown, set by KaTeX when the page is written.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { messageOf } from "../../core/util/errors.js";
import { escapeHtml } from "../../node/render/page.js";
import { typeset } from "./typesetters.js";

const WORDS = /(?:\\.|[^\\$`\n]|\n(?!\s*\n))+?/.source;
const SYNTAX = new RegExp(
  [
    /\$\$(?<block>[^`]+?)\$\$|\\\\\[(?<brackets>[^`]+?)\\\\\]/.source,
    /(?<environment>\\begin\{(?<name>[a-zA-Z]+\*?)\}[^`]*?\\end\{\k<name>\})/.source,
    // Prices, as in "from $5 to $10", are left alone: the spaces inside the signs must match, and no digit may follow.
    String.raw`\$(?<inline>(?!\s)${WORDS}(?<!\s)| ${WORDS} )\$(?!\d)|\\\\\((?<round>.+?)\\\\\)`,
    // What holds no maths: code, an escaped character and the address of a link.
    /(?<fence>`+|~{3,})[^]*?\k<fence>|\\.|\]\([^)\n]*\)/.source,
  ].join("|"),
  "g",
);

/**
 * Renders Markdown with a word in place of each formula. Markdown would take TeX's stars and underscores for its own,
 * and the filter of tags would undo KaTeX's work.
 */
export function withMaths(text: string, toHtml: (text: string) => string, warn: (message: string) => void): string {
  const word = `m${randomUUID()}`;
  const formulas: { typed: string; tex: string; displayed: boolean }[] = [];
  const plain = text.replace(SYNTAX, (typed, ...match) => {
    const { block, brackets, environment, inline, round } = match.at(-1);
    const displayed = block ?? brackets ?? environment;
    const tex = displayed ?? inline ?? round;
    return tex ? `${word}-${formulas.push({ typed, tex, displayed: Boolean(displayed) }) - 1}m` : typed;
  });
  const held = new RegExp(`${word}-(\\d+)m`, "g");
  return toHtml(plain).replace(/<code>.*?<\/code>|<[^>]*>|[^<]+/gs, (part) =>
    part.replace(held, (_, number) => {
      const { typed, tex, displayed } = formulas[number];
      return part.startsWith("<") ? escapeHtml(typed) : mathsHtml(tex, displayed, warn);
    }),
  );
}

function mathsHtml(tex: string, displayMode: boolean, warn: (message: string) => void): string {
  try {
    return typeset(tex, displayMode);
  } catch (error) {
    warn(`The formula "${tex.trim()}" is shown as it was typed. ${messageOf(error)}`);
    return `<code>${escapeHtml(tex)}</code>`;
  }
}

/** KaTeX's styles with its fonts inside, for a page that has maths. */
export function mathsStyle(html: string): string {
  if (!html.includes('class="katex')) return "";
  return `<style>${readFileSync(new URL("typesetters.css", import.meta.url), "utf8")}</style>`;
}
