// The host's files in Node.
import type { Files } from "../../core/files.js";
import { packWritten, restoreWritten } from "../outputs/written.js";

export const files: Files = {
  reader: () => import("../../formats/read.js"),
  writer: () => import("./save.js"),
  readWhole: async (path) => (await import("node:fs/promises")).readFile(path),
  writeWhole: async (path, data) => (await import("./write.js")).writeWhole(path, data),
  hashesOf: async (paths, readAt) => (await import("./input-hashes.js")).hashesOf(paths, readAt),
  openOutputs: async (...given) => (await import("../outputs/run-files.js")).RunFiles.open(...given),
  packWritten,
  restoreWritten,
};
