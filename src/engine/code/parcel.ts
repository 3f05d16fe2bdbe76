import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { types } from "node:util";
import { isProcessPortable } from "../../base/portable.js";
import type { Packed, Value } from "../checkpoint/nodes.js";
import { type Codebook, Packer } from "../checkpoint/pack.js";
import type { Plan } from "../plan.js";
import { type Hidden, hiddenIn } from "./hidden.js";
import { type Inspection, Inspector } from "../../base/code/inspector.js";
import { type Export, Libraries, nameOfExport } from "./library.js";
import { NODE_GLOBALS, OWN_FOLDER, packageOf } from "../../base/code/packages.js";
import { type Syntax, syntaxOf, type Use } from "../../base/code/syntax.js";

/** A function as its text and the values that it uses, which is all that another thread needs to make it again. */
export interface Source {
  readonly expression: string;
  readonly name: string;
  readonly captured: [name: string, value: Value, early: boolean][];
  /** Its own properties, and those of an old-style constructor's prototype. */
  readonly properties: [own: Value, prototype: Value];
}

export interface Parcel extends Packed {
  readonly root: Value;
  readonly code: (Source | Export)[];
  /** Each is a `Hidden`. */
  readonly hidden: Value[];
  /** Whether its packages were loaded with the portable `Math`, as they must then be on a worker. */
  readonly isPortable: boolean;
}

export interface Survey {
  readonly parcel: Parcel;
  /** Of all its code and data. */
  readonly hash: string;
  /** A sentence for each part that cannot be sent. */
  readonly faults: string[];
  /** A sentence for each use of `Math.random` or of the time of day. */
  readonly impurities: string[];
  /** A sentence for each part that can change a result and leave the hash as it is. */
  readonly unhashed: string[];
  /** The names of the rasters and vectors in it, which are often paths. */
  readonly layers: string[];
  readonly originals: Numbered;
  /** The name of a variable of the user's that has been given another value since. */
  reassigned(): string | undefined;
}

/** A parcel's objects and its code, by their numbers in it. */
export interface Numbered {
  readonly objects: readonly (object | undefined)[];
  readonly code: readonly (object | undefined)[];
}

const IMPURE: Record<string, [members: RegExp, deed: string]> = {
  Math: [/^random$/, "calls Math.random"],
  crypto: [/^(getRandomValues|randomUUID)$/, "draws from crypto"],
  Date: [/^now$/, "reads the time"],
  performance: [/^now$/, "reads the time"],
  process: [/^(hrtime|uptime)$/, "reads the time"],
};

const OUTSIDE = "Do that outside the model, into a constant.";

type Part = [where: string, value: unknown];

/** What one survey learns that the next can use. */
class Kit {
  readonly inspector = new Inspector();
  readonly libraries = new Libraries(this.inspector.urls);
  /** Of the functions that use no variable around them but a cell's `exports`, whose members are read anew. */
  readonly settled = new WeakMap<object, Inspection>();
  readonly syntaxes = new Map<string, Syntax | undefined>();
}

function takeModel(kit: Kit, plan: Plan, values: readonly Part[]): Promise<Survey> {
  return new Surveyor(kit).take([
    ...[...plan.activities, ...plan.members].map((it): Part => [`the ${it.kind} "${it.name}"`, it]),
    ...Object.entries(plan.measures).map(([name, it]): Part => [`the measure "${name}"`, it]),
    ...Object.entries(plan.params).map(([name, it]): Part => [`the param "${name}"`, it]),
    ...values,
    ["the model", [plan, ...values.map(([, value]) => value)]],
  ]);
}

/**
 * Takes a model, and each of some other values, as they are now: with the helpers, constants and data that they use.
 * `whole` is a list of the plan and those values, in which what they share stays shared.
 */
export async function survey(
  plan: Plan,
  values: readonly Part[],
): Promise<{ model: Survey; values: Survey[]; whole: Survey }> {
  const kit = new Kit();
  try {
    const model = await takeModel(kit, plan, []);
    const each = [];
    for (const value of values) each.push(await new Surveyor(kit).take([value]));
    return { model, values: each, whole: values.length > 0 ? await takeModel(kit, plan, values) : model };
  } finally {
    kit.inspector.close();
  }
}

let lasting: Kit | undefined;

/** The `whole` alone, for each of many runs: it reads every value again, but no script that it has met. */
export async function resurvey(plan: Plan, values: readonly Part[]): Promise<Survey> {
  const kit = (lasting ??= new Kit());
  return takeModel(kit, plan, values).finally(() => kit.inspector.close());
}

