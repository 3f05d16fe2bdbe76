// Reads cells that are written as text, parted by spaces.
import { binary } from "#host";
import { describe } from "../../../core/util/errors.js";
import { COPY_AGAIN, type FileContent } from "../../input/input-file.js";
import { numberOf, type PutCells } from "./stored.js";

const BYTES_AT_ONCE = 2 ** 20;
const POWERS = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

export function checkTextHolds(content: FileContent, start: number, width: number, height: number): void {
  if (2 * width * height - 1 > content.size - start)
    throw new Error(`It is cut short: ${content.size} bytes cannot hold ${width} × ${height} cells. ${COPY_AGAIN}`);
}

/** Rows need not keep to lines, so only the count of values can show that the header is wrong. */
export function readRows(content: FileContent, start: number, width: number, height: number, put: PutCells): void {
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
