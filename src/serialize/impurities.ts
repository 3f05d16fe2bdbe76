// What a record must say of a model's code, since it may give another result on another day or machine.
import type { AnyNode } from "acorn";
import { childrenOf, eachNode, parseScript } from "../core/util/code/parse.js";
import { isPower } from "../cells/powers.js";
import { keyOf, type Syntax, syntaxOf } from "../core/util/code/syntax.js";
import { BUILT_IN_MATH, UNPORTABLE } from "../core/util/portable/environment.js";

const CHANGING: Record<string, [members: RegExp, impurity: string]> = {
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
export function impuritiesOf({ names, tree }: Syntax, isGlobal: (name: string) => boolean): string[] {
  const impurities = [...names].flatMap(([name, { accesses }]) => {
    if (!isGlobal(name) || !Object.hasOwn(CHANGING, name)) return [];
    const [members, impurity] = CHANGING[name];
    const changes = accesses.some(({ keys: [key], does, argumentCount }) =>
      key === undefined
        ? name === "Date" && (does === "call" || (does === "construct" && argumentCount === 0))
        : members.test(key),
    );
    return changes ? [impurity] : [];
  });
  const formats = isGlobal("Intl") && names.get("Intl")?.accesses.some(({ keys }) => keys[0] === "DateTimeFormat");
  if (formats && !nodesIn(tree).some((node) => nameOf(node) === "timeZone"))
    impurities.push("formats dates in the machine's time zone. Give Intl a timeZone, or use toLocaleString()");
  eachNode(tree, (node) => isInexactPower(node) && impurities.push(`uses **, ${ROUNDING}. Write Math.pow()`));
  return impurities;
}

/** The same for a value that a model holds. */
export function impurityOf(value: object): string | undefined {
  if (value === Date.now) return "is Date.now";
  const name = UNPORTABLE.find((it) => value === Reflect.get(BUILT_IN_MATH, it));
  if (value !== BUILT_IN_MATH && !name) return undefined;
  const fault = name === "random" ? "which is not seeded" : name ? ROUNDING : "which is neither seeded nor portable";
  return `is the built-in Math${name ? `.${name}` : ""}, ${fault}. Write Math.${name ?? "sin"} in the callback itself`;
}

/** Of a script that Biotope has not compiled: what it works out for a model, whose functions have these texts. */
export function impuritiesOfScript({ name, text }: { name: string; text: string }, texts: readonly string[]): string[] {
  const tree = /Math|[^/]\*\*|new Date/.test(text) ? parseScript(text) : undefined;
  if (!tree) return [];
  const callbacks = nodesIn(tree).filter(
    (node) => /Function|Class|Property$/.test(node.type) && texts.includes(text.slice(node.start, node.end)),
  );
  const found = preparing(tree, callbacks, texts)
    .filter(unportableAs)
    .sort((a, b) => a.start - b.start);
  if (found.length === 0) return [];
  const line = text.slice(0, found[0].start).split("\n").length;
  return [
    `"${name}" uses ${[...new Set(found.map(unportableAs))].join(", ")} outside the model's callbacks, first in line ${line}. ` +
      "What the model takes from that may differ between machines, unless it runs in a notebook or with `biotope run`.",
  ];
}

function unportableAs(node: AnyNode): string | undefined {
  const key = node.type === "MemberExpression" && nameOf(node.object) === "Math" ? keyOf(node) : undefined;
  if (UNPORTABLE.includes(key!)) return `Math.${key}`;
  if (isInexactPower(node)) return "**";
  const isLocalDate = node.type === "NewExpression" && nameOf(node.callee) === "Date" && node.arguments.length > 1;
  return isLocalDate ? "a date in the machine's time zone" : undefined;
}

const nameOf = (node: AnyNode): string | undefined => (node.type === "Identifier" ? node.name : undefined);
const holds = (outer: AnyNode, inner: AnyNode): boolean => outer.start <= inner.start && inner.end <= outer.end;

function nodesIn(root: AnyNode): AnyNode[] {
  const nodes: AnyNode[] = [];
  eachNode(root, (node) => nodes.push(node));
  return nodes;
}

/** The code that runs outside the callbacks, and makes the model or the constants that it uses. */
function preparing(tree: AnyNode, callbacks: readonly AnyNode[], texts: readonly string[]): AnyNode[] {
  const isCovered = (node: AnyNode): boolean => callbacks.some((it) => holds(it, node));
  const blocks = nodesIn(tree).filter(
    (node) =>
      /^(Program|BlockStatement)$/.test(node.type) &&
      callbacks.some((it) => holds(node, it)) &&
      (node === tree || !isCovered(node)),
  );
  const statements = blocks
    .flatMap(childrenOf)
    .filter((it) => !blocks.some((block) => block !== tree && holds(it, block)));
  const used = new Set(texts.flatMap((text) => [...(syntaxOf(text)?.names.keys() ?? [])]));
  const declaredIn = (statement: AnyNode): unknown[] => {
    const it = ("declaration" in statement && statement.declaration) || statement;
    const patterns =
      it.type === "VariableDeclaration" ? it.declarations.map(({ id }) => id) : "id" in it && it.id ? [it.id] : [];
    return patterns.flatMap(nodesIn).flatMap((node) => nameOf(node) ?? []);
  };
  const declared = new Set(statements.flatMap(declaredIn));
  const feeds = (it: AnyNode): boolean =>
    callbacks.some((callback) => holds(it, callback)) ||
    (/Declaration$/.test(it.type) ? declaredIn(it) : nodesIn(it).map(nameOf)).some(
      (name) => used.has(name as string) && declared.has(name),
    );

  const nodes = new Set(
    statements
      .filter(feeds)
      .flatMap(nodesIn)
      .filter((node) => !isCovered(node)),
  );
  const called = new Set<unknown>();
  for (const node of nodes) {
    if (node.type === "CallExpression") called.add(nameOf(node.callee));
    const name = nameOf(node);
    for (const statement of name ? statements.filter((it) => declaredIn(it).includes(name)) : [])
      // A helper of the model's that is also called from here runs with the built-in Math then.
      for (const inner of nodesIn(statement)) if (called.has(name) || !isCovered(inner)) nodes.add(inner);
  }
  return [...nodes];
}
