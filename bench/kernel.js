// How long a callback that uses names from earlier cells takes, as a ratio to the same code in a module.
import { execFileSync } from "node:child_process";
import { Kernel } from "../dist/kernel/client.js";

const ROUNDS = Number(process.argv[2] ?? 5);
const OTHER_NAMES = Array.from({ length: 200 }, (_, n) => `const other${n} = ${n};`).join("\n");

const EARLIER = `import { grid, model, uniform } from "biotope";
${OTHER_NAMES}
const regrowth = 0.015, cost = 0.3, limits = { energy: 6 };
let meals = 0;
const richest = (cell) => 1 + (cell & 7) / 8;
function eat(me, food) { meals++; me.energy = Math.min(limits.energy, me.energy + food - cost); }
const land = model("land").space(grid(300, 300, { wrap: true }));`;

const MODELS = {
  raster: `land.raster("grass", (raster) =>
    raster.tick((grass) => grass.update((now, cell) => now + regrowth * (richest(cell) - now))))`,
  behaviour: `land.agents("deer", { energy: 0 }, (breed) => breed.place(uniform(20000)))
    .behavior("deer", (me) => eat(me, richest(me.cell)))`,
};

const TIMING = `const sim = await subject.start();
await sim.run(100);
let best = Infinity;
for (let lap = 0; lap < 5; lap++) {
  const began = performance.now();
  await sim.run(300);
  best = Math.min(best, performance.now() - began);
}
console.log(String(best));`;

function inModule(source) {
  return Number(
    execFileSync(process.execPath, ["--input-type=module", "-e", `${EARLIER}\nconst subject = ${source};\n${TIMING}`]),
  );
}

async function inKernel(source) {
  const kernel = new Kernel(() => {});
  await kernel.start(process.cwd(), new AbortController().signal);
  let printed = "";
  const listen = ({ content }) => (printed += content.text ?? content.evalue ?? "");
  // As in a notebook that has been worked in: a cell has run twice, and names were added between runs.
  const trials = Array.from({ length: 8 }, (_, n) => `const trial${n} = await subject.run({ steps: 5 })`);
  try {
    for (const cell of [EARLIER, EARLIER, `const subject = ${source}`, ...trials, TIMING])
      if (!(await kernel.execute(cell, listen))) throw new Error(printed);
  } finally {
    await kernel.stop();
  }
  return Number(printed);
}

console.log("| Callback | Module, ms | Kernel, ms | Ratio |\n| --- | --: | --: | --: |");
for (const [name, source] of Object.entries(MODELS)) {
  let [module, kernel] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    module = Math.min(module, inModule(source));
    kernel = Math.min(kernel, await inKernel(source));
  }
  console.log(`| ${name} | ${module.toFixed(0)} | ${kernel.toFixed(0)} | ${(kernel / module).toFixed(2)} |`);
}
