// Compares pictures, alpha bands and lists of cells with what GDAL reads of them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { readRaster } from "biotope";
import { near } from "../support/checks.js";
import { newPath, rowsIn, writeFile } from "../support/files.js";

const DEM = "data/elevation.tif";

function gdal(program, ending, options, ...sources) {
  const path = newPath(ending);
  const paths = program === "gdalbuildvrt" ? [path, ...sources] : [...sources, path];
  execFileSync(program, [...options.split(" ").filter(Boolean), ...paths], { stdio: "pipe" });
  return path;
}
const translated = (...given) => gdal("gdal_translate", ...given);

/** A band's cells, with NaN where GDAL's mask hides them. */
function cellsByGdal(path, band) {
  const numbers = (which) => {
    const text = readFileSync(translated(".xyz", `-b ${which} -ot Float64 -unscale`, path), "utf8");
    return text
      .trim()
      .split("\n")
      .map((line) => Number(line.split(" ")[2]));
  };
  const mask = numbers(`mask,${band}`);
  return numbers(band).map((value, i) => (mask[i] ? value : NaN));
}

async function assertAsGdal(path, bands = [1]) {
  for (const band of bands)
    assert.deepEqual(rowsIn(await readRaster(path, { band })).flat(), cellsByGdal(path, band), `band ${band}`);
}

suite("pictures and bands of bytes, beside GDAL", () => {
  let grey, colour, clear;
  suiteSetup(() => {
    grey = translated(".tif", "-outsize 37 21 -scale -ot Byte -a_nodata none", DEM);
    const others = ["0 255 255 0", "0 255 90 140"].map((range) => translated(".tif", `-scale ${range}`, grey));
    colour = translated(
      ".tif",
      "-colorinterp red,green,blue",
      gdal("gdalbuildvrt", ".vrt", "-separate", grey, ...others),
    );
    clear = gdal("gdalwarp", ".tif", "-dstalpha -t_srs EPSG:5070", colour);
  });
  const paletted = (options) => {
    const entries = Array.from(
      { length: 4 },
      (_, i) => `<Entry c1="${200 - i}" c2="9" c3="${i}" c4="${i === 2 ? 0 : 255}"/>`,
    );
    const vrt = readFileSync(translated(".vrt", "-scale 0 255 0 3", grey), "utf8");
    const table = `<ColorInterp>Palette</ColorInterp><ColorTable>${entries.join("")}</ColorTable>`;
    return translated(".png", options, writeFile(".vrt", vrt.replace(/<ColorInterp>.*/, table)));
  };

  for (const [name, make, bands] of [
    ["a grey PNG", () => translated(".png", "", grey)],
    ["a PNG of 16 bits, with no-data", () => translated(".png", "-ot UInt16 -scale 0 255 0 2550 -a_nodata 1000", grey)],
    ["a PNG of 1 bit", () => translated(".png", "-scale 0 255 0 1 -co NBITS=1", grey)],
    ["a PNG with a palette", () => paletted("")],
    ["a PNG with a palette of 2 bits", () => paletted("-co NBITS=2")],
    ["a PNG with alpha", () => translated(".png", "", clear), [2, 4]],
    ["a grey PNG with alpha", () => translated(".png", "-b 1 -b 4", clear)],
    ["a grey JPEG", () => translated(".jpg", "", grey)],
    ["a progressive JPEG in colour", () => translated(".jpg", "-co PROGRESSIVE=ON", colour), [1, 3]],
    ["a PGM", () => translated(".pgm", "-of PNM", grey)],
    ["a PGM of 16 bits", () => translated(".pgm", "-of PNM -ot UInt16 -scale 0 255 0 60000", grey)],
    ["a PPM", () => translated(".ppm", "-of PNM", colour), [3]],
    ["LERC with alpha", () => translated(".tif", "-co COMPRESS=LERC", clear), [1, 3, 4]],
    [
      "tiled LERC in grey with alpha",
      () =>
        translated(
          ".tif",
          "-b 1 -b 4 -co ALPHA=YES -co COMPRESS=LERC_ZSTD -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
          clear,
        ),
      [1, 2],
    ],
    ["LERC with a soft alpha", () => translated(".tif", "-scale_4 0 255 0 200 -co COMPRESS=LERC", clear), [1, 4]],
    [
      "four layers of bytes",
      () => translated(".tif", "-colorinterp undefined,undefined,undefined,undefined", clear),
      [1, 4],
    ],
    [
      "heights in a vertical CRS",
      () => translated(".tif", "-a_srs EPSG:32633+5773 -ot Int16 -a_scale 0.25 -a_offset 100", grey),
    ],
  ])
    test(name, () => assertAsGdal(make(), bands));

  for (const ending of [".png", ".jpg"])
    test(`a ${ending} is placed by its .aux.xml or its world file, is plain with neither, and is refused when cut short`, async () => {
      const path = translated(ending, "-co WORLDFILE=YES", grey);
      const { extent, crs } = await readRaster(grey);
      near((await readRaster(path)).crs.toLonLat([-84, 36])[0], crs.toLonLat([-84, 36])[0], 1e-4);
      rmSync(`${path}.aux.xml`);
      (await readRaster(path)).extent.forEach((edge, i) => near(edge, extent[i], 1e-7));
      const bytes = readFileSync(path);
      assert.deepEqual((await readRaster(writeFile(ending, bytes))).positionOf(0), [0, 0]);
      for (const length of [20, bytes.length - 30])
        await assert.rejects(readRaster(writeFile(ending, bytes.subarray(0, length))), /cut short/);
      await assertAsGdal(path);
    });

  test("an XYZ file is the raster that it was made from", async () => {
    const expected = await readRaster(grey);
    for (const options of ["", "-co ADD_HEADER_LINE=YES -co COLUMN_SEPARATOR=, -co DECIMAL_PRECISION=5"]) {
      const raster = await readRaster(translated(".xyz", options, grey));
      assert.deepEqual(rowsIn(raster), rowsIn(expected));
      raster.extent.forEach((edge, i) => near(edge, expected.extent[i], 1e-5));
    }
  });
});
