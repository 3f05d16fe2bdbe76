import { host } from "#host";
import { INSPECT } from "../host.js";
import { copierOf, copyState } from "../util/values/copy.js";
import { copyDefault } from "../util/values/defaults.js";
import { IDENTITY } from "../util/values/identity.js";
import { mustBe } from "../util/errors.js";
import { hideKeys } from "../util/values/parts.js";
import { compile, specialise } from "../util/specialise.js";
import { PROJECTION } from "../geo/crs/crs.js";
import { hits } from "../space/index/hits.js";
import { type AgentClass, type AnyAgent, BREED, defineAgent, type Fields, CELL, isAgent, SLOT } from "./agent.js";

/** All of an agent's fields at once, in their declared order. */
interface Access {
  /** Adds them to the end of `values`, and gives that. */
  read(agent: AnyAgent, values: unknown[]): unknown[];
  /** Puts them in `numbers` from `start` on, and adds any that is no number to `others`, after its place. */
  pack(agent: AnyAgent, numbers: Float64Array, start: number, others: unknown[]): void;
  write(agent: AnyAgent, values: ArrayLike<unknown>, start: number): void;
  /** The index of the first that is not as in `values`, or -1. */
  compare(agent: AnyAgent, values: ArrayLike<unknown>, start: number): number;
}

const VERBS = Object.getOwnPropertyNames((defineAgent(SLOT, BREED, CELL, hits, () => {}) as AgentClass).prototype);

const CLASS: unique symbol = Symbol("class");
const ACCESS: unique symbol = Symbol("access");
hideKeys(SLOT, BREED, CELL, CLASS, ACCESS);

/** A breed's fields and class. It belongs to the model, so that every run uses code that is already optimised. */
export class AgentSchema {
  readonly defaults: Fields;
  /** Those that are stored. */
  readonly fields: readonly string[];
  /** Those and the getters among the defaults. */
  readonly names: readonly string[];
  /** No default is an object, or the `undefined` or `null` of a field that may come to hold one. */
  readonly isFlat: boolean;
  /** What all agents inherit: the getters and setters among the defaults, and the class that those are of. */
  private readonly inherited: object;
  declare private [CLASS]: AgentClass | undefined;
  declare private [ACCESS]: Access | undefined;

  constructor(breed: string, defaults: object) {
    if (typeof defaults !== "object" || defaults === null || Array.isArray(defaults))
      throw mustBe(`The fields of "${breed}"`, "an object of default values, such as { energy: 0 }", defaults);
    this.names = Object.keys(defaults);
    this.defaults = copyDefault(defaults as Fields, {
      what: `A default of "${breed}"`,
      isContainer: true,
      agent: null,
    });
    this.inherited = Object.create(Object.getPrototypeOf(defaults) ?? Object.prototype);
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(this.defaults))) {
      if ("value" in property && property.enumerable) continue;
      Object.defineProperty(this.inherited, name, property);
      delete this.defaults[name];
    }
    this.fields = Object.keys(this.defaults);
    this.isFlat = Object.values(this.defaults).every((value) => value !== undefined && typeof value !== "object");
    const taken = [...VERBS, "__proto__"].find(
      (name) => this.names.includes(name) || (name in this.inherited && !(name in {})),
    );
    if (taken)
      throw new Error(
        `"${breed}" cannot have a field named "${taken}": every agent has that already. Rename the field.`,
      );
  }

  get Agent(): AgentClass {
    return (this[CLASS] ??= this.compile());
  }

  get access(): Access {
    if (this[ACCESS]) return this[ACCESS];
    const each = (line: (field: string, i: number) => string): string =>
      this.fields.map((field, i) => line(`it[${JSON.stringify(field)}]`, i)).join(" ");
    const value = compile(`{
      read(it, values) { ${each((field) => `values.push(${field});`)} return values; },
      pack(it, numbers, start, others) {
        ${each((field, i) => `if (typeof ${field} === "number") numbers[start + ${i}] = ${field}; else others.push(start + ${i}, ${field});`)}
      },
      write(it, values, start) { ${each((field, i) => `${field} = values[start + ${i}];`)} },
      compare(it, values, start) { ${each((field, i) => `if (!Object.is(${field}, values[start + ${i}])) return ${i};`)} return -1; },
    }`);
    return (this[ACCESS] = (value as Access | undefined) ?? loopsOver(this.fields));
  }

  private compile(): AgentClass {
    // A line for each field, since a loop over their names is several times slower.
    const lines = this.fields
      .map((field) => JSON.stringify(field))
      .map((key) => `to[${key}] = copy(from[${key}], from, ${key});`);
    const copier = compile(
      `(deep) => { const copy = (v, from, field) => typeof v === "object" || typeof v === "function" ? deep(v, from, field) : v; return (to, from) => { ${lines.join(" ")} }; }`,
    ) as ((deep: typeof copyOfField) => (to: object, from: Fields) => void) | undefined;
    const copy = copier?.(copyOfField) ?? copyLoopOver(this.fields);
    const Agent = specialise(defineAgent)(SLOT, BREED, CELL, hits, copy) as AgentClass;
    if (Reflect.ownKeys(this.inherited).length > 0 || Object.getPrototypeOf(this.inherited) !== Object.prototype)
      Object.setPrototypeOf(Agent.prototype, this.inherited);
    // In code that is not strict, an assignment to a bare getter would be dropped in silence.
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(Agent.prototype)))
      if (get) Object.defineProperty(Agent.prototype, name, { get, set: () => refuseAssignment(name) });
    return Object.defineProperties(Agent.prototype, SHARED).constructor;
  }
}

