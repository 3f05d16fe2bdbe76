import { basename } from "node:path";
import { located } from "../core/layers/vector/located.js";
import { type Records, recordsOfColumns, recordsOfVector } from "../core/layers/vector/records.js";
import { parseCsv } from "./table/csv.js";
import { chooseOne, endingOf, filesAt, type InputFile, reading } from "./input-file.js";
import { filesOf, formatOf } from "./registry.js";
import { projectionBeside } from "./crs/prj-file.js";
import { textOf } from "./text.js";

export interface RecordOptions {
  crs?: string;
  /** A layer, a table of a database, or a file in a zip. */
  layer?: string;
}

/** Reads any table or vector file. */
export async function readRecords(path: string, options: RecordOptions = {}): Promise<Records> {
  return reading(path, async () => (await recordsReader(path, filesAt(path), options))());
}

/** Loads what the file's format needs, so that it can then be read in the middle of a tick. */
export async function recordsReader(name: string, source: Source, options: RecordOptions): Promise<Reader> {
  const { file, read } = await openRecords(name, source, options, "layer");
  const placed = (records: Records): Records =>
    records.vector ? records : located(records, options.crs, () => projectionBeside(file));
  return () => {
    const records = read();
    return records instanceof Promise ? records.then(placed) : placed(records);
  };
}

type Source = ReturnType<typeof filesAt>;
type Reader = () => Records | Promise<Records>;

/** Without looking for geometry in a table's columns. `option` is the caller's name for `layer`. */
export async function openRecords(
  name: string,
  { files, packed }: Source,
  { crs, layer }: RecordOptions,
  option: "layer" | "table",
): Promise<{ file: InputFile; read: Reader }> {
  const choices = packed
    ? filesOf(files, ["shapefile", "geopackage"], ["json", "graphml"], ["csv", "parquet", "sqlite"])
    : files;
  if (choices.length === 0)
    throw new Error("It holds no shapefile, GeoPackage, GeoJSON or table. Give the path of one.");
  const stems = choices.map(({ name }) => basename(name).replace(/\.[^.]+(\.gz)?$/i, ""));
  const names = new Set(stems).size === stems.length ? stems : choices.map(({ name }) => name);
  const file = choices[choices.length > 1 ? chooseOne(names, layer, option) : 0];
  // Where `layer` has not chosen the file, it chooses within it.
  const choose = (layers = [names[choices.indexOf(file)]]): number =>
    chooseOne(layers, choices.length > 1 && layers.length === 1 ? undefined : layer, option);
  return { file, read: await readerFor(name, file, crs, choose) };
}

/** Gives the index of the layer that is wanted. With no list, it checks that the file's only one is. */
export type Choose = (layers?: string[]) => number;

/** Only Parquet's reader is asynchronous. */
async function readerFor(name: string, file: InputFile, crs: string | undefined, choose: Choose): Promise<Reader> {
  const format = formatOf(file.name);
  if (format === "json" || format === "geopackage" || format === "graphml") {
    const read = await {
      json: async () => (await import("./vector/geojson.js")).readJson,
      geopackage: async () => (await import("./vector/geopackage.js")).readGeoPackage,
      graphml: async () => (await import("./vector/graphml.js")).readGraphMl,
    }[format]();
    return () => recordsOfVector(read(name, file, crs, choose));
  }
  if (format === "sqlite")
    return import("./table/sqlite.js").then(
      ({ readSqlite }) =>
        () =>
          recordsOfColumns(name, readSqlite(file, choose)),
    );
  choose();
  if (format === "shapefile")
    return import("./vector/shapefile.js").then(
      ({ readShapefile }) =>
        () =>
          recordsOfVector(readShapefile(name, file, crs)),
    );
  if (format === "parquet")
    return async () => recordsOfColumns(name, await (await import("./table/parquet.js")).readParquet(file));
  if (format === "csv" || /^(\.dat)?$/.test(endingOf(file.name))) return () => parseCsv(name, textOf(file));
  const remedy = format === "raster" ? "Read it as a raster." : "Save it as one of those.";
  throw new Error(
    `By its ending, it is not GeoJSON, TopoJSON, a shapefile (.shp), a GeoPackage, GraphML, CSV, Parquet or SQLite. ${remedy}`,
  );
}
