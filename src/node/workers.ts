// The host's workers in Node, each part loaded at its first use.
import { availableParallelism } from "node:os";
import type { Workers } from "../core/workers.js";

export const workers: Workers = {
  cores: availableParallelism,
  startOnThreads: async (...given) => (await import("./parallel/lead.js")).leadThreads(...given),
  experiments: () => import("./experiment/services.js"),
};
