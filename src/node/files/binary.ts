// The host's work on bytes in Node.
import { Buffer, isAscii, isUtf8 } from "node:buffer";
import type { Binary } from "../../formats/input/binary.js";

const INFLATE = { gzip: "gunzipSync", zlib: "inflateSync", none: "inflateRawSync" } as const;
/** Loaded at its first use, since `import "biotope"` reaches this file. */
const zlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");

export const binary: Binary = {
  inflate(wrapper, packed, size, limit) {
    // One chunk with a byte to spare is neither copied nor followed by another.
    const bytes = zlib()[INFLATE[wrapper]](packed, { chunkSize: Math.max(size + 1, 64), maxOutputLength: limit });
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  },
  deflate: (bytes, level) => zlib().deflateSync(bytes, { level }),
  latin1: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1"),
  isAscii,
  isUtf8,
};
