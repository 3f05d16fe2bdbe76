// What charts cost: a frame of a vast world, the size of a long play, and the share of a play that goes to drawing.
// Usage: node bench/charts.js [frame] [size] [share]
import { createRequire } from "node:module";
import { grid, model, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { loadModel } from "./models.js";

const asked = (part) => process.argv.length === 2 || process.argv.includes(part);
const rounded = (number) => +number.toPrecision(3);

// Stands where a kernel's display does, so that `play` draws as it would in a notebook.
let shown = [];
const lastWriteDisplayData = ({ data }) =>
  shown.push({ at: performance.now(), data: JSON.parse(JSON.stringify(data)) });
createRequire(import.meta.url).cache["/tslab/dist/jupyter.js"] = { exports: { lastWriteDisplayData } };

async function seconds(work) {
  shown = [];
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** A raster that changes every tick, and agents who wander on it. */
const world = (side, agents) =>
  model("world")
    .space(grid(side, side))
    .raster("grass", (raster) => raster.fill((cell, { random }) => Math.sin((cell % side) / 90) + random.float()))
    .agents("sheep", { fed: false }, (breed) => breed.place(uniform(agents)))
    .behavior("sheep", (me, { grass }) => {
      me.wander();
      me.fed = grass.get(me.cell) > 0.5;
      grass.set(me.cell, grass.get(me.cell) / 2);
    })
    .measure({ sheep: ({ sheep }) => sheep.size });

const wolves = await loadModel("wolf-sheep");
await chart(await world(10, 10).start()).show();

if (asked("frame")) {
  const sim = await world(2000, 1e6).start();
  const step = await seconds(() => sim.run(2));
  const charts = {
    "as density": chart(sim),
    "coloured by a field": chart(sim).map((map) => map.raster("grass").agents("sheep", { color: "fed" })),
  };
  const rows = {};
  for (const [name, drawn] of Object.entries(charts)) {
    const whole = await seconds(() => drawn.show());
    await seconds(() => drawn.play(6, { pace: Infinity }));
    const frame = (shown[6].at - shown[0].at) / 6000 - step / 2;
    rows[name] = { "a frame of play (s)": rounded(frame), "show, with its PNG (s)": rounded(whole) };
  }
  console.log("A 2000 × 2000 raster with a million agents");
  console.table(rows);
}

const PLAYS = {
  "wolf-sheep": () => wolves.start(),
  "300 × 300, 15,000 agents": () => world(300, 15_000).start(),
  "1000 × 1000, 200,000 agents": () => world(1000, 200_000).start(),
};

if (asked("size") || asked("share")) {
  const rows = {};
  for (const [name, start] of Object.entries(PLAYS)) {
    const [alone, watched] = [await start(), await start()];
    const run = asked("share") ? await seconds(() => alone.run(1000)) : NaN;
    const play = await seconds(() => chart(watched).play(1000));
    const notebook = JSON.stringify({ cells: [{ outputs: [{ data: shown.at(-1).data }] }] }, null, 1);
    rows[name] = {
      "notebook (MB)": rounded(Buffer.byteLength(notebook) / 1e6),
      "slider frames": Number(/thinned to (\d+)/.exec(notebook)?.[1]),
      "live frames": shown.length - 1,
      ...(asked("share") && { "run (s)": rounded(run), "play (s)": rounded(play), drawing: rounded(1 - run / play) }),
    };
  }
  console.log("1,000 steps");
  console.table(rows);
}
