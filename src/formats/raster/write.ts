import { rmSync } from "node:fs";
import { extname } from "node:path";
import { deflateSync } from "node:zlib";
import { requireSquares, type SquareGeometry } from "../../core/geo/cells/squares.js";
import type { Projection } from "../../core/geo/crs/projection.js";
import type { RasterLayer } from "../../core/layers/raster/raster.js";
import {
  CITATION,
  GEOGRAPHIC_CODE,
  MODEL_TYPE,
  PROJECTED_CITATION,
  PROJECTED_CODE,
  RASTER_TYPE,
} from "./geotiff/geokeys.js";
import { epsgCodeOf, prjWriter, wktOf } from "../crs/prj.js";
import { type Tag, TAGS } from "./geotiff/tiff.js";
import { type OutputFile, writeWith } from "../../node/files/write.js";

const CELLS_IN_A_STRIP = 2 ** 16;
const USER_DEFINED = 32767;
type Field = Uint16Array | Uint32Array | Float64Array | string;

export function saveRaster(path: string, raster: RasterLayer): void {
  const { values } = raster;
  const ending = extname(path).toLowerCase();
  const cellGeometry = requireSquares(
    raster.cellGeometry,
    "Its cells are hexagons or nodes, which a raster file cannot hold. Write a table of their values instead.",
  );
  if (ending === ".tif" || ending === ".tiff") writeWith(path, (output) => writeGeoTiff(output, cellGeometry, values));
  else if (ending === ".csv") writeWith(path, (output) => writeRows(output, cellGeometry, values, ",", "NaN"));
  else if (ending === ".asc") {
    const writePrj = prjWriter(path, cellGeometry.projection);
    writeWith(path, (output) => writeAscii(output, cellGeometry, values));
    writePrj();
  } else throw new Error("A raster's path must end in .tif, .asc or .csv.");

  // Side files that are left from an earlier raster would overrule this one's place, CRS and cells.
  for (const stale of [".msk", ".ovr"]) rmSync(path + stale, { force: true });
  const side = `${path}.aux.xml`;
  if (ending !== ".csv" || cellGeometry.layout.plain) return rmSync(side, { force: true });
  const srs = cellGeometry.projection
    ? `<SRS>${wktOf(cellGeometry.projection).replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</SRS>`
    : "";
  writeWith(side, (output) =>
    output.write(`<PAMDataset>${srs}<GeoTransform>${transformOf(cellGeometry)}</GeoTransform></PAMDataset>\n`),
  );
}

/** GDAL's six numbers, with the northern row first. */
function transformOf(cellGeometry: SquareGeometry): number[] {
  const { ux, uy, vx, vy, height } = cellGeometry.layout;
  return [cellGeometry.x(0, height), ux, 0 - vx, cellGeometry.y(0, height), uy, -vy];
}

function writeRows(
  output: OutputFile,
  { width, height }: SquareGeometry,
  values: Float64Array,
  separator: string,
  noData: string,
): void {
  for (let row = height - 1; row >= 0; row--)
    output.write(
      `${values
        .subarray(row * width, (row + 1) * width)
        .join(separator)
        .replaceAll("NaN", noData)}\n`,
    );
}

function writeAscii(output: OutputFile, cellGeometry: SquareGeometry, values: Float64Array): void {
  if (cellGeometry.rotated)
    throw new Error("Its cells are rotated, which an ASCII grid cannot be. Write a .tif instead.");
  const { width, height, x0, y0, ux, vy } = cellGeometry.layout;
  let noData = -9999;
  while (values.includes(noData)) noData = noData * 10 - 9;
  // GDAL reads 32-bit whole numbers unless it sees a decimal point.
  const tag = values.some((value) => Math.abs(value) >= 2 ** 31) ? `${noData}.0` : String(noData);
  const size = Math.abs(ux - vy) * height < 1e-9 * ux ? `cellsize ${ux}` : `dx ${ux}\ndy ${vy}`;
  output.write(`ncols ${width}\nnrows ${height}\nxllcorner ${x0}\nyllcorner ${y0}\n${size}\nNODATA_value ${tag}\n`);
  writeRows(output, cellGeometry, values, " ", tag);
}

