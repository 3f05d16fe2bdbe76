import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { hexGrid, model, readRaster, writeRaster } from "biotope";
import { reader } from "../support/reader.js";
import { forAll, near } from "../support/checks.js";
import {
  asciiText,
  newPath,
  rowsIn,
  rowsOf,
  tiffBytes,
  writeFile,
  writeFolder,
  writeTiff,
  writeZip,
  zipBytes,
} from "../support/files.js";

const ROWS = [
  [1, 2, 3],
  [4, 5, 6],
];
const UTM = { corner: [500000, 4000000], cell: 10 };
const GRID = asciiText(ROWS, UTM);
const PRJ =
  'PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],' +
  'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],' +
  'PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]';
const inFolder = (contents) => join(writeFolder(contents), Object.keys(contents)[0]);
const readText = (ending, text, options) => readRaster(writeFile(ending, text), options);

function assertPlaced(raster, label) {
  assert.deepEqual(
    [raster.at([500005, 4000005]), raster.at([500025, 4000015]), raster.width, raster.height],
    [4, 3, 3, 2],
    label,
  );
  near(raster.explore([500001, 4000001], -1, 1)[0].position, [500005, 4000005]);
}

suite("ASCII and CSV grids", () => {
  test("an ASCII grid lies north up, however its header and rows are spelled", async () => {
    for (const text of [
      GRID,
      `\ufeff${GRID.toUpperCase().replaceAll("\n", "\r\n").replaceAll(" ", " \t")}`,
      "nrows 2\nncols 3\nxllcenter 500005\nyllcenter 4000005\ndx 10\ndy 10\n\n 1.0 2e0 +3 4\n5 6",
      GRID.replace("cellsize 10", "cellsize 10,0").replace("4 5", "4,00 5"),
    ])
      assertPlaced(await readText(".asc", text), text);
  });

  test("numbers are read to the last bit, across the reader's buffers", async () => {
    const rows = rowsOf(
      400,
      300,
      (x, y) => +(Math.sin(x + 400 * y) * 10 ** ((x % 30) - 12)).toPrecision(1 + (y % 17)) + 0,
    );
    assert.deepEqual(rowsIn(await readText(".asc", asciiText(rows))), rows);
  });

  test("no-data is matched as a number", async () => {
    for (const [noData, stored] of [
      [1.5, "1.50"],
      [0, "0.0"],
      ["-3.40282e+38", "-3.4028234663852885981e+38"],
      [-99.9, "-99.90000152587890625"],
      ["nan", "nan"],
    ])
      assert.deepEqual(rowsIn(await readText(".asc", asciiText([[stored, 2]], { noData }))), [[NaN, 2]]);
  });

  test("a CSV grid has y = 0 in its last line", async () => {
    for (const text of [
      "1,2,3\n4,5,6",
      "\ufeff1;2;3\r\n4,0;5,0;6,0\r\n",
      "Heights, in m\n\n1;2;3;\n;;;\n4;5;6;\n",
      "1 2 3\n4 5 6",
    ]) {
      const raster = await readText(".csv", text);
      assert.deepEqual([rowsIn(raster), raster.at([0, 0]), raster.at([2, 1])], [ROWS, 4, 3], text);
    }
    assert.deepEqual(rowsIn(await readText(".csv", ",,\n1,,3\n,,\nNA,5,")), [
      [NaN, NaN, NaN],
      [1, NaN, 3],
      [NaN, NaN, NaN],
      [NaN, 5, NaN],
    ]);
  });

  test("a grid that does not add up is refused", async () => {
    for (const [ending, text, message] of [
      [".asc", `${GRID}7 8 9`, /9 values, but its header gives 3 × 2/],
      [".asc", GRID.replace("5 6", "555"), /5 values/],
      [".asc", GRID.replace("4 5", "4 five"), /Row 2 has "five" in column 2/],
      [".asc", GRID.replace("4 5", "4 0x5"), /"0x5"/],
      [".asc", GRID.replace("cellsize 10\n", ""), /"cellsize"/],
      [".asc", GRID.replace("ncols 3", "ncols 300000000"), /cut short/],
      [".asc", GRID.replace("ncols 3", "ncols 3000000000"), /more than the limit/],
      [".csv", "1,2,3\n4,5\n7,8,9", /Line 2 has 2 values/],
      [".csv", "1,2,3\n4,x,6", /Line 2 has "x" in column 2/],
      [".csv", "a,b,c\n1,2,3\n4,5,6", /Line 1 holds names/],
      [".csv", "x,y,z\n1,2,3\n4,5,6", /not the centres of an even grid/],
      [".csv", ",0,1\n0,5,6\n1,7,8", /Line 1 holds names/],
    ])
      await assert.rejects(readText(ending, text), message);
    await assert.rejects(readText(".asc", GRID, { crs: "EPSG:4326" }), /cannot be a longitude and a latitude/);
  });
});

