// The host's work on bytes in a browser. A bundle without the formats leaves it out.
import { Gunzip, Inflate, Unzlib, zlibSync } from "fflate";
import type { Binary } from "../formats/input/binary.js";

/** Deflate packs at most 1032 to 1, so each step gives at most some 17 MB. */
const STEP = 2 ** 14;

export const binary: Binary = {
  inflate(wrapper, packed, size, limit) {
    let bytes = new Uint8Array(size);
    let length = 0;
    const stream = new { gzip: Gunzip, zlib: Unzlib, none: Inflate }[wrapper]((part: Uint8Array) => {
      const end = length + part.length;
      if (end > limit) throw new RangeError(`it unpacks to more than ${limit} bytes`);
      if (end > bytes.length) {
        const earlier = bytes;
        (bytes = new Uint8Array(Math.min(2 * end, limit))).set(earlier);
      }
      bytes.set(part, length);
      length = end;
    });
    for (let at = 0; at < packed.length; at += STEP)
      stream.push(packed.subarray(at, at + STEP), at + STEP >= packed.length);
    return bytes.subarray(0, length);
  },
  deflate: (bytes, level) => zlibSync(bytes, { level }),
  latin1: (bytes) => bytes.reduce((text, byte) => text + String.fromCharCode(byte), ""),
  isAscii: (bytes) => bytes.every((byte) => byte < 128),
  isUtf8(bytes) {
    try {
      new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      return true;
    } catch {
      return false;
    }
  },
};
