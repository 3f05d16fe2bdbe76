import { basename } from "node:path";
import type { GeoFeature, VectorLayer } from "../layers/vector.js";
import { isMissing, toNumber } from "./cells.js";
import { parseCsv } from "./csv.js";
import { chooseOne, endingOf, filesAt, type InputFile, reading } from "./file.js";
import { filesOf, formatOf } from "./formats.js";
import { withGeometry } from "./located.js";
import { textOf } from "./text.js";

export { parseWkt } from "./located.js";

/** The rows of a table, or the features of a vector file. Rows count from 0, and `column` is one of `columns`. */
export interface Records {
  readonly name: string;
  readonly columns: string[];
  readonly length: number;
  /** Of its column's type; null where there is none. One cell of text makes a CSV's whole column text. */
  value(row: number, column: string): unknown;
  /** As written, where the file is text; "" where there is no value. */
  text(row: number, column: string): string;
  /** This one cell as a number, by the file's decimal mark, whatever else its column holds. */
  number(row: number, column: string): number | undefined;
  /** Such as "line 12" or "feature 3". */
  where(row: number): string;
  /** A feature for each row, where the file has geometry. */
  readonly vector?: VectorLayer<GeoFeature>;
  /** The columns of a table that gave it: x and y, or one of WKT. */
  readonly geometryColumns?: string[];
}

export interface RecordOptions {
  crs?: string;
  /** A layer, a table of a database, or a file in a zip. */
  layer?: string;
}

/** Reads any table or vector file. */
export async function readRecords(path: string, options: RecordOptions = {}): Promise<Records> {
  return reading(path, async () => {
    const { file, records } = await openRecords(path, options, "layer");
    return records.vector ? records : withGeometry(records, file, options.crs);
  });
}

/** Without looking for geometry in a table's columns. `option` is the caller's name for `layer`. */
export async function openRecords(
  path: string,
  { crs, layer }: RecordOptions,
  option: "layer" | "table",
): Promise<{ file: InputFile; records: Records }> {
  const { files, packed } = filesAt(path);
  const choices = packed ? filesOf(files, ["shapefile", "geopackage"], ["json"], ["csv", "parquet", "sqlite"]) : files;
  if (choices.length === 0)
    throw new Error("It holds no shapefile, GeoPackage, GeoJSON or table. Give the path of one.");
  const stems = choices.map(({ name }) => basename(name).replace(/\.[^.]+(\.gz)?$/i, ""));
  const names = new Set(stems).size === stems.length ? stems : choices.map(({ name }) => name);
  const file = choices[choices.length > 1 ? chooseOne(names, layer, option) : 0];
  // Where `layer` has not chosen the file, it chooses within it.
  const choose = (layers = [names[choices.indexOf(file)]]): number =>
    chooseOne(layers, choices.length > 1 && layers.length === 1 ? undefined : layer, option);
  return { file, records: await recordsIn(path, file, crs, choose) };
}

/** Gives the index of the layer that is wanted. With no list, it checks that the file's only one is. */
export type Choose = (layers?: string[]) => number;

async function recordsIn(name: string, file: InputFile, crs: string | undefined, choose: Choose): Promise<Records> {
  const format = formatOf(file.name);
  if (format === "json") return ofVector((await import("./geojson.js")).readJson(name, file, crs, choose));
  if (format === "geopackage")
    return ofVector((await import("./geopackage.js")).readGeoPackage(name, file, crs, choose));
  if (format === "sqlite") return ofColumns(name, (await import("./sqlite.js")).readSqlite(file, choose));
  choose();
  if (format === "shapefile") return ofVector((await import("./shapefile.js")).readShapefile(name, file, crs));
  if (format === "parquet") return ofColumns(name, await (await import("./parquet.js")).readParquet(file));
  if (format === "csv" || /^(\.dat)?$/.test(endingOf(file.name))) return parseCsv(name, textOf(file));
  const remedy = format === "raster" ? "Read it as a raster." : "Save it as one of those.";
  throw new Error(
    `By its ending, it is not GeoJSON, TopoJSON, a shapefile (.shp), a GeoPackage, CSV, Parquet or SQLite. ${remedy}`,
  );
}

function ofVector(vector: VectorLayer<GeoFeature>): Records {
  const { name, raw } = vector;
  const columns = new Set<string>();
  for (const { properties } of raw) for (const key in properties) columns.add(key);
  const value: Records["value"] = (row, column) =>
    Object.hasOwn(raw[row].properties, column) ? raw[row].properties[column] : null;
  return { ...ofValues(name, [...columns], raw.length, "feature", value), vector, geometryColumns: [] };
}

function ofColumns(name: string, columns: Map<string, unknown[]>): Records {
  const [first = []] = columns.values();
  return ofValues(name, [...columns.keys()], first.length, "row", (row, column) => columns.get(column)![row]);
}

function ofValues(name: string, columns: string[], length: number, noun: string, value: Records["value"]): Records {
  const text: Records["text"] = (row, column) => {
    const it = value(row, column) ?? "";
    return it instanceof Date ? it.toISOString() : typeof it === "object" ? JSON.stringify(it) : String(it);
  };
  const number: Records["number"] = (row, column) => {
    const it = value(row, column);
    return typeof it === "number"
      ? it
      : typeof it === "string" && !isMissing(it)
        ? toNumber(it.trim(), ".")
        : undefined;
  };
  return { name, columns, length, value, text, number, where: (row) => `${noun} ${row + 1}` };
}
