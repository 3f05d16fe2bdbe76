import { join } from "node:path";
import { findName } from "../agents/columns.js";
import { describe, mustBe, unknownName } from "../base/errors.js";
import { supervise } from "../base/interrupt.js";
import type { Plan } from "../engine/plan.js";
import { start } from "../engine/start.js";
import { converted } from "../experiment/scenario/draft.js";
import { readModel } from "../experiment/modelfile.js";
import { readScenario } from "../experiment/scenario/scenario.js";
import { writeTable } from "../io/save.js";
import { Progress, showInTerminal } from "../kernel/progress.js";

export interface RunOptions {
  config?: string;
  steps?: string;
  seed?: string;
  param?: string[];
  out: string;
}

/** Only the digest goes to standard output, so that a script can take it. */
export async function run(path: string, options: RunOptions): Promise<void> {
  const own = await readModel(path);
  const scenario = options.config === undefined ? undefined : await readScenario(own, options.config, options.out);
  const plan = scenario?.plan ?? own;
  for (const notice of scenario?.notices ?? []) console.error(`In ${options.config}, ${notice}`);
  const steps = wholeOf("--steps", options.steps) ?? scenario?.steps;
  if (steps === undefined && plan.stops.length === 0)
    throw new Error("Nothing says how long to run. Give --steps, a config with an end, or the model a .stopWhen().");

  const simulation = await start(plan, {
    seed: wholeOf("--seed", options.seed),
    params: paramsOf(plan, options.param ?? []),
  });
  // A clash of columns is better found before a long run than after it.
  simulation.measures.table();
  if (scenario?.showsProgress ?? true) supervise(new Progress(showInTerminal));
  const outputs = scenario?.outputs ?? [];
  const measures = Object.keys(plan.measures).length > 0 ? [join(options.out, "measures.csv")] : [];
  try {
    await simulation.run(steps, outputs.length > 0 ? { outputs } : {});
  } finally {
    for (const file of measures) await writeTable(file, simulation.table());
  }
  const files = [...new Set([...outputs.map(({ to }) => to), ...measures])];
  console.error(
    `Ran ${simulation.world.clock.tick} ticks with seed ${simulation.seed}${files.length ? `, and wrote ${files.join(", ")}` : ""}.`,
  );
  console.log(simulation.digest());
}

function wholeOf(option: string, text: string | undefined): number | undefined {
  if (text === undefined || /^-?\d+$/.test(text)) return text === undefined ? undefined : Number(text);
  throw mustBe(option, "a whole number", text);
}

function paramsOf({ params }: Plan, pairs: readonly string[]): object {
  const entries = pairs.map((pair) => {
    const [, written, text] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (written === undefined) throw mustBe("--param", "name=value", pair);
    const name = findName(Object.keys(params), written);
    if (name === undefined) throw unknownName("param", written, Object.keys(params));
    const value = converted(text, params[name]);
    if (value === undefined) throw mustBe(`The param "${name}"`, `like its default, ${describe(params[name])}`, text);
    return [name, value];
  });
  return Object.fromEntries(entries);
}
