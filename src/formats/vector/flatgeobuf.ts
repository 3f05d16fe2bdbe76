// FlatGeobuf, in which GDAL also hands over what it reads. Its own library rounds long ids, and cannot be read in a tick.
import type { Geometry } from "geojson";
import { projectionFromText } from "../../core/geo/crs/naming.js";
import { isClosed } from "../../core/geo/geometry/parts.js";
import { objectMaker } from "../../core/geo/geometry/properties.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { type GeometryJson, MAX_NESTING, POSITION_BYTES } from "../../core/layers/vector/geometry.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { GeoFeature } from "../../core/layers/vector/vector.js";
import { checkMemory, SPLIT } from "../../core/util/memory.js";
import { tryTimes } from "../../core/util/time.js";
import type { RecordsRequest } from "../format.js";
import { FlatTable, textAt } from "../input/flatbuffer.js";
import {
  bytesOf,
  checkRange,
  checkValueCount,
  COPY_AGAIN,
  type InputFile,
  undamaged,
  viewOf,
} from "../input/input-file.js";
import { toValue } from "../table/values.js";
import { CURVED, SIMPLE_TYPES } from "./wkb.js";

/** The numbers of the fields in the format's schema. */
const HEADER = { type: 2, columns: 7, count: 8, nodeSize: 9, crs: 10 };
const CRS = { authority: 0, code: 1, wkt: 4 };
const FEATURE = { geometry: 0, properties: 1 };
const GEOMETRY = { ends: 0, xy: 1, z: 2, type: 6, parts: 7 };
const NODE_BYTES = 40;

type ValueReader = (view: DataView, at: number, length: number) => unknown;

/** By the format's number for each type: its bytes, or 0 where a length comes first, and its reader. */
const VALUES: [bytes: number, read: ValueReader][] = [
  [1, (view, at) => view.getInt8(at)],
  [1, (view, at) => view.getUint8(at)],
  [1, (view, at) => view.getUint8(at) !== 0],
  [2, (view, at) => view.getInt16(at, true)],
  [2, (view, at) => view.getUint16(at, true)],
  [4, (view, at) => view.getInt32(at, true)],
  [4, (view, at) => view.getUint32(at, true)],
  [8, (view, at) => toValue(view.getBigInt64(at, true))],
  [8, (view, at) => toValue(view.getBigUint64(at, true))],
  [4, (view, at) => view.getFloat32(at, true)],
  [8, (view, at) => view.getFloat64(at, true)],
  [0, textAt],
  [0, (...place) => JSON.parse(textAt(...place))],
  [0, (...place) => dateOf(textAt(...place))],
  [0, (view, at, length) => new Uint8Array(view.buffer, view.byteOffset + at, length).slice()],
];

function dateOf(text: string): Date | string {
  const times = tryTimes([text]);
  return times ? new Date(times[0]) : text;
}

export function readRecords(file: InputFile, { name, crs }: RecordsRequest): Records {
  const { features, named } = parseFlatGeobuf(bytesOf(file));
  return recordsOfVector(layerOf(name, features, () => (named ? projectionFromText(named) : undefined), crs));
}

/** `named` is its CRS, as a code or WKT. */
export function parseFlatGeobuf(bytes: Uint8Array): { features: GeoFeature[]; named: string } {
  const view = viewOf(bytes);
  if (bytes.length < 16 || view.getUint32(0) !== 0x66676203)
    throw new Error(`It is cut short, or is not FlatGeobuf of version 3. ${COPY_AGAIN}`);
  const { type, columns, count, nodeSize, named } = undamaged(() => headerOf(new FlatTable(view, 12)));
  const starts: number[] = [];
  let end = 12 + view.getUint32(8, true) + indexBytes(count, nodeSize);
  for (; end + 4 <= bytes.length; end += 4 + Math.max(8, view.getUint32(end, true))) starts.push(end);
  checkRange(0, end, bytes.length);
  if (starts.length < count)
    throw new Error(`It is cut short: it has ${starts.length} features of ${count}. ${COPY_AGAIN}`);
  checkValueCount(starts.length * columns.length);

  const objectOf = objectMaker(columns.map(({ name }) => name));
  const values = new Array<unknown>(columns.length);
  const features = eachFeature(starts.length, (index) => {
    const size = view.getUint32(starts[index], true);
    checkMemory("One of its features", { heap: (size / 16) * POSITION_BYTES }, SPLIT);
    const feature = new FlatTable(view, starts[index] + 4);
    const [start, length] = feature.list(FEATURE.properties, 1);
    values.fill(null);
    for (let at = start; at + 2 < start + length;) {
      const column = view.getUint16(at, true);
      const [fixed, read] = VALUES[columns[column]?.type] ?? [Infinity];
      const width = fixed || view.getUint32(at + 2, true);
      if ((at += (fixed ? 2 : 6) + width) > start + length) throw new RangeError();
      values[column] = read(view, at - width, width);
    }
    const table = feature.table(FEATURE.geometry);
    const shape = table && shapeOf(table, type, { bytes: size });
    const isEmpty = !shape || (shape.geometries ?? (shape.coordinates as unknown[])).length === 0;
    return {
      type: "Feature",
      geometry: isEmpty ? null : (shape as Geometry),
      properties: objectOf((i) => values[i]),
    };
  });
  return { features, named };
}

