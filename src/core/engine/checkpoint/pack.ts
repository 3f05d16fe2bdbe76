// Turns values into the data of a checkpoint.
import { isAddress, withoutPasswords } from "../../util/address.js";
import { BREED, isAgent, SLOT } from "../../agents/agent.js";
import { wasAdopted } from "../../agents/lifecycle/adoption.js";
import { AgentSet } from "../../agents/groups/group.js";
import { Zone } from "../../util/portable/dates.js";
import { describe } from "../../util/errors.js";
import { identityOf } from "../../util/values/identity.js";
import { classWith, faultOf, isConstant, isNative, kindOf } from "../../util/values/kinds.js";
import { LargeMap } from "../../util/maps.js";
import { LESS_STATE, MemoryWatch, watchedList } from "../../util/memory.js";
import { bytesOf, HOLE, partsOf } from "../../util/values/parts.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import { GraphEdge } from "../../space/network/edge.js";
import { RangeImpl } from "../../space/range.js";
import { Contents, isGeometry, vectorState } from "../state/layer-state.js";
import type { AnyWorld } from "../world.js";
import type { PackedNode, Packed, PackedValue } from "./nodes.js";
import { squaresOf } from "../../geo/cells/squares.js";

/** What becomes of functions and classes, and of what cannot be packed. */
export interface Codebook {
  nameOf(code: object, kind: "function" | "class", where: string): string;
  /** `what` ends in a remedy. If this returns, null stands for the value. */
  refuse(where: string, what: string): void;
  /** Whether an object, such as a library's, goes by name as a function does. */
  isCode?(object: object): boolean;
  outsideName?(object: object): string | undefined;
}

const PACKING = "Packing the state";
/** The longest array of bytes that every engine has. */
const MAX_BYTES = 2 ** 32;

export class Packer implements Packed {
  readonly nodes: PackedNode[] = [];
  readonly blobs: Uint8Array[] = [];
  private readonly numbers = new LargeMap<object, number>();
  /** By their nodes' numbers. */
  readonly objects: object[] = [];
  private readonly references = new Map<unknown, PackedValue>();
  private readonly views = new Map<ArrayBufferLike, Uint8Array[]>();
  private readonly watch = new MemoryWatch(PACKING, 0, LESS_STATE);
  private where = "";

  constructor(
    private readonly world: AnyWorld | undefined,
    private readonly book: Codebook,
    private readonly hidesPasswords = false,
  ) {
    for (const [name, value] of Object.entries(world?.params ?? {})) this.references.set(value, ["param", name]);
    for (const [name, member] of Object.entries(world ?? {})) this.references.set(member, ["member", name]);
    this.references.set(world, ["member", ""]);
  }

  /** `where` names the value in errors. */
  pack(value: unknown, where: string): PackedValue {
    this.where = where;
    const packed = this.value(value);
    while (this.nodes.length < this.objects.length) {
      this.watch.total = this.objects.length;
      this.watch.step(this.nodes.length);
      const object = this.objects[this.nodes.length];
      const node = this.node(object);
      const label = /^(object|array|map|set)$/.test(node.type) ? identityOf(object) : undefined;
      const outside = this.book.outsideName?.(object);
      const frozen = isConstant(object) || undefined;
      this.nodes.push((label ?? outside ?? frozen) ? { ...node, label, outside, frozen } : node);
    }
    return packed;
  }

  /** Whether it has packed that object, or a typed array on that buffer. */
  has(object: object): boolean {
    return this.numbers.has(object) || this.views.has(object as ArrayBuffer);
  }

  /** An object of keys and values that are packed already. Call it between calls of `pack`. */
  objectOf(items: PackedValue[]): PackedValue {
    this.objects.push({});
    return ["node", this.nodes.push({ type: "object", items }) - 1];
  }

