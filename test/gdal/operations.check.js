// Compares raster operations with GDAL's. It needs GDAL's programs, so .ci/run runs it and `npm test` does not.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { grid, readRaster, readVector } from "biotope";
import { onto, valuesOf } from "../layers/support.js";
import { near } from "../support/checks.js";
import { folder } from "../support/files.js";

const [DEM, COUNTY, STREAMS] = ["data/elevation.tif", "data/county.geojson", "data/streams.geojson"];
let files = 0;

function gdal(command, source, ending = "tif") {
  const [program, ...words] = command.split(" ");
  const path = join(folder, `operation${files++}.${ending}`);
  execFileSync(program, [...words, "-q", ...(program === "ogr2ogr" ? [path, source] : [source, path])]);
  return path;
}

/** The differences where both have data. */
async function gaps(ours, path) {
  const theirs = valuesOf(await readRaster(path));
  return valuesOf(ours)
    .map((value, cell) => Math.abs(value - theirs[cell]))
    .filter((gap) => gap === gap);
}
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b));

suite("operations beside GDAL", () => {
  let path, dem, burn;
  suiteSetup(async () => {
    path = gdal("gdalwarp -t_srs EPSG:32616 -tr 100 100 -r bilinear -ot Float32 -dstnodata -9999", DEM);
    dem = await readRaster(path);
    const options = `-burn 1 -ot Byte -tr 100 100 -te ${dem.extent.join(" ")}`;
    burn = (source, more = "") =>
      gdal(`gdal_rasterize ${options}${more}`, gdal("ogr2ogr -t_srs EPSG:32616", source, "gpkg"));
  });

  test("slope and aspect are gdaldem's", async () => {
    for (const measure of ["slope", "aspect"]) {
      const theirs = gdal(`gdaldem ${measure}`, path);
      const all = await gaps(dem[measure](), theirs);
      near(all.length, (await readRaster(theirs)).stats().count, 5);
      // GDAL adds heights in single floats, which shows in the aspect of a gentle slope.
      assert.ok(all.filter((gap) => Math.min(gap, 360 - gap) > 0.01).length < all.length / 1000, measure);
    }
  });

  test("features fall on gdal_rasterize's cells", async () => {
    assert.equal(most(await gaps(dem.rasterize(await readVector(COUNTY)), burn(COUNTY))), 0);
    const streams = dem.rasterize(await readVector(STREAMS));
    assert.ok((await gaps(streams, burn(STREAMS, " -at"))).filter(Boolean).length < streams.stats().sum / 200);
  });

  test("distances are gdal_proximity's", async () => {
    const streams = burn(STREAMS, " -at");
    const theirs = gdal("gdal_proximity.py -distunits GEO -ot Float32", streams);
    // GDAL's two sweeps miss the nearest cell now and then.
    const all = await gaps(
      (await readRaster(streams)).distanceTo((value) => value > 0),
      theirs,
    );
    assert.ok(all.filter((gap) => gap > 0.01).length < all.length / 200 && most(all) < 50);
    assert.ok(most(await gaps(dem.distanceTo(await readVector(STREAMS)), theirs)) < 100);
  });

  test("a zone's count is OGR's area", async () => {
    const zones = gdal("ogr2ogr -t_srs EPSG:32616 -nln zones", COUNTY, "gpkg");
    const report = String(
      execFileSync("ogrinfo", ["-q", "-dialect", "OGRSQL", "-sql", "SELECT OGR_GEOM_AREA FROM zones", zones]),
    );
    const all = await readRaster(
      gdal("gdalwarp -t_srs EPSG:32616 -tr 100 100 -te 700000 3990000 800000 4090000 -dstnodata None", DEM),
    );
    near(all.zonal(await readVector(COUNTY)).get("count", 0), Number(/= ([\d.]+)/.exec(report)[1]) / 1e4, 1e-3);
  });

  test("means and sums in another CRS are gdalwarp's", async () => {
    for (const [resample, method, share] of [
      ["mean", "average", 0.02],
      ["sum", "sum", 1e-3],
    ])
      for (const side of [70, 350]) {
        const [west, south] = dem.extent.map((edge) => edge + 5000);
        const window = `-te ${west} ${south} ${west + 7000} ${south + 7000}`;
        const theirs = gdal(
          `gdalwarp -t_srs EPSG:32616 -tr ${side} ${side} ${window} -r ${method} -et 0 -ot Float64`,
          DEM,
        );
        const { layer } = await onto(grid(theirs), DEM, { resample });
        const all = await gaps(layer, theirs);
        assert.equal(all.length, layer.width * layer.height);
        near(most(all), 0, share * layer.stats().mean);
      }
  });
});
