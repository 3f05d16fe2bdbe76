import { types } from "node:util";
import { BREED, ID, isAgent } from "../../agents/agent.js";
import { Selection } from "../../agents/group.js";
import { identityOf } from "../../base/copy.js";
import { describe } from "../../base/errors.js";
import { RasterLayer } from "../../layers/raster.js";
import { VectorLayer } from "../../layers/vector.js";
import { GraphEdge } from "../../space/edge.js";
import { Reach } from "../../space/range.js";
import { Contents, isGeometry, vectorState } from "../state.js";
import type { AnyWorld } from "../world.js";
import { type Known, UnknownCode } from "./known.js";
import type { Node, Packed, Value } from "./nodes.js";

/** Turns values into data. One that is `learning` only looks for classes and functions, and refuses nothing. */
export class Packer implements Packed {
  readonly nodes: Node[] = [];
  readonly blobs: Uint8Array[] = [];
  private readonly numbers = new Map<object, number>();
  private readonly waiting: object[] = [];
  private readonly references = new Map<unknown, Value>();
  private where = "";

  constructor(
    private readonly world: AnyWorld | undefined,
    private readonly known: Known,
    private readonly learning = false,
  ) {
    for (const [name, value] of Object.entries(world?.params ?? {})) this.references.set(value, ["param", name]);
    for (const [name, member] of Object.entries(world ?? {})) this.references.set(member, ["member", name]);
    this.references.set(world, ["member", ""]);
  }

  /** `where` names the value in errors. */
  pack(value: unknown, where: string): Value {
    this.where = where;
    const packed = this.value(value);
    while (this.nodes.length < this.waiting.length) {
      const object = this.waiting[this.nodes.length];
      const node = this.node(object);
      const label = /^(object|array|map|set)$/.test(node.type) ? identityOf(object) : undefined;
      this.nodes.push(label === undefined ? node : { ...node, label });
    }
    return packed;
  }

  private value(value: unknown): Value {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number")
      return Object.is(value, -0) ? ["number", "-0"] : Number.isFinite(value) ? value : ["number", String(value)];
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value === "function") return ["code", this.nameOf(value, "function")];
    if (typeof value !== "object") return this.refuse(`a symbol, ${describe(value)}. Use a string`);
    if (isAgent(value)) {
      if (this.world?.[value[BREED].name] !== value[BREED])
        return this.refuse("an agent of another simulation. Keep its id");
      if (value.alive) return ["agent", value.id];
    }
    if (value instanceof GraphEdge) return ["edge", value.network, value.number];
    const reference = this.references.get(value);
    if (reference) return reference;
    if (value instanceof Selection) return this.refuse("a view made by where(). Make it where it is used");
    const object = value instanceof Contents ? value.of : value;
    if (!this.numbers.has(object)) this.numbers.set(object, this.waiting.push(object) - 1);
    return ["node", this.numbers.get(object)!];
  }

  private node(object: object): Node {
    const itemsOf = (values: Iterable<unknown>): Value[] => Array.from(values, (value) => this.value(value));
    const entries = (): Value[] => itemsOf(Object.entries(object).flat());
    if (Array.isArray(object)) return { type: "array", items: itemsOf(object) };
    if (types.isMap(object)) return { type: "map", items: itemsOf([...object].flat()) };
    if (types.isSet(object)) return { type: "set", items: itemsOf(object) };
    if (types.isDate(object)) return { type: "date", items: itemsOf([object.getTime()]) };
    if (types.isRegExp(object)) return { type: "regexp", items: [object.source, object.flags] };
    if (types.isTypedArray(object) || types.isArrayBuffer(object)) {
      const bytes = ArrayBuffer.isView(object)
        ? new Uint8Array(object.buffer, object.byteOffset, object.byteLength)
        : new Uint8Array(object);
      return { type: "bytes", items: [], detail: [object[Symbol.toStringTag], this.blobs.push(bytes) - 1] };
    }
    if (isGeometry(object)) return { type: "geometry", items: [], detail: object };
    if (object instanceof Reach) return { type: "range", items: entries() };
    if (isAgent(object))
      return { type: "dead", items: entries(), detail: [object[BREED].name, object.cell, object[ID]] };
    if (object instanceof VectorLayer)
      return { type: "vector", items: itemsOf([vectorState(object)]), detail: [object.name, object.projection?.name] };
    if (object instanceof RasterLayer) {
      const { frame, name, values } = object;
      const onSpace = frame === (this.world?.space as { frame?: unknown })?.frame;
      const layout = onSpace ? null : { ...frame.layout, projection: frame.projection?.name };
      return { type: "raster", items: itemsOf([values]), detail: [name, layout, frame.wrap, frame.chebyshev] };
    }
    const prototype = Object.getPrototypeOf(object);
    if (prototype === null) return { type: "object", items: entries(), class: null };
    if (Object.getPrototypeOf(prototype) === null) return { type: "object", items: entries() };
    const { constructor } = prototype;
    if (/\[native code\]|\bthis\.#/.test(String(constructor)))
      this.refuse(`a ${constructor.name}, whose state is hidden. Use an object with public fields`);
    return { type: "object", items: entries(), class: this.nameOf(constructor, "class") };
  }

  private nameOf(code: object & { name?: string }, kind: string): string {
    const name = this.learning ? this.known.learn(code) : this.known.nameOf(code);
    if (name !== undefined) return name;
    throw new UnknownCode(
      `${this.where} holds the ${kind} ${code.name || "(with no name)"}, and a checkpoint holds no code. ` +
        `Define it outside any callback, and give it to the model's .knows().`,
    );
  }

  private refuse(what: string): null {
    if (this.learning) return null;
    throw new Error(`${this.where} holds ${what} instead: a checkpoint cannot store it.`);
  }
}
