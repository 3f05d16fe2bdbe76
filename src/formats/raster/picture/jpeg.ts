// The JPEG, through MozJPEG, which gives the same pixels as GDAL's libjpeg.
import mozjpeg from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import { files } from "#host";
import { damaged, type FileContent, viewOf } from "../../input/input-file.js";
import type { StoredRaster } from "../common/stored.js";
import { pictureOf, type Pixels } from "./pixels.js";

interface Decoder {
  decode(bytes: Uint8Array, turnsUpright: boolean): { data: Uint8ClampedArray };
}

let decoder: Decoder | undefined;
/** It goes on past damage with grey pixels, and only prints a line. */
const complaints: string[] = [];
const HARMLESS = /extraneous bytes before marker|unknown JFIF revision|Invalid SOS parameters/i;

export async function prepare(): Promise<void> {
  if (decoder) return;
  // The package's own entry would fetch this file, and can only decode asynchronously. So its version is pinned.
  const wasmBinary = await files.readPackaged("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm");
  const start = mozjpeg as unknown as (options: object) => Promise<Decoder>;
  decoder = await start({ wasmBinary, printErr: (line: string) => complaints.push(line) });
}

export function openRaster(content: FileContent): StoredRaster {
  // Each segment has a marker and a length. That of the frame is one of 0xc0 to 0xcf, less three.
  let at = 2;
  for (let head; (head = content.read(at, 4))[1] >> 4 !== 0xc || [0xc4, 0xc8, 0xcc].includes(head[1]);) {
    if (head[0] !== 0xff) throw damaged("its header is wrong");
    at += head[1] === 0xff ? 1 : 2 + viewOf(head).getUint16(2);
  }
  const frame = viewOf(content.read(at + 4, 6));
  const [bits, bands] = [frame.getUint8(0), frame.getUint8(5)];
  if (bits !== 8 || (bands !== 1 && bands !== 3))
    throw new Error("It is in CMYK, or has more than 8 bits. Save it in RGB, or convert it as gdal_translate does.");
  return pictureOf(frame.getUint16(3), frame.getUint16(1), bands, () => pixelsOf(content.read(0, content.size)));
}

function pixelsOf(bytes: Uint8Array): Pixels {
  complaints.length = 0;
  let data;
  try {
    ({ data } = decoder!.decode(bytes, false));
  } catch (cause) {
    throw damaged(complaints.at(-1) ?? cause);
  }
  const harm = complaints.find((line) => !HARMLESS.test(line));
  if (harm) throw damaged(harm);
  return { samples: new Uint8Array(data.buffer, data.byteOffset, data.length), channels: 4 };
}
