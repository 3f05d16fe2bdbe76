// Tells whether objects have changed, and puts them back.
import { hasParts, type Parts, partsOf, refill } from "../../util/values/parts.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import { BaseSpace } from "../../space/base-space.js";

/** What stands for an object's contents. */
export function viewOf(object: object): object {
  if (object instanceof RasterLayer) return object.held;
  if (object instanceof BaseSpace && object.version) return object.version();
  return object instanceof VectorLayer ? [...object.raw, ...object.features] : object;
}

/** A line or a polygon is replaced when it moves, and has far more parts than are worth watching. */
export function isPath(object: object): boolean {
  return Object.hasOwn(object, "coordinates") && /LineString|Polygon/.test(Reflect.get(object, "type"));
}

/** What some objects directly held at one time. */
export class Snapshot {
  /** How many parts it holds. */
  size = 0;
  private readonly entries: { object: object; isOwnView: boolean; parts: Parts }[] = [];

  constructor(objects: Iterable<object> = []) {
    for (const object of objects) this.add(object);
  }

  add(object: object): Parts {
    const view = viewOf(object);
    const parts = partsOf(view);
    this.entries.push({ object, isOwnView: view === object, parts });
    this.size += 1 + (ArrayBuffer.isView(parts) ? parts.length / 64 : parts.length);
    return parts;
  }

  /** The first that is no longer as it was. */
  get changed(): object | undefined {
    return this.entries.find(({ object, isOwnView, parts }) => !hasParts(isOwnView ? object : viewOf(object), parts))
      ?.object;
  }

  /** False where one cannot be put back, as a vector that has gained a feature cannot. */
  restore(): boolean {
    for (const { object, isOwnView, parts } of this.entries)
      if (hasParts(viewOf(object), parts)) continue;
      else if (isOwnView) refill(object, parts);
      else if (object instanceof RasterLayer) object.overwrite(Float64Array.from(parts as Float64Array));
    return this.changed === undefined;
  }
}
