import { mustBe } from "../../core/util/errors.js";
import { type Parcel, resurvey } from "../../serialize/serialize.js";
import { checkDefaults } from "../../core/engine/outer/defaults.js";
import type { Plan } from "../../core/engine/plan/plan.js";
import type { Run } from "../../core/engine/simulation.js";
import { type Means, start, type Starter, type AnyStartOptions } from "../../core/engine/start/start.js";
import { Crew } from "./transport/communicator.js";
import { Spread } from "./parallel-tiling.js";
import { hireThreads, MAX_THREADS } from "./transport/threads.js";

export interface Brief {
  /** Of the plan and the given params. */
  readonly parcel: Parcel;
  readonly seed: number | undefined;
}

/** A simulation that nobody holds any more lets its threads go. */
const abandoned = new FinalizationRegistry<Crew>((crew) => crew.fail(new Error("Nobody holds the simulation.")));

export async function leadThreads(plan: Plan, options: AnyStartOptions, starter: Starter): Promise<Run> {
  if (options.workers! > MAX_THREADS) throw mustBe("`workers`", `at most ${MAX_THREADS}`, options.workers);
  checkSplits(plan);
  const crew = new Crew(hireThreads(options.workers!));
  const run = await lead(crew, plan, options, starter);
  abandoned.register(run, crew);
  return run;
}

/** Starts a model on the leader, and on each of the others, who `serve`. */
export async function lead(crew: Crew, plan: Plan, options: AnyStartOptions, starter?: Starter): Promise<Run> {
  try {
    checkSplits(plan);
    checkDefaults(plan, Object.entries(options.params ?? {}));
    const whole = await resurvey(plan, [["a param", options.params ?? {}]]);
    if (whole.faults.length > 0)
      throw new Error(`The model cannot be sent to workers. ${whole.faults.join(" ")} Or run it on one worker.`);
    crew.broadcast<Brief>("brief", { parcel: whole.parcel, seed: options.seed });
    const { originals, reassigned } = whole;
    const tiling = (...parts: Parameters<NonNullable<Means["tiling"]>>): Spread =>
      new Spread(...parts, crew, originals, reassigned);
    return await start(plan, options, { starter, tiling });
  } catch (error) {
    throw crew.fail(error);
  }
}

function checkSplits({ tiled, members }: Plan): void {
  if (!tiled) throw new Error("Only a tiled model runs on several workers. Add .tiled() to it.");
  const links = members.find(({ kind }) => kind === "links");
  if (links)
    throw new Error(
      `The links "${links.name}" may join agents of different workers. Make the contacts the model's space, or run it on one worker.`,
    );
}
