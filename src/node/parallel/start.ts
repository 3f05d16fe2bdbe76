import { checkOptions, checkWhole } from "../../core/util/errors.js";
import { checkDefaults } from "../../core/engine/outer/defaults.js";
import { start, type ModelStarter } from "../../core/engine/start/start.js";

/** On this thread, with more threads if it is given `workers`. */
export const startOnWorkers: ModelStarter = async (plan, options) => {
  checkOptions("start", options, ["seed", "params", "workers"]);
  checkDefaults(plan, Object.entries(options.params ?? {}));
  if (checkWhole("`workers`", options.workers ?? 1, 1) === 1) return start(plan, options, { starter: startOnWorkers });
  return (await import("./lead.js")).leadThreads(plan, options, startOnWorkers);
};
