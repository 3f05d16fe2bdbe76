// Turns the strips or tiles of a TIFF into rows of numbers.
import { type Decode, decoderOf } from "./codecs.js";
import { checkBytes, damaged } from "../../input/input-file.js";
import { pick, type Samples, swapBytes, unpackBits } from "../common/samples.js";
import type { CellArea, PutCells } from "../common/stored.js";
import type { TiffImage } from "./tiff.js";

const [UNSIGNED, SIGNED, FLOAT] = [1, 2, 3];
type View = new (buffer: ArrayBufferLike, offset: number, length: number) => Samples;
const VIEWS = {
  [UNSIGNED]: { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array },
  [SIGNED]: { 8: Int8Array, 16: Int16Array, 32: Int32Array },
  [FLOAT]: { 32: Float32Array, 64: Float64Array },
} as Record<number, Record<number, View | undefined> | undefined>;
/** A strip that is not compressed may be the whole image, so it is read in pieces. */
const BYTES_AT_ONCE = 2 ** 20;

/** Reads the blocks that touch `area`. Those that the file leaves out are filled with `absent`. */
export function readBlocks(image: TiffImage, band: number, area: CellArea, absent: number, put: PutCells): void {
  const { width, height, blockWidth, blockHeight, across, down, planes, stride, bits, rowBytes, offsets, lengths } =
    blockLayoutOf(image);
  const [left, top, right, bottom] = area;
  const isPacked = (image.number("compression") ?? 1) !== 1;
  if (isPacked) checkBytes("One block of it", rowBytes * blockHeight);
  const decode = isPacked ? decoderOf(image, rowBytes * blockHeight) : undefined;
  const rowsAtOnce = isPacked ? blockHeight : Math.ceil(BYTES_AT_ONCE / rowBytes);
  const samplesOf = samplerOf(image, bits, blockWidth * stride, stride);
  const [plane, sample] = planes > 1 ? [band, 0] : [0, band];
  const isYCbCr = image.number("photometric") === 6 && stride === 3;
  const line = new Float64Array(Math.min(blockWidth, right - left));
  let spare: Uint8Array | undefined;

  for (let y = top - (top % blockHeight); y < bottom; y += blockHeight)
    for (let x = left - (left % blockWidth); x < right; x += blockWidth) {
      const index = (plane * down + y / blockHeight) * across + x / blockWidth;
      const [from, end] = [Math.max(x, left), Math.min(y + blockHeight, bottom, height)];
      const count = Math.min(x + blockWidth, right, width) - from;
      const part = line.subarray(0, count);
      for (let first = Math.max(y, top); first < end; first += rowsAtOnce) {
        const [skip, rows] = [(first - y) * rowBytes, Math.min(rowsAtOnce, end - first)];
        const size = skip + rows * rowBytes;
        if (lengths[index] === 0) {
          for (let row = first; row < first + rows; row++) put(row, from, part.fill(absent));
          continue;
        }
        const [offset, length] = decode ? [offsets[index], lengths[index]] : [offsets[index] + skip, size - skip];
        const stored = image.content.read(offset, length, spare);
        if (length > (spare?.length ?? 0)) spare = new Uint8Array(length);
        const bytes = decode ? unpacked(decode, stored, size).subarray(skip, size) : stored;
        if (bytes.length < size - skip || (!decode && lengths[index] < size))
          throw damaged("a block has too few cells");
        const samples = samplesOf(bytes, rows);
        for (let row = 0; row < rows; row++) {
          const start = (row * blockWidth + from - x) * stride;
          if (isYCbCr) toColour(samples, start, sample, part);
          else if (stride > 1) pick(samples, start + sample, stride, part);
          put(first + row, from, stride > 1 ? part : samples.subarray(start, start + count));
        }
      }
    }
}

interface BlockLayout extends Record<
  "width" | "height" | "blockWidth" | "blockHeight" | "across" | "down" | "planes" | "stride" | "bits" | "rowBytes",
  number
> {
  offsets: Float64Array;
  lengths: Float64Array;
}

