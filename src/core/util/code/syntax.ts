// What a function's text says: its free names, and how it uses each.
import { host } from "#host";
import type { AnyNode } from "acorn";
import { childrenOf, eachNode, parse } from "./parse.js";

/** One use of a name. */
export interface Access {
  /** The members that it goes through, as in `name.a.b`. One that is computed is undefined. */
  readonly keys: readonly (string | undefined)[];
  readonly does: "read" | "call" | "construct" | "assign";
  /** Nothing is made of the result, as where a tally is counted up. */
  readonly isDropped: boolean;
  /** The result is that of an arrow function with no braces. */
  readonly isReturned: boolean;
  /** That arrow function is the one whose text this is. */
  readonly isResult: boolean;
  /** Where the assignment or the call lies in the text, or else the name. */
  readonly span: readonly [start: number, end: number];
  /** Of a call. */
  readonly argumentCount: number;
}

/** A name that a function takes from outside itself. */
export interface FreeName {
  readonly accesses: Access[];
  /** Needed as soon as a class is made, as a computed key is. */
  early: boolean;
}

export interface Syntax {
  /**
   * An expression that gives the function. A class's static fields are left out, since their values travel, and its
   * superclass is `SUPERCLASS`.
   */
  readonly expression: string;
  readonly names: Map<string, FreeName>;
  /** Why a copy of it would not behave alike. */
  readonly fault: string | undefined;
  readonly usesOuterThis: boolean;
  /** It only reads and computes: it calls nothing, and assigns to no member. */
  readonly isPassive: boolean;
  readonly readsFiles: boolean;
  readonly tree: AnyNode;
}

/** A closure does not keep what was named only in `extends`. */
export const SUPERCLASS = "$superclass";

const METHOD =
  "((it) => it.value ?? it.get ?? it.set)(((one) => Reflect.getOwnPropertyDescriptor(one, Reflect.ownKeys(one)[0]))({ ";
const ACTIVE =
  /^(Call|New|TaggedTemplate|Import|Assignment|Update)Expression$|^(SpreadElement|ForOfStatement|ArrayPattern)$/;

type Cut = [start: number, end: number, replacement: string];

const known = new Map<string, Syntax | undefined>();

/** Of a function's text. Undefined for one that cannot stand by itself. */
export function syntaxOf(source: string): Syntax | undefined {
  if (!host.has("acorn")) return undefined;
  return known.has(source) ? known.get(source) : known.set(source, analyse(source)).get(source);
}

function analyse(source: string): Syntax | undefined {
  for (const [before, after] of [
    ["(", "\n)"],
    ["({ ", "\n})"],
  ]) {
    const tree = parse(before + source + after);
    if (!tree) continue;
    const { cuts, ...found } = survey(tree);
    const text = cuts.reduceRight(
      (rest, [start, end, replacement]) =>
        rest.slice(0, start - before.length) + replacement + rest.slice(end - before.length),
      source,
    );
    return { ...found, tree, expression: before === "(" ? `(${text}\n)` : `${METHOD}${text}\n}))` };
  }
  return undefined;
}

/** Of a class, also where a compiler has moved them into weak maps. */
export function hasPrivateMembers(owner: object): boolean {
  const text = Function.prototype.toString.call(owner);
  if (!host.has("acorn")) return /\bthis\.#[\p{ID_Start}_$]/u.test(text);
  const tree = /#[\p{ID_Start}_$]|[pP]rivate(Field|Add|Get)/u.test(text) ? parse(`(${text}\n)`) : undefined;
  let found = false;
  if (tree)
    eachNode(tree, (node) => {
      if (node.type === "Identifier") found ||= /^_+(classPrivateField|privateAdd|privateGet)/.test(node.name);
      else if (node.type === "PropertyDefinition" || node.type === "MethodDefinition")
        found ||= node.key.type === "PrivateIdentifier" && !node.static;
    });
  return found;
}

/** Whether a class may change a private member after its constructor: it assigns to one, or calls a method of one. */
export function changesPrivateMembers(owner: object): boolean {
  const text = Function.prototype.toString.call(owner);
  const tree = /\.#/.test(text) && /^class\b/.test(text) ? parse(`(${text}\n)`) : undefined;
  const isPrivate = (node: AnyNode): boolean =>
    node.type === "MemberExpression" && (node.property.type === "PrivateIdentifier" || isPrivate(node.object));
  const changes = (node: AnyNode): boolean => {
    if (node.type === "MethodDefinition" && node.kind === "constructor") return false;
    if (node.type === "AssignmentExpression" && isPrivate(node.left)) return true;
    if (node.type === "UpdateExpression" && isPrivate(node.argument)) return true;
    const callee = node.type === "CallExpression" && node.callee.type === "MemberExpression" ? node.callee : undefined;
    return (
      (callee && isPrivate(callee.object) && !/^(get|has|at|includes|map)$/.test(keyOf(callee) ?? "")) ||
      childrenOf(node).some(changes)
    );
  };
  return tree !== undefined && changes(tree);
}

