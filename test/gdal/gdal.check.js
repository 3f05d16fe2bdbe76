// Compares reading, projecting and resampling with GDAL's. It needs GDAL's programs, so .ci/run runs it and `npm test` does not.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { table } from "arquero";
import { grid, model, readRaster, readVector, writeRaster, writeTable, writeVector } from "biotope";
import { near, times } from "../support/checks.js";
import { box, collection, feature, folder, newPath, writeJson, writeTiff } from "../support/files.js";

const DEM = "data/elevation.tif";
let files = 0;

function gdal(program, options, source = DEM) {
  const path = join(folder, `gdal${files++}${String(options).includes("AAIGrid") ? ".asc" : ".tif"}`);
  execFileSync(program, [
    "-q",
    ...[options].flat().flatMap((words) => (words[0] === "+" ? words : words.split(" "))),
    source,
    path,
  ]);
  return path;
}

const transform = (crs, lonLat) =>
  String(
    execFileSync("gdaltransform", ["-s_srs", "EPSG:4326", "-t_srs", crs, "-output_xy"], {
      input: `${lonLat.join(" ")}\n`,
    }),
  )
    .trim()
    .split(" ")
    .map(Number);
const valuesOf = (raster) => times(raster.width * raster.height, (cell) => raster.get(cell));

const run = (program, ...words) => String(execFileSync(program, words, { stdio: "pipe", maxBuffer: 1e8 }));
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Each with a point in its area. */
const CRSS = [
  ["EPSG:27700", [-1.5, 53]],
  ["EPSG:31467", [9, 50]],
  ["EPSG:28992", [5.4, 52.1]],
  ["EPSG:2056", [8, 47]],
  ["EPSG:27572", [2, 47]],
  ["EPSG:2048", [19, -33]],
  ["EPSG:31252", [13.5, 47.5]],
  ["EPSG:2154", [2, 47]],
  ["EPSG:2263", [-74, 40.7]],
  ["EPSG:3035", [20, 60]],
  ["EPSG:3857", [20, 60]],
  ["EPSG:5070", [-84, 36]],
  ["EPSG:2193", [174, -41]],
  ["EPSG:3031", [60, -75]],
  ["EPSG:3413", [-40, 75]],
  ["EPSG:3376", [116, 5]],
  ["EPSG:3395", [20, 60]],
  ["EPSG:32736", [33, -20]],
  ["EPSG:6933", [33, -20]],
  ["ESRI:54009", [33, -20]],
  ["+proj=sinu +R=6371007.181", [100, 50]],
  ["+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=20 +datum=WGS84", [60, -75]],
  ["+proj=aea +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=-96 +datum=NAD83", [-84, 36]],
  ["+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +x_0=300000 +datum=WGS84 +units=us-ft", [-84, 36]],
  ["+proj=laea +lat_0=10 +lon_0=20 +datum=WGS84", [33, -20]],
  ["+proj=merc +lat_ts=30 +lon_0=20 +datum=WGS84", [33, -20]],
  ["+proj=omerc +no_uoff +lat_0=15 +lonc=30 +alpha=40 +gamma=35 +k=0.999 +datum=WGS84", [33, 20]],
  ["+proj=tmerc +lon_0=31 +axis=wsu +ellps=GRS80", [32, -25]],
  ["+proj=sinu +lon_0=30 +x_0=1000 +y_0=2000 +datum=WGS84 +units=ft", [33, 20]],
  ["+proj=geos +h=35785831 +lon_0=10 +x_0=1000 +y_0=2000 +datum=WGS84", [33, 20]],
  ["+proj=eqc +lat_ts=30 +lon_0=20 +R=6371000", [33, -20]],
  ["+proj=tmerc +lon_0=9 +x_0=3500000 +ellps=bessel +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7", [9, 50]],
];

