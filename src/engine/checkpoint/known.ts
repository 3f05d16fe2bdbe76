import { types } from "node:util";
import { identityOf } from "../../base/identity.js";
import { partsOf } from "../../base/parts.js";
import { tableOf } from "../../base/table.js";
import { RasterLayer } from "../../layers/raster.js";
import { VectorLayer } from "../../layers/vector.js";
import { Inspector } from "../../base/code/inspector.js";
import { OWN_FOLDER, packageOf } from "../../base/code/packages.js";
import { syntaxOf } from "../../base/code/syntax.js";
import type { Plan } from "../plan.js";
import { Run } from "../simulation.js";
import type { Codebook } from "./pack.js";

/** Kept, since its first look at the scripts takes longer than most checkpoints. */
let inspector: Inspector | undefined;

const TABLE = "an Arquero table";

/** `path` is from a variable, such as "STATES.ill"; `owner` is the part of the model whose code has that variable. */
type Visit = [value: unknown, path: string, owner: string, isOutside: boolean];

/**
 * The functions, classes and constants that a model's code refers to, by the names that it has for them. A checkpoint
 * holds no code, and a field that holds a constant must hold that very object again, so it stores these names.
 */
export class Known implements Codebook {
  readonly keepsAccessors = true;
  /** Null for a path that leads to several things, and needs its owner too. */
  private readonly byName = new Map<string, object | null>();
  private readonly names = new Map<object, [path: string, owner: string]>();

  constructor(plan: Plan, params: object) {
    const part = (value: unknown, name: string): Visit => [value, name, name, false];
    const visits = [
      ...Object.entries({ ...plan.params }).map(([name, value]) => part(value, `params.${name}`)),
      ...plan.members.map((member) => part(member, member.name)),
      ...plan.activities.map(({ act, name }) => part(act, name)),
      ...Object.entries(plan.measures).map(([name, measure]) => part(measure, name)),
      part([plan.space, plan.stops], "the model"),
      ...Object.entries(params).map(([name, value]) => part(value, `the given params.${name}`)),
    ];
    const seen = new Set<object>();
    try {
      for (const [value, path, owner, isOutside] of visits) {
        const isCode = typeof value === "function";
        if (!isCode && (typeof value !== "object" || value === null || belongsToRun(value))) continue;
        if (isCode || isOutside) this.learn(value, path, owner);
        if (seen.has(value)) continue;
        seen.add(value);
        const visit = (it: unknown, name: string, outside = isOutside): unknown =>
          (typeof it === "function" || typeof it === "object") && visits.push([it, name, owner, outside]);
        if (isCode) for (const [name, it] of variablesOf(value, (inspector ??= new Inspector()))) visit(it, name, true);
        for (const [key, it] of membersOf(value)) visit(it, path + key);
      }
    } finally {
      inspector?.close();
    }
  }

  private learn(value: object, path: string, owner: string): void {
    if (!this.names.has(value)) this.names.set(value, [path, owner]);
    for (const name of [path, `${path}, in ${owner}`])
      this.byName.set(name, this.byName.has(name) && this.byName.get(name) !== value ? null : value);
  }

  /** For any object that is the same in every run of the model. */
  outsideName(value: object): string | undefined {
    const [path, owner] = this.names.get(value) ?? [];
    return [path, `${path}, in ${owner}`].find((name) => this.byName.get(name!) === value);
  }

  nameOf(code: object & { name?: string }, kind: string, where: string): string {
    const name =
      this.outsideName(code) ?? (code.name === "ColumnTable" && code === this.named(TABLE) ? TABLE : undefined);
    if (name !== undefined) return name;
    throw new Error(
      `${where} holds the ${kind} ${code.name || "(with no name)"}, and a checkpoint holds no code. ` +
        "Make it a constant outside the model's callbacks, with a name of its own that they use.",
    );
  }

  refuse(where: string, what: string): never {
    throw new Error(`${where} holds ${what} instead: a checkpoint cannot store it.`);
  }

  /** An item of a list may have been put there by the run itself, and is then made anew. */
  outside(name: string): object | undefined {
    return /\[\d+\]/.test(name) ? (this.byName.get(name) ?? undefined) : this.named(name);
  }

  named(name: string): object {
    const found = name === TABLE ? tableOf([]).constructor : this.byName.get(name);
    if (found) return found;
    throw new Error(`It refers to ${name}, which this model lacks. Give that its old name, or give the same params.`);
  }
}

function belongsToRun(value: object): boolean {
  return (
    value instanceof Run || types.isProxy(value) || !/^(raster|vector|feature) /.test(identityOf(value) ?? "raster ")
  );
}

/** Those that a function uses and does not assign. A library's own are no concern of the model's. */
function variablesOf(code: object, inspector: Inspector): [string, unknown][] {
  const { url, scopes } = inspector.inspect(code);
  if (url === undefined || url.startsWith("node:") || (packageOf(url) ?? OWN_FOLDER) !== OWN_FOLDER) return [];
  return [...(syntaxOf(Function.prototype.toString.call(code))?.names ?? [])].flatMap(
    ([name, { assigned, members }]): [string, unknown][] => {
      const value = scopes.find((scope) => Object.hasOwn(scope, name))?.[name];
      if (assigned || (typeof value !== "object" && typeof value !== "function") || value === null) return [];
      // Biotope's own closures lead on to the user's code, but its modules do not.
      if (packageOf(url) && Object.hasOwn(scopes.at(-1)!, name) && scopes.at(-1)![name] === value) return [];
      const isModule = name === "exports" || types.isModuleNamespaceObject(value) || Object.hasOwn(value, "__esModule");
      if (!isModule) return [[name, value]];
      return [...(members ?? [])]
        .filter(([, isAssigned]) => !isAssigned)
        .map(([member]) => [member, Reflect.get(value, member)]);
    },
  );
}

function membersOf(object: object): [key: string, value: unknown][] {
  const numbered = (items: Iterable<unknown>): [string, unknown][] =>
    Array.from(items).flatMap((item, i): [string, unknown][] => (Object(item) === item ? [[`[${i}]`, item]] : []));
  if (object instanceof RasterLayer || ArrayBuffer.isView(object) || identityOf(object)?.startsWith("feature"))
    return [];
  if (object instanceof VectorLayer) return numbered(object.features);
  if (Array.isArray(object) || types.isMap(object) || types.isSet(object)) {
    const items = numbered(partsOf(object));
    return /^(Array|Map|Set)$/.test(object.constructor.name) ? items : [...items, [".constructor", object.constructor]];
  }
  const own = Object.entries(Object.getOwnPropertyDescriptors(object)).flatMap(
    ([key, { value, get, set, enumerable }]): [string, unknown][] =>
      enumerable
        ? [
            [`.${key}`, value],
            [`.get ${key}`, get],
            [`.set ${key}`, set],
          ]
        : [],
  );
  const prototype = typeof object === "function" ? null : Object.getPrototypeOf(object);
  return prototype && Object.getPrototypeOf(prototype) && !types.isProxy(prototype)
    ? [...own, [".constructor", prototype.constructor]]
    : own;
}