/** geotiff's writer neither compresses nor streams, and has a fixed room for tags that WKT overruns. */
function writeGeoTiff(output: OutputFile, cellGeometry: SquareGeometry, values: Float64Array): void {
  const { width, height } = cellGeometry;
  const { Samples, noData } = storageFor(values);
  const rows = Math.min(height, Math.ceil(CELLS_IN_A_STRIP / width));
  const [offsets, lengths] = [new Uint32Array(Math.ceil(height / rows)), new Uint32Array(Math.ceil(height / rows))];
  const strip = new Samples(rows * width);
  let size = 0;
  /** Returns where the bytes start, which TIFF wants to be even. */
  const append = (bytes: Uint8Array): number => {
    const start = size;
    output.write(bytes);
    if (bytes.length % 2) output.write(new Uint8Array(1));
    size += bytes.length + (bytes.length % 2);
    if (size >= 2 ** 32) throw new Error("It would pass the 4 GB that a TIFF can hold. Write it in parts, or as .asc.");
    return start;
  };
  append(Buffer.from("II*\0\0\0\0\0"));
  for (let i = 0; i < offsets.length; i++) {
    let count = 0;
    for (let row = height - 1 - i * rows; row >= 0 && count < strip.length; row--)
      for (let cell = row * width, end = cell + width; cell < end; cell++)
        strip[count++] = values[cell] === values[cell] ? values[cell] : noData;
    const packed = deflateSync(strip.subarray(0, count), { level: 3 });
    [offsets[i], lengths[i]] = [append(packed), packed.length];
  }

  const [x0, ux, vx, y0, uy, vy] = transformOf(cellGeometry);
  const place = cellGeometry.rotated
    ? { matrix: Float64Array.of(ux, vx, 0, x0, uy, vy, 0, y0, 0, 0, 0, 0, 0, 0, 0, 1) }
    : { pixelScale: Float64Array.of(ux, -vy, 0), tiePoints: Float64Array.of(0, 0, 0, x0, y0, 0) };
  const fields: Partial<Record<Tag, Field>> = {
    width: Uint32Array.of(width),
    height: Uint32Array.of(height),
    bits: Uint16Array.of(8 * Samples.BYTES_PER_ELEMENT),
    compression: Uint16Array.of(8),
    photometric: Uint16Array.of(1),
    stripOffsets: offsets,
    samples: Uint16Array.of(1),
    rowsPerStrip: Uint32Array.of(rows),
    stripLengths: lengths,
    sampleFormat: Uint16Array.of(noData === noData ? 2 : 3),
    ...(!cellGeometry.layout.plain && place),
    ...(cellGeometry.projection && keysFor(cellGeometry.projection)),
    noData: String(noData).toLowerCase(),
  };
  const entries = (Object.entries(fields) as [Tag, Field][]).map(([tag, field]) => {
    const isText = typeof field === "string";
    const bytes = isText ? Buffer.from(`${field}\0`, "latin1") : Buffer.from(field.buffer);
    const entry = Buffer.alloc(12);
    entry.writeUInt16LE(TAGS[tag], 0);
    entry.writeUInt16LE(isText ? 2 : { 2: 3, 4: 4, 8: 12 }[field.BYTES_PER_ELEMENT]!, 2);
    entry.writeUInt32LE(isText ? bytes.length : field.length, 4);
    if (bytes.length > 4) entry.writeUInt32LE(append(bytes), 8);
    else bytes.copy(entry, 8);
    return entry;
  });
  const directory = append(Buffer.concat([Uint8Array.of(entries.length, 0), ...entries, new Uint8Array(4)]));
  output.patch(4, new Uint8Array(Uint32Array.of(directory).buffer));
}

/** The smallest type that holds every value exactly, with one to spare for no-data. */
function storageFor(values: Float64Array): {
  Samples: Int16ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor;
  noData: number;
} {
  let isWhole = true;
  let isSingle = true;
  let most = 0;
  for (let cell = 0; cell < values.length && (isWhole || isSingle); cell++) {
    const value = values[cell];
    if (value !== value) continue;
    isWhole &&= (value | 0) === value;
    isSingle &&= Math.fround(value) === value;
    most = Math.max(most, Math.abs(value));
  }
  if (isWhole && most < 2 ** 15) return { Samples: Int16Array, noData: -(2 ** 15) };
  if (isWhole && most < 2 ** 31) return { Samples: Int32Array, noData: -(2 ** 31) };
  return { Samples: isSingle ? Float32Array : Float64Array, noData: NaN };
}

/** A CRS with no code goes in as text, in the way that ESRI began and GDAL follows. */
function keysFor(projection: Projection): { geoKeys: Uint16Array; geoText?: string } {
  const code = epsgCodeOf(projection);
  const directory = (...keys: number[][]): Uint16Array => Uint16Array.from([1, 1, 0, keys.length, ...keys.flat()]);
  const area = [RASTER_TYPE, 0, 1, 1];
  const [model, codeKey] = projection.inDegrees ? [2, GEOGRAPHIC_CODE] : [1, PROJECTED_CODE];
  if (code) return { geoKeys: directory([MODEL_TYPE, 0, 1, model], area, [codeKey, 0, 1, code]) };
  const geoText = `ESRI PE String = ${wktOf(projection).replaceAll("|", " ")}|`;
  const text = [TAGS.geoText, geoText.length, 0];
  return {
    geoKeys: directory([MODEL_TYPE, 0, 1, USER_DEFINED], area, [CITATION, ...text], [PROJECTED_CITATION, ...text]),
    geoText,
  };
}
