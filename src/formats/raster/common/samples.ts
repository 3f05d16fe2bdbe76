// Turns the bytes of a raster file into numbers.
import { viewOf } from "../../input/input-file.js";

export type Samples =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** Turns samples of `size` bytes from big-endian to little-endian. */
export function swapBytes(bytes: Uint8Array, size: number): void {
  const view = viewOf(bytes);
  const end = bytes.length;
  if (size === 2) for (let at = 0; at < end; at += 2) view.setUint16(at, view.getUint16(at), true);
  else if (size === 4) for (let at = 0; at < end; at += 4) view.setInt32(at, view.getInt32(at), true);
  else
    for (let at = 0; at < end; at += 8) {
      const high = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + 4), true);
      view.setInt32(at + 4, high, true);
    }
}

/** Samples of any width, highest bit first, with each row starting on a byte. */
export function unpackBits(bytes: Uint8Array, rows: number, length: number, bits: number): Samples {
  const samples = new Uint32Array(rows * length);
  for (let row = 0, i = 0; row < rows; row++)
    for (let bit = 0, start = (row * bytes.length) / rows; bit < length * bits; i++) {
      let value = 0;
      for (const end = bit + bits; bit < end; bit++)
        value = (value << 1) | ((bytes[start + (bit >> 3)] >> (7 - (bit & 7))) & 1);
      samples[i] = value;
    }
  return samples;
}

/** Fills `cells` with samples that are `stride` apart. */
export function pick(samples: Samples, from: number, stride: number, cells: Samples): void {
  if (stride === 1) return cells.set(samples.subarray(from, from + cells.length));
  for (let i = 0, { length } = cells; i < length; i++, from += stride) cells[i] = samples[from];
}
