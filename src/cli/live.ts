// `biotope live`: a model's module as a page in which it runs.
import { extname, resolve } from "node:path";
import { startOnWorkers } from "../core/engine/start/workers.js";
import { mustBe } from "../core/util/errors.js";
import { checkWritable } from "../node/files/write.js";
import { readModel } from "../node/modules/model-file.js";
import { chart } from "../notebook/chart.js";
import { paramsOf, wholeOf } from "./run.js";

export interface LiveFlags {
  seed?: string;
  param?: string[];
  out: string;
}

export async function live(path: string, { seed, param = [], out }: LiveFlags): Promise<void> {
  if (extname(out).toLowerCase() !== ".html") throw mustBe("--out", 'a path that ends in ".html"', out);
  checkWritable(out);
  const plan = await readModel(path);
  const drawn = chart(await startOnWorkers(plan, { seed: wholeOf("--seed", seed), params: paramsOf(plan, param) }));
  await drawn.live();
  await drawn.save(out);
  console.log(`Page: ${resolve(out)}`);
}
