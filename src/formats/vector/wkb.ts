// Geometry as well-known binary.
import type { Geometry } from "geojson";
import { checkedGeometry, MAX_NESTING, POSITION_BYTES } from "../../core/layers/vector/geometry.js";
import { checkMemory, SPLIT } from "../../core/util/memory.js";
import { viewOf } from "../input/input-file.js";

interface WkbGeometry {
  type: string;
  coordinates?: unknown[];
  geometries?: WkbGeometry[];
}

/** By WKB's numbers, which FlatGeobuf shares. */
export const SIMPLE_TYPES = [
  undefined,
  "Point",
  "LineString",
  "Polygon",
  "MultiPoint",
  "MultiLineString",
  "MultiPolygon",
  "GeometryCollection",
];
/** From 9 on they may have arcs, but mostly have none. */
const TYPES = [...SIMPLE_TYPES, undefined, "LineString", "Polygon", "MultiLineString", "MultiPolygon"];
export const CURVED = "has arcs or surfaces, which `ogr2ogr -nlt CONVERT_TO_LINEAR` turns into lines and polygons";

/** Null for an empty geometry. Its errors complete a sentence that starts "Feature 3". */
export function parseWkb(bytes: Uint8Array, at: number): Geometry | null {
  checkMemory("One of its features", { heap: (bytes.length / 16) * POSITION_BYTES }, SPLIT);
  const view = viewOf(bytes);
  const shape = (nesting: number): WkbGeometry => {
    if (nesting > MAX_NESTING + 3) throw new Error(`nests its collections more than ${MAX_NESTING} deep`);
    const little = view.getUint8(at++) === 1;
    const int = (): number => view.getUint32((at += 4) - 4, little);
    const list = <T>(next: () => T): T[] => {
      const items = [];
      for (let left = int(); left > 0; left--) items.push(next());
      return items;
    };
    const flagged = int();
    // PostGIS puts the code of its CRS here.
    if (flagged & 0x20000000) at += 4;
    const [code, more] = [
      (flagged & 0xffff) % 1000,
      Math.floor((flagged & 0xffff) / 1000) | (flagged >>> 31) | ((flagged >>> 29) & 2),
    ];
    const point = (): number[] => {
      const x = view.getFloat64(at, little);
      const y = view.getFloat64(at + 8, little);
      const position = more & 1 ? [x, y, view.getFloat64(at + 16, little)] : [x, y];
      at += 8 * position.length + (more & 2 ? 8 : 0);
      return position;
    };
    const type = TYPES[code];
    if (!type) throw new Error(CURVED);
    if (code === 1) return { type, coordinates: point().filter((number) => number === number) };
    if (code <= 3) return { type, coordinates: code === 2 ? list(point) : list(() => list(point)) };
    const parts = list(() => shape(nesting + 1));
    if (code === 7) return { type, geometries: parts };
    const coordinates = parts.map((part) => part.coordinates!).filter((part) => part?.length !== 0);
    return {
      type,
      coordinates: code === 9 ? coordinates.flatMap((piece, i) => piece.slice(i > 0 ? 1 : 0)) : coordinates,
    };
  };
  const whole = shape(0);
  return (whole.coordinates ?? whole.geometries)!.length === 0 ? null : checkedGeometry(whole);
}

let scratch: DataView = new DataView(new ArrayBuffer(0));

/** In ISO's form, after `start` bytes that are left for the caller. A missing height is 0. The bytes are good until the next call. */
export function toWkb(geometry: Geometry, hasHeights: boolean, start: number): Uint8Array {
  let at = start;
  const room = (): void => {
    if (at + 32 <= scratch.byteLength) return;
    const larger = new Uint8Array(2 * at + 64);
    larger.set(new Uint8Array(scratch.buffer));
    scratch = viewOf(larger);
  };
  const list = <T>(items: T[], each: (item: T) => void): void => {
    room();
    scratch.setUint32((at += 4) - 4, items.length, true);
    for (const item of items) each(item);
  };
  const point = (position: number[]): void => {
    room();
    for (let i = 0; i < (hasHeights ? 3 : 2); i++)
      scratch.setFloat64((at += 8) - 8, position[i] ?? (i < 2 ? NaN : 0), true);
  };
  const shape = ({ type, coordinates, geometries }: WkbGeometry): void => {
    room();
    scratch.setUint8(at++, 1);
    scratch.setUint32((at += 4) - 4, SIMPLE_TYPES.indexOf(type) + (hasHeights ? 1000 : 0), true);
    if (geometries) list(geometries, shape);
    else if (type === "Point") point(coordinates as number[]);
    else if (type === "LineString") list(coordinates as number[][], point);
    else if (type === "Polygon") list(coordinates as number[][][], (ring) => list(ring, point));
    else list(coordinates as unknown[][], (part) => shape({ type: type.slice("Multi".length), coordinates: part }));
  };
  shape(geometry);
  return new Uint8Array(scratch.buffer, 0, at);
}
