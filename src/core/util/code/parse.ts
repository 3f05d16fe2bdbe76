// Parses JavaScript, and walks its syntax tree.
import { host } from "#host";
import type { AnyNode, Options } from "acorn";

/** Undefined for a text that is not JavaScript, and in a page that has no parser. */
export function parse(text: string, options: Partial<Options> = {}): AnyNode | undefined {
  if (!host.has("acorn")) return undefined;
  const acorn = host.require("acorn");
  try {
    return acorn.parse(text, { ecmaVersion: "latest", ranges: true, ...options });
  } catch {
    return undefined;
  }
}

/** A module, a CommonJS file or the body of a cell. */
export function parseScript(text: string): AnyNode | undefined {
  const options = { preserveParens: true, allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
  return parse(text, options) ?? parse(text, { ...options, sourceType: "module" });
}

export function childrenOf(node: AnyNode): AnyNode[] {
  return (Object.values(node).flat() as AnyNode[]).filter((child) => typeof child?.type === "string");
}

export function eachNode(node: AnyNode, enter: (node: AnyNode) => void, leave?: (node: AnyNode) => void): void {
  enter(node);
  for (const child of childrenOf(node)) eachNode(child, enter, leave);
  leave?.(node);
}
