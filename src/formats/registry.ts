// Every format: how its files are known, what it can read and write, and where its code is.
import type { FormatCode } from "./format.js";
import { endingOf, type InputFile } from "./input/input-file.js";
import {
  ASCII_SIGNATURE,
  JPEG_SIGNATURE,
  NETCDF_SIGNATURE,
  PGM_SIGNATURE,
  PNG_SIGNATURE,
  TIFF_SIGNATURE,
} from "./raster/common/signatures.js";

export type DataKind = "raster" | "vector" | "table";

export interface Format {
  /** As messages name it. */
  readonly title: string;
  readonly reads: DataKind;
  /** Those that it reads, parted by spaces. */
  readonly endings: string;
  /** A raster whose first kilobyte matches is of this format, whatever its ending. */
  readonly signature?: RegExp;
  /** The endings that it writes each kind to. Messages give the first. */
  readonly writes?: Partial<Record<DataKind, string>>;
  /** Of a zip or a folder, only the files of the lowest rank count, so that tables beside the data are passed over. */
  readonly rank: number;
  /** A file may have several layers or tables, so its reader calls `choose`. */
  readonly hasLayers?: boolean;
  /** A raster is one of its variables, which may have dates of its own. */
  readonly hasVariables?: boolean;
  /** A series loads it only if an ending asks for it, and not in case a slice has the wrong one. */
  readonly loadsByEnding?: boolean;
  /** Its reader gives a promise, which a tick cannot wait for, so it cannot be a slice of a series. */
  readonly isAsync?: boolean;
  /** One file holds many tables, and writing one keeps the others. */
  readonly isDatabase?: boolean;
  load(): Promise<FormatCode>;
}

const CSV = ".csv .tsv .tab .txt";
const SQLITE = ".sqlite .sqlite3 .db";

// prettier-ignore
export const FORMATS: readonly Format[] = [
  { title: "a GeoTIFF", reads: "raster", endings: ".tif .tiff .gtiff", signature: TIFF_SIGNATURE, writes: { raster: ".tif .tiff" }, rank: 2, load: () => import("./raster/geotiff/geotiff.js") },
  { title: "NetCDF", reads: "raster", endings: ".nc .nc4 .cdf .netcdf", signature: NETCDF_SIGNATURE, rank: 2, hasVariables: true, loadsByEnding: true, load: () => import("./raster/netcdf/netcdf.js") },
  { title: "a PNG", reads: "raster", endings: ".png", signature: PNG_SIGNATURE, rank: 9, loadsByEnding: true, load: () => import("./raster/picture/png.js") },
  { title: "a JPEG", reads: "raster", endings: ".jpg .jpeg", signature: JPEG_SIGNATURE, rank: 9, loadsByEnding: true, load: () => import("./raster/picture/jpeg.js") },
  { title: "a PGM", reads: "raster", endings: ".pgm .ppm .pnm", signature: PGM_SIGNATURE, rank: 9, loadsByEnding: true, load: () => import("./raster/picture/pgm.js") },
  { title: "an ESRI ASCII grid in UTF-8", reads: "raster", endings: ".asc .ascii .grd", signature: ASCII_SIGNATURE, writes: { raster: ".asc" }, rank: 2, load: () => import("./raster/ascii.js") },
  { title: "a CSV grid", reads: "raster", endings: `${CSV} .xyz`, writes: { raster: ".csv" }, rank: 4, load: () => import("./raster/csv-grid.js") },
  { title: "GeoJSON", reads: "vector", endings: ".geojson .json .geojsonl .geojsons .ndjson .jsonl", writes: { vector: ".geojson .json" }, rank: 3, hasLayers: true, load: () => import("./vector/geojson.js") },
  { title: "TopoJSON", reads: "vector", endings: ".topojson", rank: 3, hasLayers: true, load: () => import("./vector/geojson.js") },
  { title: "a shapefile (.shp)", reads: "vector", endings: ".shp", rank: 1, load: () => import("./vector/shapefile/shapefile.js") },
  { title: "a GeoPackage", reads: "vector", endings: ".gpkg", writes: { vector: ".gpkg" }, rank: 1, hasLayers: true, isDatabase: true, load: () => import("./vector/geopackage.js") },
  { title: "GraphML", reads: "vector", endings: ".graphml", rank: 3, load: () => import("./vector/graphml.js") },
  { title: "OpenStreetMap", reads: "vector", endings: ".osm .pbf", rank: 1, hasLayers: true, load: () => import("./vector/osm/osm.js") },
  { title: "FlatGeobuf", reads: "vector", endings: ".fgb", rank: 5, load: () => import("./vector/flatgeobuf.js") },
  { title: "KML", reads: "vector", endings: ".kml .kmz", rank: 5, hasLayers: true, load: () => import("./vector/kml.js") },
  { title: "GPX", reads: "vector", endings: ".gpx", rank: 5, hasLayers: true, load: () => import("./vector/gdal.js") },
  { title: "GML", reads: "vector", endings: ".gml", rank: 5, hasLayers: true, load: () => import("./vector/gdal.js") },
  { title: "DXF", reads: "vector", endings: ".dxf", rank: 5, hasLayers: true, load: () => import("./vector/gdal.js") },
  { title: "CSV", reads: "table", endings: CSV, writes: { vector: ".csv", table: CSV }, rank: 4, load: () => import("./table/csv/csv.js") },
  { title: "Parquet", reads: "table", endings: ".parquet .geoparquet", writes: { table: ".parquet" }, rank: 4, hasLayers: true, isAsync: true, load: () => import("./table/parquet.js") },
  { title: "an Excel workbook (.xlsx)", reads: "table", endings: ".xlsx .xlsm", rank: 6, hasLayers: true, load: () => import("./table/workbook.js") },
  { title: "SQLite", reads: "table", endings: SQLITE, writes: { table: SQLITE }, rank: 4, hasLayers: true, isDatabase: true, load: () => import("./table/sqlite.js") },
];