function survey(program: AnyNode): Omit<Syntax, "expression" | "tree"> & { cuts: Cut[] } {
  const parents = new Map<AnyNode, AnyNode>();
  const cuts: Cut[] = [];
  const early: AnyNode[] = [];
  const top = (program as { body: { expression: AnyNode }[] } & AnyNode).body[0].expression;
  let fault: string | undefined;
  let usesOuterThis = false;
  let readsFiles = false;
  let isPassive = true;
  const visit = (node: AnyNode, ownsThis: boolean, inClass: boolean): void => {
    usesOuterThis ||= !ownsThis && (node.type === "ThisExpression" || node.type === "MetaProperty");
    readsFiles ||= node.type === "Identifier" && /^(read(File|dir)?|exec(File)?|spawn)Sync$/.test(node.name);
    isPassive &&= !ACTIVE.test(node.type) && !("operator" in node && /delete|instanceof/.test(node.operator));
    if (node.type === "Super" && !inClass) fault = "uses `super` outside its class";
    if (node.type === "ImportExpression") fault = "calls import()";
    if (node === top && node.type === "ClassExpression") {
      if (node.superClass) cuts.push([node.superClass.start, node.superClass.end, SUPERCLASS]);
      for (const member of node.body.body) {
        const isStatic = member.type === "StaticBlock" || (member.type === "PropertyDefinition" && member.static);
        if (member.type !== "StaticBlock" && member.computed) early.push(member.key);
        if (isStatic && member.type !== "StaticBlock" && member.key.type === "PrivateIdentifier")
          fault = "has a static #private field";
        if (isStatic) cuts.push([member.start, member.end, ";"]);
      }
    }
    const isClass = node.type === "ClassBody";
    const inner = ownsThis || isClass || node.type === "FunctionExpression" || node.type === "FunctionDeclaration";
    for (const child of childrenOf(node)) {
      parents.set(child, node);
      visit(child, inner, inClass || isClass);
    }
  };
  visit(program, false, false);
  if (usesOuterThis) fault = "is an arrow function that uses an outer `this`";

  const within = (node: AnyNode, start: number, end: number): boolean => node.start >= start && node.end <= end;
  const names = new Map<string, FreeName>();
  const { analyze } = host.require("eslint-scope");
  const { globalScope } = analyze(program as never, { ecmaVersion: 2022, ignoreEval: true, fallback: "iteration" });
  for (const reference of globalScope!.through) {
    const node = reference.identifier as AnyNode & { name: string };
    if (cuts.some(([start, end]) => within(node, start, end))) continue;
    if (node.name === "eval" || node.name === "arguments") fault = `uses an outer \`${node.name}\``;
    const free = names.get(node.name) ?? { accesses: [], early: false };
    free.accesses.push(accessAt(node, parents));
    free.early ||= early.some(({ start, end }) => within(node, start, end));
    names.set(node.name, free);
  }
  return { names, fault, usesOuterThis, isPassive, readsFiles, cuts };
}

function accessAt(name: AnyNode, parents: ReadonlyMap<AnyNode, AnyNode>): Access {
  const keys: (string | undefined)[] = [];
  let node = name;
  let parent = parents.get(node)!;
  // A compiler calls an imported or a cell's function as `(0, exports.name)()`.
  const passesOn = (it: AnyNode): boolean =>
    it.type === "ChainExpression" ||
    (it.type === "SequenceExpression" && it.expressions.length === 2 && it.expressions[0].type === "Literal");
  for (
    ;
    (parent.type === "MemberExpression" && parent.object === node) || passesOn(parent);
    parent = parents.get((node = parent))!
  )
    if (parent.type === "MemberExpression") keys.push(keyOf(parent));

  const call = "callee" in parent && parent.callee === node ? parent : undefined;
  const does = call
    ? call.type === "NewExpression"
      ? "construct"
      : "call"
    : isAssigned(node, parent, parents)
      ? "assign"
      : "read";
  // As in `(lists[key] ??= []).push(item)`, the result of an assignment may serve only to add to it.
  const holder = parents.get(parent);
  const isAddedTo =
    does === "assign" && holder?.type === "MemberExpression" && /^(push|add)$/.test(keyOf(holder) ?? "");
  const whole = isAddedTo ? parents.get(holder)! : does === "read" ? node : parent;
  const outer = parents.get(whole);
  const isDropped =
    does !== "read" &&
    (outer?.type === "ExpressionStatement" || (outer?.type === "UnaryExpression" && outer.operator === "void"));
  const isReturned = outer?.type === "ArrowFunctionExpression";
  const isResult = isReturned && parents.get(parents.get(outer)!)?.type === "Program";
  return {
    keys,
    does,
    isDropped,
    isReturned,
    isResult,
    span: [whole.start, whole.end],
    argumentCount: call?.arguments.length ?? 0,
  };
}

function isAssigned(node: AnyNode, parent: AnyNode, parents: ReadonlyMap<AnyNode, AnyNode>): boolean {
  if (/^(AssignmentExpression|AssignmentPattern|ForInStatement|ForOfStatement)$/.test(parent.type))
    return (parent as { left?: unknown }).left === node;
  if (parent.type === "Property") return parent.value === node && parents.get(parent)!.type === "ObjectPattern";
  if (parent.type === "UnaryExpression") return parent.operator === "delete";
  return /^(UpdateExpression|ArrayPattern|RestElement)$/.test(parent.type);
}

export function keyOf({ computed, property }: AnyNode & { type: "MemberExpression" }): string | undefined {
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" ? String(property.value) : undefined;
}
