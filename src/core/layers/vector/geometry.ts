// Checks a GeoJSON geometry that comes from outside, and says how much memory one takes.
import type { Geometry } from "geojson";
import { describe } from "../../util/errors.js";
import { isClosed } from "../../geo/geometry/parts.js";

/** What an [x, y] takes, with its place in a list. */
export const POSITION_BYTES = 72;
/** The least that a feature takes, apart from its positions and the values of its properties. */
export const FEATURE_BYTES = 130;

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

/** A copy with its rings closed, which shares the positions. Its errors complete a sentence that starts "Feature 3". */
export function checkedGeometry(json: GeometryJson, nesting = 0): Geometry {
  const { type } = json ?? {};
  if (type === "GeometryCollection" && Array.isArray(json.geometries)) {
    if (nesting === MAX_NESTING) throw new Error(`nests its collections more than ${MAX_NESTING} deep`);
    return { type, geometries: json.geometries.map((part) => checkedGeometry(part, nesting + 1)) };
  }
  const depth = DEPTHS.get(type!);
  if (depth === undefined) throw new Error(`has the type ${describe(type)}, which is no geometry of GeoJSON`);

  const listIn = (nested: unknown): unknown[] => {
    if (Array.isArray(nested)) return nested;
    throw new Error(`has ${describe(nested)} where its ${type} needs a list`);
  };
  const position = (nested: unknown): number[] => {
    const point = listIn(nested) as number[];
    if ((Number.isFinite(point[0]) && Number.isFinite(point[1])) || (point.length === 0 && depth === 0)) return point;
    throw new Error(`has ${describe(point)} where its ${type} needs [x, y] in numbers`);
  };
  const copy = (nested: unknown, left: number): unknown[] => {
    if (left !== 1) return left === 0 ? position(nested) : listIn(nested).map((inner) => copy(inner, left - 1));
    const path = listIn(nested).map(position);
    if (type!.endsWith("Polygon") && !isClosed(path)) path.push([...path[0]]);
    return path;
  };
  return { type, coordinates: copy(json.coordinates, depth) } as Geometry;
}
