// What a record must say of a model's code, since it may give another result on another day or machine.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { AnyNode } from "acorn";
import { eachNode, parseScript } from "../../base/code/parse.js";
import { isPower } from "../../base/code/powers.js";
import { keyOf, type Syntax } from "../../base/code/syntax.js";
import { BUILT_IN_MATH, UNPORTABLE } from "../../base/portable.js";

const CHANGING: Record<string, [members: RegExp, deed: string]> = {
  crypto: [/^(getRandomValues|randomUUID)$/, "draws from crypto"],
  Date: [/^now$/, "reads the time"],
  performance: [/^now$/, "reads the time"],
  process: [/^(hrtime|uptime)$/, "reads the time"],
};

const ROUNDING = "whose last digit differs between machines";

/** Whole numbers have exact powers. */
const isInexactPower = (node: AnyNode): boolean =>
  isPower(node) && ![node.left, node.right].every((it) => it.type === "Literal" && /^\d+n?$/.test(it.raw!));

/** The ends of sentences about a function. `isGlobal` tells whether a name that it uses is the global one. */
export function deedsOf({ names, tree }: Syntax, isGlobal: (name: string) => boolean): string[] {
  const deeds = [...names].flatMap(([name, { accesses }]) => {
    if (!isGlobal(name) || !Object.hasOwn(CHANGING, name)) return [];
    const [members, deed] = CHANGING[name];
    const changes = accesses.some(({ keys: [key], does, argumentCount }) =>
      key === undefined ? name === "Date" && (does === "call" || (does === "construct" && argumentCount === 0)) : members.test(key),
    );
    return changes ? [deed] : [];
  });
  eachNode(tree, (node) => isInexactPower(node) && deeds.push(`uses **, ${ROUNDING}. Write Math.pow()`));
  return deeds;
}

/** The same for a value that a model holds. */
export function deedOf(value: object): string | undefined {
  if (value === Date.now) return "is Date.now";
  const name = UNPORTABLE.find((it) => value === Reflect.get(BUILT_IN_MATH, it));
  if (value !== BUILT_IN_MATH && !name) return undefined;
  const fault = name === "random" ? "which is not seeded" : name ? ROUNDING : "which is neither seeded nor portable";
  return `is the built-in Math${name ? `.${name}` : ""}, ${fault}. Write Math.${name ?? "sin"} in the callback itself`;
}

/** Of a script that Biotope has not compiled: what it works out apart from `callbacks`, the texts of the model's functions. */
export function deedsOfScript(url: string, callbacks: readonly string[]): string[] {
  let text: string;
  try {
    text = readFileSync(fileURLToPath(url), "utf8");
  } catch {
    return [];
  }
  const tree = /Math|[^/]\*\*|new Date/.test(text) ? parseScript(text) : undefined;
  const found: { node: AnyNode; what: string }[] = [];
  const functions: { node: AnyNode; name: string | undefined }[] = [];
  const calls: { node: AnyNode; name: string }[] = [];
  const names = new Map<AnyNode, string>();
  const known = new Set(callbacks);
  if (tree)
    eachNode(tree, (node) => {
      const key = node.type === "MemberExpression" && isNamed(node.object, "Math") ? keyOf(node) : undefined;
      if (UNPORTABLE.includes(key!)) found.push({ node, what: `Math.${key}` });
      if (isInexactPower(node)) found.push({ node, what: "**" });
      if (node.type === "NewExpression" && isNamed(node.callee, "Date") && node.arguments.length > 1)
        found.push({ node, what: "a date in the machine's time zone" });
      if (node.type === "VariableDeclarator" && node.init && node.id.type === "Identifier") names.set(node.init, node.id.name);
      if (node.type === "CallExpression")
        for (const it of [node.callee, ...(isMapping(node.callee) ? node.arguments : [])])
          if (it.type === "Identifier") calls.push({ node, name: it.name });
      if (/Function|Class|Property$/.test(node.type) && known.has(text.slice(node.start, node.end)))
        functions.push({ node, name: node.type === "FunctionDeclaration" ? node.id?.name : names.get(node) });
    });
  const isIn = (inner: AnyNode, { node }: { node: AnyNode }): boolean => inner.start >= node.start && inner.end <= node.end;
  // A helper of the model's that the script also calls by itself runs with the built-in Math then.
  const covered = functions.filter(({ name }) => !calls.some((call) => call.name === name && !functions.some((it) => isIn(call.node, it))));
  const open = found.filter(({ node }) => !covered.some((it) => isIn(node, it)));
  if (open.length === 0) return [];
  const line = text.slice(0, open[0].node.start).split("\n").length;
  return [
    `"${basename(url)}" uses ${[...new Set(open.map(({ what }) => what))].join(", ")} outside the model's callbacks, first in line ${line}. ` +
      "What the model takes from that may differ between machines, unless it runs in a notebook or with `biotope run`.",
  ];
}

const isNamed = (node: AnyNode, name: string): boolean => node.type === "Identifier" && node.name === name;
const isMapping = (callee: AnyNode): boolean => callee.type === "MemberExpression" && /^(map|from|reduce)$/.test(keyOf(callee) ?? "");
