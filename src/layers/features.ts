import type { Geometry } from "geojson";
import { describe } from "../base/errors.js";
import { type Position, showPosition } from "../geo/place.js";
import type { Projection } from "../geo/projection.js";
import { type GeoFeature, VectorLayer } from "./vector.js";
import { chooseProjection } from "../geo/naming.js";

// What every vector format goes through.

export const MAX_NESTING = 16;

/** How many arrays lie around each position. */
const DEPTHS = new Map(
  Object.entries({ Point: 0, MultiPoint: 1, LineString: 1, MultiLineString: 2, Polygon: 2, MultiPolygon: 3 }),
);

export interface GeometryJson {
  type?: string;
  geometries?: GeometryJson[];
  coordinates?: unknown;
}

/** `named` gives the file's own CRS, and `crs` is the option. */
export function layerOf(
  name: string,
  features: GeoFeature[],
  named: () => Projection | undefined,
  crs: string | undefined,
  where = (index: number): string => `feature ${index + 1}`,
): VectorLayer<GeoFeature> {
  const projection = chooseProjection(named, crs, findPoint(features, () => true)?.position ?? [0, 0]);
  const odd = projection?.inDegrees && findPoint(features, ([x, y]) => Math.abs(x) > 360.001 || Math.abs(y) > 90.001);
  if (odd)
    throw new Error(
      `${where(odd.index).replace(/^./, (first) => first.toUpperCase())} has the point ${showPosition(...odd.position)}, which cannot be a longitude and ` +
        "a latitude. Its axes may be swapped (longitude comes first), or it needs the `crs` option to say what it is in.",
    );
  return new VectorLayer(name, features, projection, (feature) => feature);
}

function findPoint(
  features: GeoFeature[],
  wanted: (position: Position) => boolean,
): { position: Position; index: number } | undefined {
  const search = (nested: unknown): Position | undefined => {
    if (!Array.isArray(nested))
      return nested ? search((nested as GeometryJson).coordinates ?? (nested as GeometryJson).geometries) : undefined;
    if (typeof nested[0] === "number") return wanted(nested as never) ? [nested[0], nested[1]] : undefined;
    for (const inner of nested) {
      const position = search(inner);
      if (position) return position;
    }
  };
  for (let index = 0; index < features.length; index++) {
    const position = search(features[index].geometry);
    if (position) return { position, index };
  }
}

/** Makes each feature, and says which one is at fault. */
export function eachFeature<T>(items: Iterable<T>, make: (item: T) => GeoFeature): GeoFeature[] {
  return Array.from(items, (item, index) => {
    try {
      return make(item);
    } catch (error) {
      const cause = error instanceof RangeError ? "is cut short or damaged" : (error as Error).message;
      throw new Error(`Feature ${index + 1} ${cause}. Mend it, or export the data again.`);
    }
  });
}

/** A copy with its rings closed. Its errors complete a sentence that starts "Feature 3". */
export function checkedGeometry(json: GeometryJson, nesting = 0): Geometry {
  const { type } = json ?? {};
  if (type === "GeometryCollection" && Array.isArray(json.geometries)) {
    if (nesting === MAX_NESTING) throw new Error(`nests its collections more than ${MAX_NESTING} deep`);
    return { type, geometries: json.geometries.map((part) => checkedGeometry(part, nesting + 1)) };
  }
  const depth = DEPTHS.get(type!);
  if (depth === undefined) throw new Error(`has the type ${describe(type)}, which is no geometry of GeoJSON`);

  const copy = (nested: unknown, left: number): unknown[] => {
    if (!Array.isArray(nested)) throw new Error(`has ${describe(nested)} where its ${type} needs a list`);
    if (left === 0) {
      if (!(Number.isFinite(nested[0]) && Number.isFinite(nested[1])) && (nested.length > 0 || depth > 0))
        throw new Error(`has ${describe(nested)} where its ${type} needs [x, y] in numbers`);
      return [...nested];
    }
    const list = nested.map((inner) => copy(inner, left - 1));
    const isRing = left === 1 && type!.endsWith("Polygon") && list.length > 0;
    if (isRing && (list[0][0] !== list.at(-1)![0] || list[0][1] !== list.at(-1)![1])) list.push([...list[0]]);
    return list;
  };
  return { type, coordinates: copy(json.coordinates, depth) } as Geometry;
}
