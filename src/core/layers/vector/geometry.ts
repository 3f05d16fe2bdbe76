// Copies, reprojects and checks GeoJSON geometries.
import type { Geometry } from "geojson";
import { describe, mustBe } from "../../util/errors.js";
import { partsOf, type Path, twiceArea } from "../../geo/geometry/parts.js";
import { type Box, showPosition } from "../../geo/place.js";
import { checkMixable, type Projection, type Transform, transformBetween } from "../../geo/crs/projection.js";
import { nearestRepeat } from "../../geo/geometry/segment-distance.js";

/** Turns outer rings counter-clockwise and holes clockwise, in place. */
export function rewound(geometry: Geometry): Geometry {
  for (const rings of partsOf(geometry).polygons)
    rings.forEach((ring, i) => twiceArea(ring) < 0 === (i === 0) && ring.reverse());
  return geometry;
}

/** `transform` is also given the result for the point before, in the same line or ring. */
export function mapGeometry(
  geometry: Geometry,
  transform: (x: number, y: number, before?: number[]) => ReturnType<Transform>,
): Geometry {
  // Positions have code of their own: V8 boxes their numbers once one line has read both them and lists of them.
  const point = (from: number[], before?: number[]): number[] => {
    if (from.length === 0) return [];
    const to = transform(from[0], from[1], before);
    return from.length === 2 ? [to[0], to[1]] : [to[0], to[1], ...from.slice(2)];
  };
  const path = (points: Path): Path => {
    let last: number[] | undefined;
    return points.map((it) => (last = point(it, last)));
  };
  const { type } = geometry;
  if (type === "Point") return { type, coordinates: point(geometry.coordinates) };
  if (type === "MultiPoint") return { type, coordinates: geometry.coordinates.map((it) => point(it)) };
  if (type === "LineString") return { type, coordinates: path(geometry.coordinates) };
  if (type === "MultiPolygon") return { type, coordinates: geometry.coordinates.map((rings) => rings.map(path)) };
  if (type !== "GeometryCollection") return { type, coordinates: geometry.coordinates.map(path) };
  return { type, geometries: geometry.geometries.map((part) => mapGeometry(part, transform)) };
}

/** Makes a function that copies the geometries of `name` into another CRS. */
export function reprojection(
  name: string,
  from: Projection | undefined,
  to: Projection | undefined,
): (geometry: Geometry | null) => Geometry | null {
  checkMixable(`"${name}"`, from, to);
  const transform = transformBetween(from, to);
  // A line over the antimeridian goes on past 180°. Jumping to -180° would take it the long way round.
  const period = to?.inDegrees && !from!.inDegrees ? 360 : Infinity;
  const placed = (x: number, y: number, before?: number[]): ReturnType<Transform> => {
    const position = transform(x, y);
    if (position[0] === position[0])
      return before && period < Infinity ? [nearestRepeat(position[0], before[0], period), position[1]] : position;
    throw new Error(
      `"${name}" has the point ${showPosition(x, y)}, which ${to!.name} cannot show. Clip it to the model's region.`,
    );
  };
  return (geometry) => {
    if (!geometry) return null;
    const unbroken = mapGeometry(geometry, placed);
    // A ring round a pole, or along the whole width of a world map, would no longer close.
    return period === Infinity || closes(unbroken) ? unbroken : mapGeometry(geometry, (x, y) => placed(x, y));
  };
}

function closes(geometry: Geometry): boolean {
  return partsOf(geometry).polygons.every((rings) => rings.every(isClosed));
}

function isClosed(ring: number[][]): boolean {
  return ring[0]?.[0] === ring.at(-1)?.[0] && ring[0]?.[1] === ring.at(-1)?.[1];
}

/** On a globe or a wrapped space, a box whose east is less than its west crosses the seam. */
export function boxPolygon(box: readonly number[], period: number): Geometry {
  const [west, south, , north] = box as Box;
  const east = box[2] < west ? box[2] + period : box[2];
  if (!box.every(Number.isFinite) || !(west <= east && east < Infinity && south <= north))
    throw mustBe("A box", "[west, south, east, north]", box);
  return {
    type: "Polygon",
    coordinates: [
      [
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south],
      ],
    ],
  };
}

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
