// Jobs that grow with `n`, each of which gives a number to check. Run as a program, it does one and prints the outcome.
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as biotope from "biotope";

const { at, census, grid, inside, model, moore, network, plane, readRaster, readTable, readVector, rows, uniform } =
  biotope;

/** Writes a piece at a time, so that making a file takes none of the memory that reading it is to have. */
function written(path, count, piece, head = "", tail = "") {
  const file = openSync(path, "w");
  writeSync(file, head);
  for (let first = 0; first < count; first += 1000) {
    let text = "";
    for (let i = first; i < Math.min(count, first + 1000); i++) text += piece(i);
    writeSync(file, text);
  }
  writeSync(file, tail);
  closeSync(file);
  return path;
}

const x = (i) => ((i * 7919) % 100_003) / 10_000;
const y = (i) => ((i * 104_729) % 1_000_003) / 100_000;
const csv = (folder, head, n, row) => written(join(folder, "large.csv"), n, (i) => `${row(i)}\n`, `${head}\n`);
const rowsIn = async (path) => (await readTable(path)).numRows();
const featuresIn = async (path) => (await readVector(path)).features.length;
const pointsCsv = (n, folder) => csv(folder, "lon,lat,age", n, (i) => `${x(i)},${y(i)},${i % 90}`);
const feature = (i, type, coordinates) =>
  JSON.stringify({ type: "Feature", properties: { name: `feature number ${i}` }, geometry: { type, coordinates } });
const geojson = (folder, n, make) =>
  written(
    join(folder, "large.geojson"),
    n,
    (i) => (i ? "," : "") + make(i),
    '{"type":"FeatureCollection","features":[',
    "]}",
  );
const pointsJson = (n, folder) => geojson(folder, n, (i) => feature(i, "Point", [x(i), y(i)]));
const path = (i, length) => Array.from({ length }, (_, k) => [x(i) + k / 2 ** 16, y(i) + (k % 2) / 2 ** 16]);
const square = (i) => [
  [0, 1, 3, 2, 0].map((k) => [((i % 1000) + (k & 1)) / 100, (Math.floor(i / 1000) + (k >> 1)) / 100]),
];

function shapefile(n, folder) {
  const file = (ending, head, record) => {
    const handle = openSync(join(folder, `large${ending}`), "w");
    writeSync(handle, head);
    for (let first = 0; first < n; first += 1000)
      writeSync(handle, Buffer.concat(Array.from({ length: Math.min(1000, n - first) }, (_, i) => record(first + i))));
    closeSync(handle);
  };
  const [shp, dbf] = [Buffer.alloc(100), Buffer.alloc(65)];
  shp.writeInt32BE(9994);
  shp[32] = 1;
  file(".shp", shp, (i) => {
    const record = Buffer.alloc(28);
    record.writeInt32BE(10, 4);
    record[8] = 1;
    record.writeDoubleLE(x(i), 12);
    record.writeDoubleLE(y(i), 20);
    return record;
  });
  dbf.writeUInt32LE(n, 4);
  dbf.set([65, 0, 11, 0], 8);
  dbf.write("code\0\0\0\0\0\0\0C", 32);
  dbf[48] = 10;
  file(".dbf", dbf, (i) => Buffer.from(String(i).padStart(11)));
  return join(folder, "large.shp");
}

async function parquet(n, folder, column) {
  const { fileWriter, ParquetWriter, schemaFromColumnData } = await import("hyparquet-writer");
  const batch = (first) => [
    { name: "a", data: Array.from({ length: Math.min(50_000, n - first) }, (_, i) => column(first + i)) },
  ];
  const file = join(folder, "large.parquet");
  const writer = new ParquetWriter({
    writer: fileWriter(file),
    schema: schemaFromColumnData({ columnData: batch(0) }),
  });
  for (let first = 0; first < n; first += 50_000) writer.write({ columnData: batch(first), rowGroupSize: 50_000 });
  writer.finish();
  return file;
}

const nodesOf = async (space) => (await model("m").space(space).start()).world.space.size;
const crowd = (fields, define, space = grid(100, 100)) => model("m").space(space).agents("p", fields, define);
const sizeOf = async (made) => (await made.start()).world.p.size;
const placed = (n, fields = { age: 0 }) => crowd(fields, (breed) => breed.place(uniform(n)));
const layerOf = async (file) =>
  await model("m")
    .vector("v", (layer) => layer.from(file))
    .start();
const saved = async (sim, made, folder) => {
  await sim.save(join(folder, "large.checkpoint"));
  return made.load(join(folder, "large.checkpoint"));
};

