import { onlyReadsFields } from "../base/harmless.js";
import { syntaxOf, type Use } from "../base/code/syntax.js";

const CHANGERS = /^(push|unshift|pop|shift|splice|set|delete)$/;
const known = new Map<string, boolean>();

/**
 * Whether a callback's text shows that it changes a variable or a list around it, as one that keeps a running sum does.
 * Each worker would then have only its own part of that.
 */
export function changesOutside(code: object): boolean {
  if (onlyReadsFields(code)) return false;
  const text = String(code);
  const changes = ({ assigned, members }: Use): boolean =>
    assigned || [...(members ?? [])].some(([name, use]) => CHANGERS.test(name) || changes(use));
  if (!known.has(text)) known.set(text, [...(syntaxOf(text)?.names.values() ?? [])].some(changes));
  return known.get(text)!;
}
