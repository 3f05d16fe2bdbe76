import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { grid, model } from "biotope";
import { times } from "../support/checks.js";
import { collection, feature, folder, writeFile, writeJson, writeTiff } from "../support/files.js";

const ascii = (value) => `ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n${value} -9\n`;
const zipOf = (files) =>
  writeFile(
    ".zip",
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))),
  );
const daily = (start) => model("series").clock({ start, step: 1, unit: "days" });
const rainy = (start, source, options) =>
  daily(start)
    .raster("rain", (raster) => raster.from(source, options))
    .measure({ rain: ({ rain }) => rain.get(0) });
const rainOf = async (steps, ...args) => (await rainy(...args).run({ steps })).table.array("rain");

suite("time series", () => {
  const MARS = zipOf({
    "metadata.csv": "Date;File\n2018-1-1T00:00:00;a.asc\n2018-1-3T00:00:00;b.asc\n2018-1-5T00:00:00;a.asc",
    "a.asc": ascii(1),
    "b.asc": ascii(2),
  });

  test("a raster follows the clock, from a zip, a pattern or a path for each date", async () => {
    mkdirSync(join(folder, "rain"));
    const paths = Object.fromEntries([1, 2, 1].map((value, i) => [`2018-01-0${2 * i + 1}`, writeTiff([[value, 0]])]));
    for (const [date, value] of [
      ["20180101", 1],
      ["20180103", 2],
      ["20180105", 1],
    ])
      writeFileSync(join(folder, "rain", `mm_${date}.asc`), ascii(value));
    for (const source of [MARS, paths, join(folder, "rain", "*.asc")])
      assert.deepEqual(await rainOf(6, "2018-01-01", source), [1, 1, 2, 2, 1, 1, 1]);
    assert.deepEqual(await rainOf(1, "2018-01-04", MARS), [2, 1]);
  });

  test("a time outside it is an error that loses nothing, unless it is held or repeated", async () => {
    await assert.rejects(
      rainOf(0, "2017-12-31", MARS),
      /runs from 2018-01-01 to 2018-01-07, and has nothing for 2017-12-31.*"hold"/,
    );
    const sim = await rainy("2018-01-05", MARS).start();
    await assert.rejects(sim.run(9), /nothing for 2018-01-08/);
    assert.equal((await sim.branch()).table().numRows(), 3);
    assert.deepEqual(await rainOf(3, "2017-12-31", MARS, { outside: "hold" }), [1, 1, 1, 2]);
    assert.deepEqual(await rainOf(11, "2017-12-28", MARS, { outside: "repeat" }), [2, 2, 1, 1, 1, 1, 2, 2, 1, 1, 1, 1]);
    await assert.rejects(
      model("undated")
        .raster("rain", (raster) => raster.from(MARS))
        .start(),
      /time series.*\.clock\(\)/,
    );
  });

  test("twelve months repeat by the calendar, through leap years", async () => {
    const months = Object.fromEntries(times(12, (i) => [`2018-${i + 1}-01`, writeFile(".asc", ascii(i))]));
    for (const start of ["2019-12-25", "2015-12-25"]) {
      const expected = times(800, (day) => new Date(Date.parse(start) + day * 864e5).getUTCMonth());
      assert.deepEqual(await rainOf(799, start, months, { outside: "repeat" }), expected);
    }
  });

  test("only the present slice is read, a new one discards writes, and a checkpoint keeps them", async () => {
    const source = zipOf({
      "2018-01-01.asc": ascii(1),
      "2018-01-03.asc": ascii(2),
      "2018-01-05.asc": "ncols 2\nbroken",
    });
    const sim = await rainy("2018-01-01", source)
      .extend("rain", (raster) => raster.fill(7).tick((rain) => rain.increase(0, 10)))
      .start();
    await sim.run(2);
    const branch = await sim.branch();
    branch.step();
    assert.deepEqual([branch.table().array("rain"), branch.world.rain.get(1)], [[1, 11, 12, 22], 7]);
    assert.throws(() => branch.step(), /"rain".*2018-01-05\.asc/);
  });

  const gauge = (id, date, level, x = 1) =>
    feature("Point", [x, 1], { id, date, level, until: date.replace(/\d$/, (day) => +day + 3) });
  const RECORDS = [
    gauge("a", "2018-01-01", 1),
    gauge("b", "2018-01-01", 5, 2),
    gauge("a", "2018-01-03", 2, 3),
    gauge("c", "2018-01-05", 9, 4),
  ];
  const gauges = (source, options) =>
    daily("2018-01-01")
      .space(grid(5, 5))
      .vector("gauges", (vector) =>
        vector
          .from(source, { crs: "none", ...options })
          .as(({ properties }) => ({ name: properties.id, level: properties.level })),
      )
      .measure({
        levels: ({ gauges }) =>
          gauges
            .explore([0, 1])
            .map(({ feature: { name, level } }) => name + level)
            .join(),
      });
  const levelsOf = async (steps, ...args) => (await gauges(...args).run({ steps })).table.array("levels");

  test("dated features are snapshots, periods, or the history of things that stay one object", async () => {
    const path = writeJson(collection(...RECORDS));
    assert.deepEqual(await levelsOf(4, path, { time: "date" }), ["a1,b5", "a1,b5", "a2", "a2", "c9"]);
    assert.deepEqual(await levelsOf(5, path, { time: ["date", "until"] }), [
      "a1,b5",
      "a1,b5",
      "a1,b5,a2",
      "a2",
      "a2,c9",
      "c9",
    ]);
    assert.deepEqual(await levelsOf(6, path, { time: "date", id: "id", outside: "repeat" }), [
      "a1,b5",
      "a1,b5",
      "b5,a2",
      "b5,a2",
      "b5,a2,c9",
      "b5,a2,c9",
      "a1,b5",
    ]);
    const sim = await gauges(path, { time: "date", id: "id" }).start();
    for (const run of [await sim.branch(), sim]) {
      const [first] = run.world.gauges.features;
      await run.run(2);
      assert.deepEqual([first, run.world.gauges.nearest([4, 1]).feature === first], [{ name: "a", level: 2 }, true]);
    }
    await assert.rejects(levelsOf(7, path, { time: "date" }), /nothing for 2018-01-08/);
    await assert.rejects(levelsOf(0, path, { time: "day" }), /no property .* named "day"/);
  });

  test("outside its periods a held layer is empty, and a new record leaves the model's own state", async () => {
    const path = writeJson(collection(gauge("a", "2018-01-02", 1)));
    assert.deepEqual(await levelsOf(5, path, { time: ["date", "until"], outside: "hold" }), [
      "",
      "a1",
      "a1",
      "a1",
      "",
      "",
    ]);
    const visited = daily("2018-01-01").vector("gauges", (vector) =>
      vector
        .from(collection(...RECORDS), { time: "date", id: "id" })
        .as(({ properties }) => ({ level: properties.level, visits: 0 }))
        .tick(({ features }) => features[0].visits++),
    );
    const sim = await visited.start();
    await sim.run(3);
    assert.deepEqual(sim.world.gauges.features[0], { level: 2, visits: 3 });
  });

  test("dated vector files follow the clock", async () => {
    const [first, second] = [RECORDS.slice(0, 2), RECORDS.slice(2)].map((features) =>
      JSON.stringify(collection(...features)),
    );
    mkdirSync(join(folder, "gauges"));
    writeFileSync(join(folder, "gauges", "2018-01-01.geojson"), first);
    writeFileSync(join(folder, "gauges", "2018-01-02.geojson"), second);
    const listed = zipOf({
      "metadata.csv": "Date;File\n2018-1-1;a.geojson\n2018-1-2;b.geojson",
      "a.geojson": first,
      "b.geojson": second,
    });
    const paths = {
      "2018-01-01": writeFile(".geojson", first),
      "2018-01-02": writeFile(".csv", "x,y,id,level\n3,1,a,2\n4,1,c,9"),
    };
    for (const source of [join(folder, "gauges", "*.geojson"), listed, paths])
      for (const id of [undefined, "id"]) assert.deepEqual(await levelsOf(1, source, { id }), ["a1,b5", "a2,c9"]);
  });
});
