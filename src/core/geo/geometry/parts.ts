// Takes a GeoJSON geometry apart into points, lines and polygons.
import type { Geometry } from "geojson";
import type { Metric } from "../crs/metric.js";
import { type Box, emptyBox, type Position, stretch } from "../place.js";

export type Path = number[][];

/** A geometry of any type, taken apart. Empty parts are left out. */
export interface GeometryParts {
  readonly points: Path;
  readonly lines: Path[];
  /** Each is an outer ring and its holes. */
  readonly polygons: Path[][];
}

export function partsOf(
  geometry: Geometry | null,
  parts: GeometryParts = { points: [], lines: [], polygons: [] },
): GeometryParts {
  if (geometry?.type === "Point") addPart(parts.points, geometry.coordinates);
  else if (geometry?.type === "LineString") addPart(parts.lines, geometry.coordinates);
  else if (geometry?.type === "Polygon") addPolygon(parts, geometry.coordinates);
  else if (geometry?.type === "MultiPoint") for (const point of geometry.coordinates) addPart(parts.points, point);
  else if (geometry?.type === "MultiLineString") for (const line of geometry.coordinates) addPart(parts.lines, line);
  else if (geometry?.type === "MultiPolygon") for (const rings of geometry.coordinates) addPolygon(parts, rings);
  else for (const part of geometry?.geometries ?? []) partsOf(part, parts);
  return parts;
}

function addPart<T>(list: T[][], part: T[]): void {
  if (part.length > 0) list.push(part);
}

function addPolygon({ polygons }: GeometryParts, rings: Path[]): void {
  if (rings[0]?.length > 0) polygons.push(rings.filter((ring) => ring.length > 0));
}

export function countPositions(geometry: Geometry | null): number {
  if (geometry?.type === "Point") return 1;
  return pathsOf(partsOf(geometry)).reduce((sum, path) => sum + path.length, 0);
}

export function pathsOf({ points, lines, polygons }: GeometryParts): Path[] {
  const paths = points.map((point) => [point]);
  for (const line of lines) paths.push(line);
  for (const rings of polygons) for (const ring of rings) paths.push(ring);
  return paths;
}

/** A point is a segment of no length. */
export function eachSegmentOf(paths: readonly Path[], visit: (from: number[], to: number[]) => void): void {
  for (const path of paths) for (let i = 0; i === 0 || i < path.length - 1; i++) visit(path[i], path[i + 1] ?? path[i]);
}

/** Of a closed ring, in coordinates: above 0 where it runs counter-clockwise. */
export function twiceArea(ring: Path): number {
  let twice = 0;
  for (let i = 1; i < ring.length; i++) twice += (ring[i - 1][0] - ring[i][0]) * (ring[i][1] + ring[i - 1][1]);
  return twice;
}

export function isClosed(ring: number[][]): boolean {
  return ring[0]?.[0] === ring.at(-1)?.[0] && ring[0]?.[1] === ring.at(-1)?.[1];
}

export function boxOf(paths: readonly Path[]): Box {
  const box = emptyBox();
  for (const path of paths) for (const point of path) stretch(box, point[0], point[1]);
  return box;
}

/** The whole periods by which a box can be moved to touch another, on a globe or a wrapped space. */
export function shiftsOnto(box: Box, onto: Box, { periodX, periodY }: Pick<Metric, "periodX" | "periodY">): Position[] {
  const shifts: Position[] = [];
  for (let x = firstShift(onto[0] - box[2], periodX); x <= onto[2] - box[0] && x < Infinity; x += periodX)
    for (let y = firstShift(onto[1] - box[3], periodY); y <= onto[3] - box[1] && y < Infinity; y += periodY)
      shifts.push([x, y]);
  return shifts;
}

function firstShift(least: number, period: number): number {
  return period < Infinity ? Math.ceil(least / period) * period : least <= 0 ? 0 : Infinity;
}
