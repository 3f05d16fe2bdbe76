import assert from "node:assert/strict";
import { blankRaster, grid, model, readRaster, readVector } from "biotope";
import { encode } from "fast-png";
import { near } from "../support/checks.js";
import { asciiText, rowsIn, rowsOf, writeFile, writeFolder, writeZip } from "../support/files.js";

const read = async (ending, content, options) => rowsIn(await readRaster(writeFile(ending, content), options));
const png = (...data) => encode({ width: data.length, height: 1, channels: 1, data: Uint8Array.from(data) });

suite("pictures as cells", () => {
  test("a PGM's top row is the northern, whatever its comments and line ends", async () => {
    const rows = rowsOf(2, 2, (x, y) => 10 + x + 2 * y);
    assert.deepEqual(await read(".pgm", "P2\r\n# by hand\r\n2 2 # cells\r\n13\r\n10 11 12\r\n13"), rows);
    for (const end of ["\n", "\r\n"]) assert.deepEqual(await read(".pgm", `P5 2 2 255${end}\x0a\x0b\x0c\x0d`), rows);
    await assert.rejects(read(".pgm", "P2 2 2 4 10 11 12 "), /3 values, but its header gives 2 × 2/);
    await assert.rejects(read(".pgm", "P5 20000 20000 255 a"), /limit is 250000000.*gdal_translate/);
  });

  test("pictures are a series, but are passed over beside other rasters", async () => {
    const folder = writeFolder({ "2020.png": png(1, 2), "2021.png": png(3, 4) });
    const sim = await model("m")
      .clock({ start: "2020-01-01", step: 1, unit: "years" })
      .space(grid(2, 1))
      .raster("cover", (raster) => raster.from(folder))
      .start();
    await sim.run(1);
    assert.deepEqual(rowsIn(sim.world.cover), [[3, 4]]);
    assert.deepEqual(rowsIn(await readRaster(writeZip({ "preview.png": png(1), "dem.asc": asciiText([[7]]) }))), [[7]]);
  });
});

suite("lists of x, y and value", () => {
  const ROWS = [
    [9.5, 5],
    [15, 6],
  ];

  test("are their grid, in a line or in columns, in any order", async () => {
    assert.deepEqual(await read(".txt", " 0 1 9.5 1 1 5 0 0 15 1 0 6"), ROWS);
    assert.deepEqual(await read(".xyz", "10 0 6\n0 0 15\n0 10 9.5\n10 10 5\n"), ROWS);
    assert.deepEqual(await read(".csv", '"","v","y","x"\n"1",9.5,1,0\n"2",5,1,1\n"3",15,0,0\n"4",6,0,1'), ROWS);
    await assert.rejects(read(".csv", "x,y,a,b\n0,0,1,2"), /2 columns beside x and y/);
    const raster = await readRaster(writeFile(".csv", "lat;lon;rain\n51;8;9,5\n51;8,5;5\n50;8;15\n"));
    assert.deepEqual([raster.at([8.5, 51]), raster.at([8.5, 50]), raster.extent], [5, NaN, [7.75, 49.5, 8.75, 51.5]]);
  });

  test("other numbers in three columns stay a grid, and scattered points are refused", async () => {
    const rows = rowsOf(3, 40, (x, y) => (x * y) % 5);
    assert.deepEqual(await read(".csv", rows.join("\n")), rows);
    assert.deepEqual(await read(".csv", "1,2,3\n4,5,6"), [
      [1, 2, 3],
      [4, 5, 6],
    ]);
    await assert.rejects(read(".csv", "x,y,z\n0,0,1\n1,0.3,2\n2.4,1,3"), /not the centres of an even grid.*readVector/);
  });
});

suite("a blank raster", () => {
  test("starts at the corner of four numbers, and covers them with the fewest cells", async () => {
    const exact = await blankRaster([500000, 4e6, 500300, 4000090], { cellSize: 30, crs: "EPSG:32616", fill: 2 });
    assert.deepEqual(
      [exact.extent, exact.stats().sum, exact.crs.name],
      [[500000, 4e6, 500300, 4000090], 60, "EPSG:32616"],
    );
    assert.deepEqual((await blankRaster([0, 0, 2.5, 1], { cellSize: 1 })).extent, [0, 0, 3, 1]);
    assert.equal((await blankRaster([0, 0, 2.1, 1], { cellSize: 0.3 })).width, 7);
  });

  test("over a vector has cells of ground metres, in its CRS or another", async () => {
    const county = await readVector("data/county.geojson");
    const areas = [];
    for (const crs of [undefined, "EPSG:32616", "EPSG:3857"]) {
      const raster = await blankRaster(county, { cellSize: 250, crs });
      raster.cellSize.forEach((metres) => near(metres, 250, 1.5));
      areas.push(raster.rasterize(county).stats().sum);
    }
    for (const area of areas) near(area / areas[1], 1, 0.01);
  });

  test("refuses what is no extent", async () => {
    await assert.rejects(blankRaster([3, 0, 1, 1], { cellSize: 1 }), /west, south, east, north/);
    await assert.rejects(blankRaster([0, 0, 1, 1], {}), /cellSize/);
    await assert.rejects(blankRaster([0, 0, 1e6, 1e6], { cellSize: 1 }), /limit|at most/);
    await assert.rejects(blankRaster([5e5, 4e6, 6e5, 5e6], { cellSize: 100, crs: "EPSG:4326" }), /not on the map/);
  });
});
