// Moves the points of a GeoJSON geometry, as into another CRS.
import type { Geometry } from "geojson";
import { checkMixable, type Projection, type Transform, transformBetween } from "../crs/projection.js";
import { showPosition } from "../place.js";
import { isClosed, partsOf, type Path, twiceArea } from "./parts.js";
import { nearestRepeat } from "./segment-distance.js";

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
