// Finds the geometry in a table's columns.
import { host } from "#host";
import type { ColumnTable } from "arquero";
import type { Geometry } from "geojson";
import { isMissing } from "../../util/numerals.js";
import { counted, describe, messageOf, mustBe, quoted } from "../../util/errors.js";
import { checkMemory, MemoryWatch, SPLIT, watchedList } from "../../util/memory.js";
import { LON_LAT, type Projection, projectionOf } from "../../geo/crs/projection.js";
import { keysIn, objectMaker } from "../../geo/geometry/properties.js";
import { layerOf } from "./features.js";
import { checkedGeometry, FEATURE_BYTES, POSITION_BYTES } from "./geometry.js";
import { type Records, recordsOfColumns, recordsOfVector } from "./records.js";
import { type GeoFeature, VectorLayer } from "./vector.js";

/** Names of columns, in lower case and without spaces, punctuation or a unit in brackets. The prefixes are those of GBIF, GTFS, Movebank and the US census. */
const LONGITUDE = /^(decimal|stop|shapept|location|gps|intpt)?(lon|long|lng|longitude)(dd|deg|wgs84)?$/;
const LATITUDE = /^(decimal|stop|shapept|location|gps|intpt)?(lat|latitude)(dd|deg|wgs84)?$/;
const X = /^((point|pos|coord|utm)?x|x(pos|coord|coordinate)|easting)$/;
const Y = /^((point|pos|coord|utm)?y|y(pos|coord|coordinate)|northing)$/;
const SHAPE = /^(wkt|(the|wkt)?geom(etry)?(wkt)?|shape|location|position)$/;
const WKT = /^\s*(SRID=(\d+);\s*)?((MULTI)?(POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\s*(Z?M?)\s*(\(|EMPTY)/i;

/** Null for an empty geometry. */
export function parseWkt(text: string): Geometry | null {
  try {
    const bare = text
      .trim()
      .replace(/^SRID=\d+;\s*/i, "")
      .replace(/\s+/g, " ")
      .toUpperCase();
    // The parser passes over whatever follows the first whole geometry.
    let depth = 0;
    for (const { 0: bracket, index } of bare.matchAll(/[()]/g))
      if ((depth += bracket === "(" ? 1 : -1) === 0 && index < bare.length - 1) throw new Error();
    if (!WKT.test(bare) || depth !== 0) throw new Error();
    const geometry = host.require("betterknown").wktToGeoJSON(bare);
    return geometry && checkedGeometry(geometry);
  } catch {
    const shown = describe(text.length > 60 ? `${text.slice(0, 60)}…` : text);
    throw new Error(`${shown} is not WKT. Write it as "POINT (15 45)", "LINESTRING (0 0, 1 1)" or the like.`);
  }
}

/** A vector, a table or a list of rows, with the geometry that it has. */
export function recordsOf(source: unknown, crs: string | undefined): Records {
  if (source instanceof VectorLayer) {
    if (crs === undefined) return recordsOfVector(source);
    throw new Error(`"${source.name}" has been read already. Give \`crs\` to readVector instead.`);
  }
  const table = source as ColumnTable & Records;
  if (typeof table?.where === "function" && Array.isArray(table.columns)) return table;
  const columns = new Map<string, unknown[]>();
  if (typeof table?.columnNames === "function")
    for (const name of table.columnNames()) columns.set(name, table.array(name) as unknown[]);
  else if (
    Array.isArray(source) &&
    source.every((row) => typeof row === "object" && row !== null && row.type !== "Feature")
  )
    for (const name of keysIn(source))
      columns.set(
        name,
        source.map((row) => row[name]),
      );
  else throw mustBe("The source of rows", "a path, a vector, an Arquero table or a list of rows", source);
  return located(recordsOfColumns("the table", columns), crs);
}

const NO_PROPERTIES = Object.freeze({});

/** `own` gives the CRS that its file names. `given` are x and y or a column of WKT. The features have no properties. */
export function located(
  records: Records,
  crs: string | undefined,
  own?: () => Projection | undefined,
  given?: string[],
): Records {
  const found = given ? { columns: given, named: undefined } : geometryColumnsOf(records, crs);
  if (!found) return records;
  const { columns, named } = found;
  checkMemory(making(records), { heap: records.length * (FEATURE_BYTES + POSITION_BYTES) }, SPLIT);
  const features = watchedList(making(records), records.length, SPLIT, (row): GeoFeature => {
    try {
      return { type: "Feature", geometry: geometryAt(records, row, columns), properties: NO_PROPERTIES };
    } catch (cause) {
      throw new Error(`In ${records.where(row)}, ${messageOf(cause)}`);
    }
  });
  const vector = layerOf(records.name, features, () => named ?? own?.(), crs, records.where);
  return { ...records, vector, geometryColumns: columns };
}

/** Its vector. Where that is from a table, the columns become the properties of its features, in place. */
export function vectorOf(records: Records): VectorLayer<GeoFeature> {
  const { vector, columns, length, geometryColumns: used = [] } = records;
  if (!vector)
    throw new Error(
      `None of its columns (${quoted(columns)}) says where a row lies. Name two of them "lon" and "lat" or "x" and "y", or one "WKT".`,
    );
  if (used.length === 0) return vector;
  const kept = columns.filter((column) => used.length === 2 || column !== used[0]);
  checkMemory(making(records), { heap: length * 16 * kept.length }, SPLIT);
  const [objectOf, watch] = [objectMaker(kept), new MemoryWatch(making(records), length, SPLIT)];
  vector.raw.forEach((feature, row) => {
    feature.properties = objectOf((i) => records.value(row, kept[i]));
    watch.step(row + 1);
  });
  return vector;
}

function making({ length, name }: Records): string {
  return `Making ${counted(length, "feature")} of "${name}"`;
}

function geometryColumnsOf(
  records: Records,
  crs: string | undefined,
): { columns: string[]; named?: Projection } | undefined {
  const matching = (pattern: RegExp): string[] =>
    records.columns.filter((column) => pattern.test(column.toLowerCase().replace(/[([].*|[^a-z\d]/g, "")));
  const firstOf = (column: string): string => {
    for (let row = 0; row < records.length; row++)
      if (!isMissing(records.text(row, column))) return records.text(row, column);
    return "";
  };
  const pair = (x: RegExp, y: RegExp): string[] | undefined => {
    // The shortest names, so that "x" goes before "xpos".
    const columns = [x, y].map((pattern) => matching(pattern).sort((a, b) => a.length - b.length)[0]);
    return columns.every(Boolean) ? columns : undefined;
  };
  const [lonLat, xy] = [pair(LONGITUDE, LATITUDE), pair(X, Y)];
  const anyWkt = records.columns.filter((column) => WKT.test(firstOf(column)));
  const shape =
    matching(SHAPE).find((column) => anyWkt.includes(column) || /^wkt$/i.test(column)) ??
    (!lonLat && !xy && anyWkt.length === 1 ? anyWkt[0] : undefined);
  const srid = shape && WKT.exec(firstOf(shape))?.[2];
  if (shape) return { columns: [shape], named: srid && +srid > 0 ? projectionOf(srid) : undefined };
  // With both pairs, a `crs` is that of x and y.
  if (xy && (!lonLat || (crs !== undefined && !/4326|CRS:?84|WGS ?84$/i.test(crs)))) return { columns: xy };
  return lonLat && { columns: lonLat, named: LON_LAT };
}

function geometryAt(records: Records, row: number, columns: string[]): Geometry | null {
  const x = columns.length === 2 ? records.number(row, columns[0]) : undefined;
  const y = columns.length === 2 ? records.number(row, columns[1]) : undefined;
  if (Number.isFinite(x) && Number.isFinite(y)) return { type: "Point", coordinates: [x!, y!] };
  if (columns.every((column) => isMissing(records.text(row, column)))) return null;
  if (columns.length === 1) return parseWkt(records.text(row, columns[0]));
  const column = columns[Number.isFinite(x) ? 1 : 0];
  throw new Error(`"${column}" must be a number, not ${describe(records.text(row, column))}.`);
}
