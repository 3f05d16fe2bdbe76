// `biotope run`: one run of a model's module, with its outputs and checkpoints.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { withoutPasswords } from "../core/util/address.js";
import { findName } from "../core/agents/placement/columns.js";
import { checkWhole, describe, mustBe, unknownName } from "../core/util/errors.js";
import { supervise } from "../core/util/interrupt.js";
import { pairsOf } from "../node/pairs.js";
import { periodOf, stepsIn, type Ticks } from "../core/engine/clock.js";
import { files as disk } from "../node/files/files.js";
import { MEASURES } from "../node/outputs/outputs.js";
import type { Plan } from "../core/engine/plan/plan.js";
import type { ModelStarter } from "../core/engine/simulation.js";
import { writtenBy } from "../node/outputs/written.js";
import { converted } from "../node/mars/draft.js";
import { readModel } from "../node/modules/model-file.js";
import { readScenario } from "../node/mars/scenario.js";
import { removeAbandoned, takeOverEarlierFiles } from "../node/files/temporary.js";
import { Progress, showInTerminal } from "../node/progress.js";
import { lead } from "../node/parallel/lead.js";
import { serve } from "../node/parallel/serve.js";
import { startOnWorkers } from "../core/engine/start/workers.js";
import { leadRanks } from "./ranks.js";

export interface RunFlags {
  config?: string;
  steps?: string;
  seed?: string;
  param?: string[];
  workers?: string;
  checkpoint?: string;
  checkpointEvery?: string;
  resume?: string;
  out: string;
}

/** Only the digest goes to standard output, so that a script can take it. */
export async function run(path: string, options: RunFlags): Promise<void> {
  const ranks = await leadRanks(serve, options.workers);
  const own = await readModel(path);
  const scenario = options.config === undefined ? undefined : await readScenario(own, options.config, options.out);
  const plan = scenario?.plan ?? own;
  for (const notice of scenario?.notices ?? []) console.error(withoutPasswords(`In ${options.config}, ${notice}`));
  const steps =
    options.steps === undefined ? scenario?.steps : stepsIn(plan.calendar, "--steps", ticksOf(options.steps));
  if (steps === undefined && plan.stops.length === 0)
    throw new Error("Nothing says how long to run. Give --steps, a config with an end, or the model a .stopWhen().");

  const { checkpoint } = options;
  const resume = checkpointToResume(options);
  if (options.resume !== undefined) takeOverEarlierFiles();
  const every = ticksOf(options.checkpointEvery ?? "100");
  if (typeof every === "number") checkWhole("--checkpoint-every", every, 1);
  else periodOf("--checkpoint-every", every, plan.calendar);
  if (options.checkpointEvery !== undefined && checkpoint === undefined)
    throw new Error("--checkpoint-every needs a file to write. Give --checkpoint.");
  if (checkpoint !== undefined && resume === undefined && existsSync(checkpoint))
    throw new Error(`"${checkpoint}" holds an earlier run. Go on with it by --resume, or delete it to start anew.`);
  const measures =
    Object.keys(plan.measures).length > 0 ? [{ of: MEASURES, to: join(options.out, "measures.csv") }] : [];
  const outputs = [...(scenario?.outputs ?? []), ...measures];

  const start: ModelStarter = ranks ? (...both) => lead(ranks, ...both) : startOnWorkers;
  const settings = {
    seed: wholeOf("--seed", options.seed),
    params: paramsOf(plan, options.param ?? []),
    workers: wholeOf("--workers", options.workers),
  };
  const simulation = await (resume === undefined
    ? start(plan, settings)
    : disk.loadCheckpoint(plan, resume, settings, start));
  const { clock } = simulation.world;
  if (resume !== undefined && steps! < clock.tick)
    throw new Error(`"${resume}" is at tick ${clock.tick}, past the end. --steps counts from the start of the run.`);
  const { renewed = [] } = simulation.origin;
  if (renewed.length > 0 && goesOnInPlace(options))
    throw new Error(
      `"${resume}" holds a run with another ${renewed.join(" and ")}. Delete it to start anew, ` +
        "or give another --checkpoint and --out to branch off from it.",
    );
  // A clash of columns is better found before a long run than after it.
  simulation.measures.table();
  if (scenario?.showsProgress ?? true) supervise(new Progress(showInTerminal));
  // A terminal that has hung up takes no more progress, and the files are still to be finished.
  process.stderr.on("error", () => {});
  const written = writtenBy(simulation);
  if (resume !== undefined) written.replacesNothing = true;
  await simulation.run(steps && steps - clock.tick, {
    outputs: outputs.length > 0 ? outputs : undefined,
    checkpoint: checkpoint === undefined ? undefined : { to: checkpoint, every },
  });
  if (resume !== undefined) removeAbandoned(resolve(resume));
  for (const { to, from } of written.files.filter((file) => !file.isLoaded && file.from > 0))
    console.error(`"${to}" begins at tick ${from}, where the run was resumed with this output.`);
  const files = [...new Set(outputs.map(({ to }) => withoutPasswords(to)))];
  console.error(
    `Ran ${simulation.world.clock.tick} ticks with seed ${simulation.seed}${files.length ? `, and wrote ${files.join(", ")}` : ""}.`,
  );
  console.log(simulation.digest());
}

const goesOnInPlace = ({ checkpoint, resume }: RunFlags): boolean =>
  resume !== undefined && checkpoint !== undefined && resolve(resume) === resolve(checkpoint);

/** A run that was stopped before its first checkpoint starts again. */
function checkpointToResume(options: RunFlags): string | undefined {
  const { resume } = options;
  if (!goesOnInPlace(options) || existsSync(resume!)) return resume;
  console.error(`There is no checkpoint at "${resume}" yet, so the run starts at tick 0.`);
  return undefined;
}

const ticksOf = (text: string): Ticks => (/^-?[\d.]+$/.test(text) && +text === +text ? +text : text);

export function wholeOf(option: string, text: string | undefined): number | undefined {
  if (text === undefined || /^-?\d+$/.test(text)) return text === undefined ? undefined : Number(text);
  throw mustBe(option, "a whole number", text);
}

export function paramsOf({ params }: Plan, pairs: readonly string[]): object {
  const entries = Array.from(pairsOf("--param", pairs), ([written, text]) => {
    const name = findName(Object.keys(params), written);
    if (name === undefined) throw unknownName("param", written, Object.keys(params));
    const value = converted(text, params[name]);
    if (value === undefined) throw mustBe(`The param "${name}"`, `like its default, ${describe(params[name])}`, text);
    return [name, value];
  });
  return Object.fromEntries(entries);
}