suite("archives and side files", () => {
  const unplaced = tiffBytes(ROWS, { tags: { 33550: undefined, 33922: undefined } });

  test("place and CRS are found beside a raster, loose, gzipped or zipped", async () => {
    const pam = `<PAMDataset><SRS dataAxisToSRSAxisMapping="1,2">${PRJ}</SRS><GeoTransform> 5e+05, 10, 0, 4000020, 0, -10</GeoTransform></PAMDataset>`;
    for (const contents of [
      { "a.asc": GRID, "a.prj": PRJ },
      {
        "A.ASC.GZ": gzipSync(GRID),
        "a.Prj": "Projection UTM\r\nZone 33\r\nDatum WGS84\r\nUnits METERS\r\nParameters\r\n",
      },
      {
        "in/a.tif": unplaced,
        "in/a.tfw": "10\n0\n0\n-10\n500005\n4000015\n",
        "in/a.prj": PRJ,
        "__MACOSX/in/._a.tif": "decoy",
      },
      { "a.tif": tiffBytes(ROWS, { epsg: 4326 }), "a.tif.aux.xml": pam },
    ])
      for (const path of [inFolder(contents), writeZip(contents)]) {
        const raster = await readRaster(path);
        assertPlaced(raster, path);
        assert.deepEqual([raster.crs.name, await reader.isRaster(path)], ["EPSG:32633", true]);
      }
  });

  test("an .aux.xml gives a band its no-data and scale", async () => {
    const band = `<PAMRasterBand band="1"><NoDataValue>2.0E+00</NoDataValue><Offset>1</Offset><Scale>10</Scale></PAMRasterBand>`;
    const raster = await readRaster(
      inFolder({ "a.tif": unplaced, "a.tif.aux.xml": `<PAMDataset>${band}</PAMDataset>` }),
    );
    assert.deepEqual(rowsIn(raster)[0], [11, NaN, 31]);
  });

  test("a datum that ESRI's text only names is shifted as its EPSG code is", async () => {
    const prj = PRJ.replace("WGS_1984_UTM", "ED_1950_UTM").replace(
      /DATUM.*?\]\]/,
      'DATUM["D_European_1950",SPHEROID["International_1924",6378388.0,297.0]]',
    );
    const { crs } = await readRaster(inFolder({ "a.asc": GRID, "a.prj": prj }));
    const coded = await readText(".asc", GRID, { crs: "EPSG:23033" });
    near(crs.fromLonLat([15, 45]), coded.crs.fromLonLat([15, 45]), 20);
    assert.ok(Math.abs(crs.fromLonLat([15, 45])[0] - 500000) > 50);
  });

  test("a damaged archive, or one that claims too much, is refused", async () => {
    const [zip, gz] = [zipBytes({ "a.asc": GRID }), gzipSync(GRID)];
    await assert.rejects(readText(".zip", zip.subarray(0, -30)), /cut short or damaged/);
    await assert.rejects(readText(".asc.gz", gz.subarray(0, -12)), /cut short or damaged/);
    zip.writeUInt32LE(4e9, zip.indexOf("PK\x01\x02") + 24);
    await assert.rejects(readText(".zip", zip), /4000000000 bytes, and the limit/);
    await assert.rejects(readRaster(writeZip({ "a.asc": GRID, "b.asc": GRID })), /"a.asc", "b.asc"/);
    await assert.rejects(readRaster(inFolder({ "a.asc": GRID, "a.prj": "PROJCS[" })), /a.prj.*`crs` option/);
  });
});

