// Times each raster and vector operation on a small and a large input, beside GDAL, Turf or a plain loop.
// GDAL's times include starting it and its uncompressed files, so they say little on the small input.
// Usage: node bench/layers.js [small] [large] [a pattern for the operations' names]. It needs GDAL's programs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as turf from "@turf/turf";
import { grid, model, moore, readRaster, readVector } from "biotope";
import { resample } from "../dist/layers/resample.js";

const SIZES = { small: { side: 300, features: 1000 }, large: { side: 5000, features: 100_000 } };
const words = process.argv.slice(2);
const sizes = Object.keys(SIZES).filter((size) => words.includes(size) || !words.some((word) => word in SIZES));
const wanted = new RegExp(words.find((word) => !(word in SIZES)) ?? "");

const folder = mkdtempSync(join(tmpdir(), "biotope-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const at = (name) => join(folder, name);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const { random } = (await model("bench").space(grid(1, 1)).start()).world;

function gdal(command, source, name = "out.tif") {
  const [program, ...options] = command.split(" ");
  rmSync(at(name), { force: true });
  execFileSync(program, [...options, "-q", ...(program === "ogr2ogr" ? [at(name), source] : [source, at(name)])]);
  return at(name);
}

/** The least milliseconds for a call, over a second's worth of batches and at least two. */
function timed(work) {
  let least = Infinity;
  for (let round = 0, calls = 1, spent = 0; round < 2 || spent < 1000; round++) {
    const start = performance.now();
    for (let i = 0; i < calls; i++) work();
    const time = performance.now() - start;
    [least, spent] = [Math.min(least, time / calls), spent + time];
    if (time < 50) calls *= 2;
  }
  return least;
}

async function rasterCases({ side }) {
  const [west, south, east, north] = [735000, 4010000, 755000, 4030000];
  const cells = `-ts ${side} ${side} -te ${west} ${south} ${east} ${north}`;
  const path = gdal(`gdalwarp -t_srs EPSG:32616 ${cells} -r bilinear -ot Float32`, "data/elevation.tif", "dem.tif");
  const dem = await readRaster(path);
  const { frame } = await readRaster(gdal("gdalwarp -t_srs EPSG:4326", path, "degrees.tif"));
  const [county, streams] = [await readVector("data/county.geojson"), await readVector("data/streams.geojson")];
  const zones = gdal("ogr2ogr -t_srs EPSG:32616", "data/county.geojson", "county.gpkg");
  const lines = gdal("ogr2ogr -t_srs EPSG:32616", "data/streams.geojson", "streams.gpkg");
  const burn = (source, name) => gdal(`gdal_rasterize -burn 1 -ot Byte ${cells}`, source, name);
  const water = await readRaster(burn(lines, "water.tif"));
  const proximity = ["gdal_proximity", () => gdal("gdal_proximity.py -distunits GEO", at("water.tif"))];
  const scent = dem.map((height) => height);
  const [from, to] = [dem.values, new Float64Array(side * side)];
  const window = (fold) => [
    "a loop over 3 × 3 cells",
    () => {
      for (let cell = side + 1; cell < from.length - side - 1; cell++) {
        let sum = 0;
        for (let row = cell - side; row <= cell + side; row += side) sum += from[row - 1] + from[row] + from[row + 1];
        to[cell] = fold * sum;
      }
    },
  ];
  const warps = Object.entries({ nearest: "near", bilinear: "bilinear", mean: "average", sum: "sum" });
  const sum = () => {
    const result = new Float64Array(from.length);
    for (let cell = 0; cell < from.length; cell++) result[cell] = from[cell] + 2 * water.values[cell];
  };
  const { space } = (await model("route").space(grid(dem)).start()).world;
  const goal = Math.floor(side / 10) * (2 * side + 1);
  return [
    ...warps.map(([ours, theirs]) => [
      `resample: ${ours}`,
      () => resample(dem, frame, ours),
      "gdalwarp",
      () => gdal(`gdalwarp -t_srs EPSG:4326 -r ${theirs}`, path),
    ]),
    ["map", () => dem.map((height, wet) => height + 2 * wet, water), "a loop", sum],
    ["diffuse", () => scent.diffuse(0.5), ...window(1 / 9)],
    ["focal: moore(1)", () => dem.focal("mean", moore(1)), ...window(1 / 9)],
    ["focal: moore(10)", () => dem.focal("mean", moore(10)), ...window(1 / 9)],
    ["slope", () => dem.slope(), "gdaldem", () => gdal("gdaldem slope", path)],
    ["aspect", () => dem.aspect(), "gdaldem", () => gdal("gdaldem aspect", path)],
    ["distanceTo: cells", () => water.distanceTo((wet) => wet > 0), ...proximity],
    ["distanceTo: lines", () => dem.distanceTo(streams), ...proximity],
    ["rasterize", () => dem.rasterize(county), "gdal_rasterize", () => burn(zones)],
    ["mask", () => dem.mask(county), "gdalwarp", () => gdal(`gdalwarp -cutline ${zones}`, path)],
    ["zonal", () => dem.zonal(county), "gdal_rasterize", () => burn(zones)],
    ["path", () => dem.path(0, goal, { passable: () => true }), "space.route", () => space.route(0, goal)],
  ];
}

async function vectorCases({ features }) {
  const spot = () => [random.float(10, 11), random.float(50, 51)];
  const points = turf.featureCollection(times(features, (id) => turf.point(spot(), { id })));
  writeFileSync(at("points.geojson"), JSON.stringify(points));
  const [layer, changing] = [await readVector(at("points.geojson")), await readVector(at("points.geojson"))];
  const county = await readVector("data/county.geojson");
  const outline = county.toGeoJSON(county.features[0]);
  const bbox = turf.bbox(outline);
  const region = turf.circle([10.5, 50.5], 5);
  const rows = times(features, (id) => ({ id: String(id), people: id }));
  const scan = ["turf.nearestPoint", () => turf.nearestPoint(spot(), points)];
  const change = () => {
    changing.move(random.pick(changing.features), spot());
    changing.remove(changing.nearest(spot()).feature);
    changing.insert(spot());
  };
  const reject = () => {
    while (!turf.booleanPointInPolygon(turf.randomPosition(bbox), outline));
  };
  const lookUp = () => {
    const byId = new Map(rows.map((row) => [Number(row.id), row]));
    return points.features.map((it) => ({ ...it, properties: { ...it.properties, ...byId.get(it.properties.id) } }));
  };
  return [
    ["nearest", () => layer.nearest(spot()), ...scan],
    ["nearest: one in ten", () => layer.nearest(spot(), ({ properties }) => properties.id % 10 === 0), ...scan],
    ["explore: 10", () => layer.explore(spot(), -1, 10), ...scan],
    ["move, nearest, remove, insert", change, ...scan],
    ["inside", () => layer.inside(region), "turf.pointsWithinPolygon", () => turf.pointsWithinPolygon(points, region)],
    ["join", () => layer.join(rows, "id"), "a loop", lookUp],
    ["randomPoint", () => county.randomPoint(county.features[0], random), "rejection with Turf", reject],
  ];
}

for (const size of sizes) {
  const rows = {};
  for (const cases of [vectorCases, rasterCases])
    for (const [name, ours, beside, theirs] of await cases(SIZES[size])) {
      if (!wanted.test(name)) continue;
      const [a, b] = [timed(ours), timed(theirs)];
      rows[name] = {
        "Biotope, ms": +a.toPrecision(3),
        beside,
        "its ms": +b.toPrecision(3),
        ratio: +(a / b).toPrecision(2),
      };
    }
  console.log(`${SIZES[size].side} × ${SIZES[size].side} cells, ${SIZES[size].features} features`);
  console.table(rows);
}
