import { existsSync } from "node:fs";
import type { ColumnTable } from "arquero";
import { checkOptions, checkWhole, mustBe } from "../core/util/errors.js";
import { tableOf } from "../core/util/table.js";
import type { CellGeometry } from "../core/geo/cells/cell-geometry.js";
import { noGeometry } from "../core/layers/vector/located.js";
import type { RasterLayer } from "../core/layers/raster/raster.js";
import type { GeoFeature, Vector } from "../core/layers/vector/vector.js";
import { filesAt, reading } from "./input-file.js";
import { filesOf, formatOf } from "./registry.js";

export const openSeries: typeof import("./series/series.js").openSeries = async (...given) =>
  (await import("./series/series.js")).openSeries(...given);
export const openVectorSeries: typeof import("./series/vector-series.js").openVectorSeries = async (...given) =>
  (await import("./series/vector-series.js")).openVectorSeries(...given);
export const readRecords: typeof import("./records.js").readRecords = async (...given) =>
  (await import("./records.js")).readRecords(...given);

/** As `readRaster`, but with no `window` it may leave out cells that are not needed to resample onto `cover`. */
export async function readRasterOver(
  path: string,
  cover: CellGeometry | undefined,
  options: { band?: number; crs?: string; window?: readonly number[] } = {},
): Promise<RasterLayer> {
  checkOptions("readRaster", options, ["band", "crs", "window"]);
  const { band = 1, crs, window } = options;
  if (window !== undefined && !(Array.isArray(window) && window.length === 4 && window.every(Number.isFinite)))
    throw mustBe("`window`", "four numbers, [west, south, east, north]", window);
  const { readFirst } = await import("./series/series.js");
  return readFirst(path, { band: checkWhole("band", band, 1), crs, window: window as never, cover });
}

/**
 * Reads GeoJSON, TopoJSON, a shapefile, a GeoPackage, GraphML, or a table with coordinates or WKT. `crs` is for a file that names
 * none, and `layer` for one that has several.
 */
export async function readVector(
  path: string,
  options: { crs?: string; layer?: string } = {},
): Promise<Vector<GeoFeature>> {
  checkOptions("readVector", options, ["crs", "layer"]);
  const records = await (await import("./records.js")).readRecords(path, options);
  return records.vector ?? reading(path, async () => Promise.reject(noGeometry(records)));
}

/** Reads CSV, Parquet or SQLite, or the properties in a vector file. `table` is for a file that has several. */
export async function readTable(path: string, options: { table?: string } = {}): Promise<ColumnTable> {
  checkOptions("readTable", options, ["table"]);
  const { openRecords } = await import("./records.js");
  const records = await reading(path, async () =>
    (await openRecords(path, filesAt(path), { layer: options.table, crs: "none" }, "table")).read(),
  );
  return tableOf(records.columns.map((name) => [name, records.values(name)]));
}

/** Whether `readRaster` is the one to read it, rather than `readVector`. */
export async function isRasterFile(path: string): Promise<boolean> {
  return reading(path, async () => {
    if (/[*?]/.test(path) && !existsSync(path)) return true;
    const [file] = filesOf(filesAt(path).files, ["shapefile", "geopackage"], ["raster"], ["json"], ["csv"]);
    if (!file || formatOf(file.name) !== "csv") return file !== undefined && formatOf(file.name) === "raster";
    const [{ ASCII_SIGNATURE }, { isCsvGrid }, { textOf }] = await Promise.all([
      import("./raster/ascii.js"),
      import("./raster/csv-grid.js"),
      import("./text.js"),
    ]);
    const text = textOf(file);
    return (
      (await import("./series/dated.js")).isList(file) || ASCII_SIGNATURE.test(text.slice(0, 1024)) || isCsvGrid(text)
    );
  });
}
