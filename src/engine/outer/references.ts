// What a model's code reaches outside the world: outer variables, and the objects that they lead to.
import { types } from "node:util";
import { type Variable, variablesOf } from "../../base/code/closures.js";
import type { Access } from "../../base/code/syntax.js";
import { identityOf } from "../../base/identity.js";
import { faultOf, isConstant, isObject, kindOf } from "../../base/kinds.js";
import { LargeMap } from "../../base/maps.js";
import { partsOf } from "../../base/parts.js";
import type { Plan } from "../plan.js";
import { isPath, viewOf } from "../snapshot.js";

export type Part = [where: string, value: unknown];

/** The parts of a model, by the names that errors give them. */
export function partsOfModel({ activities, members, measures, params }: Plan): Part[] {
  return [
    ...[...activities, ...members].map((it): Part => [`the ${it.kind} "${it.name}"`, it]),
    ...Object.entries(measures).map(([name, it]): Part => [`the measure "${name}"`, it]),
    ...Object.entries(params).map(([name, it]): Part => [`the param "${name}"`, it]),
  ];
}

/** Whether it is no data of the model's: a simulation, a part of one, or an Arquero table, which only its caches change. */
export function isApart(object: object): boolean {
  if (types.isProxy(object)) return true;
  if (!/^(raster|vector|feature) /.test(identityOf(object) ?? "raster ")) return true;
  return "numRows" in object && "columnNames" in object;
}

/** The objects that an access goes through, from its variable's value on, for as long as they are plain members. */
export function pathOf(value: unknown, { keys, does }: Access): { path: unknown[]; isWhole: boolean } {
  const path = [value];
  // A method gets all of the object that it is called on.
  for (const key of does === "read" || does === "construct" ? keys : keys.slice(0, -1)) {
    const holder = path.at(-1);
    const isPlain = key !== undefined && isObject(holder) && !isApart(holder) && viewOf(holder) === holder;
    const property = isPlain ? Object.getOwnPropertyDescriptor(holder, key) : undefined;
    if (!property || !("value" in property)) return { path, isWhole: false };
    path.push(property.value);
  }
  return { path, isWhole: true };
}

const CHANGING = /^(push|unshift|pop|shift|splice|sort|reverse|fill|copyWithin|set\w*|add|delete|clear)$/;

/** Whether an access is sure to change something: it assigns, or calls a changing method of a list, a map or the like. */
export function writes(value: unknown, access: Access): boolean {
  if (access.does !== "call") return access.does === "assign";
  const { path, isWhole } = pathOf(value, access);
  const receiver = path.at(-1);
  return isWhole && isObject(receiver) && kindOf(receiver) !== "object" && CHANGING.test(access.keys.at(-1) ?? "");
}

/** Whether it learns nothing of what it changes, as with a log or a tally of calls. */
function onlyWrites(value: unknown, access: Access): boolean {
  if (!writes(value, access)) return false;
  if (access.does === "assign") return access.isDropped;
  return (access.isDropped || access.isReturned) && /^(push|add|set)$/.test(access.keys.at(-1)!);
}

export interface Reference extends Variable {
  /** The part of the model that uses it. */
  readonly owner: string;
}

export class References {
  readonly variables: Reference[] = [];
  /** Those that the model may read, each with the name of a variable that leads to it. */
  readonly objects = new LargeMap<object, string>();
  /** Those that it only writes to. */
  readonly written = new Map<object, string>();
  /** For each name that leads to state that cannot be read: what that is, and a remedy. */
  readonly hidden = new Map<string, string>();
  private readonly seen = new LargeMap<object, boolean>();
  private readonly waiting: [value: object, name: string | undefined, owner: string][] = [];

  /** `values` are those given for params. */
  constructor(plan: Plan, values: readonly unknown[] = []) {
    const parts: Part[] = [...partsOfModel(plan), ["the model", [plan.space, plan.stops]], ["a param", values]];
    for (const [owner, value] of parts) {
      this.meet(value, undefined, owner);
      for (let next; (next = this.waiting.pop());) this.visit(...next);
    }
  }

  /** With no `name`, it is the model's own, of which each simulation has a copy. */
  private meet(value: unknown, given: string | undefined, owner: string): void {
    if (Object(value) !== value) return;
    const object = value as object;
    const name = given ?? (isObject(object) && isConstant(object) ? `a frozen value in ${owner}` : undefined);
    const isOuter = name !== undefined || typeof object === "function";
    if (this.seen.get(object) || (!isOuter && this.seen.has(object))) return;
    this.seen.set(object, isOuter);
    this.waiting.push([object, name, owner]);
  }

  private visit(object: object, name: string | undefined, owner: string): void {
    if (typeof object === "function") {
      for (const variable of variablesOf(object)) this.follow({ ...variable, owner });
      name ??= `"${object.name}"`;
      this.meet(
        Object.getPrototypeOf(object) === Function.prototype ? null : Object.getPrototypeOf(object),
        name,
        owner,
      );
      if (Object.keys(object.prototype ?? {}).length > 0) this.meet(object.prototype, name, owner);
    } else if (isApart(object) || (name === undefined && (identityOf(object) || Object.hasOwn(object, "features"))))
      return;
    else {
      const fault = faultOf(object);
      if (fault && name) this.hidden.set(name, fault);
      const prototype = Object.getPrototypeOf(object);
      if (kindOf(object) === "object" && prototype && Object.getPrototypeOf(prototype))
        this.meet(prototype.constructor, name, owner);
    }
    if (name !== undefined && !this.objects.has(object)) this.objects.set(object, name);
    const view = viewOf(object);
    if (kindOf(view) !== "bytes" && !isPath(view)) for (const part of partsOf(view)) this.meet(part, name, owner);
  }

  private follow(reference: Reference): void {
    this.variables.push(reference);
    const name = `"${reference.name}"`;
    for (const access of reference.accesses) {
      const isBlind = onlyWrites(reference.value, access);
      const { path } = pathOf(reference.value, access);
      for (const object of path.filter(isObject))
        if (!isApart(object)) (isBlind ? this.written : this.objects).set(object, name);
      if (!isBlind) this.meet(path.at(-1), name, reference.owner);
    }
  }

  /** Those that the model is sure to change, and also reads. With `itself`, only those that get another value. */
  changing(itself = false): Reference[] {
    return this.variables.filter(({ name, value, accesses }) => {
      const reads = this.variables
        .filter((other) => other.name === name && Object.is(other.value, value))
        .flatMap((other) => other.accesses.filter((access) => !onlyWrites(value, access)));
      const stemOf = ({ keys, does }: Access): Access["keys"] => (does === "call" ? keys.slice(0, -1) : keys);
      const overlap = (a: Access["keys"], b: Access["keys"]): boolean =>
        a.every((key, i) => key === undefined || b[i] === undefined || key === b[i]);
      return accesses.some(
        (access) =>
          writes(value, access) &&
          (!itself || access.keys.length === 0) &&
          reads.some((read) => overlap(stemOf(access), stemOf(read))),
      );
    });
  }
}
