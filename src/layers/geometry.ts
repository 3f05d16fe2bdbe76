import type { Geometry } from "geojson";
import { describe, mustBe } from "../base/errors.js";
import { type Box, showPosition } from "../geo/place.js";
import { checkMixable, type Projection, type Transform, transformBetween } from "../geo/projection.js";
import { nearestRepeat } from "../geo/ruler.js";
import { turf } from "../geo/scatter.js";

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
