// The shapefile.
import Flatbush from "flatbush";
import type { Geometry } from "geojson";
import { checkMemory, SPLIT } from "../../../core/util/memory.js";
import { boxOf, twiceArea } from "../../../core/geo/geometry/parts.js";
import { type Records, recordsOfVector } from "../../../core/layers/vector/records.js";
import type { RecordsRequest } from "../../format.js";
import { readDbf } from "./dbf.js";
import { eachFeature, layerOf } from "../../../core/layers/vector/features.js";
import { FEATURE_BYTES, POSITION_BYTES } from "../../../core/layers/vector/geometry.js";
import { bytesOf, checkRange, COPY_AGAIN, type InputFile, sideFile, utf8Of, viewOf } from "../../input/input-file.js";
import { projectionBeside } from "../../crs/prj-file.js";

const [POINT, LINE, POLYGON, MULTIPOINT] = [1, 3, 5, 8];
const HEADER = 100;
type Points = number[][];

export function readRecords(file: InputFile, { name, crs, encoding }: RecordsRequest): Records {
  const shp = bytesOf(file);
  if (shp.length < HEADER || viewOf(shp).getInt32(0) !== 9994)
    throw new Error(`It is cut short, or is not a shapefile. ${COPY_AGAIN}`);
  const [shx, dbf] = [".shx", ".dbf"].map((ending) => sideFile(file, ending)).map((side) => side && bytesOf(side));
  const cpg = sideFile(file, ".cpg");
  checkRoom(shp, dbf);
  const view = viewOf(shp);
  // With neither side file, nothing else shows that shapes are missing.
  if (!dbf && !shx) checkRange(0, 2 * view.getUint32(24), shp.length);
  const starts = startsOf(view, shx && viewOf(shx));
  const rows = dbf ? readDbf(dbf, encoding ?? (cpg && utf8Of(cpg))) : starts.map(() => ({}));
  if (starts.length !== rows.length)
    throw new Error(
      `It has ${starts.length} shapes but its .dbf has ${rows.length} rows, so a file is cut short or from another set. ${COPY_AGAIN}`,
    );
  let row = -1;
  const features = eachFeature(rows.filter(Boolean).length, () => {
    while (!rows[++row]);
    const start = starts[row] + 8;
    const geometry = shapeOf(view, start, start + 2 * view.getUint32(start - 4));
    return { type: "Feature", geometry, properties: rows[row]! };
  });
  return recordsOfVector(layerOf(name, features, () => projectionBeside(file), crs));
}

function checkRoom(shp: Uint8Array, dbf: Uint8Array = new Uint8Array()): void {
  // A damaged count is left for the reader to report.
  const count = dbf.length < 32 ? 0 : Math.min(viewOf(dbf).getUint32(4, true), shp.length / 12);
  // A point has 16 bytes, and up to twice as many in the types that have heights or measures.
  const points = (shp.length - 12 * count) / (shp[32] < 10 ? 16 : shp[32] < 20 ? 32 : 24);
  const values = (count * (dbf.length < 32 ? 0 : viewOf(dbf).getUint16(8, true))) / 32;
  checkMemory("Making its features", { heap: points * POSITION_BYTES + count * FEATURE_BYTES + 8 * values }, SPLIT);
}

/** An edited file has gaps and old shapes, which only its index passes over. */
function startsOf(shp: DataView, shx: DataView | undefined): number[] {
  const starts = [];
  if (shx) for (let at = HEADER; at + 8 <= shx.byteLength; at += 8) starts.push(2 * shx.getUint32(at));
  else for (let at = HEADER; at + 12 <= shp.byteLength; at += 8 + 2 * shp.getUint32(at + 4)) starts.push(at);
  return starts;
}

