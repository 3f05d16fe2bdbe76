// The geometry in a Parquet file, by GeoParquet's metadata or by Parquet's own types for it.
import type { Geometry } from "geojson";
import { type FileMetaData, parquetSchema } from "hyparquet";
import { projectionFromText } from "../../core/geo/crs/naming.js";
import { LON_LAT, type Projection } from "../../core/geo/crs/projection.js";
import { objectMaker } from "../../core/geo/geometry/properties.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { checkedGeometry } from "../../core/layers/vector/geometry.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { RecordsRequest } from "../format.js";
import { metadataAt } from "../table/parquet-metadata.js";
import { parseWkb, SIMPLE_TYPES } from "./wkb.js";

interface GeometryColumn {
  /** "WKB", or the type of a geometry that is kept as lists of x and y. */
  encoding: string;
  /** PROJJSON or a text. Null is unknown, and none is longitude and latitude. */
  crs?: { id?: { authority: string; code: string | number } } | string | null;
  covering?: { bbox?: { xmin?: string[] } };
}

/** By name, with the main one first. */
export function geometryColumnsIn(metadata: FileMetaData): Map<string, GeometryColumn> {
  const { primary_column: main, columns = {} } = JSON.parse(metadataAt(metadata, "geo") ?? "{}");
  const found = parquetSchema(metadata).children.flatMap(
    ({ element: { name, logical_type: type } }): [string, GeometryColumn][] => {
      if (Object.hasOwn(columns, name)) return [[name, columns[name]]];
      if (type?.type !== "GEOMETRY" && type?.type !== "GEOGRAPHY") return [];
      const crs = type.crs
        ?.replace(/^srid:/, "EPSG:")
        .replace(/^projjson:(.*)/, (_, key) => metadataAt(metadata, key) ?? key);
      return [[name, { encoding: "WKB", crs: crs?.[0] === "{" ? JSON.parse(crs) : crs || undefined }]];
    },
  );
  return new Map(found.sort(([a], [b]) => +(b === main) - +(a === main)));
}

/** Each column of geometry is a layer. */
export function recordsOfGeoParquet(
  table: Map<string, unknown[]>,
  geometries: Map<string, GeometryColumn>,
  { name, crs, choose }: RecordsRequest,
): Records {
  const [column, { encoding, crs: named }] = [...geometries][choose([...geometries.keys()], 1)];
  const boxes = [...geometries.values()].map(({ covering }) => covering?.bbox?.xmin?.[0]);
  const kept = [...table].filter(([it]) => !geometries.has(it) && !boxes.includes(it));
  const objectOf = objectMaker(kept.map(([it]) => it));
  const shapes = table.get(column)!;
  const features = eachFeature(shapes.length, (row) => ({
    type: "Feature",
    geometry: geometryOf(shapes[row], encoding),
    properties: objectOf((i) => kept[i][1][row]),
  }));
  return recordsOfVector(
    layerOf(name, features, () => (named === undefined && crs ? undefined : projectionNamed(named)), crs),
  );
}

function projectionNamed(crs: GeometryColumn["crs"]): Projection | undefined {
  if (crs === null) return undefined;
  const code = typeof crs === "string" ? crs : crs?.id && `${crs.id.authority}:${crs.id.code}`;
  return !crs || code === "OGC:CRS84" ? LON_LAT : projectionFromText(code ?? JSON.stringify(crs));
}

function geometryOf(value: unknown, encoding: string): Geometry | null {
  if (value === null) return null;
  if (value instanceof Uint8Array) return parseWkb(value, 0);
  const nested = (it: unknown): unknown[] => {
    if (Array.isArray(it)) return it.map(nested);
    const { x, y, z } = it as Record<string, number>;
    return Number.isNaN(x) ? [] : z === undefined ? [x, y] : [x, y, z];
  };
  const type = SIMPLE_TYPES.find((it) => it?.toLowerCase() === encoding) ?? encoding;
  const coordinates = nested(value);
  return coordinates.length === 0 ? null : checkedGeometry({ type, coordinates });
}
