import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";

export const folder = mkdtempSync(join(tmpdir(), "biotope test é "));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

let files = 0;

export function writeFile(ending, content) {
  const path = join(folder, `file${files++}${ending}`);
  writeFileSync(path, content);
  return path;
}

export const feature = (type, coordinates, properties = {}) => ({
  type: "Feature",
  properties,
  geometry: { type, coordinates },
});
export const collection = (...features) => ({ type: "FeatureCollection", features });
export const writeJson = (json) => writeFile(".geojson", JSON.stringify(json));
export const box = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

const SAMPLES = { Uint8: [8, 1], Uint16: [16, 1], Int16: [16, 2], Int32: [32, 2], Float32: [32, 3], Float64: [64, 3] };
const [TEXT, SHORT, LONG, DOUBLE] = [2, 3, 4, 12];

/**
 * Writes a GeoTIFF byte by byte, so that the reader is not tested against its own library. `rows` are as stored, `corner`
 * is the first one's, and `keys` are GeoKeys by number; one that is a double is given in an array.
 */
export function tiffBytes(
  rows,
  { type = "Float32", corner = [0, 0], cell = 1, matrix, epsg, keys = {}, noData, tags = {}, big = false } = {},
) {
  const [bits, format] = SAMPLES[type];
  const encode = (kind, values) => {
    const size = globalThis[`${kind}Array`].BYTES_PER_ELEMENT;
    const view = new DataView(new ArrayBuffer(size * values.length));
    values.forEach((value, i) => view[`set${kind}`](i * size, value, !big));
    return Buffer.from(view.buffer);
  };
  if (epsg) keys = { ...(epsg === 4326 ? { 1024: 2, 2048: epsg } : { 1024: 1, 3072: epsg }), ...keys };
  const doubles = [];
  const directory = Object.entries(keys).flatMap(([key, value]) =>
    Array.isArray(value) ? [key, 34736, 1, doubles.push(value[0]) - 1] : [key, 0, 1, value],
  );
  const data = encode(type, rows.flat());
  const [ux, vx, x0, uy, vy, y0] = matrix ?? [];
  const entries = Object.entries({
    256: [LONG, [rows[0].length]],
    257: [LONG, [rows.length]],
    258: [SHORT, [bits]],
    259: [SHORT, [1]],
    262: [SHORT, [1]],
    273: [LONG, [0]],
    277: [SHORT, [1]],
    278: [LONG, [rows.length]],
    279: [LONG, [data.length]],
    339: [SHORT, [format]],
    ...(matrix
      ? { 34264: [DOUBLE, [ux, vx, 0, x0, uy, vy, 0, y0, 0, 0, 0, 0, 0, 0, 0, 1]] }
      : { 33550: [DOUBLE, [cell, cell, 0]], 33922: [DOUBLE, [0, 0, 0, ...corner, 0]] }),
    ...(directory.length && { 34735: [SHORT, [1, 1, 0, directory.length / 4, ...directory]] }),
    ...(doubles.length && { 34736: [DOUBLE, doubles] }),
    ...(noData !== undefined && { 42113: [TEXT, String(noData)] }),
    ...tags,
  }).filter(([, entry]) => entry);
  const bytesOf = ([kind, values]) =>
    kind === TEXT ? Buffer.from(`${values}\0`) : encode({ 3: "Uint16", 4: "Uint32", 12: "Float64" }[kind], values);
  const long = entries.map(([, entry]) => bytesOf(entry)).filter(({ length }) => length > 4);
  let next = 8 + 2 + 12 * entries.length + 4;
  const dataStart = next + Buffer.concat(long).length;
  const fields = entries.map(([tag, entry]) => {
    const bytes = tag === "273" ? encode("Uint32", [dataStart]) : bytesOf(entry);
    const value =
      bytes.length > 4 ? encode("Uint32", [(next += bytes.length) - bytes.length]) : Buffer.concat([bytes], 4);
    return Buffer.concat([
      encode("Uint16", [tag, entry[0]]),
      encode("Uint32", [entry[0] === TEXT ? bytes.length : entry[1].length]),
      value,
    ]);
  });
  const header = [
    Buffer.from(big ? "MM" : "II"),
    encode("Uint16", [42]),
    encode("Uint32", [8]),
    encode("Uint16", [entries.length]),
  ];
  return Buffer.concat([...header, ...fields, Buffer.alloc(4), ...long, data]);
}

export const writeTiff = (rows, options) => writeFile(".tif", tiffBytes(rows, options));
export const rowsOf = (width, height, valueAt) =>
  Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, column) => valueAt(column, row)));

/** A new folder of files, by their paths in it. */
export function writeFolder(contents) {
  const root = join(folder, `folder${files++}`);
  mkdirSync(root);
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export function zipBytes(contents, options) {
  const entries = Object.entries(contents).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), options));
}

export const writeZip = (contents) => writeFile(".zip", zipBytes(contents));
/** A path with no file at it yet. */
export const newPath = (ending) => join(folder, `file${files++}${ending}`);

/** An ESRI ASCII grid, whose `corner` is the lower left one. */
export const asciiText = (rows, { corner = [0, 0], cell = 1, noData = -9999 } = {}) =>
  `ncols ${rows[0].length}\nnrows ${rows.length}\nxllcorner ${corner[0]}\nyllcorner ${corner[1]}\n` +
  `cellsize ${cell}\nNODATA_value ${noData}\n${rows.map((row) => `${row.join(" ")}\n`).join("")}`;

/** A raster's values as a file has them, with the northern row first. */
export const rowsIn = (raster) =>
  rowsOf(raster.width, raster.height, (column, row) => raster.get((raster.height - 1 - row) * raster.width + column));