suite("windows", () => {
  const numbered = (width, height) => rowsOf(width, height, (x, y) => x + width * y);
  const globe = (west) => writeTiff(numbered(180, 90), { epsg: 4326, corner: [west, 90], cell: 2 });

  test("a window has the file's values in all of it, whichever way the cells run", () => {
    const matrices = [
      [1, 0, 0, 0, -1, 9],
      [-1, 0, 12, 0, 1, 0],
      [0.8, 0.6, -2, 0.6, -0.8, 5],
    ];
    const paths = [
      ...matrices.map((matrix) => writeTiff(numbered(12, 9), { matrix })),
      writeFile(".asc", asciiText(numbered(12, 9))),
    ];
    const edge = fc.integer({ min: 10, max: 60 }).map((tenths) => tenths / 10 + 0.013);
    return forAll({ path: fc.constantFrom(...paths), x: edge, y: edge }, async ({ path, x, y }) => {
      const [whole, part] = [await readRaster(path), await readRaster(path, { window: [x, y, x + 2, y + 1] })];
      assert.ok(part.width <= 4 && part.height <= 4);
      for (const place of rowsOf(5, 3, (i, j) => [x + i / 2, y + j / 2]).flat())
        assert.equal(part.at(place), whole.at(place));
    });
  });

  test("a window can cross the antimeridian, and one that misses says where the raster is", async () => {
    for (const west of [-180, 0]) {
      const [whole, part] = [
        await readRaster(globe(west)),
        await readRaster(globe(west), { window: [176, 0, -176, 2] }),
      ];
      assert.deepEqual(rowsIn(part), [[177, 179, -179, -177].map((lon) => whole.at([lon, 1]))]);
      assert.equal(part.at([-179, 1]), whole.at([-179, 1]));
    }
    await assert.rejects(readText(".asc", GRID, { window: [0, 0, 1, 1] }), /misses it: it covers \(500000, 4000000\)/);
    await assert.rejects(readText(".asc", GRID, { window: [2, 0, 1, 1] }), /\[west, south, east, north\]/);
  });

  test("a raster too large to read whole gives a window, from its blocks alone", async () => {
    const tiles = (first) => [4, rowsOf(400, 1, (i) => (i === 0 ? first : 0))[0]];
    const tags = {
      256: [4, [80000]],
      257: [4, [80000]],
      322: [4, [4096]],
      323: [4, [4096]],
      324: tiles(8),
      325: tiles(5),
      259: [3, [8]],
    };
    const path = writeTiff([[0]], { tags });
    await assert.rejects(readRaster(path), /more than the limit/);
    await assert.rejects(readRaster(path, { window: [0, -2, 2, 0] }), /damaged/);
    assert.equal((await readRaster(path, { window: [5000, -2, 5002, 0] })).stats().count, 4);
  });

  test("what is read to cover a space holds all of it, across a seam or round a pole", async () => {
    for (const [options, most] of [
      [{ epsg: 32633, corner: [0, 6e6], cell: 5e4 }, 500],
      [{ epsg: 32660, corner: [4e5, 6e6], cell: 5e4 }, 500],
      [{ epsg: 32630, corner: [4e5, 6e6], cell: 5e4 }, 500],
      [{ epsg: 3413, corner: [-1e6, 1.1e6], cell: 1e5 }, 3000],
    ])
      for (const path of [globe(-180), globe(0)]) {
        const { cellGeometry, crs } = await readRaster(writeTiff(numbered(20, 20), options));
        const [whole, part] = [await readRaster(path), await reader.raster(path, {}, cellGeometry)];
        assert.ok(part.width * part.height < most, `${options.epsg}: ${part.width} × ${part.height}`);
        for (let cell = 0; cell < cellGeometry.size; cell++)
          assert.equal(part.at(crs.toLonLat(cell)), whole.at(crs.toLonLat(cell)));
      }
  });
});

suite("writing rasters", () => {
  test("values, place and CRS read back from each format", async () => {
    for (const values of [
      [0.25, -7, 70000, NaN],
      [0.1, 1e300, -9999, NaN],
      [1, -32768, 2, NaN],
      [1, 2, 2 ** 31, NaN],
      [0, 1, 2, NaN],
    ])
      for (const crs of [undefined, "EPSG:32633", "EPSG:2263", "+proj=laea +lat_0=10 +lon_0=20 +datum=WGS84"]) {
        const rows = [values.slice(0, 2), values.slice(2)];
        const source = await readRaster(writeTiff(rows, { type: "Float64", matrix: [10, 0, 5e5, 0, -20, 4e5] }), {
          crs,
        });
        for (const ending of [".tif", ".asc", ".csv"]) {
          const path = newPath(ending);
          await writeRaster(path, source);
          const back = await readRaster(path);
          assert.deepEqual(
            [rowsIn(back), back.cellGeometry.box, back.crs?.name],
            [rows, source.cellGeometry.box, crs],
            ending,
          );
        }
      }
  });

  test("side files of an earlier raster do not outlive it, and another file's are not overwritten", async () => {
    const root = writeFolder({
      "a.asc": GRID,
      "a.prj": PRJ,
      "a.asc.aux.xml": "<PAMDataset/>",
      "b.shp": "shapes",
      "b.prj": PRJ,
    });
    const local = await readText(".asc", GRID);
    await writeRaster(join(root, "a.asc"), local);
    await assert.rejects(writeRaster(join(root, "b.asc"), local), /would share .*b.prj/);
    assert.deepEqual(
      [readdirSync(root), readFileSync(join(root, "b.prj"), "utf8")],
      [["a.asc", "b.prj", "b.shp"], PRJ],
    );
  });

  test("a format that cannot hold the cells is refused", async () => {
    const rotated = await readRaster(writeTiff(ROWS, { matrix: [8, 6, 1000, 6, -8, 2000] }));
    const path = newPath(".tif");
    await writeRaster(path, rotated);
    assert.equal((await readRaster(path)).at([1007, 1999]), 1);
    await assert.rejects(writeRaster(newPath(".asc"), rotated), /rotated/);
    await assert.rejects(writeRaster(newPath(".png"), rotated), /must end in/);
    const { world } = await model("hexagons")
      .space(hexGrid(4, 4))
      .raster("grass", (it) => it.fill(1))
      .start();
    await assert.rejects(writeRaster(path, world.grass), /hexagons/);
  });
});