interface Header {
  type: number;
  columns: { name: string; type: number }[];
  /** 0 where it is not known. */
  count: number;
  nodeSize: number;
  named: string;
}

function headerOf(header: FlatTable): Header {
  const crs = header.table(HEADER.crs);
  const code = crs && /^(EPSG)?$/i.test(crs.text(CRS.authority)) && crs.number(CRS.code, 4);
  return {
    type: header.number(HEADER.type, 1),
    columns: header.tables(HEADER.columns).map((column) => ({ name: column.text(0), type: column.number(1, 1) })),
    count: header.number(HEADER.count, 4),
    nodeSize: header.number(HEADER.nodeSize, 2, 16),
    named: code ? `EPSG:${code}` : (crs?.text(CRS.wkt) ?? ""),
  };
}

function indexBytes(count: number, nodeSize: number): number {
  if (count === 0 || nodeSize < 2) return 0;
  let nodes = count;
  let level = count;
  do nodes += level = Math.ceil(level / nodeSize);
  while (level > 1);
  return nodes * NODE_BYTES;
}

/** `left` counts down the feature's bytes, since parts that pointed at one another would be read again and again. */
function shapeOf(table: FlatTable, given: number, left: { bytes: number }, nesting = 0): GeometryJson {
  const { view } = table;
  const type = SIMPLE_TYPES[given || table.number(GEOMETRY.type, 1)];
  if (!type) throw new Error(CURVED);
  const [xy, numbers] = table.list(GEOMETRY.xy, 8);
  if ((left.bytes -= 4 + 8 * numbers) < 0 || nesting > MAX_NESTING) throw new RangeError();
  const parts = (of: number): GeometryJson[] =>
    table.tables(GEOMETRY.parts).map((part) => shapeOf(part, of, left, nesting + 1));
  if (type === "GeometryCollection") return { type, geometries: parts(0) };
  if (type === "MultiPolygon") return { type, coordinates: parts(3).map(({ coordinates }) => coordinates) };

  const [z, heights] = table.list(GEOMETRY.z, 8);
  const points = new Array<number[]>(numbers >>> 1);
  for (let i = 0; i < points.length; i++) {
    const x = view.getFloat64(xy + 16 * i, true);
    const y = view.getFloat64(xy + 16 * i + 8, true);
    if (!Number.isFinite(x + y)) throw new Error("has a point that is not two numbers");
    points[i] = i < heights ? [x, y, view.getFloat64(z + 8 * i, true)] : [x, y];
  }
  if (type === "Point" || points.length === 0) return { type, coordinates: points[0] ?? [] };
  if (type === "LineString" || type === "MultiPoint") return { type, coordinates: points };
  const [ends, length] = table.list(GEOMETRY.ends, 4);
  let end = 0;
  const path = (_: unknown, i: number): number[][] =>
    points.slice(end, (end = Math.max(end, view.getUint32(ends + 4 * i, true))));
  const paths = length > 1 ? Array.from({ length }, path) : [points];
  if (type === "Polygon") for (const ring of paths) if (!isClosed(ring)) ring.push([...ring[0]]);
  return { type, coordinates: paths };
}
