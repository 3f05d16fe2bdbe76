// TIFF's compressions. The two usual ones are here, as geotiff takes several times as long over them.
import type { BaseDecoder } from "geotiff";
import { binary, files } from "#host";
import type { Decoders } from "../../decoders.js";
import { lzwDecoder } from "./lzw.js";
import type { TiffImage } from "./tiff.js";

const [LZW, JPEG, DEFLATE, PACKBITS, OLD_DEFLATE, LERC, ZSTANDARD] = [5, 7, 8, 32773, 32946, 34887, 50000];
const OTHERS = [JPEG, PACKBITS, ZSTANDARD];
const decoders = new Map<number, new (parameters: object) => BaseDecoder>();
let lerc: Decoders["lerc"] | undefined;

/** Gives at least the block's `size` bytes, unless it is damaged. They are good until the next call. */
export type Decode = (packed: Uint8Array, size: number) => Uint8Array;

/** After this, the compressions of these images, or else of any, can be undone without waiting. */
export async function loadCodecs(images?: TiffImage[]): Promise<void> {
  if (lerc || images?.every((image) => ![LERC, ...OTHERS].includes(image.number("compression")!))) return;
  const { getDecoder } = await import("geotiff");
  // geotiff makes a decoder only asynchronously, so its classes are kept. They are not public, so its version is pinned.
  for (const code of OTHERS) decoders.set(code, (await getDecoder(code, {} as never)).constructor as never);
  lerc = await files.decoder("lerc");
}

/** `most` is the size of a whole block. */
export function decoderOf(image: TiffImage, most: number, compression = image.number("compression")!): Decode {
  if (compression === DEFLATE || compression === OLD_DEFLATE)
    return (packed) => binary.inflate("zlib", packed, most, most + 2 ** 16);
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
function lercDecoder(image: TiffImage, most: number): Decode {
  const outer = [undefined, DEFLATE, ZSTANDARD][image.numbers("lerc")?.[1] ?? 0];
  const bands = image.number("planar") === 2 ? 1 : (image.number("samples") ?? 1);
  const unwrap = outer && decoderOf(image, 2 * most, outer);
  return (packed, size) => {
    const bytes = unwrap ? unwrap(packed, size) : packed;
    const { pixels, mask, width, height } = lerc!.decode(bytes, { returnInterleaved: true });
    const [samples] = pixels;
    const stride = samples.length / (width * height);
    if (stride === bands - 1) return withAlpha(samples, stride, mask);
    for (let cell = 0; mask && (cell = mask.indexOf(0, cell)) >= 0; cell++)
      samples.fill(NaN, cell * stride, (cell + 1) * stride);
    return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  };
}

/** Where alpha is only 0 or 255, LERC keeps it as its mask, and not as a band. */
function withAlpha(samples: ArrayLike<number>, stride: number, mask: Uint8Array | null): Uint8Array {
  const bytes = new Uint8Array((samples.length / stride) * (stride + 1));
  for (let cell = 0, from = 0, to = 0; to < bytes.length; cell++, from += stride, to += stride + 1) {
    if (mask?.[cell] === 0) continue;
    for (let i = 0; i < stride; i++) bytes[to + i] = samples[from + i];
    bytes[to + stride] = 255;
  }
  return bytes;
}