class Surveyor implements Codebook {
  readonly keepsAccessors = true;
  private readonly packer = new Packer(undefined, this);
  private readonly numbers = new Map<object, number>();
  private readonly waiting: [code: object, where: string][] = [];
  private readonly met = new Set<object>();
  private readonly unpacked: Hidden[] = [];
  private readonly hidden: Value[] = [];
  private readonly faults = new Set<string>();
  private readonly impurities = new Set<string>();
  private readonly unhashed = new Set<string>();
  private readonly variables: [name: string, value: unknown, read: () => unknown][] = [];

  constructor(private readonly kit: Kit) {}

  /** The last part is the whole. The others only give their names to what is in them. */
  async take(parts: readonly Part[]): Promise<Survey> {
    const root = parts.map(([where, value]) => this.pack(value, where)).at(-1)!;
    const code: Parcel["code"] = [];
    for (const [each, where] of this.waiting) code.push(await this.entryOf(each, where));
    const { nodes, blobs } = this.packer;
    const { hidden } = this;
    const hash = createHash("sha256");
    for (const item of [root, hidden, ...nodes, ...code.map((it) => ("url" in it ? nameOfExport(it) : it))])
      hash.update(JSON.stringify(item));
    for (const blob of blobs) hash.update(`${blob.length}`).update(blob);
    const layers = nodes.flatMap(({ type, detail }) =>
      type === "raster" || type === "vector" ? (detail as string[])[0] : [],
    );
    return {
      parcel: { nodes, blobs, root, code, hidden, isPortable: isProcessPortable() },
      hash: hash.digest("hex"),
      faults: [...this.faults],
      impurities: [...this.impurities],
      unhashed: [...this.unhashed],
      layers,
      originals: { objects: this.packer.objects, code: this.waiting.map(([each]) => each) },
      reassigned: () => {
        const name = this.variables.find(([, value, read]) => !Object.is(read(), value))?.[0];
        this.kit.inspector.close();
        return name;
      },
    };
  }

  nameOf(code: object, _kind: string, where: string): string {
    if (!this.numbers.has(code)) this.numbers.set(code, this.waiting.push([code, where]) - 1);
    return String(this.numbers.get(code));
  }

  /** The packer asks this of every object that it meets. */
  isCode(object: object): boolean {
    if (this.kit.libraries.ofObject(object)) return true;
    const hidden = this.met.has(object) ? undefined : hiddenIn(object);
    this.met.add(object);
    if (hidden) this.unpacked.push(hidden);
    return false;
  }

  private pack(value: unknown, where: string): Value {
    const packed = this.packer.pack(value, where);
    for (let hidden; (hidden = this.unpacked.pop());) this.hidden.push(this.packer.pack(hidden, where));
    return packed;
  }

  refuse(where: string, what: string): void {
    this.fault(where, `holds ${what} instead`);
  }

  private fault(where: string, why: string): void {
    for (const list of [this.faults, this.unhashed]) list.add(`${sentence(where)} ${why}.`);
  }

