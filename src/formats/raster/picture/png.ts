// The PNG. With a palette, a cell has the number of its colour, as a map of classes needs.
import { decode } from "fast-png";
import { damaged, type FileContent, viewOf } from "../../input/input-file.js";
import { unpackBits } from "../common/samples.js";
import type { StoredRaster } from "../common/stored.js";
import { pictureOf, type Pixels } from "./pixels.js";

/** By the header's colour type. */
const BANDS = [1, 0, 3, 1, 2, 0, 4];

export function openRaster(content: FileContent): StoredRaster {
  const head = content.read(16, 13);
  const [width, height] = [viewOf(head).getUint32(0), viewOf(head).getUint32(4)];
  const [depth, colourType, , , isInterlaced] = head.subarray(8);
  // fast-png would take each pixel of these for a whole byte.
  if (isInterlaced && depth < 8)
    throw new Error("It is interlaced with fewer than 8 bits a pixel, which is not read. Save it without interlacing.");
  if (!BANDS[colourType]) throw damaged("its header is wrong");
  return pictureOf(width, height, BANDS[colourType], () => pixelsOf(content.read(0, content.size)));
}

function pixelsOf(bytes: Uint8Array): Pixels {
  let png;
  try {
    png = decode(bytes, { checkCrc: true });
  } catch (cause) {
    throw damaged(cause);
  }
  const { width, height, depth, channels, palette, transparency } = png;
  const samples = depth < 8 ? unpackBits(png.data as Uint8Array, height, width, depth) : (png.data as Uint8Array);
  const isClear = channels === 1 ? palette?.map((colour) => colour[3] === 0) : undefined;
  const isTransparent =
    channels % 2 === 0
      ? (at: number) => samples[at + channels - 1] === 0
      : isClear?.includes(true)
        ? (at: number) => isClear[samples[at]]
        : transparency && ((at: number) => transparency.every((value, i) => samples[at + i] === value));
  return { samples, channels, isTransparent };
}
