// What a sweep gains from a second worker, what it adds to each run, how often it reads a file, and its memory.
// Usage: node bench/sweeps.js [speed] [overhead] [reads] [memory]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grid, model, sweep } from "biotope";
import { loadModel } from "./models.js";

const tiny = model("tiny")
  .params({ rate: 1 })
  .measure({ luck: ({ random, params }) => params.rate * random.float() });

/** In milliseconds, with the start of its workers. */
async function timed(planned, options) {
  const began = performance.now();
  await planned.run(options);
  return performance.now() - began;
}

/** By all threads of this process. Linux only. */
const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync("/proc/self/io", "utf8"))[1]);

const PARTS = {
  async speed() {
    const planned = sweep(await loadModel("wolf-sheep"))
      .vary({ regrowth: [8, 10, 12, 14] })
      .replicates(100);
    const best = [Infinity, Infinity];
    for (let round = 0; round < 2; round++)
      for (const workers of [1, 2])
        best[workers - 1] = Math.min(best[workers - 1], await timed(planned, { steps: 100, workers }));
    return [
      {
        runs: 400,
        "1 worker, ms": best[0].toFixed(),
        "2 workers, ms": best[1].toFixed(),
        ratio: (best[0] / best[1]).toFixed(2),
      },
    ];
  },

  async overhead() {
    const planned = sweep(tiny)
      .vary({ rate: [1, 2] })
      .replicates(5000);
    const rows = [];
    for (const workers of [1, 2]) {
      const store = mkdtempSync(join(tmpdir(), "biotope-"));
      const each = async (options) => ((await timed(planned, { steps: 1, workers, ...options })) / 10_000).toFixed(3);
      rows.push({
        workers,
        "ms a run": await each(),
        "into a store": await each({ store }),
        "from a store": await each({ store }),
      });
      rmSync(store, { recursive: true });
    }
    return rows;
  },

  async reads() {
    const path = "data/elevation.tif";
    const planned = sweep(tiny.space(grid(path)).raster("height", (raster) => raster.from(path)));
    const bytesFor = async (runs) => {
      const before = bytesRead();
      await planned.replicates(runs).run({ steps: 1, workers: 2 });
      return bytesRead() - before;
    };
    await bytesFor(20);
    const [few, many] = [await bytesFor(20), await bytesFor(400)];
    return [{ "file, bytes": statSync(path).size, "read in 20 runs, with code": few, "in 400": many }];
  },

  memory() {
    const plans = [
      [1000, 1],
      [1000, 1000],
      [1000, 100, 1],
      [1000, 1000, 1],
      [100_000, 1],
      [1_000_000, 1],
    ];
    return plans.map(([runs, steps, every]) => {
      const printed = execFileSync(process.execPath, [process.argv[1], "peak", JSON.stringify({ runs, steps, every })]);
      return { runs, steps, ...JSON.parse(printed) };
    });
  },
};

const asked = process.argv.slice(2);
if (asked[0] === "peak") {
  // A process of its own, since a peak never falls.
  const { runs, ...options } = JSON.parse(asked[1]);
  const table = await sweep(tiny)
    .replicates(runs)
    .run({ ...options, workers: 2 });
  console.log(JSON.stringify({ rows: table.numRows(), "peak, MB": Math.round(process.resourceUsage().maxRSS / 1024) }));
} else
  for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
    console.log(name);
    console.table(await PARTS[name]());
  }