  private value(value: unknown): PackedValue {
    if (typeof value === "string") return this.hidesPasswords && isAddress(value) ? withoutPasswords(value) : value;
    if (value === null || typeof value === "boolean") return value;
    if (typeof value === "number")
      return Object.is(value, -0) ? ["number", "-0"] : Number.isFinite(value) ? value : ["number", String(value)];
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value === "function") return ["code", this.book.nameOf(value, "function", this.where)];
    if (typeof value !== "object") return this.symbol(value as symbol);
    if (isAgent(value)) {
      if (this.world?.[value[BREED].name] !== value[BREED])
        return this.refuse("an agent of another simulation. Keep its id");
      if (value.alive) return ["agent", value.id];
    }
    if (value instanceof GraphEdge && this.world) return ["edge", value.network, value.number];
    const reference = this.references.get(value);
    if (reference) return reference;
    if (this.book.isCode?.(value)) return ["code", this.book.nameOf(value, "function", this.where)];
    if (value instanceof AgentSet)
      return this.refuse("a view made by where(), or a group of another simulation. Make it where it is used");
    const object = value instanceof Contents ? value.of : value;
    if (!this.numbers.has(object)) {
      const fault = faultOf(object);
      if (fault) return this.refuse(fault);
      this.numbers.set(object, this.objects.push(object) - 1);
    }
    return ["node", this.numbers.get(object)!];
  }

  private symbol(symbol: symbol): PackedValue {
    if (symbol === HOLE) return ["hole"];
    const [key, name] = [Symbol.keyFor(symbol), symbol.description?.replace("Symbol.", "") ?? ""];
    if (key !== undefined) return ["symbol", key];
    if (Reflect.get(Symbol, name) === symbol) return ["wellKnown", name];
    return this.refuse(`a symbol, ${describe(symbol)}. Use a string or Symbol.for()`);
  }

  private node(object: object): PackedNode {
    const itemsOf = (values: ArrayLike<unknown>): PackedValue[] =>
      watchedList(PACKING, values.length, LESS_STATE, (i) => this.value(values[i]));
    if (isGeometry(object)) return { type: "geometry", items: [], detail: object };
    if (object instanceof RangeImpl) return { type: "range", items: itemsOf(partsOf(object)) };
    if (isAgent(object)) {
      const detail = [object[BREED].name, object.cell, object[SLOT], ...(wasAdopted.get(object) ? [true] : [])];
      return { type: "dead", items: itemsOf(partsOf(object)), detail };
    }
    if (object instanceof VectorLayer)
      return { type: "vector", items: itemsOf([vectorState(object)]), detail: [object.name, object.projection?.name] };
    if (object instanceof RasterLayer) {
      const { cellGeometry, space, name, values } = object;
      // One that was made from a layer is made again from it, since its cells may be hexagons, nodes or that layer's own.
      const members = Object.entries(this.world ?? {});
      const [like] =
        members.find(([, it]) => it instanceof RasterLayer && it.cellGeometry === cellGeometry && it.space === space) ??
        [];
      const squares = squaresOf(cellGeometry);
      if (like === undefined && (!squares || space !== cellGeometry))
        this.refuse("a raster on the cells of another simulation. Read it from a file");
      const layout = like ?? { ...squares!.layout, projection: cellGeometry.projection?.name };
      return {
        type: "raster",
        items: itemsOf([values]),
        detail: [name, layout, cellGeometry.wrap, squares?.chebyshev ?? false],
      };
    }
    const type = kindOf(object);
    if (type !== "bytes") return { type, items: itemsOf(partsOf(object)), ...this.ancestry(object) };
    const { byteLength } = object as ArrayBuffer;
    if (byteLength > MAX_BYTES) {
      this.refuse(`an array of ${byteLength} bytes. Use a smaller one`);
      return { type: "object", items: [] };
    }
    const bytes = bytesOf(object);
    this.checkApart(bytes);
    return {
      type,
      items: [],
      detail: [Reflect.get(object, Symbol.toStringTag), this.blobs.push(bytes) - 1],
      ...this.ancestry(object),
    };
  }

  private ancestry(object: object): Pick<PackedNode, "class" | "prototype" | "detail"> | undefined {
    const prototype = Object.getPrototypeOf(object);
    if (prototype === Object.prototype || (prototype === Array.prototype && Array.isArray(object))) return undefined;
    if (prototype === null) return { class: null };
    const [zone, owner] = [Zone.of(object), classWith(prototype)];
    if (zone) return { detail: zone.id };
    if (!owner) return { prototype: this.value(prototype) };
    return isNative(owner) ? undefined : { class: this.book.nameOf(owner, "class", this.where) };
  }

  /** Each typed array comes back with memory of its own. */
  private checkApart(bytes: Uint8Array): void {
    const others = this.views.get(bytes.buffer) ?? this.views.set(bytes.buffer, []).get(bytes.buffer)!;
    const endOf = ({ byteOffset, length }: Uint8Array): number => byteOffset + length;
    const isAfterAll = others.length === 0 || bytes.byteOffset >= endOf(others[0]);
    if (!isAfterAll && others.some((other) => other.byteOffset < endOf(bytes) && bytes.byteOffset < endOf(other)))
      this.refuse("two typed arrays that share memory. Use slice() for subarray(), or keep an offset");
    // The one that reaches farthest stays first, so that views in order are checked at once.
    others.push(isAfterAll && others.length > 0 ? others.splice(0, 1, bytes)[0] : bytes);
  }

  private refuse(what: string): null {
    this.book.refuse(this.where, what);
    return null;
  }
}