// These two serve where code cannot be made from text.

function loopsOver(fields: readonly string[]): Access {
  return {
    read: (it, values) => (values.push(...fields.map((field) => it[field])), values),
    pack: (it, numbers, start, others) =>
      fields.forEach((field, i) =>
        typeof it[field] === "number" ? (numbers[start + i] = it[field]) : others.push(start + i, it[field]),
      ),
    write: (it, values, start) => fields.forEach((field, i) => (it[field] = values[start + i])),
    compare: (it, values, start) => fields.findIndex((field, i) => !Object.is(it[field], values[start + i])),
  };
}

function copyLoopOver(fields: readonly string[]): (to: object, from: Fields) => void {
  return (to, from) => {
    for (const field of fields) {
      const value = from[field];
      (to as Fields)[field] = Object(value) === value ? copyOfField(value as object, from, field) : value;
    }
  };
}

const copiers = new WeakMap<object, () => unknown>();

/** `from` is a parent, or the defaults. */
function copyOfField(value: object | null, from: Fields, field: string): unknown {
  if (value === null) return value;
  if (!isAgent(from)) {
    let copier = copiers.get(value);
    if (!copier) copiers.set(value, (copier = copierOf(value, { what: `The default of "${field}"`, agent: from })));
    return copier();
  }
  const { name, agentStore } = from[BREED];
  const what = `In spawn(), the field "${field}" of "${name}"`;
  return copyState(value, { what, agent: from, note: (original, copy) => agentStore.checkCopy(what, original, copy) });
}

function refuseAssignment(name: string): never {
  const remedy =
    name === "alive" ? " Call die()." : name === "id" || name === "breed" ? "" : " Call moveTo() or moveBy().";
  throw new TypeError(`An agent's ${name} cannot be assigned.${remedy}`);
}

const SHARED: PropertyDescriptorMap = {
  [IDENTITY]: {
    get(this: AnyAgent): string {
      return `agent ${this.id}`;
    },
  },
  [PROJECTION]: {
    get(this: AnyAgent): unknown {
      return this[BREED].space.cellGeometry.projection;
    },
  },
  [INSPECT]: {
    value(this: AnyAgent, depth: number, options: object): string {
      const title = `${this.alive ? "" : "dead "}${this[BREED].name} ${this.id}`;
      const shown = Object.fromEntries([["x", this.x], ["y", this.y], ...Object.entries(this)]);
      return depth < 0
        ? `[${title}]`
        : `${title} ${host.inspect(shown, { ...options, depth: Math.min(depth ?? 2, 2) })}`;
    },
  },
};
