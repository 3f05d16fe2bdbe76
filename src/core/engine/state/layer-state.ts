// What stands for a layer in a digest or a checkpoint.
import { PENDING } from "../../layers/total.js";
import type { VectorLayer } from "../../layers/vector/vector.js";
import { largeWeakMap } from "../../util/maps.js";
import { hideKeys } from "../../util/values/parts.js";

/** What is inside an object that belongs to the world, and that everything else only refers to. */
export class Contents {
  constructor(readonly of: object) {}
}

hideKeys(PENDING);

const geometries = largeWeakMap<object, boolean>();

/** A layer's geometry is plain JSON, and far quicker to take whole than point by point. */
export function markGeometry(geometry: object): object {
  geometries.set(geometry, true);
  return geometry;
}

export function isGeometry(object: object): boolean {
  return geometries.get(object) === true;
}

export function vectorState(vector: VectorLayer<unknown>): object {
  for (const { geometry } of vector.raw) if (geometry) markGeometry(geometry);
  return { raw: [...vector.raw], features: [...vector.features], numbering: vector.numbering };
}

export function restoreVector(vector: VectorLayer<unknown>, state: object): void {
  const { raw, features, numbering } = state as Pick<VectorLayer<unknown>, "raw" | "features" | "numbering">;
  vector.restore(raw, features, numbering);
}
