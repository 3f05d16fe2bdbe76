// Starts a model on this thread, or on as many as its options ask for.
import { workers } from "#host";
import { checkOptions, checkWhole } from "../../util/errors.js";
import { checkDefaults } from "../outer/defaults.js";
import type { Plan } from "../plan/plan.js";
import type { SimulationImpl, ModelStarter } from "../simulation.js";
import type { AnyStartOptions } from "./options.js";
import { start } from "./start.js";

declare module "../../workers.js" {
  interface Workers {
    startOnThreads?(plan: Plan, options: AnyStartOptions, starter: ModelStarter): Promise<SimulationImpl>;
  }
}

export const startOnWorkers: ModelStarter = async (plan, options) => {
  checkOptions("start", options, ["seed", "params", "workers"]);
  checkDefaults(plan, Object.entries(options.params ?? {}));
  if (checkWhole("`workers`", options.workers ?? 1, 1) === 1) return start(plan, options, { starter: startOnWorkers });
  if (!workers.startOnThreads)
    throw new Error("A run on several `workers` needs Node. Leave that option out: the result is the same.");
  return workers.startOnThreads(plan, options, startOnWorkers);
};