export const RASTER_FORMATS = FORMATS.filter(({ reads }) => reads === "raster");
export const RECORD_FORMATS = FORMATS.filter(({ reads }) => reads !== "raster");

const hasEnding = (endings: string | undefined, name: string): boolean =>
  !!endings?.split(" ").includes(endingOf(name));
const either = (items: string[]): string => [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" or ");

export const isCsv = (name: string): boolean => hasEnding(CSV, name);
export const titlesOf = (formats: readonly Format[]): string => either(formats.map(({ title }) => title));

/** By its ending. */
export function formatOf(name: string, formats = FORMATS): Format | undefined {
  return formats.find(({ endings }) => hasEnding(endings, name));
}

export function formatWithSignature(head: string): Format | undefined {
  return RASTER_FORMATS.find(({ signature }) => signature?.test(head));
}

/** Undefined where `kind` cannot be written with the path's ending. Nothing is written gzipped. */
export function formatToWrite(kind: DataKind, path: string): Format | undefined {
  return /\.gz$/i.test(path) ? undefined : FORMATS.find(({ writes }) => hasEnding(writes?.[kind], path));
}

/** Such as ".geojson or .csv". */
export function endingsToWrite(kind: DataKind): string {
  return either(FORMATS.flatMap(({ writes }) => writes?.[kind]?.split(" ")[0] ?? []));
}

export function wrongEnding(kind: DataKind): Error {
  return new Error(`A ${kind}'s path must end in ${endingsToWrite(kind)}.`);
}

/** Those of the lowest rank that are in one of the formats, and are not notes. */
export function dataFiles(files: InputFile[], formats = FORMATS): InputFile[] {
  const isNote = (name: string): boolean => /(read_?me|licen[cs]e)[^/]*$|metadata\.json$/i.test(name);
  const ranks = files.map(({ name }) => (isNote(name) ? undefined : formatOf(name, formats)?.rank));
  const lowest = ranks.reduce((least: number, rank = Infinity) => Math.min(least, rank), Infinity);
  return files.filter((_, i) => ranks[i] === lowest);
}
