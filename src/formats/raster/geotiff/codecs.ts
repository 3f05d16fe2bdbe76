import { createRequire } from "node:module";
import { inflateSync } from "node:zlib";
import type { BaseDecoder } from "geotiff";
import { lzwDecoder } from "./lzw.js";
import type { Image } from "./tiff.js";

// TIFF's compressions. The two usual ones are here, as geotiff takes several times as long over them.

const [LZW, JPEG, DEFLATE, PACKBITS, OLD_DEFLATE, LERC, ZSTANDARD] = [5, 7, 8, 32773, 32946, 34887, 50000];
const OTHERS = [JPEG, PACKBITS, ZSTANDARD];
const decoders = new Map<number, new (parameters: object) => BaseDecoder>();

/** Gives at least the block's `size` bytes, unless it is damaged. They are good until the next call. */
export type Decode = (packed: Buffer, size: number) => Uint8Array;

export const needsCodecs = (compression: number): boolean => compression === LERC || OTHERS.includes(compression);

/** After this, every compression can be undone without waiting. */
export async function loadCodecs(): Promise<void> {
  const { getDecoder } = await import("geotiff");
  for (const code of OTHERS) decoders.set(code, (await getDecoder(code, {} as never)).constructor as never);
}

/** `most` is the size of a whole block. */
export function decoderOf(image: Image, most: number, compression = image.number("compression")!): Decode {
  if (compression === DEFLATE || compression === OLD_DEFLATE)
    // One chunk with a byte to spare is neither copied nor followed by another.
    return (packed) => inflateSync(packed, { chunkSize: Math.max(most + 1, 64), maxOutputLength: most + 2 ** 16 });
  if (compression === LZW) return lzwDecoder(most);
  if (compression === LERC) return lercDecoder(image, most);
  const Decoder = decoders.get(compression);
  if (!Decoder)
    throw new Error(
      `Its compression, number ${compression}, is not read. Convert it: gdal_translate -co COMPRESS=DEFLATE.`,
    );
  const decoder = new Decoder({ JPEGTables: image.bytes("jpegTables") });
  return (packed) => new Uint8Array(decoder.decodeBlock(new Uint8Array(packed).buffer) as ArrayBuffer);
}

/** geotiff drops the mask in which LERC keeps NaN, so that such cells would read as 0. */
function lercDecoder(image: Image, most: number): Decode {
  const outer = [undefined, DEFLATE, ZSTANDARD][image.numbers("lerc")?.[1] ?? 0];
  const unwrap = outer && decoderOf(image, 2 * most, outer);
  const lerc = createRequire(import.meta.url)("lerc") as {
    decode(bytes: ArrayBuffer, options: object): { pixels: Float32Array[]; mask: Uint8Array | null };
  };
  return (packed, size) => {
    const bytes = new Uint8Array(unwrap ? unwrap(packed, size) : packed);
    const { pixels, mask } = lerc.decode(bytes.buffer, { returnPixelInterleavedDims: true });
    const [samples] = pixels;
    const stride = samples.length / (mask?.length ?? 1);
    mask?.forEach((hasData, cell) => hasData || samples.fill(NaN, cell * stride, (cell + 1) * stride));
    return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  };
}