export const JOBS = {
  "a CSV of numbers": (n, folder) => rowsIn(csv(folder, "a,b,c", n, (i) => `${x(i)},${y(i)},${i}`)),
  "a CSV with gaps": (n, folder) => rowsIn(csv(folder, "a,b", n, (i) => `${i % 1000 === 999 ? "" : x(i)},1`)),
  "a CSV of texts": (n, folder) => rowsIn(csv(folder, "a,b", n, (i) => `w${i},"Łódź, ${i}"`)),
  "a CSV of dates": (n, folder) => rowsIn(csv(folder, "a,b", n, (i) => `20${10 + (i % 20)}-03-1${i % 10},1`)),
  "a CSV of one quoted column": (n, folder) => rowsIn(csv(folder, "name", n, (i) => `"Łódź${i % 10}"`)),
  "a CSV with spaces": (n, folder) => rowsIn(csv(folder, "a b", n, (i) => `  ${i}   ${i % 7}`)),
  "a wide CSV": async (n, folder) => {
    const piece = (i) => (i < n ? `c${i}` : i % 9) + (i % n === n - 1 ? "\n" : ",");
    return (await readTable(written(join(folder, "wide.csv"), 4 * n, piece))).numCols();
  },
  "a CSV grid": async (n, folder) => (await readRaster(csv(folder, "1,2,3", n - 1, (i) => `${i % 9},2,3`))).height,
  "a CSV of points": (n, folder) => featuresIn(pointsCsv(n, folder)),
  "a Parquet file of numbers": async (n, folder) => rowsIn(await parquet(n, folder, x)),
  "a Parquet file of texts": async (n, folder) => rowsIn(await parquet(n, folder, (i) => `the text of row ${i}`)),
  "GeoJSON of points": (n, folder) => featuresIn(pointsJson(n, folder)),
  "GeoJSON of long lines": (n, folder) => featuresIn(geojson(folder, n, (i) => feature(i, "LineString", path(i, 500)))),
  "GeoJSON with a feature to a line": (n, folder) =>
    featuresIn(written(join(folder, "lines.geojson"), n, (i) => `${feature(i, "Point", [x(i), y(i)])}\n`)),
  GraphML: (n, folder) => {
    const piece = (i) =>
      `<node id="${i}"><data key="x">${x(i)}</data><data key="y">${y(i)}</data></node><edge source="0" target="${i}"/>`;
    return featuresIn(written(join(folder, "large.graphml"), n, piece, "<graphml><graph>", "</graph></graphml>"));
  },
  "an SQLite table": async (n, folder) => {
    const database = new (await import("node-sqlite3-wasm")).default.Database(join(folder, `large${n}.sqlite`));
    const numbers = `with recursive c(i) as (select 1 union all select i + 1 from c where i < ${n})`;
    database.exec(
      `create table if not exists t as ${numbers} select i / 7.0 as a, 'the text of row ' || i as b from c`,
    );
    database.close();
    return rowsIn(join(folder, `large${n}.sqlite`));
  },
  "a shapefile": (n, folder) => featuresIn(shapefile(n, folder)),
  "a vector in a model": async (n, folder) => {
    const { v } = (await layerOf(pointsCsv(n, folder))).world;
    return v.nearest([5, 5]) && v.features.length;
  },
  "streets from lines": async (n, folder) =>
    (await nodesOf(network.fromLines(geojson(folder, n, (i) => feature(i, "LineString", path(i, 20)))))) && n,
  "cells from polygons": (n, folder) =>
    nodesOf(network.fromPolygons(geojson(folder, n, (i) => feature(i, "Polygon", square(i))))),
  ...Object.fromEntries(
    ["csv", "parquet"].map((ending) => [
      `a table written as ${ending}`,
      async (n, folder) => {
        const table = await readTable(pointsCsv(n, folder));
        return biotope.writeTable(join(folder, `written.${ending}`), table).then(() => n);
      },
    ]),
  ),
  ...Object.fromEntries(
    ["csv", "geojson"].map((ending) => [
      `a vector written as ${ending}`,
      async (n, folder) => {
        const vector = await readVector(pointsCsv(n, folder));
        return biotope.writeVector(join(folder, `written.${ending}`), vector).then(() => n);
      },
    ]),
  ),

  "a ring": (n) => nodesOf(network.ring(n)),
  "a random network": (n) => nodesOf(network.random(n, 4)),
  "a network with drawn degrees": (n) => nodesOf(network.random(n, (random) => random.poisson(2))),
  "a clustered network": (n) => nodesOf(network.clustered(n, 2)),
  "a small world": (n) => nodesOf(network.smallWorld(n, 4, 0.5)),
  "a scale-free network": (n) => nodesOf(network.scaleFree(n, 2)),
  "a network's edges": async (n) => (await model("m").space(network.ring(n)).start()).world.space.edges().length,
  "a network's pieces": async (n) => (await model("m").space(network.random(n, 0)).start()).world.space.pieces().length,
  "a tiled network": async (n) => {
    const made = crowd({}, (breed) => breed.place(uniform(100)).moves(moore(1)).sees(moore(1)), network.ring(n));
    return (
      (await made
        .behavior("p", (me) => me.wander())
        .tiled()
        .run({ steps: 2 })) && n
    );
  },
  "links in a ring": async (n) =>
    (
      await placed(n)
        .links("l", "p", (it) => it.from(network.ring(n)))
        .start()
    ).world.l.size,
  "links between all": async (n) => {
    const { l, p } = (await placed(n).links("l", "p").start()).world;
    l.connect(p);
    return (2 * l.size) / (n - 1);
  },
  "links added one by one": async (n) => {
    const { l, p } = (await placed(n).links("l", "p").start()).world;
    const all = [...p];
    for (let i = 1; i < n; i++) l.add(all[0], all[i]);
    return l.table().numRows() + 1;
  },

  agents: (n) => sizeOf(placed(n)),
  "agents with objects": (n) => sizeOf(placed(n, { seen: [1, 2, 3], home: { x: 0.5 } })),
  "agents with large inits": (n) =>
    sizeOf(crowd({ seen: null }, (breed) => breed.place(uniform(n)).init((me) => (me.seen = new Array(100).fill(0))))),
  "agents from a factory": async (n) => {
    const { p } = (await crowd({ name: "" }).start()).world;
    return p.build(at(0, n), (cell) => ({ name: `agent of cell ${cell}` })).length;
  },
  "agents from rows": (n, folder) =>
    sizeOf(
      crowd({ age: 0 }, (breed) => breed.place(rows(csv(folder, "x,y,age", n, (i) => `${x(i)},${y(i)},${i % 90}`)))),
    ),
  "agents from a census": (n) =>
    sizeOf(
      crowd({ age: 0 }, (breed) => breed.place(census([{ x: 1, y: 1, age: 3, people: n }], { column: "people" }))),
    ),
  "agents inside a box": (n) => sizeOf(crowd({}, (breed) => breed.place(inside(n, [1, 1, 9, 9])), plane(10, 10))),
  "agents with ranges of their own": (n) =>
    sizeOf(
      crowd({}, (breed) =>
        breed
          .place(uniform(n))
          .sees(moore(2))
          .init((me) => me.narrow({ sees: moore(1) })),
      ),
    ),
  births: async (n) => {
    const made = placed(1).behavior("p", (me, { p }) => p.size < n && me.spawn());
    const sim = await made.start();
    while (sim.world.p.size < n) sim.step();
    return sim.world.p.size;
  },
  "a table of agents": async (n) => (await placed(n, { a: 0.5, b: 0, c: 0 }).start()).world.p.table().numRows(),

  "a digest of agents": async (n) => (await placed(n).start()).digest() && n,
  "a digest of objects": async (n) => (await placed(n, { seen: [1] }).start()).digest() && n,
  "a digest of features": async (n, folder) => (await layerOf(pointsCsv(n, folder))).digest() && n,
  "a checkpoint of agents": async (n, folder) => (await saved(await placed(n).start(), placed(n), folder)).world.p.size,
  "a checkpoint of objects": async (n, folder) => {
    const made = placed(n, { seen: [1], name: "a name" });
    return (await saved(await made.start(), made, folder)).world.p.size;
  },
  "a checkpoint of features": async (n, folder) => {
    const file = pointsCsv(n, folder);
    const made = model("m").vector("v", (layer) => layer.from(file));
    return (await saved(await made.start(), made, folder)).world.v.features.length;
  },
  "a branch of links": async (n) =>
    (
      await (
        await placed(n)
          .links("l", "p", (it) => it.from(network.ring(n)))
          .start()
      ).branch()
    ).world.l.size,
  "a sample of params": async (n) => {
    const made = model("m")
      .params({ a: 0.5 })
      .measure({ b: ({ params }) => params.a });
    return (
      await biotope
        .sweep(made)
        .sample({ a: [0, 1] }, n)
        .run({ steps: 0, workers: 1 })
    ).numRows();
  },
  "Sobol indices": async (n) => {
    const made = model("m")
      .params({ a: 0.5, c: 1 })
      .measure({ b: ({ params }) => params.a });
    return (
      (await biotope
        .sensitivity(made, { a: [0, 1], c: [0, 1] })
        .sobol("b", { samples: n >> 2, steps: 0, workers: 1 })) && n
    );
  },
  "a sweep's every tick": async (n) => {
    const made = model("m").measure({ b: ({ clock }) => clock.tick / 3 });
    return (await biotope.sweep(made).replicates(n).run({ steps: 199, every: 1, workers: 1 })).numRows() / 200;
  },
};

/** Does a job in a process of its own, with a heap of so many MB or else the default. An abort is an error. */
export function outcomeOf(name, n, heap) {
  const folder = mkdtempSync(join(tmpdir(), "biotope-large-"));
  try {
    const args = [...(heap ? [`--max-old-space-size=${heap}`] : []), fileURLToPath(import.meta.url), name, n, folder];
    return execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" }).trim();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const REFUSAL = /needs about [\d.]+ [MG]B of memory, and Node has room for .*--max-old-space-size=(\d+)\./;

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [name, n, folder] = process.argv.slice(2);
  console.log(await JOBS[name](+n, folder).catch((error) => error.message));
}
