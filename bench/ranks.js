// Counts the MPI calls and bytes of the busiest rank in a tick of the huge wolf–sheep, on 2 to 32 ranks.
// They do not depend on the machine or its load. With "borders", it runs no ranks, and works out the longest border
// from how tiles are dealt. With "nation", it counts for the epidemic of a million people.
// Usage: node bench/ranks.js [borders | [nation] numbers of ranks]
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { balanced, TileOwnership } from "../dist/node/parallel/partition/tile-ownership.js";
import { serve } from "../dist/node/parallel/serve.js";
import { isRank } from "../dist/node/parallel/transport/launcher.js";
import { startMpi } from "../dist/node/parallel/transport/mpi-library.js";
import { MpiTransport } from "../dist/node/parallel/transport/mpi.js";
import { RankCommunicator } from "../dist/node/parallel/transport/rank-communicator.js";

const PARAMS = { side: 1000, initialSheep: 100_000, initialWolves: 50_000 };
const isNation = process.argv.includes("nation");
/** Counting begins after this tick, which for the epidemic is near its peak. */
const FIRST = isNation ? 20 : 5;
/** Tiles are weighed once in each five ticks. In the last five, a mean over the agents is measured too. */
const STAGES = { plain: [FIRST, FIRST + 5], "with a mean": [FIRST + 5, FIRST + 10] };

/** Each call's kind, and the bytes that this rank hands to it and gets from it. */
const CALLS = {
  Isend: (bytes) => ["messages", bytes.length],
  Recv: (bytes) => ["messages", bytes.length],
  Ibcast: (bytes) => ["collectives", bytes.length],
  Iallreduce: (own, all) => ["collectives", own.byteLength + all.byteLength],
  Iallgather: (own, _count, _type, all) => ["collectives", own.byteLength + all.byteLength],
  Iallgatherv: (own, _count, _type, all) => ["collectives", own.byteLength + all.byteLength],
};

async function runRank(folder) {
  const mpi = await startMpi();
  const counts = { messages: 0, collectives: 0, "bytes of messages": 0, "bytes of collectives": 0 };
  for (const [name, describe] of Object.entries(CALLS)) {
    const call = mpi[name];
    mpi[name] = (...values) => {
      const [kind, bytes] = describe(...values);
      counts[kind]++;
      counts[`bytes of ${kind}`] += bytes;
      call(...values);
    };
  }
  const report = { byTick: [] };
  process.on("exit", () => writeFileSync(join(folder, `${mpi.rank}.json`), JSON.stringify(report)));
  const communicator = new (class extends RankCommunicator {
    // The last thing in a tick, and no rank gets past it until all have come to it.
    firstDifference(...given) {
      report.byTick.push({ ...counts });
      return super.firstDifference(...given);
    }
  })(new MpiTransport(mpi));
  if (mpi.rank > 0) await communicator.work(serve);

  const { readModel } = await import("../dist/node/modules/model-file.js");
  const { lead } = await import("../dist/node/parallel/lead.js");
  const plan = await readModel(
    fileURLToPath(new URL(`models/${isNation ? "nation" : "wolf-sheep"}.ts`, import.meta.url)),
  );
  const energy = isNation
    ? ({ clock, ill }) => (clock.tick > FIRST + 5 ? ill.mean((me) => me.since) : 0)
    : ({ clock, sheep }) => (clock.tick > FIRST + 5 ? sheep.mean((me) => me.energy) : 0);
  const sim = await lead(
    communicator,
    { ...plan, tiled: true, measures: { ...plan.measures, energy } },
    { params: isNation ? { people: 1e6 } : PARAMS },
  );
  await sim.run(FIRST + 10);
  report.digest = sim.digest();
}

function reportsOf(ranks) {
  const folder = mkdtempSync(join(tmpdir(), "biotope-ranks-"));
  try {
    const launch = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", String(ranks)];
    execFileSync(
      "mpirun",
      [...launch, process.execPath, fileURLToPath(import.meta.url), folder, ...process.argv.slice(2)],
      { stdio: "inherit" },
    );
    return Array.from({ length: ranks }, (_, rank) => JSON.parse(readFileSync(join(folder, `${rank}.json`), "utf8")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Of a grid with wolf–sheep's reach and an even load. */
async function borders(side, ranks) {
  const { grid, here, model, moore } = await import("biotope");
  const empty = model("empty")
    .space(grid(side, side))
    .agents("sheep", {}, (breed) => breed.moves(moore(1)).sees(here));
  const { partition } = (await empty.tiled().start()).context.tiling;
  const owners = balanced(partition, new Float64Array(partition.count), ranks);
  const most = { tiles: 0, "halo cells": 0, messages: 0 };
  for (let rank = 0; rank < ranks; rank++) {
    const { tiles, phases } = new TileOwnership(partition, owners, rank);
    const halos = [...phases.values()].flatMap(({ outgoing, incoming }) => [
      ...outgoing.values(),
      ...incoming.values(),
    ]);
    const cells = halos.flat().reduce((sum, cell, i) => sum + (i % 2 ? cell : -cell), 0);
    // Each of the two behaviours lends a halo and takes it back.
    const own = { tiles: tiles.length, "halo cells": cells, messages: 4 * halos.length };
    for (const key in most) most[key] = Math.max(most[key], own[key]);
  }
  return { side, ranks, "all tiles": partition.count, ...most };
}

if (isRank()) await runRank(process.argv[2]);
else if (process.argv[2] === "borders")
  console.table([await borders(1000, 4), await borders(1000, 32), await borders(4700, 64), await borders(4700, 1024)]);
else {
  const [rows, digests] = [{}, new Set()];
  const given = process.argv.slice(2).map(Number).filter(Boolean);
  for (const ranks of given.length > 0 ? given : [2, 4, 8, 16, 32]) {
    const reports = reportsOf(ranks);
    digests.add(reports[0].digest);
    for (const [stage, [first, last]] of Object.entries(STAGES)) {
      const most = (key) => Math.max(...reports.map(({ byTick }) => byTick[last][key] - byTick[first][key]));
      const keys = Object.keys(reports[0].byTick[0]);
      rows[`${ranks} ranks, ${stage}`] = Object.fromEntries(keys.map((key) => [key, most(key) / (last - first)]));
    }
  }
  if (digests.size > 1) throw new Error("The runs have more than one digest.");
  console.table(rows);
}
