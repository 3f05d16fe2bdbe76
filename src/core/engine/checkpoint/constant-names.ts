// Names the code and the constants that a checkpoint refers to.
import { variablesOf } from "../../util/code/closures.js";
import { identityOf } from "../../util/values/identity.js";
import { classWith, isConstant, isNative, isObject, kindOf } from "../../util/values/kinds.js";
import { countItems, partsOf, propertiesIn } from "../../util/values/parts.js";
import { tableOf } from "../../util/table.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import { isApart } from "../outer/references.js";
import type { Plan } from "../plan/plan.js";
import type { PackedNode } from "./nodes.js";
import type { Codebook } from "./pack.js";

/** Classes that a model's values may have without its code naming them. */
const CLASSES: Record<string, [name: string, find: () => object]> = {
  "an Arquero table": ["ColumnTable", () => tableOf([]).constructor],
  "a Buffer": ["Buffer", () => Reflect.get(globalThis, "Buffer")],
};

/** `path` is from a variable, such as "STATES.ill"; `owner` is the part of the model whose code has that variable. */
type Visit = [value: unknown, path: string, owner: string, isOutside: boolean];

/**
 * The functions, classes and constants that a model's code refers to, by the names that it has for them. A checkpoint
 * holds no code, and a field that holds a constant must hold that very object again, so it stores these names.
 */
export class ConstantNames implements Codebook {
  /** Null for a path that leads to several things, and needs its owner too. */
  private readonly byName = new Map<string, object | null>();
  private readonly names = new Map<object, [path: string, owner: string]>();

  /** The frozen defaults that have only their place in the model for a name. */
  private readonly unnamed = new Set<object>();

  /** The objects from outside the world that the checkpoint has. */
  readonly held = new Set<unknown>();
  /** Whether each of these is frozen all through. */
  private readonly immutable = new Map<object, boolean>();

  /** A branch `isInMemory`, and so can keep the constants that have no name. */
  constructor(
    plan: Plan,
    params: object,
    private readonly isInMemory = false,
  ) {
    const part = (value: unknown, name: string): Visit => [value, name, name, false];
    const visits = [
      ...Object.entries({ ...plan.params }).map(([name, value]) => part(value, `params.${name}`)),
      ...plan.members.map((member) => part(member, member.name)),
      ...plan.activities.map(({ act, name }) => part(act, name)),
      ...Object.entries(plan.measures).map(([name, measure]) => part(measure, name)),
      ...Object.entries(plan.actions ?? {}).map(([name, act]) => part(act, name)),
      part([plan.space, plan.stops], "the model"),
      ...Object.entries(params).map(([name, value]) => part(value, `the given params.${name}`)),
    ];
    const seen = new Set<object>();
    const constants: Visit[] = [];
    const walk = (visits: Visit[], areNamed: boolean): void => {
      for (const [value, path, owner, isOutside] of visits) {
        const isCode = typeof value === "function";
        if (!isCode && (!isObject(value) || isApart(value))) continue;
        if (!isCode && !isOutside && isConstant(value)) constants.push([value, path, owner, true]);
        if (!areNamed && !this.names.has(value)) this.unnamed.add(value);
        if (isCode || isOutside) this.learn(value, path, owner);
        if (seen.has(value)) continue;
        seen.add(value);
        const visit = (it: unknown, name: string, outside = isOutside): unknown =>
          Object(it) === it && visits.push([it, name, owner, outside]);
        for (const { name, value: it, accesses } of isCode ? variablesOf(value) : [])
          if (!accesses.some(({ does, keys }) => does === "assign" && keys.length === 0)) visit(it, name, true);
        for (const [key, it] of membersOf(value)) visit(it, path + key);
      }
    };
    walk(visits, true);
    seen.clear();
    walk(
      constants.splice(0).filter(([value]) => !this.names.has(value as object)),
      false,
    );
  }

