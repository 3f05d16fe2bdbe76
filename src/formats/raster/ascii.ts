// The ESRI ASCII grid.
import { binary } from "#host";
import type { SquareGeometry } from "../../core/geo/cells/squares.js";
import { describe } from "../../core/util/errors.js";
import { prjWriter } from "../crs/prj-file.js";
import type { ByteOutput, Destination } from "../format.js";
import { type FileContent, COPY_AGAIN, headOf } from "../input/input-file.js";
import { ASCII_KEYS, ASCII_SIGNATURE } from "./common/signatures.js";
import { numberOf, type PutCells, type StoredRaster } from "./common/stored.js";
import { writeRows } from "./common/write.js";

const BYTES_AT_ONCE = 2 ** 20;
const POWERS = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

export function openRaster(content: FileContent): StoredRaster {
  const head = headOf(content, 4096);
  const line = new RegExp(`(?:\xef\xbb\xbf)?\\s*(${ASCII_KEYS})[ \\t]+(\\S+)`, "iy");
  const header = new Map<string, number>();
  let start = (line.lastIndex = ASCII_SIGNATURE.exec(head)!.index);
  for (let match; (match = line.exec(head)); start = line.lastIndex)
    header.set(
      match[1]
        .toLowerCase()
        .replace("centre", "center")
        .replace(/(?<=nodata).*/, ""),
      numberOf(match[2]),
    );
  const item = (...keys: string[]): number => {
    const value = header.get(keys.find((key) => header.has(key))!);
    if (Number.isFinite(value)) return value!;
    throw new Error(`Its header has no line with "${keys[0]}" and a number. Add one, or export it again.`);
  };
  const [width, height] = [item("ncols"), item("nrows")];
  const [dx, dy] = [item("cellsize", "dx", "xdim"), item("cellsize", "dy", "ydim")];
  const west = item("xllcorner", "xllcenter") - (header.has("xllcorner") ? 0 : dx / 2);
  const south = item("yllcorner", "yllcenter") - (header.has("yllcorner") ? 0 : dy / 2);
  if (![width, height].every((count) => Number.isInteger(count) && count > 0) || !(dx > 0 && dy > 0))
    throw new Error(`Its header gives ${width} × ${height} cells of ${dx} × ${dy}. Mend it, or export it again.`);
  return {
    width,
    height,
    bands: 1,
    placement: { x0: west, y0: south + height * dy, ux: dx, uy: 0, vx: 0, vy: -dy },
    coding: () => ({ noData: header.get("nodata") }),
    check() {
      if (2 * width * height > content.size - start)
        throw new Error(`It is cut short: ${content.size} bytes cannot hold ${width} × ${height} cells. ${COPY_AGAIN}`);
    },
    read: (_band, _area, put) => readRows(content, start, width, height, put),
  };
}

/** Rows need not keep to lines, so only the count of values can show that the header is wrong. */
function readRows(content: FileContent, start: number, width: number, height: number, put: PutCells): void {
  const spare = new Uint8Array(Math.min(BYTES_AT_ONCE, content.size));
  const numbers = new Float64Array(Math.ceil(spare.length / 2));
  let count = 0;
  for (let at = start; at < content.size;) {
    const bytes = content.read(at, Math.min(spare.length, content.size - at), spare);
    let end = bytes.length;
    if (at + end < content.size) end = bytes.findLastIndex((byte) => byte <= 32) + 1 || end;
    const found = parseNumbers(bytes, end, numbers, (word, index) => {
      const [row, column] = [Math.floor((count + index) / width) + 1, ((count + index) % width) + 1];
      throw new Error(
        `Row ${row} has ${describe(word.slice(0, 30))} in column ${column}, which is not a number. Mend it, or export it again.`,
      );
    });
    for (let i = 0, length; i < found; i += length, count += length) {
      length = Math.min(width - (count % width), found - i);
      put(Math.floor(count / width), count % width, numbers.subarray(i, i + length));
    }
    at += end;
  }
  if (count !== width * height)
    throw new Error(
      `It has ${count} values, but its header gives ${width} × ${height} cells. It is cut short, or the header is wrong. ${COPY_AGAIN}`,
    );
}

/** Returns how many it put in `out`. */
function parseNumbers(
  bytes: Uint8Array,
  end: number,
  out: Float64Array,
  refuse: (word: string, index: number) => never,
): number {
  let count = 0;
  let text: string | undefined;
  for (let at = 0; at < end; at++) {
    if (bytes[at] <= 32) continue;
    const start = at;
    const isNegative = bytes[at] === 45;
    let whole = 0;
    let point = -1;
    let isPlain = true;
    if (isNegative) at++;
    const first = at;
    for (let byte; at < end && (byte = bytes[at]) > 32; at++) {
      if (byte >= 48 && byte <= 57) whole = whole * 10 + (byte - 48);
      else if (byte === 46 && point < 0) point = at;
      else isPlain = false;
    }
    // With up to 15 digits both numbers are exact, so their quotient is rounded rightly.
    const digits = at - first - (point < 0 ? 0 : 1);
    if (isPlain && digits > 0 && digits <= 15) {
      out[count++] = (isNegative ? -whole : whole) / POWERS[point < 0 ? 0 : at - point - 1];
      continue;
    }
    const word = (text ??= binary.latin1(bytes.subarray(0, end))).slice(start, at);
    const value = isPlain ? +word : numberOf(word);
    if (value !== value && !/^([-+]?nan|na|null|\*|-?1\.#(qnan|ind)0*)$/i.test(word)) refuse(word, count);
    out[count++] = value;
  }
  return count;
}

export function writeRaster(to: Destination, cells: SquareGeometry, values: Float64Array): void {
  const writePrj = prjWriter(to, cells.projection);
  to.write((output) => writeAscii(output, cells, values));
  writePrj();
}

function writeAscii(output: ByteOutput, cellGeometry: SquareGeometry, values: Float64Array): void {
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
