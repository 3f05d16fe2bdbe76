// Makes a vector of the features that a format has read.
import { counted } from "../../util/errors.js";
import { MemoryError, SPLIT, watchedList } from "../../util/memory.js";
import { partsOf, pathsOf } from "../../geo/geometry/parts.js";
import { type Position, showPosition } from "../../geo/place.js";
import type { Projection } from "../../geo/crs/projection.js";
import { type GeoFeature, VectorLayer } from "./vector.js";
import { chooseProjection } from "../../geo/crs/naming.js";

/** `named` gives the file's own CRS, and `crs` is the option. */
export function layerOf(
  name: string,
  features: GeoFeature[],
  named: () => Projection | undefined,
  crs: string | undefined,
  where = (index: number): string => `feature ${index + 1}`,
): VectorLayer<GeoFeature> {
  const projection = chooseProjection(named, crs, findPoint(features, () => true)?.position ?? [0, 0]);
  const odd =
    projection?.inDegrees && findPoint(features, (it) => Math.abs(it[0]) > 360.001 || Math.abs(it[1]) > 90.001);
  if (odd)
    throw new Error(
      `${where(odd.index).replace(/^./, (first) => first.toUpperCase())} has the point ${showPosition(...odd.position)}, which cannot be a longitude and ` +
        "a latitude. Its axes may be swapped (longitude comes first), or it needs the `crs` option to say what it is in.",
    );
  return new VectorLayer(name, features, projection, (feature) => feature);
}

function findPoint(
  features: GeoFeature[],
  wanted: (point: number[]) => boolean,
): { position: Position; index: number } | undefined {
  for (let index = 0; index < features.length; index++)
    for (const path of pathsOf(partsOf(features[index].geometry)))
      for (const point of path) if (wanted(point)) return { position: [point[0], point[1]], index };
}

/** Makes each feature, and says which one is at fault. */
export function eachFeature(count: number, make: (index: number) => GeoFeature): GeoFeature[] {
  return watchedList(`Making ${counted(count, "feature")}`, count, SPLIT, (index) => {
    try {
      return make(index);
    } catch (error) {
      if (error instanceof MemoryError) throw error;
      const cause = error instanceof RangeError ? "is cut short or damaged" : (error as Error).message;
      throw new Error(`Feature ${index + 1} ${cause}. Mend it, or export the data again.`);
    }
  });
}