function shapeOf(view: DataView, start: number, end: number): Geometry | null {
  const int = (at: number): number => {
    if (start + at + 4 > end) throw new RangeError();
    return view.getUint32(start + at, true);
  };
  const code = int(0);
  // Ten more has heights, and twenty more has measures, which are left out.
  const kind = code < 30 ? code % 10 : -1;
  const hasHeights = code - kind === 10;
  /** Those from `first` to just short of `last`, of the `count` that begin at an offset. */
  const points = (offset: number, count: number, first = 0, last = count): Points => {
    const at = start + offset;
    const heights = at + 16 * count + (kind === POINT ? 0 : 16);
    if (count > 0 && (hasHeights ? heights + 8 * count : at + 16 * count) > Math.min(end, view.byteLength))
      throw new RangeError();
    const list: Points = new Array(Math.max(0, Math.min(last, count) - first));
    let kept = 0;
    for (let i = first; i < first + list.length; i++) {
      const x = view.getFloat64(at + 16 * i, true);
      const y = view.getFloat64(at + 16 * i + 8, true);
      if (Math.abs(x) + Math.abs(y) < 1e300)
        list[kept++] = hasHeights ? [x, y, view.getFloat64(heights + 8 * i, true)] : [x, y];
    }
    return kept < list.length ? list.slice(0, kept) : list;
  };
  if (code === 0) return null;
  if (kind === POINT) return points(4, 1).map((coordinates): Geometry => ({ type: "Point", coordinates }))[0] ?? null;
  if (kind === MULTIPOINT) return { type: "MultiPoint", coordinates: points(40, int(36)) };
  if (kind !== LINE && kind !== POLYGON) throw new Error(`has shape type ${code}, which is no point, line or polygon`);
  const [count, total] = [int(36), int(40)];
  const parts: Points[] = [];
  for (let i = 0, first = 0; i < count; i++) {
    // Parts that overlapped would read the same points again and again.
    first = Math.max(first, int(44 + 4 * i));
    parts.push(points(44 + 4 * count, total, first, i + 1 < count ? int(48 + 4 * i) : total));
  }
  if (parts.every(({ length }) => length === 0)) return null;
  if (kind === LINE)
    return count === 1
      ? { type: "LineString", coordinates: parts[0] }
      : { type: "MultiLineString", coordinates: parts };
  const polygons = polygonsOf(parts.filter(({ length }) => length > 0));
  return polygons.length === 1
    ? { type: "Polygon", coordinates: polygons[0] }
    : { type: "MultiPolygon", coordinates: polygons };
}

/** A ring is a hole where the smallest ring round it is not one. Many writers get the direction of rings wrong. */
function polygonsOf(rings: Points[]): Points[][] {
  for (const ring of rings)
    if (ring[0][0] !== ring.at(-1)![0] || ring[0][1] !== ring.at(-1)![1]) ring.push([...ring[0]]);
  if (rings.length === 1) return [rings];
  const index = new Flatbush(rings.length);
  const sized = rings.map((ring) => {
    const box = boxOf([ring]);
    index.add(...box);
    return { ring, box, area: Math.abs(twiceArea(ring)), polygon: undefined as Points[] | undefined };
  });
  index.finish();
  for (const inner of sized.toSorted((a, b) => b.area - a.area)) {
    const [west, south, east, north] = inner.box;
    const outer = index
      .search(west, south, west, south)
      .map((i) => sized[i])
      .filter(({ area, box }) => area > inner.area && box[2] >= east && box[3] >= north)
      .sort((a, b) => a.area - b.area)
      .find(({ ring }) => holds(ring, inner.ring));
    if (outer?.polygon) outer.polygon.push(inner.ring);
    else inner.polygon = [inner.ring];
  }
  return sized.flatMap(({ polygon }) => (polygon ? [polygon] : []));
}

/** By the middle of a side, since rings may touch at a corner. */
function holds(outer: Points, inner: Points): boolean {
  const [first, second = first] = inner;
  const [x, y] = [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2];
  let inside = false;
  for (let i = 1; i < outer.length; i++) {
    const [a, b] = [outer[i - 1], outer[i]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}
