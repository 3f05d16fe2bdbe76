// A simulation's own copy of a value in its model, down to any raster or vector in it, so that runs share nothing.
import { copyState } from "../util/values/copy.js";
import { RasterLayer } from "./raster/raster.js";
import { VectorLayer } from "./vector/vector.js";

export function ownCopy<T>(value: T, what: string): T {
  return copyState(value, { what, standIn: ownLayer });
}

function ownLayer(object: object): object {
  if (object instanceof RasterLayer) return object.derive(object.name, object.values.slice());
  if (!(object instanceof VectorLayer)) return "geometry" in object ? structuredClone(object) : object;
  return new VectorLayer(object.name, object.featuresIn(object.projection), object.projection, (feature) => feature);
}
