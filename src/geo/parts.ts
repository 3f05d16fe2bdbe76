import type { Geometry } from "geojson";
import type { Metric } from "./metric.js";
import { type Box, emptyBox, type Position, stretch } from "./place.js";

export type Path = number[][];

/** A geometry of any type, taken apart. Empty parts are left out. */
export interface Parts {
  readonly points: Path;
  readonly lines: Path[];
  /** Each is an outer ring and its holes. */
  readonly polygons: Path[][];
}

export function partsOf(geometry: Geometry | null, parts: Parts = { points: [], lines: [], polygons: [] }): Parts {
  if (!geometry) return parts;
  if (geometry.type === "GeometryCollection") {
    for (const part of geometry.geometries) partsOf(part, parts);
    return parts;
  }
  const { type, coordinates } = geometry;
  for (const part of (type.startsWith("Multi") ? coordinates : [coordinates]) as unknown[][]) {
    if (part.length === 0) continue;
    if (type.endsWith("Point")) parts.points.push(part as number[]);
    else if (type.endsWith("LineString")) parts.lines.push(part as Path);
    else if ((part[0] as Path).length > 0) parts.polygons.push((part as Path[]).filter((ring) => ring.length > 0));
  }
  return parts;
}

export function pathsOf({ points, lines, polygons }: Parts): Path[] {
  return [...points.map((point) => [point]), ...lines, ...polygons.flat()];
}

/** A point is a segment of no length. */
export function eachSegmentOf(paths: readonly Path[], visit: (from: number[], to: number[]) => void): void {
  for (const path of paths) for (let i = 0; i === 0 || i < path.length - 1; i++) visit(path[i], path[i + 1] ?? path[i]);
}

export function boxOf(paths: readonly Path[]): Box {
  const box = emptyBox();
  for (const path of paths) for (const point of path) stretch(box, point[0], point[1]);
  return box;
}

/** The whole periods by which a box can be moved to touch another, on a globe or a wrapped space. */
export function shiftsOnto(box: Box, onto: Box, { periodX, periodY }: Pick<Metric, "periodX" | "periodY">): Position[] {
  const along = (axis: number, period: number): number[] => {
    const [least, most] = [onto[axis] - box[axis + 2], onto[axis + 2] - box[axis]];
    if (period === Infinity) return least <= 0 && most >= 0 ? [0] : [];
    const shifts = [];
    for (let turns = Math.ceil(least / period); turns * period <= most; turns++) shifts.push(turns * period);
    return shifts;
  };
  return along(0, periodX).flatMap((x) => along(1, periodY).map((y): Position => [x, y]));
}
