// Samples of the CRSs in PROJ's database, read and written, beside GDAL. crs.full.js reads them all.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readRaster, readVector, writeRaster, writeVector } from "biotope";
import { projectionOf } from "../../dist/core/geo/crs/projection.js";
import { newPath, writeFile, writeTiff } from "../support/files.js";
import { checkVerdicts, verdictsOf } from "./crs-verdicts.js";

const run = (program, words, input) => String(execFileSync(program, words, { input, stdio: "pipe" })).trim();
const transformed = (words, point) =>
  run("gdaltransform", [...words, "-output_xy"], `${point.join(" ")}\n`)
    .split(" ")
    .map(Number);
const apart = ([a, b], [c, d]) => 111_200 * Math.hypot((a - c) * Math.cos((b * Math.PI) / 180), b - d);

const ROTATED = "+proj=ob_tran +o_proj=longlat +o_lat_p=39.25 +lon_0=18 +datum=WGS84";
/** One for each method that a GeoTIFF can spell out, and for units, meridians and shifts. Each with a point in it. */
const SPELLED = [
  ["EPSG:27700", [-1.5, 53]],
  ["EPSG:3376", [116, 5]],
  ["EPSG:8441", [47, -19]],
  ["EPSG:3002", [119, -3]],
  ["EPSG:3994", [170, -41]],
  ["EPSG:2263", [-74, 40.7]],
  ["EPSG:24200", [-77, 18]],
  ["EPSG:3035", [20, 60]],
  ["EPSG:3577", [140, -30]],
  ["ESRI:54032", [20, 30]],
  ["ESRI:102005", [-90, 40]],
  ["+proj=stere +lat_0=50 +lon_0=10 +k=0.99 +x_0=7 +datum=WGS84", [12, 52]],
  ["EPSG:3031", [60, -75]],
  ["EPSG:5041", [60, 85]],
  ["EPSG:28992", [5.4, 52.1]],
  ["+proj=eqc +lat_ts=30 +lon_0=20 +R=6371000", [33, -20]],
  ["EPSG:2314", [-61.3, 10.5]],
  ["+proj=gnom +lat_0=50 +lon_0=10 +R=6371000", [12, 52]],
  ["ESRI:54003", [20, 30]],
  ["+proj=ortho +lat_0=50 +lon_0=10 +datum=WGS84", [12, 52]],
  ["EPSG:5880", [-50, -10]],
  ["ESRI:54030", [20, 30]],
  ["ESRI:54008", [20, 30]],
  ["ESRI:54029", [20, 30]],
  ["EPSG:27200", [174, -41]],
  ["EPSG:2048", [19, -33]],
  ["EPSG:6933", [33, -20]],
  ["EPSG:2056", [8, 47]],
  ["EPSG:31252", [13.5, 47.5]],
  ["EPSG:27572", [2, 47]],
  ["EPSG:4807", [2, 47]],
  ["EPSG:4230", [9, 50]],
  ["+proj=utm +zone=31 +ellps=intl +towgs84=-87,-98,-121 +units=ft", [2, 47]],
  ["+proj=longlat +a=6378000 +b=6357000 +pm=10 +towgs84=1,2,3", [2, 47]],
];

/** A raster of one small cell at the place, which GDAL has given the CRS. */
function rasterAt(crs, lonLat) {
  const [x, y] = transformed(["-s_srs", "EPSG:4326", "-t_srs", crs], lonLat);
  const path = newPath(".tif");
  run("gdal_translate", ["-q", "-a_srs", crs, writeTiff([[1]], { corner: [x, y], cell: 1e-4 }), path]);
  return { path, corner: [x, y] };
}

suite("CRSs beside GDAL", () => {
  test("every 200th CRS, in four spellings, is where GDAL has it", () => checkVerdicts(verdictsOf(7, 200)));

  test("a CRS that a GeoTIFF spells out is where GDAL has it", async () => {
    const wrong = [];
    for (const [crs, lonLat] of SPELLED) {
      const wkt = run("gdalsrsinfo", ["--single-line", "-o", "wkt1", crs]).replace(/,AUTHORITY\[[^\]]*\]/g, "");
      const { path, corner } = rasterAt(wkt, lonLat);
      const off = await readRaster(path).then((raster) => apart(raster.crs.toLonLat(corner), lonLat), String);
      if (!(off < 5)) wrong.push(`${crs}: ${off}`);
    }
    assert.deepEqual(wrong, []);
  });

  test("what we write is the same CRS to GDAL, and to us", async () => {
    const wrong = [];
    const others = [
      "EPSG:4326",
      "EPSG:3857",
      "EPSG:32732",
      "EPSG:25832",
      "ESRI:54009",
      "IGNF:LAMB93",
      "EPSG:5514",
      ROTATED,
    ];
    for (const [crs, lonLat] of [...others.map((it) => [it, [9, 49]]), ...SPELLED.slice(-6), SPELLED[11]]) {
      const corner = projectionOf(crs).fromLonLat(...lonLat);
      const expected = transformed(["-s_srs", crs, "-t_srs", "EPSG:4326"], corner);
      const raster = await readRaster(writeTiff([[1]], { corner, cell: 1e-4 }), { crs });
      const vector = await readVector(writeFile(".csv", `x,y\n${corner}\n`), { crs });
      for (const ending of [".tif", ".asc", ".csv", ".gpkg"]) {
        const [path, isRaster] = [newPath(ending), /tif|asc/.test(ending)];
        if (crs === ROTATED && ending === ".asc") {
          await assert.rejects(writeRaster(path, raster), /Write a .tif/);
          continue;
        }
        await (isRaster ? writeRaster(path, raster) : writeVector(path, vector));
        const { name } = (await (isRaster ? readRaster : readVector)(path)).crs;
        if (name !== raster.crs.name) wrong.push(`${crs} ${ending}: we read ${name}`);
        const read = run("gdalsrsinfo", [
          "--single-line",
          ...(crs.startsWith("EPSG") ? ["-e"] : []),
          "-o",
          "wkt2",
          path,
        ]);
        const place = transformed(["-s_srs", read.split("\n").at(-1), "-t_srs", "EPSG:4326"], corner);
        if (!(apart(place, expected) < 0.01)) wrong.push(`${crs} ${ending}: ${place}`);
        if (crs.startsWith("EPSG") && !read.endsWith(`ID["EPSG",${crs.slice(5)}]]`))
          wrong.push(`${crs} ${ending}: GDAL reads ${read}`);
      }
    }
    assert.deepEqual(wrong, []);
  });
});
