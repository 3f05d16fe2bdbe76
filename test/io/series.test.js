import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readRaster } from "biotope";
import { reader } from "../support/reader.js";
import { asciiText, tiffBytes, writeFolder, writeTiff, writeZip } from "../support/files.js";

const grid = (value) => asciiText([[value]]);
const timeline = ({ times, slice }) =>
  times.map((time, i) => `${new Date(time).toISOString().slice(0, 13)} ${slice(i).get(0)}`);

suite("raster series", () => {
  test("MARS's list is read from a zip, a folder or by itself, in order of time", async () => {
    const list = "Date;File\r\n2018-2-1T00:00:00;B.asc\r\n2018-1-1T00:00:00;a.asc\r\n2018-1-2T06:00:00;a.asc\r\n";
    const contents = {
      "rain/metadata.csv": list,
      "rain/a.asc": grid(1),
      "rain/b.asc": grid(2),
      "__MACOSX/rain/._metadata.csv": "decoy",
    };
    const root = writeFolder(contents);
    for (const source of [writeZip(contents), join(root, "rain"), join(root, "rain/metadata.csv")]) {
      const series = await reader.rasterSeries(source);
      assert.deepEqual(timeline(series), ["2018-01-01T00 1", "2018-01-02T06 1", "2018-02-01T00 2"]);
      assert.deepEqual(
        series.keys.map((key) => series.keys.indexOf(key)),
        [0, 0, 2],
      );
      assert.equal((await readRaster(source)).get(0), 1);
    }
    assert.equal(await reader.rasterSeries(writeZip({ "a.asc": grid(1) })), undefined);
  });

  test("dates are found in names, among other numbers", async () => {
    for (const [first, second, ...expected] of [
      ["rain_2020-12-31", "rain_2021-1-2", "2020-12-31T00", "2021-01-02T00"],
      ["chirps-v2.0.1981.01.09", "chirps-v2.0.1981.01.10", "1981-01-09T00", "1981-01-10T00"],
      ["t20200301_0600", "t20200301_1200", "2020-03-01T06", "2020-03-01T12"],
      [
        "MOD13.A2020060.h18v04.061.2020330101010",
        "MOD13.A2020076.h18v04.061.2020331101010",
        "2020-02-29T00",
        "2020-03-16T00",
      ],
      ["v2019_pop_2000_10m", "v2019_pop_2010_10m", "2000-01-01T00", "2010-01-01T00"],
      ["2020-01-01_2020-01-10", "2020-01-11_2020-01-20", "2020-01-01T00", "2020-01-11T00"],
      ["et_2020_001", "et_2020_032", "2020-01-01T00", "2020-02-01T00"],
      ["ndvi_202009", "ndvi_202010", "2020-09-01T00", "2020-10-01T00"],
      ["Mar2020", "Apr2020", "2020-03-01T00", "2020-04-01T00"],
      ["02-01-2020", "13-01-2020", "2020-01-02T00", "2020-01-13T00"],
      ["2020/11/rain", "2021/02/rain", "2020-11-01T00", "2021-02-01T00"],
      ["cover_1990_3035", "cover_2000_3035", "1990-01-01T00", "2000-01-01T00"],
      ["pop_2000_100", "pop_2010_100", "2000-01-01T00", "2010-01-01T00"],
    ]) {
      const root = writeFolder({
        [`${first}.tif`]: tiffBytes([[1]]),
        [`${second}.tif.gz`]: gzipSync(tiffBytes([[2]])),
        [`${first}.tif.aux.xml`]: "",
      });
      const series = await reader.rasterSeries(join(root, first.includes("/") ? "*/*/rain.*" : "*"));
      assert.deepEqual(timeline(series), [`${expected[0]} 1`, `${expected[1]} 2`], first);
    }
  });

  test("dates can be given, for files or for bands", async () => {
    const record = { "March 2020": writeZip({ "a.asc": grid(2) }), 2020: writeZip({ "a.asc": grid(1) }) };
    const series = await reader.rasterSeries(record);
    assert.deepEqual([timeline(series), new Set(series.keys).size], [["2020-01-01T00 1", "2020-03-01T00 2"], 2]);
    const bands = writeTiff([[7, 8, 9]], { tags: { 256: [4, [1]], 277: [3, [3]] } });
    const yearly = await reader.rasterSeries(bands, { bandTime: (band) => Date.UTC(2000 + band) });
    assert.deepEqual(timeline(yearly), ["2000-01-01T00 7", "2001-01-01T00 8", "2002-01-01T00 9"]);
  });

  test("a slice is decoded only when it is asked for", async () => {
    const series = await reader.rasterSeries(writeZip({ "2020.asc": grid(1), "2021.asc": grid("x") }));
    assert.equal(series.slice(0).get(0), 1);
    assert.throws(() => series.slice(1), /Cannot read "2021.asc" of ".*zip". Row 1 has "x"/);
  });

  test("missing files and doubtful dates are reported on opening", async () => {
    const listed = (rows) =>
      reader.rasterSeries(writeZip({ "metadata.csv": `Date;File\n${rows}`, "a.asc": grid(1), "b.asc": grid(2) }));
    await assert.rejects(
      listed("2020-01-01;a.asc\n2020-01-02;c.asc"),
      /"c.asc", which line 3 of metadata.csv names, is missing/,
    );
    await assert.rejects(listed("01/02/2020;a.asc"), /line 2 of metadata.csv.*day or its month first/);
    await assert.rejects(listed("2020-01-01;a.asc\n2020-1-1;b.asc"), /both start at 2020-01-01/);
    await assert.rejects(reader.rasterSeries({ 2020: "nowhere.tif" }), /There is no file at/);
    await assert.rejects(reader.rasterSeries("nowhere/*.tif"), /No raster matches/);
    await assert.rejects(
      reader.rasterSeries(writeZip({ "01-02-2020.asc": grid(1), "01-03-2020.asc": grid(1) })),
      /day or its month first/,
    );
    await assert.rejects(
      reader.rasterSeries(writeZip({ "rain_01.asc": grid(1), "rain_02.asc": grid(1) })),
      /do not each hold a date/,
    );
  });
});