/** Throws where the blocks that the file lists cannot hold the image, or lie past its end. */
export function blockLayoutOf(image: TiffImage): BlockLayout {
  const [width = 0, height = 0, samples = 1, bits = 1] = (["width", "height", "samples", "bits"] as const).map(
    image.number,
  );
  const blockWidth = image.number("tileWidth") ?? width;
  const blockHeight = image.number("tileHeight") ?? Math.min(image.number("rowsPerStrip") || height, height);
  const [planes, stride] = image.number("planar") === 2 ? [samples, 1] : [1, samples];
  const [across, down] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
  const offsets = image.numbers("tileOffsets") ?? image.numbers("stripOffsets");
  const lengths = image.numbers("tileLengths") ?? image.numbers("stripLengths");
  const blocks = across * down * planes;
  if (!offsets || !lengths || !(blocks > 0 && Math.min(offsets.length, lengths.length) >= blocks))
    throw damaged(`it lists too few blocks for ${width} × ${height} cells`);
  image.content.read(
    offsets.reduce((end, offset, i) => Math.max(end, offset + (lengths[i] ?? 0)), 0),
    0,
  );
  const rowBytes = Math.ceil((blockWidth * stride * bits) / 8);
  return { width, height, blockWidth, blockHeight, across, down, planes, stride, bits, rowBytes, offsets, lengths };
}

function unpacked(decode: Decode, stored: Uint8Array, size: number): Uint8Array {
  try {
    return decode(stored, size);
  } catch (cause) {
    throw damaged(cause);
  }
}

/** How to get numbers from whole rows of `length` samples, whose bytes it may change. */
function samplerOf(
  image: TiffImage,
  bits: number,
  length: number,
  stride: number,
): (bytes: Uint8Array, rows: number) => Samples {
  const format =
    (image.number("sampleFormat") ?? UNSIGNED) === 4 ? UNSIGNED : (image.number("sampleFormat") ?? UNSIGNED);
  const [predictor = 1, size] = [image.number("predictor"), bits / 8];
  const mayBeShared = (predictor > 1 || !image.little) && (image.number("compression") ?? 1) === 1;
  const View = VIEWS[format]?.[bits];
  if (!View && format === UNSIGNED && bits < 32 && bits !== 24)
    return (bytes, rows) => unpackBits(bytes, rows, length, bits);
  if (
    image.numbers("bits")?.some((other) => other !== bits) ||
    !(View || (format === FLOAT ? bits === 16 : format < FLOAT && bits === 64))
  )
    throw new Error("Its cells are complex numbers, or of an unusual size. Convert it: gdal_translate -ot Float64.");
  return (given, rows) => {
    // Undone in place, so bytes that others may read again are copied, as are those that a typed array cannot start at.
    const bytes = mayBeShared || given.byteOffset % size !== 0 ? new Uint8Array(given) : given;
    const [{ buffer, byteOffset }, count] = [bytes, rows * length];
    if (predictor === 3) undoFloatPredictor(bytes, length, size, stride);
    else if (!image.little && size > 1) swapBytes(bytes, size);
    if (predictor === 2 && bits === 64) addUp(new BigUint64Array(buffer, byteOffset, count) as never, length, stride);
    else if (predictor === 2) addUp(new VIEWS[SIGNED]![bits]!(buffer, byteOffset, count), length, stride);
    if (View) return new View(buffer, byteOffset, count);
    if (bits === 16) return Float32Array.from(new Uint16Array(buffer, byteOffset, count), fromHalf);
    return Float64Array.from(
      new (format === SIGNED ? BigInt64Array : BigUint64Array)(buffer as ArrayBuffer, byteOffset, count),
      Number,
    );
  };
}

/** Each sample is stored as its difference from the one `stride` before it in its row. */
function addUp(samples: Samples, length: number, stride: number): void {
  for (let start = 0; start < samples.length; start += length)
    for (let i = start + stride, end = start + length; i < end; i++) samples[i] += samples[i - stride];
}

/** A row holds the highest bytes of all its samples, then the next, and so on, as differences. */
function undoFloatPredictor(bytes: Uint8Array, length: number, size: number, stride: number): void {
  const row = new Uint8Array(length * size);
  for (let start = 0; start < bytes.length; start += row.length) {
    row.set(bytes.subarray(start, start + row.length));
    for (let first = 0; first < stride; first++)
      for (let place = 0, sum = 0; place < size; place++)
        for (
          let i = place * length + first, end = (place + 1) * length, to = start + first * size + size - 1 - place;
          i < end;
          i += stride, to += stride * size
        )
          bytes[to] = sum = (sum + row[i]) & 255;
  }
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1 + fraction) * 2 ** (exponent - 15)
        : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

/** Red, green or blue, from the brightness and two tints that JPEG stores. */
function toColour(samples: Samples, start: number, colour: number, out: Float64Array): void {
  const [blue, red] = [
    [0, 1.402],
    [-0.344136, -0.714136],
    [1.772, 0],
  ][colour];
  for (let i = 0, at = start; i < out.length; i++, at += 3)
    out[i] = Math.max(
      0,
      Math.min(255, Math.round(samples[at] + blue * (samples[at + 1] - 128) + red * (samples[at + 2] - 128))),
    );
}
