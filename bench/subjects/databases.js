// PostGIS on a server of its own, in and out, beside the code of ogr2ogr as a library, whose start is not counted.
import { grid, model, readTable, readVector, uniform, writeTable, writeVector } from "biotope";
import { from } from "arquero";
import { startPostgres } from "../../test/support/postgres.js";
import { gdal, literal } from "../baselines/python.js";
import { feature, geoJsonFile } from "../inputs.js";
import { scratch, shared, times } from "../tools.js";

export const [small, large, unit] = [1000, 20_000, "rows"];

const running = shared(startPostgres);
const target = async (table) => `${(await running()).address}?table=${table}&replace=true`;

const streetsFile = shared((count) =>
  geoJsonFile(
    "streets",
    times(count, (i) =>
      feature(
        "LineString",
        times(10, (j) => [Math.sin(i) + j / 1e3, Math.cos(i + j)]),
        { name: `Street ${i}`, lanes: i % 4, width: i / 7 },
      ),
    ),
  ),
);
const deer = (count) =>
  from(times(count, (id) => ({ id, name: `Deer ${id}`, weight: 50 + 9 * Math.sin(id), fed: id % 3 === 0 })));

/** From a copy in memory, by COPY, and with no spatial index, since Biotope makes none. */
async function ogrWriting(path) {
  await gdal(`source = vector(${literal(path)})`)();
  const options = `accessMode="overwrite", layerName="theirs", layerCreationOptions=["SPATIAL_INDEX=NONE"]`;
  return { ogr2ogr: gdal(`gdal.VectorTranslate(${literal((await running()).ogr)}, source, ${options})`) };
}

async function reading(read, table, countOf) {
  const { address, ogr } = await running();
  return {
    async ours() {
      const result = await read(`${address}?table=${table}`);
      return () => countOf(result);
    },
    beside: {
      ogr2ogr: gdal(`made = vector(${literal(ogr)}, layers=[${literal(table)}])`, "made.GetLayer().GetFeatureCount()"),
    },
  };
}

export const cases = {
  async "read features"(count) {
    await writeVector(await target("streets"), await readVector(streetsFile(count)));
    return reading(readVector, "streets", (it) => it.features.length);
  },
  async "read a table"(count) {
    await writeTable(await target("deer"), deer(count));
    return reading(readTable, "deer", (it) => it.numRows());
  },
  async "write features"(count) {
    const [vector, to] = [await readVector(streetsFile(count)), await target("ours")];
    return { ours: () => writeVector(to, vector), beside: await ogrWriting(streetsFile(count)) };
  },
  async "write a table"(count) {
    const [table, to, path] = [deer(count), await target("ours"), scratch("deer.sqlite")];
    await writeTable(path, table);
    return { ours: () => writeTable(to, table), beside: await ogrWriting(path) };
  },
  async "a run of 100 ticks with an output"(count) {
    const herd = model("Herd")
      .space(grid(100, 100))
      .agents("deer", { weight: 50.5 }, (breed) => breed.place(uniform(Math.ceil(count / 100))));
    const run = (to) => herd.run({ steps: 99, outputs: [{ of: "deer", to }] });
    const [to, path] = [await target("ours"), scratch("herd.sqlite")];
    await run(path);
    return { ours: () => run(to), beside: await ogrWriting(path) };
  },
};