  private async entryOf(code: object, where: string): Promise<Source | Export> {
    if (typeof code !== "function") return this.kit.libraries.ofObject(code)!;
    if (code === Math.random || code === Date.now)
      this.impurities.add(`${sentence(where)} is ${code === Date.now ? "Date.now" : "Math.random"}.`);
    if (code === readFileSync) this.unhashed.add(`${sentence(where)} reads files by itself. ${OUTSIDE}`);
    const { inspector, settled, syntaxes } = this.kit;
    const { url, scopes } = settled.get(code) ?? inspector.inspect(code);
    const folder = url && packageOf(url);
    const isForeign = url === undefined || url.startsWith("node:") || (folder && folder !== OWN_FOLDER);
    const exported = isForeign || folder ? await this.kit.libraries.ofFunction(code, url) : undefined;
    if (exported) {
      settled.set(code, { url, scopes: [] });
      return exported;
    }

    const text = Function.prototype.toString.call(code);
    if (!syntaxes.has(text)) syntaxes.set(text, syntaxOf(text));
    const parsed = syntaxes.get(text);
    const syntax = parsed && (!isForeign || (folder && standsAlone(parsed, code, scopes))) ? parsed : undefined;
    const { name } = code as { name: string };
    if (!syntax) {
      const what =
        url === undefined
          ? "a bound or native function. Wrap the call in a function of your own"
          : isForeign
            ? "a function that a package made and does not export. Make it inside the callback that uses it"
            : "a function that needs its module or its class. Move what it takes from there into a constant";
      this.fault(where, `holds ${what}`);
      return { expression: JSON.stringify(text), name, captured: [], properties: [null, null] };
    }
    if (syntax.fault) this.fault(where, `holds a function that ${syntax.fault}. Give it what it needs as a constant`);
    if (syntax.readsFiles) this.unhashed.add(`${sentence(where)} reads files by itself. ${OUTSIDE}`);
    if (syntax.readsDate) this.impurities.add(`${sentence(where)} reads the time.`);
    const scopeOf = (free: string): Record<string, unknown> | undefined => scopes.find((it) => Object.hasOwn(it, free));
    if (!settled.has(code) && [...syntax.names.keys()].every((free) => free === "exports" || !scopeOf(free)))
      settled.set(code, { url, scopes: scopeOf("exports") ? [{ exports: scopeOf("exports")!.exports }] : [] });
    const captured = [...syntax.names].flatMap(([free, use]): Source["captured"] => {
      const scope = scopeOf(free);
      const uses = (member: string): boolean => use.members?.has(member) ?? false;
      if (!scope && free === "process" && (uses("env") || uses("argv")))
        this.unhashed.add(`${sentence(where)} reads the environment or the command line. ${OUTSIDE}`);
      const isUsers = Object.prototype.propertyIsEnumerable.call(globalThis, free) && !NODE_GLOBALS.test(free);
      const [members, deed] = scope || !Object.hasOwn(IMPURE, free) ? [] : IMPURE[free];
      if ([...(use.members?.keys() ?? [])].some((member) => members?.test(member)))
        this.impurities.add(`${sentence(where)} ${deed}.`);
      if (!scope && !isUsers && !use.assigned) return [];
      const place = scopes.indexOf(scope!);
      // Reading a closure again is slow, and what holds a function is hardly ever a variable.
      if (scope && !folder && free !== "exports" && typeof scope[free] !== "function")
        this.variables.push([free, scope[free], () => inspector.inspect(code).scopes[place][free]]);
      return [[free, this.capture(free, scope ? scope[free] : Reflect.get(globalThis, free), use, where), use.early]];
    });
    const packed = (object: object | undefined): Value =>
      Object.keys(object ?? {}).length === 0 ? null : this.pack({ ...object }, `a property of ${name || where}`);
    return { expression: syntax.expression, name, captured, properties: [packed(code), packed(code.prototype)] };
  }

  /** Of a module, and of a notebook's `exports`, it takes only the members that are used. */
  private capture(name: string, value: unknown, { assigned, read, members }: Use, owner: string): Value {
    if (assigned) {
      this.faults.add(
        `${sentence(owner)} assigns to "${name}", of which each worker would have its own. Keep it in a layer or a field.`,
      );
      // Where it is a tally of calls, its value says nothing of the model.
      if (!read) return this.pack(undefined, owner);
      this.unhashed.add(`${sentence(owner)} carries "${name}" from run to run. Keep it in a layer or a field.`);
    }
    if (!members || !(name === "exports" || this.isModule(value)))
      return this.pack(value, `"${name}", in ${owner},`.replace(/,,/g, ","));
    for (const member of members.keys())
      this.variables.push([member, memberOf(value as object, member), () => memberOf(value as object, member)]);
    return this.packer.objectOf(
      [...members].flatMap(([member, use]) => [
        member,
        this.capture(member, memberOf(value as object, member), use, owner),
      ]),
    );
  }

  private isModule(value: unknown): boolean {
    if (typeof value !== "object" || value === null) return false;
    // In CommonJS, TypeScript makes `import * as name` a copy of the module, which has the module as its default.
    const inner = Object.getOwnPropertyDescriptor(value, "default")?.value;
    return (
      [value, inner].some(types.isModuleNamespaceObject) ||
      Object.hasOwn(value, "__esModule") ||
      this.kit.libraries.ofObject(inner) !== undefined
    );
  }
}

/** Whether a package's closure, such as a table's getter of a column, only reads the variables of the call that made it. */
function standsAlone({ names, fault }: Syntax, code: object, scopes: Inspection["scopes"]): boolean {
  // A second copy of a class would not be the one that the package knows.
  if (fault || /^class\b/.test(String(code)) || Object.keys(Reflect.get(code, "prototype") ?? {}).length > 0)
    return false;
  const ofModule = (name: string): boolean =>
    scopes.length > 0 && scopes.findIndex((it) => Object.hasOwn(it, name)) === scopes.length - 1;
  return Object.keys(code).length === 0 && [...names].every(([name, use]) => !use.assigned && !ofModule(name));
}

/** A name that has no value yet throws, though the model may never read it. */
function memberOf(module: object, name: string): unknown {
  try {
    return Reflect.get(module, name);
  } catch {
    return undefined;
  }
}

function sentence(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