  private learn(value: object, path: string, owner: string): void {
    if (!this.names.has(value)) this.names.set(value, [path, owner]);
    for (const name of [path, `${path}, in ${owner}`])
      this.byName.set(name, this.byName.has(name) && this.byName.get(name) !== value ? null : value);
  }

  /** For any object that is the same in every run of the model. */
  outsideName(value: object): string | undefined {
    if (this.isInMemory && !this.names.has(value) && isConstant(value) && this.isImmutable(value))
      this.learn(value, `constant ${this.names.size}`, "");
    if (!this.names.has(value)) return undefined;
    const [path, owner] = this.names.get(value)!;
    this.held.add(value);
    return [path, `${path}, in ${owner}`].find((name) => this.byName.get(name) === value);
  }

  private isImmutable(root: object): boolean {
    const met = new Set([root]);
    let answer = true;
    for (const object of met) {
      const known = this.immutable.get(object);
      answer = known ?? (isConstant(object) && /object|array/.test(kindOf(object)) && identityOf(object) === undefined);
      if (!answer) break;
      if (known === undefined) for (const part of partsOf(object)) if (isObject(part)) met.add(part);
    }
    for (const object of met) if (!this.immutable.has(object)) this.immutable.set(object, answer);
    return answer;
  }

  nameOf(code: object & { name?: string }, kind: string, where: string): string {
    const isClass = (key: string): boolean => code.name === CLASSES[key][0] && code === this.named(key);
    const name = Object.keys(CLASSES).find(isClass) ?? this.outsideName(code);
    if (name !== undefined) return name;
    throw new Error(
      `${where} holds the ${kind} ${code.name || "(with no name)"}, and a checkpoint holds no code. ` +
        "Make it a constant outside the model's callbacks, with a name of its own that they use.",
    );
  }

  refuse(where: string, what: string): never {
    throw new Error(`${where} holds ${what} instead: a checkpoint cannot store it.`);
  }

  outside({ outside: name, items, frozen }: PackedNode): object | undefined {
    const found = this.byName.get(name!) ?? undefined;
    this.held.add(found);
    // The model may have another default in that place by now.
    if (found && this.unnamed.has(found)) {
      const parts = partsOf(found);
      return kindOf(found) === "bytes" ||
        (parts.length === items.length && items.every((it, i) => Array.isArray(it) || it === parts[i]))
        ? found
        : undefined;
    }
    // An item of a list may have been put there by the run itself, and is then made anew.
    return frozen || /\[\d+\]|\.defaults\.|\.state\.|params\./.test(name!) ? found : this.named(name!);
  }

  named(name: string): object {
    const found = Object.hasOwn(CLASSES, name) ? CLASSES[name][1]() : this.byName.get(name);
    if (found) return found;
    throw new Error(`It refers to ${name}, which this model lacks. Give that its old name, or give the same params.`);
  }
}

function membersOf(object: object): [key: string, value: unknown][] {
  const numbered = (items: ArrayLike<unknown>): [string, unknown][] =>
    Array.from(items).flatMap((item, i): [string, unknown][] => (Object(item) === item ? [[`[${i}]`, item]] : []));
  if (object instanceof RasterLayer || identityOf(object)?.startsWith("feature")) return [];
  if (object instanceof VectorLayer) return numbered(object.features);
  const kind = kindOf(object);
  const parts = kind === "bytes" ? [] : partsOf(object);
  const members = numbered(Array.prototype.slice.call(parts, 0, countItems(kind, parts)));
  for (const [key, { value, get, set }] of propertiesIn(kind, parts))
    members.push([`.${String(key)}`, value], [`.get ${String(key)}`, get], [`.set ${String(key)}`, set]);
  const prototype = Object.getPrototypeOf(object);
  const own = typeof object === "function" ? object.prototype : undefined;
  if (own && !classWith(own)) members.push([".prototype", own]);
  const owner = typeof object === "function" ? prototype : prototype && classWith(prototype);
  if (!isNative(owner)) members.push(owner ? [".constructor", owner] : [".__proto__", prototype]);
  return members;
}
