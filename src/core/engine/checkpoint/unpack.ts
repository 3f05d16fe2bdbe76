// Turns the data of a checkpoint back into values.
import { type AnyAgent, CELL, type DeadAgentPlace, SLOT } from "../../agents/agent.js";
import { wasAdopted } from "../../agents/lifecycle/adoption.js";
import type { BreedImpl } from "../../agents/breed.js";
import { Zone } from "../../util/portable/dates.js";
import { giveIdentity } from "../../util/values/identity.js";
import { LargeMap } from "../../util/maps.js";
import { LESS_STATE, MemoryWatch } from "../../util/memory.js";
import { blankOf, bytesOf, HOLE, refill } from "../../util/values/parts.js";
import type { CellLayout } from "../../geo/cells/lattice-geometry.js";
import { SquareGeometry } from "../../geo/cells/squares.js";
import { projectionOf } from "../../geo/crs/projection.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import type { BaseSpace } from "../../space/base-space.js";
import { RangeImpl } from "../../space/range.js";
import { blankAgent } from "../state/agent-state.js";
import { markGeometry, restoreVector } from "../state/layer-state.js";
import type { AnyWorld } from "../world.js";
import type { PackedNode, Packed, PackedValue } from "./nodes.js";

/** With no world, what refers to one is undefined. */
export class Unpacker {
  /** By id. */
  agents: Pick<LargeMap<number, AnyAgent>, "get"> = new Map();
  /** By their nodes' numbers. */
  readonly made = new LargeMap<number, object>();
  private readonly waiting: number[] = [];
  private readonly watch: MemoryWatch;
  private steps = 0;
  private readonly finishing: (() => void)[] = [];

  constructor(
    private readonly packed: Packed,
    private readonly known: { named(name: string): object; outside?(node: PackedNode): object | undefined },
    private readonly world?: AnyWorld,
    /** Whether constants from outside the world get the contents that they had. */
    private readonly setsOutside = false,
  ) {
    // Each object is made, and later filled.
    this.watch = new MemoryWatch("Unpacking the state", 2 * packed.nodes.length, LESS_STATE);
  }

  /** With `into`, it fills that object and makes none. */
  unpack(packed: PackedValue, into?: unknown): unknown {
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

  private value(packed: PackedValue): unknown {
    if (!Array.isArray(packed)) return packed;
    const { world } = this;
    switch (packed[0]) {
      case "undefined":
        return undefined;
      case "hole":
        return HOLE;
      case "symbol":
        return Symbol.for(packed[1]);
      case "wellKnown":
        return Reflect.get(Symbol, packed[1]);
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
        return (world?.[packed[1]] as BaseSpace | undefined)?.edge?.(packed[2]);
    }
    const number = packed[1];
    if (!this.made.has(number)) {
      this.watch.step(++this.steps);
      const node = this.packed.nodes[number];
      const outside = node.outside === undefined ? undefined : this.known.outside?.(node);
      this.made.set(number, outside ?? this.classed(this.make(node), node));
      if (!outside || (this.setsOutside && node.type !== "vector" && !node.frozen)) this.waiting.push(number);
    }
    return this.made.get(number);
  }

  private classed(blank: object, { type, class: name, prototype }: PackedNode): object {
    if (name === undefined && prototype === undefined) return blank;
    const inherited = name
      ? (this.known.named(name) as { prototype: object }).prototype
      : (this.value(prototype ?? null) as object | null);
    return type === "object" ? Object.create(inherited) : Object.setPrototypeOf(blank, inherited);
  }

  /** An empty one, so that others can refer to it before it is filled. */
  private make({ type, items, detail }: PackedNode): object {
    const { world } = this;
    switch (type) {
      case "date":
        return /number|string/.test(typeof detail) ? Zone.at(detail as string).date(0) : blankOf(type);
      case "range":
        return new RangeImpl("moore", 0);
      case "geometry":
        return markGeometry(structuredClone(detail) as object);
      case "bytes": {
        const [kind, blob] = detail as [string, number];
        const { buffer } = new Uint8Array(this.packed.blobs[blob]);
        return /\d(Clamped)?Array$/.test(kind) ? new (Reflect.get(globalThis, kind))(buffer) : buffer;
      }
      case "dead": {
        if (!world) return {};
        const [breed, cell, place, isAdopted] = detail as [string, number, DeadAgentPlace, true?];
        const agent = Object.assign(blankAgent(world[breed] as BreedImpl, 0), { [SLOT]: place, [CELL]: cell });
        if (isAdopted) wasAdopted.set(agent, true);
        return agent;
      }
      case "vector": {
        const [title, crs] = detail as [string, string | null];
        return new VectorLayer(title, [], crs ? projectionOf(crs) : undefined, (feature) => feature);
      }
      case "raster": {
        const [title, layout, wrap, chebyshev] = detail as [
          string,
          (CellLayout & { projection?: string }) | string,
          SquareGeometry["wrap"],
          boolean,
        ];
        if (typeof layout === "string") {
          const like = world?.[layout] as RasterLayer | undefined;
          return like?.derive(title, new Float64Array(like.values.length)) ?? {};
        }
        const cellGeometry = new SquareGeometry(
          { ...layout, projection: layout.projection && projectionOf(layout.projection) },
          wrap,
          chebyshev,
        );
        return new RasterLayer(title, cellGeometry, new Float64Array(cellGeometry.size));
      }
      default:
        return blankOf(type, items);
    }
  }

  private fill(object: object, node: PackedNode): void {
    this.watch.step(++this.steps);
    const values = node.items.map((item) => this.value(item));
    if (node.label !== undefined) giveIdentity(object, node.label);
    if (object instanceof RasterLayer) object.values.set(values[0] as Float64Array);
    else if (object instanceof VectorLayer) this.finishing.push(() => restoreVector(object, values[0] as object));
    else if (node.type === "bytes") bytesOf(object).set(this.packed.blobs[(node.detail as number[])[1]]);
    else if (!/raster|geometry/.test(node.type) && !Object.isFrozen(object)) refill(object, values);
    if (node.frozen) Object.freeze(object);
  }
}
