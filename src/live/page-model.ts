// Starts the model that a page carries: afresh, or in the state in which its chart was made.
import { resume } from "../core/engine/checkpoint/checkpoint.js";
import { ConstantNames } from "../core/engine/checkpoint/constant-names.js";
import type { PackedNode } from "../core/engine/checkpoint/nodes.js";
import type { Plan } from "../core/engine/plan/plan.js";
import type { ModelStarter, SimulationImpl } from "../core/engine/simulation.js";
import { start } from "../core/engine/start/start.js";
import { intactCopies } from "../serialize/deserialize.js";
import { cacheOf } from "./inputs.js";
import type { ChartRecipe, PageData, SentModel } from "./page-data.js";
import type { RunScript } from "./protocol.js";

/** A page cannot read closures, so the constants come with the names that Node gave them. */
class SentConstants extends ConstantNames {
  constructor(
    plan: Plan,
    private readonly constants: Map<string, object>,
  ) {
    super(plan, {});
  }

  override outside({ outside }: PackedNode): object | undefined {
    return this.constants.get(outside!);
  }

  override named(name: string): object {
    return this.constants.get(name) ?? super.named(name);
  }
}

export class PageModel {
  private readonly copy: () => Promise<unknown>;

  constructor(readonly data: PageData) {
    this.copy = intactCopies(data.model);
  }

  /** It has taken none of the script's ticks or changes. */
  async start(script: Pick<RunScript, "isFromOpening" | "seed" | "params">): Promise<[SimulationImpl, ChartRecipe]> {
    const { checkpoint, history } = this.data;
    const [plan, given, constants, inputs, chart] = (await this.copy()) as SentModel;
    const cache = cacheOf(inputs);
    const starter: ModelStarter = (...both) => start(...both, { cache });
    if (script.isFromOpening && checkpoint)
      return [await resume(plan, checkpoint, {}, new SentConstants(plan, constants), true, starter), chart];
    const { seed, params } = script.isFromOpening ? history : script;
    return [await starter(plan, { seed, params: { ...given, ...params } }), chart];
  }
}
