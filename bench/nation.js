// Times an epidemic on a nation's contacts, by threads and by MPI, beside the same on NumPy edge lists. Each is a process
// of its own. Usage: node bench/nation.js [PEOPLE] [ways, such as "2 threads" or NumPy]
import { execFileSync } from "node:child_process";
import { writeSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { leadRanks } from "../dist/cli/ranks.js";
import { startOnWorkers } from "../dist/core/engine/start/workers.js";
import { readModel } from "../dist/node/modules/model-file.js";
import { lead } from "../dist/node/parallel/lead.js";
import { serve } from "../dist/node/parallel/serve.js";

const TICKS = 60;
const WAYS = ["1 worker", "2 threads", "2 ranks", "4 ranks", "NumPy"];
const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

async function runOne(people, workers) {
  let facts = {};
  // Not by the console, which on most ranks goes through the leader.
  process.on("exit", () => writeSync(1, `${JSON.stringify({ kB: process.resourceUsage().maxRSS, ...facts })}\n`));
  const ranks = await leadRanks(serve);
  const [plan, params] = [await readModel(pathOf("models/nation.ts")), { people }];
  const began = performance.now();
  const sim = await (ranks ? lead(ranks, plan, { params }) : startOnWorkers(plan, { params, workers }));
  const started = performance.now();
  await sim.run(TICKS);
  facts = { start: (started - began) / 1000, ticks: (performance.now() - started) / 1000 };
  Object.assign(facts, { cases: sim.world.cases.value, digest: sim.digest() });
}

function measure(people, way) {
  const [count, kind] = way.split(" ");
  const own = [process.execPath, pathOf("nation.js"), "--one", people, count];
  const [program, ...words] =
    way === "NumPy"
      ? ["/usr/bin/python3", pathOf("baselines/nation.py"), people, TICKS]
      : kind === "ranks"
        ? ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", count, ...own]
        : own;
  const printed = String(execFileSync(program, words, { stdio: ["ignore", "pipe", "inherit"] }));
  const all = printed.trim().split("\n").map(JSON.parse);
  return { ...all.find(({ cases }) => cases), kB: Math.max(...all.map(({ kB }) => kB)) };
}

const [first = 1e7, ...rest] = process.argv.slice(2);
if (first === "--one") await runOne(...rest.map(Number));
else {
  const [people, ways] = [Number(first), rest.length > 0 ? rest : WAYS];
  const runs = ways.map((way) => measure(people, way));
  const seconds = ({ start, ticks }) => start + ticks;
  const rowOf = (run) => ({
    "start, s": +run.start.toFixed(1),
    [`${TICKS} ticks, s`]: +run.ticks.toFixed(1),
    "in all, s": +seconds(run).toFixed(1),
    "times as fast": +(seconds(runs[0]) / seconds(run)).toFixed(2),
    "most MB in a process": Math.round(run.kB / 1024),
    "share of the first's": +(run.kB / runs[0].kB).toFixed(2),
    "share ever ill": +(run.cases / people).toFixed(3),
  });
  console.table(Object.fromEntries(ways.map((way, i) => [way, rowOf(runs[i])])));
  for (const { links, inside } of runs.filter((run) => run.links))
    console.log(`${links.toLocaleString("en")} links, ${Math.round((100 * inside) / links)}% inside a district.`);
  if (new Set(runs.flatMap(({ digest }) => digest ?? [])).size > 1) throw new Error("The runs have several digests.");
  if (runs.some(({ cases }) => Math.abs(cases - runs[0].cases) > 0.02 * people))
    throw new Error("The epidemics are not alike.");
}