suite("beside GDAL", () => {
  test("every way of storing a raster reads the same", async () => {
    const expected = valuesOf(await readRaster(DEM));
    for (const options of [
      "-co COMPRESS=NONE -co BIGTIFF=YES",
      "-co COMPRESS=LZW -co TILED=YES -co PREDICTOR=2",
      "-co COMPRESS=PACKBITS -ot UInt32",
      "-co COMPRESS=ZSTD",
      "-co COMPRESS=LERC",
      "-co NBITS=11 -ot UInt16",
      "-co COMPRESS=DEFLATE -co PREDICTOR=2 -co ENDIANNESS=BIG",
      "-co COMPRESS=DEFLATE -co PREDICTOR=3 -ot Float32",
      "-co COMPRESS=DEFLATE -co PREDICTOR=3 -ot Float64 -co TILED=YES",
      "-co COMPRESS=LZW -ot Float64 -co BLOCKYSIZE=344",
      "-co COMPRESS=LZW -co PREDICTOR=2 -ot Int64 -co BIGTIFF=YES -co ENDIANNESS=BIG",
      "-co COMPRESS=LZW -co PREDICTOR=3 -ot Float32 -b 1 -b 1 -b 1",
      "-co COMPRESS=LZW -co PREDICTOR=2 -b 1 -b 1 -co TILED=YES",
      "-co COMPRESS=LERC_ZSTD -ot Float32 -co TILED=YES",
      "-co NBITS=16 -ot Float32",
      "-co NBITS=19 -ot UInt32",
      "-co PROFILE=BASELINE",
      "-of AAIGrid",
      "-of COG",
      "-b 1 -b 1 -co INTERLEAVE=BAND",
      "-mo AREA_OR_POINT=Point",
    ]) {
      const path = gdal("gdal_translate", options);
      const raster = await readRaster(path);
      const part = await readRaster(path, { window: [-84.25, 36.2, -84.1, 36.3] });
      assert.ok(
        part.width < 200 && valuesOf(part).every((value, cell) => value === raster.at(part.crs.toLonLat(cell))),
        options,
      );
      assert.ok(
        valuesOf(raster).every((value, cell) => value === expected[cell]),
        options,
      );
      near(raster.crs.toLonLat(0), [-84.41375 + 1 / 2400, 36.44625 - 343.5 / 1200]);
    }
  });

  test("a CRS that GDAL writes, by code or in full, puts a point within a few metres of where GDAL does", async () => {
    for (const [crs, lonLat] of CRSS) {
      const raster = await readRaster(gdal("gdal_translate", ["-a_srs", crs], writeTiff([[1]])));
      near(raster.crs.toLonLat(raster.crs.fromLonLat(lonLat)), lonLat, 1e-5);
      const [actual, expected] = [raster.crs.fromLonLat(lonLat), transform(crs, lonLat)];
      assert.ok(Math.hypot(actual[0] - expected[0], actual[1] - expected[1]) < 4, `${crs}: ${actual}, not ${expected}`);
    }
  });

  test("masks, left-out blocks and lossy compression give GDAL's values", async () => {
    const warp = "-t_srs EPSG:32616 -te 700000 3990000 770000 4050000 -tr 100 100";
    const bytes = gdal("gdal_translate", "-ot Byte -scale -b 1 -b 1 -b 1 -a_nodata none");
    const alpha = gdal("gdalwarp", `${warp} -dstalpha`, bytes);
    for (const [path, tolerance] of [
      [alpha, 0],
      [gdal("gdal_translate", "-b 1 -mask 4 --config GDAL_TIFF_INTERNAL_MASK NO", alpha), 0],
      [gdal("gdal_translate", "-b 1 -mask 4 --config GDAL_TIFF_INTERNAL_MASK YES", alpha), 0],
      [
        gdal("gdalwarp", `${warp} -dstnodata -1 -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32 -co SPARSE_OK=YES`),
        0,
      ],
      [gdal("gdal_translate", "-co COMPRESS=LERC", gdal("gdalwarp", `${warp} -ot Float32 -dstnodata nan`)), 0],
      [gdal("gdal_translate", "-co COMPRESS=JPEG", bytes), 2],
      [gdal("gdal_translate", "-co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR -co TILED=YES", bytes), 2],
    ]) {
      const expected = valuesOf(await readRaster(gdal("gdalwarp", "-ot Float32 -dstnodata nan", path)));
      valuesOf(await readRaster(path)).forEach((value, cell) =>
        assert.ok(
          Object.is(value, expected[cell]) || Math.abs(value - expected[cell]) <= tolerance,
          `${path}: ${value}, not ${expected[cell]}`,
        ),
      );
    }
  });

  test("a CRS that GDAL writes in a .prj puts a point where GDAL does", async () => {
    const wrong = [];
    for (const [crs, lonLat] of CRSS.filter(([crs]) => !/geos|towgs84|axis/.test(crs))) {
      const raster = await readRaster(gdal("gdal_translate", ["-of AAIGrid -a_srs", crs], writeTiff([[1]])));
      const off = apart(raster.crs.fromLonLat(lonLat), transform(crs, lonLat));
      if (!(off < 4)) wrong.push(`${crs}: ${off}`);
    }
    assert.deepEqual(wrong, []);
  });

  test("GDAL finds what we write at the right place, in any CRS", async () => {
    const wrong = [];
    for (const [crs, lonLat] of [
      ...CRSS,
      ["EPSG:4326", [9, 50]],
      ["EPSG:4230", [9, 50]],
      ["+proj=longlat +ellps=intl +towgs84=-87,-98,-121", [9, 50]],
    ]) {
      const [x, y] = transform(crs, lonLat);
      const cell = Math.abs(x) < 180 && Math.abs(y) < 90 ? 1e-4 : 10;
      const rows = [
        [1, 2, 3],
        [4, 0.25, 6],
      ];
      const raster = await readRaster(writeTiff(rows, { corner: [x - 1.5 * cell, y + 1.5 * cell], cell }), {
        crs: crs.replace("ESRI", "EPSG"),
      });
      for (const ending of [".tif", ".asc"]) {
        const path = newPath(ending);
        await writeRaster(path, raster);
        const value = run("gdallocationinfo", "-valonly", "-wgs84", path, ...lonLat.map(String));
        if (+value !== 0.25) wrong.push(`${crs} ${ending}: ${value}`);
        if (
          (await readRaster(path)).at([x, y]) !== 0.25 ||
          apart((await readRaster(path)).crs.fromLonLat(lonLat), raster.crs.fromLonLat(lonLat)) > cell / 100
        )
          wrong.push(`${crs} ${ending}, read back`);
      }
    }
    assert.deepEqual(wrong, []);
  });

  test("GDAL leaves out the no-data that we write, and keeps large and rotated cells", async () => {
    const source = await readRaster(
      writeTiff(
        [
          [3e9, NaN],
          [-9999, 1],
        ],
        { type: "Float64", epsg: 32633, matrix: [10, 0, 5e5, 0, -20, 4e6] },
      ),
    );
    for (const ending of [".tif", ".asc"]) {
      const path = newPath(ending);
      await writeRaster(path, source);
      const { geoTransform, bands } = JSON.parse(run("gdalinfo", "-json", "-stats", path));
      assert.deepEqual([geoTransform, bands[0].minimum, bands[0].maximum], [[5e5, 10, 0, 4e6, 0, -20], -9999, 3e9]);
    }
    const path = newPath(".tif");
    await writeRaster(
      path,
      await readRaster(
        writeTiff(
          [
            [1, 2],
            [3, 4],
          ],
          { matrix: [8, 6, 1000, 6, -8, 2000] },
        ),
      ),
    );
    assert.equal(+run("gdallocationinfo", "-valonly", "-geoloc", path, "1007", "1999"), 1);
  });

  const FEATURES = [
    feature("MultiPolygon", [[box(15, 45, 16, 46), box(15.2, 45.2, 15.4, 45.4).toReversed()], [box(17, 45, 18, 46)]], {
      name: "São José",
      n: 1.5,
    }),
    feature(
      "MultiLineString",
      [
        [
          [15, 45, 3],
          [16, 46, 4],
        ],
        [
          [15, 46, 5],
          [16, 47, 6],
        ],
      ],
      { name: "a, b", n: null },
    ),
    feature(
      "MultiPoint",
      [
        [15, 45],
        [16, 46],
      ],
      { name: "c", n: -2 },
    ),
    feature("Point", [15, 45, 7], { name: "d", n: 3 }),
  ];
  const assertSame = ({ features: [actual] }, expected) => {
    assert.deepEqual(
      [actual.geometry.type, actual.properties.name],
      [expected.geometry.type, expected.properties.name],
    );
    near(actual.geometry.coordinates, expected.geometry.coordinates, 1e-6);
  };

  test("vectors that OGR writes read the same", async () => {
    for (const it of FEATURES)
      for (const [ending, ...options] of [
        [".shp"],
        [".shp", "-lco", "ENCODING=CP850", "-dim", /Multi(Polygon|Point)/.test(it.geometry.type) ? "XYM" : "XYZM"],
        [".shp.zip"],
        [".gpkg"],
        [".gpkg", "-nlt", "CONVERT_TO_CURVE"],
        [".csv", "-lco", "GEOMETRY=AS_WKT", "-lco", "CREATE_CSVT=YES", "-lco", "SEPARATOR=SEMICOLON"],
      ]) {
        const path = newPath(ending);
        run("ogr2ogr", "-t_srs", "EPSG:32633", ...options, path, writeJson(collection(it)));
        const vector = await readVector(path);
        assertSame(vector.toGeoJSON(), it);
        assert.deepEqual([vector.crs.name, vector.features[0].properties], ["EPSG:32633", it.properties]);
      }
  });

  test("OGR finds the vectors and tables that we write", async () => {
    for (const it of FEATURES) {
      const projected = newPath(".gpkg");
      run("ogr2ogr", "-t_srs", "+proj=laea +lat_0=40 +lon_0=20 +datum=WGS84", projected, writeJson(collection(it)));
      for (const ending of [".geojson", ".csv"]) {
        const path = newPath(ending);
        await writeVector(path, await readVector(projected));
        assertSame(JSON.parse(run("ogr2ogr", "-f", "GeoJSON", "-t_srs", "EPSG:4326", "/vsistdout/", path)), it);
      }
    }
    const path = newPath(".sqlite");
    await writeTable(path, table({ whole: [2], part: [0.5], text: ["007"] }));
    const { features } = JSON.parse(run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", path));
    assert.deepEqual(features[0].properties, { whole: 2, part: 0.5, text: "007" });
  });

  test("resampling into another CRS gives gdalwarp's values", async () => {
    for (const [resample, theirs, metres, tolerance] of [
      ["nearest", "near", 60, 0.02],
      ["bilinear", "bilinear", 30, 0.01],
      ["mean", "average", 500, 0.6],
    ]) {
      const options = `-t_srs EPSG:32616 -te 735000 4008000 759000 4032000 -tr ${metres} ${metres} -et 0 -ot Float64 -r ${theirs}`;
      const path = gdal("gdalwarp", options);
      const { world } = await model("warp")
        .space(grid(path))
        .raster("dem", (raster) => raster.from(DEM, { resample }))
        .start();
      const expected = await readRaster(path);
      world.dem.update((value, cell) => Math.abs(value - expected.get(cell)));
      const { count, mean } = world.dem.stats();
      assert.ok(count === world.space.size && mean < tolerance, `${resample}: ${count} cells, off by ${mean} m`);
    }
  });
});
