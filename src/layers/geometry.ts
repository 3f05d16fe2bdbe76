import type { Geometry } from "geojson";
import { describe, mustBe } from "../base/errors.js";
import { type Box, showPosition } from "../geo/place.js";
import { checkMixable, type Projection, type Transform, transformBetween } from "../geo/projection.js";
import { nearestRepeat } from "../geo/ruler.js";
import { turf } from "../geo/scatter.js";

const MAX_NESTING = 16;

/** Turns outer rings counter-clockwise and holes clockwise, in place. */
export function rewound(geometry: Geometry): Geometry {
  if (geometry.type === "GeometryCollection") geometry.geometries.forEach(rewound);
  else if (geometry.type.endsWith("Polygon") && geometry.coordinates.length > 0)
    turf().rewind(geometry, { mutate: true });
  return geometry;
}

/** `transform` is also given the result for the point before, in the same line or ring. */
export function mapGeometry(
  geometry: Geometry,
  transform: (x: number, y: number, before?: number[]) => ReturnType<Transform>,
): Geometry {
  if (geometry.type === "GeometryCollection")
    return { type: geometry.type, geometries: geometry.geometries.map((part) => mapGeometry(part, transform)) };
  const map = (nested: unknown[], before?: unknown[]): unknown[] => {
    if (typeof nested[0] === "number")
      return [...transform(nested[0], nested[1] as number, before as number[]), ...nested.slice(2)];
    let last: unknown[] | undefined;
    return nested.map((inner) => (last = map(inner as unknown[], geometry.type === "MultiPoint" ? undefined : last)));
  };
  return { type: geometry.type, coordinates: map(geometry.coordinates) } as Geometry;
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
    const [east, north] = transform(x, y);
    if (east === east) return [before ? nearestRepeat(east, before[0], period) : east, north];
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
  if (geometry.type === "GeometryCollection") return geometry.geometries.every(closes);
  const rings =
    geometry.type === "Polygon"
      ? geometry.coordinates
      : geometry.type === "MultiPolygon"
        ? geometry.coordinates.flat()
        : [];
  return rings.every(isClosed);
}

function isClosed(ring: number[][]): boolean {
  return ring[0]?.[0] === ring.at(-1)?.[0] && ring[0]?.[1] === ring.at(-1)?.[1];
}

/** Refuses what is no geometry, and shows `visit` each point of what is. */
export function checkGeometry(given: unknown, visit: (point: number[]) => void, nesting = 0): Geometry {
  const geometry = given as Geometry;
  if (geometry?.type === "GeometryCollection" && Array.isArray(geometry.geometries) && nesting < MAX_NESTING) {
    for (const part of geometry.geometries) checkGeometry(part, visit, nesting + 1);
    return geometry;
  }
  const [, multi, kind] = /^(Multi)?(Point|LineString|Polygon)$/.exec(geometry?.type) ?? [];
  if (!kind)
    throw mustBe("A shape", "a feature, a GeoJSON geometry, a place or a box [west, south, east, north]", given);
  const check = (nested: unknown, depth: number): void => {
    if (!Array.isArray(nested) || (depth === 0 && !(Number.isFinite(nested[0]) && Number.isFinite(nested[1]))))
      throw new Error(
        `The ${geometry.type} has ${describe(nested)} where it needs ${depth ? "a list" : "[x, y] in numbers"}.`,
      );
    if (depth === 0) return visit(nested);
    for (const inner of nested) check(inner, depth - 1);
  };
  check(
    (geometry as { coordinates: unknown }).coordinates,
    ["Point", "LineString", "Polygon"].indexOf(kind) + (multi ? 1 : 0),
  );
  if (closes(geometry)) return geometry;
  throw new Error(`The ${geometry.type} has a ring that is not closed. End it with its first point.`);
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
