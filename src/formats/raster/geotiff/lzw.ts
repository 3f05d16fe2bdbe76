// TIFF's LZW. Every code stands for a stretch of bytes that is in the output already, since the 256 single bytes are put
// before it. That leaves one path through the loop, with no branch for the processor to guess.

const CLEAR = 256;
const END = 257;
const FIRST_FREE = 258;
const CODES = 4096;
/** Where the output starts. */
const START = 256;

/** Gives up to `size` bytes of a block of at most `most`. They are good until the next call. */
export function lzwDecoder(most: number): (packed: Uint8Array, size: number) => Uint8Array {
  // The last code's stretch is copied whole.
  const out = new Uint8Array(START + most + CODES + 8);
  const [starts, lengths] = [new Int32Array(CODES + 1), new Int32Array(CODES + 1).fill(1)];
  for (let byte = 0; byte < 256; byte++) out[byte] = starts[byte] = byte;
  const words = new DataView(out.buffer);
  let padded = new Uint8Array(0);
  return (packed, size) => {
    if (padded.length < packed.length + 4) padded = new Uint8Array(packed.length + 2 ** 12);
    padded.set(packed);
    return out.subarray(
      START,
      expand(new DataView(padded.buffer), packed.length, words, START + size, starts, lengths),
    );
  };
}

/** Returns where the output ends. */
function expand(
  input: DataView,
  length: number,
  out: DataView,
  limit: number,
  starts: Int32Array,
  lengths: Int32Array,
): number {
  let at = START;
  let width = 9;
  let next = FIRST_FREE;
  for (let byte = 0, bit = 0; at < limit;) {
    const code = (input.getInt32(byte) << bit) >>> (32 - width);
    bit += width;
    if (bit > 8 * (length - byte)) break;
    byte += bit >> 3;
    bit &= 7;
    if (code >> 1 === CLEAR >> 1 || code >= next) {
      if (code === END || code >= next) break;
      width = 9;
      next = FIRST_FREE;
      continue;
    }
    const from = starts[code];
    const count = lengths[code];
    out.setInt32(at, out.getInt32(from, true), true);
    for (let i = 4; i < count; i += 4) out.setInt32(at + i, out.getInt32(from + i, true), true);
    // The newest code ends with the byte that has only now been written.
    if (from + count > at) out.setUint8(at + count - 1, out.getUint8(at));
    starts[next] = at;
    lengths[next] = count + 1;
    at += count;
    if (next < CODES && ++next >> width && width < 12) width++;
  }
  return at;
}
