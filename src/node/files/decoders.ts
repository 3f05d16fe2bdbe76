// Loads the decoders in WebAssembly from their packages.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { messageOf } from "../../core/util/errors.js";
import type { Decoders } from "../../formats/decoders.js";

const { resolve } = createRequire(import.meta.url);

interface MozJpeg {
  decode(bytes: Uint8Array, turnsUpright: boolean): { data: Uint8ClampedArray };
}

export const LOADERS: { [Name in keyof Decoders]: () => Promise<Decoders[Name]> } = {
  gdal: async () => (await import("./gdal.js")).loadGdal(),

  async lerc() {
    const lerc = await import("lerc");
    await lerc.load({ locateFile: () => resolve("lerc/lerc-wasm.wasm") });
    return lerc;
  },

  // The package's own entry would fetch its file, and decodes only asynchronously. So its version is pinned.
  async jpeg() {
    const start = (await import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js")).default as unknown;
    let complaints: string[] = [];
    const mozjpeg = await (start as (options: object) => Promise<MozJpeg>)({
      wasmBinary: readFileSync(resolve("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm")),
      printErr: (line: string) => complaints.push(line),
    });
    return {
      decode(bytes) {
        complaints = [];
        try {
          const { data } = mozjpeg.decode(bytes, false);
          return { pixels: new Uint8Array(data.buffer, data.byteOffset, data.length), complaints };
        } catch (cause) {
          return { complaints: [...complaints, messageOf(cause)] };
        }
      },
    };
  },
};
