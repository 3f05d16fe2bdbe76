// Times reading and reprojecting files beside GDAL, on the same files and each in a fresh process, start-up included.
// Usage: node bench/files.js [side of the raster, 5000] [repeats, 3]. It needs GDAL's programs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [side = 5000, repeats = 3] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), "biotope-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const at = (name) => join(folder, name);

// Without this, gdalinfo keeps its statistics in a side file and reads no cell the second time.
const env = { ...process.env, GDAL_PAM_ENABLED: "NO" };
const run = (command, ...paths) => {
  const [program, ...words] = command.split(" ");
  return String(execFileSync(program, [...words, ...paths], { env, maxBuffer: 1e8 }));
};

/** The best time, in seconds, and the last result. */
function timed(work) {
  let [seconds, result] = [Infinity];
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    result = work();
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, result };
}

/** Runs an expression, whose `paths` are these. Gives its value and the process's peak memory. */
function ours(expression, ...paths) {
  const script = `
    import { grid, model, readRaster, readVector } from "biotope";
    const paths = process.argv.slice(1);
    const value = ${expression};
    console.log(JSON.stringify({ value, peak: 1024 * process.resourceUsage().maxRSS }));`;
  return JSON.parse(run("node --input-type=module -e", script, ...paths));
}

const idle = ours("0").peak;
const rows = {};

function compare(name, count, biotope, gdal, check) {
  const [a, b] = [timed(biotope), timed(gdal)];
  const expected = check(b.result);
  if (!(Math.abs(a.result.value - expected) <= 1e-3 * expected))
    throw new Error(`${name}: ${a.result.value}, not ${expected}`);
  rows[name] = {
    "Biotope, s": +a.seconds.toFixed(2),
    "GDAL, s": +b.seconds.toFixed(2),
    ratio: +(a.seconds / b.seconds).toFixed(2),
    "peak bytes a cell or feature": +((a.result.peak - idle) / count).toFixed(1),
  };
}

const meanIn = (info) => Number(/STATISTICS_MEAN=(\S+)/.exec(info)[1]);
const dem = at("dem.tif");
run(
  `gdalwarp -q -t_srs EPSG:32616 -te 735000 4008000 759000 4032000 -ts ${side} ${side} -r cubic -ot Float32 -dstnodata -9999`,
  "data/elevation.tif",
  dem,
);

for (const [name, file, options] of [
  ["GeoTIFF, uncompressed", "plain.tif", "-co COMPRESS=NONE"],
  ["GeoTIFF, deflate", "deflate.tif", "-co COMPRESS=DEFLATE -co TILED=YES"],
  ["GeoTIFF, deflate with a predictor", "predictor.tif", "-co COMPRESS=DEFLATE -co PREDICTOR=3"],
  ["GeoTIFF, LZW", "lzw.tif", "-co COMPRESS=LZW"],
  ["GeoTIFF, 16 bits, uncompressed", "plain16.tif", "-ot Int16"],
  ["GeoTIFF, 16 bits, deflate", "deflate16.tif", "-ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co TILED=YES"],
  ["GeoTIFF, 16 bits, LZW", "lzw16.tif", "-ot Int16 -co COMPRESS=LZW -co TILED=YES"],
  ["ASCII grid", "grid.asc", "-of AAIGrid -co DECIMAL_PRECISION=2"],
]) {
  run(`gdal_translate -q ${options}`, dem, at(file));
  const read = () => ours("(await readRaster(paths[0])).stats().mean", at(file));
  compare(name, side * side, read, () => run("gdalinfo -stats", at(file)), meanIn);
}

// The space is a plane of as many cells, in degrees. Reading the file that gives it those cells is counted too.
const target = `-t_srs EPSG:4326 -te -84.37 36.2 -84.13 36.39 -ts ${side} ${side}`;
run(`gdalwarp -q ${target} -ot Byte -dstnodata None -co COMPRESS=DEFLATE`, dem, at("space.tif"));
for (const [resample, theirs] of [
  ["nearest", "near"],
  ["bilinear", "bilinear"],
  ["mean", "average"],
]) {
  const warp = `(await model("warp").space(grid(paths[0]))
    .raster("dem", (raster) => raster.from(paths[1], { resample: "${resample}" })).start()).world.dem.stats().mean`;
  compare(
    `Into another CRS, ${resample}`,
    side * side,
    () => ours(warp, at("space.tif"), at("deflate.tif")),
    () => run(`gdalwarp -q -overwrite ${target} -r ${theirs}`, at("deflate.tif"), at("warped.tif")),
    () => meanIn(run("gdalinfo -stats", at("warped.tif"))),
  );
}

const count = 20 * side;
const features = Array.from({ length: count }, (_, i) => ({
  type: "Feature",
  properties: { name: `Street ${i}`, lanes: i % 4, width: i / 7 },
  geometry: {
    type: "LineString",
    coordinates: Array.from({ length: 10 }, (_, j) => [Math.sin(i) + j / 1e3, Math.cos(i + j)]),
  },
}));
writeFileSync(at("source.geojson"), JSON.stringify({ type: "FeatureCollection", features }));
for (const [name, file, options = ""] of [
  ["GeoJSON", "lines.geojson"],
  ["Shapefile", "lines.shp"],
  ["GeoPackage", "lines.gpkg"],
  ["CSV with WKT", "lines.csv", " -lco GEOMETRY=AS_WKT"],
]) {
  run(`ogr2ogr${options}`, at(file), at("source.geojson"));
  const read = () => ours("(await readVector(paths[0])).features.length", at(file));
  // Into memory, since ogrinfo takes a count from the header where it can.
  compare(
    name,
    count,
    read,
    () => run("ogr2ogr -f Memory all", at(file)),
    () => count,
  );
}

console.log(
  `${side * side} cells, ${count} lines; best of ${repeats}; ${run("gdalinfo --version").trim()}, Node ${process.version}`,
);
console.table(rows);
