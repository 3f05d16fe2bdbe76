import { createHash } from "node:crypto";
import { types } from "node:util";
import type { Packed, Value } from "../checkpoint/nodes.js";
import { type Codebook, Packer } from "../checkpoint/pack.js";
import type { Plan } from "../plan.js";
import { Inspector } from "./inspector.js";
import { type Export, Libraries, nameOfExport, NODE_GLOBALS, OWN_FOLDER, packageOf } from "./library.js";
import { type FreeName, syntaxOf } from "./syntax.js";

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
}

export interface Survey {
  readonly parcel: Parcel;
  /** Of all its code and data. */
  readonly hash: string;
  /** A sentence for each part that cannot be sent. */
  readonly faults: string[];
  /** A sentence for each use of `Math.random` or of the time of day. */
  readonly impurities: string[];
  /** The names of the rasters and vectors in it, which are often paths. */
  readonly layers: string[];
}

const IMPURE: Record<string, [members: RegExp, deed: string]> = {
  Math: [/^random$/, "calls Math.random"],
  crypto: [/^(getRandomValues|randomUUID)$/, "draws from crypto"],
  Date: [/^now$/, "reads the time"],
  performance: [/^now$/, "reads the time"],
  process: [/^(hrtime|uptime)$/, "reads the time"],
};

/**
 * Takes a model, and each of some other values, as they are now: with the helpers, constants and data that they use.
 * `whole` is a list of the plan and those values, in which what they share stays shared.
 */
export async function survey(
  plan: Plan,
  values: readonly [where: string, value: unknown][],
): Promise<{ model: Survey; values: Survey[]; whole: Survey }> {
  const inspector = new Inspector();
  try {
    const libraries = new Libraries([...inspector.urls.values()]);
    const parts: [string, unknown][] = [
      ...plan.activities.map((it): [string, unknown] => [`the ${it.kind} "${it.name}"`, it]),
      ...plan.members.map((it): [string, unknown] => [`the ${it.kind} "${it.name}"`, it]),
      ...Object.entries(plan.measures).map(([name, it]): [string, unknown] => [`the measure "${name}"`, it]),
      ...Object.entries(plan.params).map(([name, it]): [string, unknown] => [`the param "${name}"`, it]),
    ];
    const take = (list: [string, unknown][]): Promise<Survey> => new Surveyor(inspector, libraries).take(list);
    const model = await take([...parts, ["the model", [plan]]]);
    const each = [];
    for (const value of values) each.push(await take([value]));
    const all = [plan, ...values.map(([, value]) => value)];
    return {
      model,
      values: each,
      whole: values.length > 0 ? await take([...parts, ...values, ["the model", all]]) : model,
    };
  } finally {
    inspector.close();
  }
}

class Surveyor implements Codebook {
  readonly keepsAccessors = true;
  private readonly packer = new Packer(undefined, this);
  private readonly numbers = new Map<object, number>();
  private readonly waiting: [code: object, where: string][] = [];
  private readonly faults = new Set<string>();
  private readonly impurities = new Set<string>();

  constructor(
    private readonly inspector: Inspector,
    private readonly libraries: Libraries,
  ) {}

  /** The last part is the whole. The others only give their names to what is in them. */
  async take(parts: readonly [where: string, value: unknown][]): Promise<Survey> {
    const root = parts.map(([where, value]) => this.packer.pack(value, where)).at(-1)!;
    const code: Parcel["code"] = [];
    for (const [each, where] of this.waiting) code.push(await this.entryOf(each, where));
    const { nodes, blobs } = this.packer;
    const hash = createHash("sha256");
    for (const item of [root, ...nodes, ...code.map((it) => ("url" in it ? nameOfExport(it) : it))])
      hash.update(JSON.stringify(item));
    for (const blob of blobs) hash.update(`${blob.length}`).update(blob);
    const layers = nodes.flatMap(({ type, detail }) =>
      type === "raster" || type === "vector" ? (detail as string[])[0] : [],
    );
    return {
      parcel: { nodes, blobs, root, code },
      hash: hash.digest("hex"),
      faults: [...this.faults],
      impurities: [...this.impurities],
      layers,
    };
  }

  nameOf(code: object, _kind: string, where: string): string {
    if (!this.numbers.has(code)) this.numbers.set(code, this.waiting.push([code, where]) - 1);
    return String(this.numbers.get(code));
  }

  isCode(object: object): boolean {
    return this.libraries.ofObject(object) !== undefined;
  }

  refuse(where: string, what: string): void {
    this.fault(where, `holds ${what} instead`);
  }

  private fault(where: string, why: string): void {
    this.faults.add(`${sentence(where)} ${why}.`);
  }

  private async entryOf(code: object, where: string): Promise<Source | Export> {
    if (typeof code !== "function") return this.libraries.ofObject(code)!;
    if (code === Math.random || code === Date.now)
      this.impurities.add(`${sentence(where)} is ${code === Date.now ? "Date.now" : "Math.random"}.`);
    const { url, scopes } = this.inspector.inspect(code);
    const folder = url && packageOf(url);
    const isForeign = url === undefined || url.startsWith("node:") || (folder && folder !== OWN_FOLDER);
    const exported = isForeign || folder ? await this.libraries.ofFunction(code, url) : undefined;
    if (exported) return exported;

    const text = Function.prototype.toString.call(code);
    const syntax = isForeign ? undefined : syntaxOf(text);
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
    if (syntax.readsDate) this.impurities.add(`${sentence(where)} reads the time.`);
    const captured = [...syntax.names].flatMap(([free, use]): Source["captured"] => {
      const scope = scopes.find((it) => Object.hasOwn(it, free));
      const isUsers = Object.prototype.propertyIsEnumerable.call(globalThis, free) && !NODE_GLOBALS.test(free);
      const [members, deed] = scope || !Object.hasOwn(IMPURE, free) ? [] : IMPURE[free];
      if ([...(use.members?.keys() ?? [])].some((member) => members?.test(member)))
        this.impurities.add(`${sentence(where)} ${deed}.`);
      if (!scope && !isUsers && !use.assigned) return [];
      return [[free, this.capture(free, scope ? scope[free] : Reflect.get(globalThis, free), use, where), use.early]];
    });
    const packed = (object: object | undefined): Value =>
      Object.keys(object ?? {}).length === 0 ? null : this.packer.pack({ ...object }, `a property of ${name || where}`);
    return { expression: syntax.expression, name, captured, properties: [packed(code), packed(code.prototype)] };
  }

  private capture(name: string, value: unknown, { assigned, members }: FreeName, owner: string): Value {
    const pack = (label: string, part: unknown, isAssigned: boolean): Value => {
      if (isAssigned)
        this.fault(
          owner,
          `assigns to "${label}", of which each worker would have its own. Keep it in a layer or a field`,
        );
      // Where it is a tally of calls, its value says nothing of the model.
      return this.packer.pack(isAssigned ? undefined : part, `"${label}", in ${owner},`.replace(/,,/g, ","));
    };
    // A notebook's names are members of its `exports`.
    const isModule =
      name === "exports" ||
      types.isModuleNamespaceObject(value) ||
      (typeof value === "object" && value !== null && Object.hasOwn(value, "__esModule"));
    if (assigned || !members || !isModule) return pack(name, value, assigned);
    const items = [...members].flatMap(([member, isAssigned]) => [
      member,
      pack(member, Reflect.get(value as object, member), isAssigned),
    ]);
    return this.packer.objectOf(items);
  }
}

function sentence(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
