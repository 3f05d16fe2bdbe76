// A TIFF's tags. geotiff reads them too, but only asynchronously, which a tick cannot wait for.
import { binary } from "#host";
import { type FileContent, damaged, viewOf } from "../../input/input-file.js";

export const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  samples: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  planar: 284,
  predictor: 317,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  pixelScale: 33550,
  tiePoints: 33922,
  matrix: 34264,
  geoKeys: 34735,
  geoDoubles: 34736,
  geoText: 34737,
  metadata: 42112,
  noData: 42113,
  lerc: 50674,
};
export type Tag = keyof typeof TAGS;

/** Enough for an image, its overviews and their masks. */
const MAX_IMAGES = 64;

type Getter = (view: DataView, at: number, little: boolean) => number;
const BYTE: [number, Getter] = [1, (view, at) => view.getUint8(at)];
const SHORT: [number, Getter] = [2, (view, at, little) => view.getUint16(at, little)];
const LONG: [number, Getter] = [4, (view, at, little) => view.getUint32(at, little)];
const LONG8: [number, Getter] = [8, (view, at, little) => Number(view.getBigUint64(at, little))];
/** The size of each type of field, and how to read it. */
const FIELDS: Record<number, [number, Getter]> = {
  ...{ 1: BYTE, 2: BYTE, 3: SHORT, 4: LONG, 7: BYTE, 8: SHORT, 9: LONG, 16: LONG8 },
  11: [4, (view, at, little) => view.getFloat32(at, little)],
  12: [8, (view, at, little) => view.getFloat64(at, little)],
};

export interface TiffImage {
  readonly content: FileContent;
  readonly little: boolean;
  bytes(tag: Tag): Uint8Array | undefined;
  text(tag: Tag): string | undefined;
  numbers(tag: Tag): Float64Array | undefined;
  number(tag: Tag): number | undefined;
}

export function* imagesOf(content: FileContent): Generator<TiffImage> {
  const head = content.read(0, 8);
  const little = head[0] === 0x49;
  const isBig = head[little ? 2 : 3] === 43;
  const [[wide, pointer], [countSize, count]] = isBig ? [LONG8, LONG8] : [LONG, SHORT];
  const entrySize = 4 + 2 * wide;

  let next = pointer(viewOf(content.read(wide, wide)), 0, little);
  if (next === 0) throw damaged("it has no image");
  for (let images = 0; next > 0 && images < MAX_IMAGES; images++) {
    const entries = Math.min(count(viewOf(content.read(next, countSize)), 0, little), 2 ** 16);
    const table = content.read(next + countSize, entries * entrySize + wide);
    const view = viewOf(table);
    const places = new Map<number, number>();
    for (let at = 0; at < entries * entrySize; at += entrySize) places.set(view.getUint16(at, little), at);
    next = pointer(view, entries * entrySize, little);

    const fieldOf = (tag: Tag): [number, Getter] => {
      const field = FIELDS[view.getUint16(places.get(TAGS[tag])! + 2, little)];
      if (!field) throw damaged(`tag ${TAGS[tag]} has a wrong type`);
      return field;
    };
    const bytes = (tag: Tag): Uint8Array | undefined => {
      const at = places.get(TAGS[tag]);
      if (at === undefined) return undefined;
      const [length, value] = [fieldOf(tag)[0] * pointer(view, at + 4, little), at + 4 + wide];
      return length <= wide
        ? table.subarray(value, value + length)
        : content.read(pointer(view, value, little), length);
    };
    const numbers = (tag: Tag): Float64Array | undefined => {
      const stored = bytes(tag);
      if (!stored) return undefined;
      const [[size, get], values] = [fieldOf(tag), viewOf(stored)];
      return new Float64Array(stored.length / size).map((_, i) => get(values, i * size, little));
    };
    const text = (tag: Tag): string | undefined => (places.has(TAGS[tag]) ? binary.latin1(bytes(tag)!) : undefined);
    yield { content, little, bytes, text, numbers, number: (tag) => numbers(tag)?.[0] };
  }
}
