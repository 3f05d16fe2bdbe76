// The host's files in Node.
import { isAddress } from "../../core/util/address.js";
import type { Files } from "../../core/files.js";
import { packWritten, restoreWritten } from "../outputs/written.js";

export const files: Files = {
  async reader(source) {
    if (isAddress(source)) return new (await import("../postgres/reader.js")).DatabaseReader();
    const [{ FileReader }, { disk }] = await Promise.all([import("../../formats/reader.js"), import("./disk.js")]);
    return FileReader.over(disk);
  },
  writer: () => import("./save.js"),
  sqlite: () => import("./sqlite.js"),
  decoder: async (name) => (await import("./decoders.js")).LOADERS[name](),
  async readWhole(path) {
    if (isAddress(path)) throw new Error("A database holds no checkpoint. Give the path of a file.");
    return (await import("node:fs/promises")).readFile(path);
  },
  writeWhole: async (path, data) => (await import("./write.js")).writeWhole(path, data),
  hashesOf: async (paths, readAt) => (await import("./input-hashes.js")).hashesOf(paths, readAt),
  openOutputs: async (...given) => (await import("../outputs/run-files.js")).RunFiles.open(...given),
  packWritten,
  restoreWritten,
};
