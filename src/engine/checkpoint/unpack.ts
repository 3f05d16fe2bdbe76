import { type AnyAgent, CELL, type Grave, SLOT } from "../../agents/agent.js";
import type { Herd } from "../../agents/breed.js";
import { giveIdentity } from "../../base/identity.js";
import { hasParts, partsOf, refill } from "../../base/parts.js";
import { Frame, type Layout } from "../../geo/frame.js";
import { projectionOf } from "../../geo/projection.js";
import { RasterLayer } from "../../layers/raster.js";
import { VectorLayer } from "../../layers/vector.js";
import type { NetworkSpace } from "../../space/network.js";
import { Reach } from "../../space/range.js";
import { blankAgent, markGeometry, restoreVector } from "../state.js";
import type { AnyWorld } from "../world.js";
import type { Node, Packed, Value } from "./nodes.js";

const ARRAYS = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
];

/** Turns data back into values. With no world, what refers to one is undefined. */
export class Unpacker {
  agents = new Map<number, AnyAgent>();
  /** By their nodes' numbers. */
  readonly made = new Map<number, object>();
  private readonly waiting: number[] = [];
  private readonly finishing: (() => void)[] = [];

  constructor(
    private readonly packed: Packed,
    private readonly known: { named(name: string): object; outside?(name: string): object | undefined },
    private readonly world?: AnyWorld,
    /** Whether constants from outside the world get the contents that they had. */
    private readonly setsOutside = false,
  ) {}

  /** With `into`, it fills that object and makes none. */
  unpack(packed: Value, into?: unknown): unknown {
    if (typeof into === "object" && into !== null && Array.isArray(packed) && packed[0] === "node") {
      this.made.set(packed[1], into);
      this.waiting.push(packed[1]);
    }
    const value = this.value(packed);
    for (let number; (number = this.waiting.pop()) !== undefined;)
      this.fill(this.made.get(number)!, this.packed.nodes[number]);
    for (const finish of this.finishing.splice(0)) finish();
    return value;
  }

  private value(packed: Value): unknown {
    if (!Array.isArray(packed)) return packed;
    const { world } = this;
    switch (packed[0]) {
      case "undefined":
      case "hole":
        return undefined;
      case "number":
        return Number(packed[1]);
      case "bigint":
        return BigInt(packed[1]);
      case "code":
        return this.known.named(packed[1]);
      case "agent":
        return this.agents.get(packed[1]);
      case "member":
        return packed[1] === "" ? world : world?.[packed[1]];
      case "param":
        return (world?.params as Record<string, unknown> | undefined)?.[packed[1]];
      case "edge":
        return (world?.[packed[1]] as NetworkSpace | undefined)?.edge(packed[2]);
    }
    const number = packed[1];
    if (!this.made.has(number)) {
      const node = this.packed.nodes[number];
      const outside = node.outside === undefined ? undefined : this.known.outside?.(node.outside);
      this.made.set(number, outside ?? this.make(node));
      if (!outside || (this.setsOutside && node.type !== "vector")) this.waiting.push(number);
    }
    return this.made.get(number);
  }

  /** Makes a test of whether all that has been unpacked is still as it is now. */
  watch(): () => boolean {
    const partsIn = (object: object): object =>
      object instanceof VectorLayer ? [object.numbering.next, object.raw.length] : object;
    const bytesOf = (object: object): Buffer | undefined => {
      const view =
        object instanceof RasterLayer ? object.values : object instanceof ArrayBuffer ? new Uint8Array(object) : object;
      return ArrayBuffer.isView(view) ? Buffer.from(view.buffer, view.byteOffset, view.byteLength) : undefined;
    };
    const watched = [...this.made].filter(([number]) => !/described|geometry/.test(this.packed.nodes[number].type));
    const tests = watched.map(([, object]): (() => boolean) => {
      const bytes = bytesOf(object) && Buffer.from(bytesOf(object)!);
      if (bytes) return () => bytes.equals(bytesOf(object)!);
      const before = partsOf(partsIn(object));
      return () => hasParts(partsIn(object), before);
    });
    return () => tests.every((test) => test());
  }

  /** An empty one, so that others can refer to it before it is filled. */
  private make({ type, items, detail, class: name }: Node): object {
    const { world } = this;
    switch (type) {
      case "array":
        return [];
      case "map":
        return new Map();
      case "set":
        return new Set();
      case "date":
        return new Date(0);
      case "regexp":
        return new RegExp(items[0] as string, items[1] as string);
      case "range":
        return new Reach("moore", 0);
      case "geometry":
        return markGeometry(structuredClone(detail) as object);
      case "bytes": {
        const [kind, blob] = detail as [string, number];
        const { buffer } = new Uint8Array(this.packed.blobs[blob]);
        const Typed = ARRAYS.find((it) => it.name === kind);
        return Typed ? new Typed(buffer) : buffer;
      }
      case "dead": {
        const [breed, cell, grave] = detail as [string, number, Grave];
        return world ? Object.assign(blankAgent(world[breed] as Herd, 0), { [SLOT]: grave, [CELL]: cell }) : {};
      }
      case "vector": {
        const [title, crs] = detail as [string, string | null];
        return new VectorLayer(title, [], crs ? projectionOf(crs) : undefined, (feature) => feature);
      }
      case "raster": {
        const [title, layout, wrap, chebyshev] = detail as [
          string,
          (Layout & { projection?: string }) | string,
          boolean,
          boolean,
        ];
        if (typeof layout === "string") {
          const like = world?.[layout] as RasterLayer | undefined;
          return like?.derive(title, new Float64Array(like.values.length)) ?? {};
        }
        const frame = new Frame(
          { ...layout, projection: layout.projection && projectionOf(layout.projection) },
          wrap,
          chebyshev,
        );
        return new RasterLayer(title, frame, new Float64Array(frame.size));
      }
      case "described":
        return {};
      case "object":
        if (name === undefined) return {};
        return Object.create(name === null ? null : (this.known.named(name) as { prototype: object }).prototype);
    }
  }

  private fill(object: object, node: Node): void {
    const values = node.items.map((item) => this.value(item));
    if (node.label !== undefined) giveIdentity(object, node.label);
    node.items.forEach((item, i) => Array.isArray(item) && item[0] === "hole" && delete values[i]);
    if (/^(array|map|set|date|object|dead|range)$/.test(node.type)) {
      if (!Object.isFrozen(object)) refill(object, values);
      for (let i = 0; node.more && i < node.more.length; i += 2)
        Reflect.set(object, node.more[i] as string, this.value(node.more[i + 1]));
      // Last, so that a subclass's own `set` or `add` takes no part in the filling.
      if (node.more) Object.setPrototypeOf(object, (this.known.named(node.class!) as { prototype: object }).prototype);
    } else if (object instanceof RasterLayer) object.values.set(values[0] as Float64Array);
    else if (object instanceof VectorLayer) this.finishing.push(() => restoreVector(object, values[0] as object));
    else if (ArrayBuffer.isView(object))
      new Uint8Array(object.buffer, object.byteOffset, object.byteLength).set(
        this.packed.blobs[(node.detail as number[])[1]],
      );
    else if (node.type === "described")
      for (let i = 0; i < values.length; i += 2)
        this.finishing.push(() =>
          Object.defineProperty(object, values[i] as string, values[i + 1] as PropertyDescriptor),
        );
  }
}
