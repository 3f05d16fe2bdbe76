import { createRequire } from "node:module";
import type { AnyNode } from "acorn";

// The parser waits for its first use, which on most workers never comes.
const require = createRequire(import.meta.url);

/** What a function does with a name, or with a member of one. */
export interface Use {
  assigned: boolean;
  /** False where it is only counted up or set. */
  read: boolean;
  /** Where it is only ever used as `name.member`: those members. */
  members: Map<string, Use> | undefined;
}

/** A name that a function takes from outside itself. */
export interface FreeName extends Use {
  /** Needed as soon as a class is made, as its superclass is. */
  early: boolean;
}

const unused = (): Use => ({ assigned: false, read: false, members: new Map() });

export interface Syntax {
  /** An expression that gives the function. A class's static fields are left out, since their values travel. */
  readonly expression: string;
  readonly names: Map<string, FreeName>;
  /** Why a copy of it would not behave alike. */
  readonly fault: string | undefined;
  /** It makes a date of the present moment. */
  readonly readsDate: boolean;
  readonly readsFiles: boolean;
}

const METHOD =
  "((it) => it.value ?? it.get ?? it.set)(((one) => Reflect.getOwnPropertyDescriptor(one, Reflect.ownKeys(one)[0]))({ ";

export function syntaxOf(source: string): Syntax | undefined {
  const { parse } = require("acorn") as typeof import("acorn");
  for (const [before, after] of [
    ["(", "\n)"],
    ["({ ", "\n})"],
  ]) {
    let program;
    try {
      program = parse(before + source + after, { ecmaVersion: "latest", ranges: true });
    } catch {
      continue;
    }
    const { cuts, ...found } = survey(program);
    const text = cuts.reduceRight(
      (rest, [start, end]) => `${rest.slice(0, start - before.length)};${rest.slice(end - before.length)}`,
      source,
    );
    return { ...found, expression: before === "(" ? `(${text}\n)` : `${METHOD}${text}\n}))` };
  }
  return undefined;
}

function survey(program: AnyNode): Omit<Syntax, "expression"> & { cuts: [number, number][] } {
  const parents = new Map<AnyNode, AnyNode>();
  const cuts: [number, number][] = [];
  const early: AnyNode[] = [];
  const top = (program as { body: { expression: AnyNode }[] } & AnyNode).body[0].expression;
  let fault: string | undefined;
  let readsFiles = false;
  const visit = (node: AnyNode, ownsThis: boolean, inClass: boolean): void => {
    if (!ownsThis && (node.type === "ThisExpression" || node.type === "MetaProperty"))
      fault = "is an arrow function that uses an outer `this`";
    readsFiles ||= node.type === "Identifier" && /^(read(File|dir)?|exec(File)?|spawn)Sync$/.test(node.name);
    if (node.type === "Super" && !inClass) fault = "uses `super` outside its class";
    if (node.type === "ImportExpression") fault = "calls import()";
    if (node === top && node.type === "ClassExpression") {
      if (node.superClass) early.push(node.superClass);
      for (const member of node.body.body) {
        const isStatic = member.type === "StaticBlock" || (member.type === "PropertyDefinition" && member.static);
        if (member.type !== "StaticBlock" && member.computed) early.push(member.key);
        if (isStatic && member.type !== "StaticBlock" && member.key.type === "PrivateIdentifier")
          fault = "has a static #private field";
        if (isStatic) cuts.push([member.start, member.end]);
      }
    }
    const isClass = node.type === "ClassBody";
    const inner = ownsThis || isClass || node.type === "FunctionExpression" || node.type === "FunctionDeclaration";
    for (const child of Object.values(node).flat() as AnyNode[])
      if (typeof child?.type === "string") {
        parents.set(child, node);
        visit(child, inner, inClass || isClass);
      }
  };
  visit(program, false, false);

  const isAssigned = (node: AnyNode): boolean => {
    const parent = parents.get(node)!;
    if (/^(AssignmentExpression|AssignmentPattern|ForInStatement|ForOfStatement)$/.test(parent.type))
      return (parent as { left?: unknown }).left === node;
    if (parent.type === "Property") return parent.value === node && parents.get(parent)!.type === "ObjectPattern";
    return /^(UpdateExpression|ArrayPattern|RestElement)$/.test(parent.type);
  };
  const note = (use: Use, node: AnyNode): void => {
    const parent = parents.get(node)!;
    const member = parent.type === "MemberExpression" && parent.object === node ? keyOf(parent) : undefined;
    const outer = parents.get(parent)!;
    const isDropped =
      outer.type === "ExpressionStatement" || (outer.type === "UnaryExpression" && outer.operator === "void");
    use.assigned ||= isAssigned(node);
    use.read ||= !(isAssigned(node) && isDropped);
    if (member === undefined) use.members = undefined;
    else if (use.members) note(use.members.get(member) ?? use.members.set(member, unused()).get(member)!, parent);
  };
  const within = (node: AnyNode, [start, end]: [number, number]): boolean => node.start >= start && node.end <= end;
  const names = new Map<string, FreeName>();
  let readsDate = false;
  const { analyze } = require("eslint-scope") as typeof import("eslint-scope");
  const { globalScope } = analyze(program as never, { ecmaVersion: 2022, ignoreEval: true, fallback: "iteration" });
  for (const reference of globalScope!.through) {
    const node = reference.identifier as AnyNode & { name: string };
    if (cuts.some((cut) => within(node, cut))) continue;
    if (node.name === "eval" || node.name === "arguments") fault = `uses an outer \`${node.name}\``;
    const free = names.get(node.name) ?? { ...unused(), early: false };
    const parent = parents.get(node)!;
    note(free, node);
    free.early ||= early.some(({ start, end }) => within(node, [start, end]));
    readsDate ||=
      node.name === "Date" &&
      (parent.type === "NewExpression"
        ? parent.arguments.length === 0
        : parent.type === "CallExpression" && parent.callee === node);
    names.set(node.name, free);
  }
  return { names, fault, readsDate, readsFiles, cuts };
}

function keyOf({ computed, property }: AnyNode & { type: "MemberExpression" }): string | undefined {
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" ? String(property.value) : undefined;
}
