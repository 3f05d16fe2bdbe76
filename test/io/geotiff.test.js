import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readRaster } from "biotope";
import { near } from "../support/checks.js";
import { folder, tiffBytes, writeFile, writeTiff } from "../support/files.js";

const ROWS = [
  [1, 2, 3],
  [4, 5, 6],
];
const read = (rows, options) => readRaster(writeTiff(rows, options));

suite("GeoTIFF", () => {
  test("every sample type and byte order reads with north up", async () => {
    for (const type of ["Uint8", "Uint16", "Int16", "Int32", "Float32", "Float64"])
      for (const big of [false, true]) {
        const raster = await read(ROWS, { type, big, epsg: 32633, corner: [500000, 4000020], cell: 10 });
        assert.deepEqual([raster.at([500005, 4000005]), raster.at([500025, 4000015]), raster.get(0)], [4, 3, 4]);
        assert.deepEqual(
          [raster.width, raster.height, raster.crs.name, raster.at([499999, 4000005])],
          [3, 2, "EPSG:32633", NaN],
        );
      }
  });

  test("the first stored cell lies where the tags put it", async () => {
    for (const [options, centre] of [
      [{ corner: [1000, 2000], cell: 10 }, [1005, 1995]],
      [{ corner: [1000, 2000], cell: 10, keys: { 1025: 2 } }, [1000, 2000]],
      [{ matrix: [10, 0, 1000, 0, 10, 2000] }, [1005, 2005]],
      [{ matrix: [-10, 0, 1000, 0, -10, 2000] }, [995, 1995]],
      [{ matrix: [8, 6, 1000, 6, -8, 2000] }, [1007, 1999]],
      [{ matrix: [0, 10, 1000, 10, 0, 2000] }, [1005, 2005]],
    ]) {
      const raster = await read(ROWS, options);
      near(raster.explore([0, 0], -1, 1, (value) => value === 1)[0].position, centre);
      assert.equal(raster.at(centre), 1);
    }
  });

  test("no-data stays out of the statistics, however its tag is rounded", async () => {
    for (const [type, stored, noData] of [
      ["Int16", -9999, -9999],
      ["Uint8", 0, 0],
      ["Float32", -3.4e38, "-3.4e+38"],
      ["Float32", -3.4028234663852886e38, "-3.40282e+38"],
      ["Float32", -99.9, -99.9],
      ["Float32", NaN, "nan"],
      ["Float64", -Infinity, "-inf"],
    ]) {
      const raster = await read(
        [
          [1, 2],
          [stored, 5],
        ],
        { type, noData },
      );
      assert.deepEqual(raster.stats(), { count: 3, sum: 8, min: 1, max: 5, mean: 8 / 3 }, `${type} ${noData}`);
    }
  });

  test("scale and offset are applied, but not to no-data", async () => {
    const items = `<Item name="OFFSET" sample="0" role="offset">100</Item><Item name="SCALE" sample="0" role="scale">0.5</Item>`;
    const raster = await read([[4, -1]], {
      type: "Int16",
      noData: -1,
      tags: { 42112: [2, `<GDALMetadata>${items}</GDALMetadata>`] },
    });
    assert.deepEqual([raster.get(0), raster.get(1)], [102, NaN]);
  });

  test("a predictor is undone in the file's byte order", async () => {
    for (const big of [false, true]) {
      const raster = await read([[200, 100, 1000]], { type: "Uint16", big, tags: { 317: [3, [2]] } });
      assert.deepEqual(
        [0, 1, 2].map((cell) => raster.get(cell)),
        [200, 300, 1300],
      );
    }
  });

  test("a user-defined polar stereographic projection has its pole and its scale", async () => {
    const keys = {
      1024: 1,
      2048: 4326,
      3072: 32767,
      3074: 32767,
      3075: 15,
      3076: 9001,
      3081: [70],
      3082: [0],
      3083: [0],
      3092: [1],
      3095: [-45],
    };
    const { crs } = await read(ROWS, { keys });
    near(crs.toLonLat([0, 0])[1], 90, 1e-6);
    near(crs.toLonLat([1000000, 0]), [45, 80.7878], 1e-4);
  });

  test("a file with no CRS stays without one, and `crs` cannot contradict one that has", async () => {
    assert.equal((await read(ROWS)).crs, undefined);
    const path = writeTiff(ROWS, { epsg: 32633, corner: [500000, 4000000] });
    assert.equal((await readRaster(path, { crs: "+proj=utm +zone=33 +ellps=GRS80" })).at([500000.5, 3999999.5]), 1);
    await assert.rejects(
      readRaster(path, { crs: "EPSG:4326" }),
      /is in EPSG:32633, but the `crs` option says EPSG:4326/,
    );
  });

  test("a file cut at any length is refused by name", async () => {
    const small = tiffBytes(ROWS, { epsg: 32633, noData: -9999 });
    const real = readFileSync("data/elevation.tif");
    const cuts = [...small.keys()].map((length) => small.subarray(0, length));
    for (const bytes of [...cuts, real.subarray(0, 5000), real.subarray(0, -1)]) {
      const path = writeFile(".tif", bytes);
      await assert.rejects(
        readRaster(path),
        ({ message }) => message.includes(path) && /cut short|empty|not a GeoTIFF/.test(message),
      );
    }
  });

  test("other bad input names its cause", async () => {
    await assert.rejects(readRaster("nowhere/dem.tif"), /Cannot read "nowhere\/dem.tif". There is no file at/);
    await assert.rejects(readRaster(folder), /a folder/);
    await assert.rejects(readRaster("data/county.geojson"), /not a GeoTIFF/);
    await assert.rejects(readRaster(writeTiff(ROWS), { band: 2 }), /no band 2/);
    await assert.rejects(readRaster(writeTiff(ROWS), { bnad: 2 }), /"bnad"/);
    await assert.rejects(read(ROWS, { tags: { 256: [4, [100000]], 257: [4, [100000]] } }), /more than the limit/);
    await assert.rejects(read(ROWS, { tags: { 256: [4, [30]] } }), /cut short/);
  });

  test("the tutorial's terrain has Cross Mountain, 1,077 m high, where it stands", async () => {
    const elevation = await readRaster("data/elevation.tif");
    near(elevation.at([-84.23056, 36.19833]), 1077, 2);
  });
});
