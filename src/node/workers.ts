// The host's workers in Node, each part loaded at its first use.
import { availableParallelism } from "node:os";
import type { Workers } from "../core/workers.js";
import { IS_BUNDLED } from "./closures/packages.js";

export const workers: Workers = {
  cores: availableParallelism,
  startOnThreads: async (...given) => {
    if (IS_BUNDLED)
      throw new Error(
        "`workers` cannot be used in a bundle, where a model cannot be sent. Leave Biotope out of the bundle.",
      );
    return (await import("./parallel/lead.js")).leadThreads(...given);
  },
  experiments: () => import("./experiment/services.js"),
};
