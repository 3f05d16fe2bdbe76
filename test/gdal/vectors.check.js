// Compares the formats of vectors and tables with ogr2ogr, which writes what is read here and reads what is written.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { inside, model, plane, readTable, readVector, rows, sweep, writeVector } from "biotope";
import { near } from "../support/checks.js";
import {
  box,
  collection,
  feature,
  newPath,
  writeFile,
  writeFolder,
  writeJson,
  writeTiff,
  writeZip,
} from "../support/files.js";

const run = (program, ...words) => String(execFileSync(program, words, { stdio: "pipe" }));
function converted(ending, source, ...options) {
  const path = newPath(ending).replace(/file(\d+\.\w+)$/, "layer$1");
  run("ogr2ogr", ...options, path, source);
  return path;
}
const theirs = (path, ...options) =>
  JSON.parse(run("ogr2ogr", "-f", "GeoJSON", "-lco", "COORDINATE_PRECISION=15", "/vsistdout/", path, ...options))
    .features;
const rounded = (value) => JSON.parse(JSON.stringify(value, (_, it) => (typeof it === "number" ? +it.toFixed(7) : it)));
const shapesOf = (features) => rounded(features.map(({ geometry }) => geometry));

const LINE = [
  [15.1, 45.1],
  [15.2, 45.3],
];
const HOLED = [box(15, 45, 15.3, 45.3), box(15.1, 45.1, 15.2, 45.2).reverse()];
const SHAPES = [
  ["Point", LINE[0]],
  ["LineString", LINE],
  ["Polygon", HOLED],
  ["MultiPoint", LINE],
  ["MultiLineString", [LINE, LINE.toReversed()]],
  ["MultiPolygon", [HOLED, [box(15.5, 45, 15.6, 45.1)]]],
].map(([type, coordinates]) => ({ type, coordinates }));
const FEATURES = [...SHAPES, { type: "GeometryCollection", geometries: SHAPES.slice(0, 2) }, null].map(
  (geometry, i) => ({
    type: "Feature",
    geometry,
    properties: { label: `Zoë & <${i}>`, code: `0${i}1`, count: i === 1 ? null : i, share: i / 8 + 0.1 },
  }),
);
const SOURCE = writeJson(collection(...FEATURES));
const own = ({ properties: { label, code, count = null, share } }) => ({ label, code, count, share });

/** A drawing, from its pairs of a code and a value. */
const dxf = (sections) =>
  `${Object.entries(sections)
    .map(([name, body]) => `0 SECTION 2 ${name} ${body} 0 ENDSEC`)
    .join(" ")} 0 EOF\n`.replaceAll(" ", "\n");

suite("vectors and tables, beside ogr2ogr", () => {
  for (const [ending, ...options] of [
    [".kml", "-f", "KML"],
    [".kml", "-f", "LIBKML"],
    [".kmz", "-f", "LIBKML"],
    [".gml", "-f", "GML"],
    [".gml", "-f", "GML", "-dsco", "FORMAT=GML2"],
    [".gml", "-f", "GML", "-dsco", "XSISCHEMA=OFF", "-t_srs", "EPSG:31467"],
    [".fgb", "-lco", "SPATIAL_INDEX=NO", "-t_srs", "EPSG:32633", "-dim", "XYZ"],
    [".fgb", "-where", "count < 7", "-t_srs", "+proj=laea +lat_0=45 +lon_0=15 +datum=WGS84"],
  ])
    test(`${ending} ${options.join(" ")} has GDAL's shapes, values and place`, async () => {
      const path = converted(ending, SOURCE, ...options);
      const [vector, expected] = [await readVector(path), theirs(path)];
      assert.ok(expected.length >= 6);
      assert.deepEqual(shapesOf(vector.features), shapesOf(expected));
      // With no schema, GDAL itself drops the zeros of codes.
      if (options.includes("XSISCHEMA=OFF")) assert.deepEqual(vector.features.map(own), FEATURES.map(own));
      else assert.deepEqual(vector.features.map(own), expected.map(own));
      const point = vector.toGeoJSON().features.find(({ geometry }) => geometry?.type === "Point");
      near(point.geometry.coordinates.slice(0, 2), LINE[0], 1e-4);
    });

  test("GML whose shapes are in several CRSs is refused", () => {
    const member = (code) =>
      `<gml:featureMember><P><g><gml:Point srsName="EPSG:${code}"><gml:pos>500000 0</gml:pos></gml:Point></g></P></gml:featureMember>`;
    const path = writeFile(".gml", `<C xmlns:gml="http://www.opengis.net/gml">${member(32632)}${member(32633)}</C>`);
    return assert.rejects(readVector(path), /several CRSs \(32632, 32633\)/);
  });

  test("FlatGeobuf keeps long ids, dates and truth values", async () => {
    const csv = "WKT,cell,seen,wet\nPOINT (1 2),617700169958293503,2024-03-01T06:00:00+02:00,true\n";
    const path = converted(".fgb", writeFile(".csv", csv), "-oo", "AUTODETECT_TYPE=YES", "-oo", "KEEP_GEOM_COLUMNS=NO");
    assert.deepEqual((await readTable(path)).objects(), [
      { cell: "617700169958293503", seen: new Date("2024-03-01T04:00Z"), wet: true },
    ]);
  });

  test("GPX has a layer for each kind that it holds", async () => {
    const at = (tag, lon, more = "") => `<${tag} lat="45" lon="${lon}">${more}</${tag}>`;
    const track = `<trk><name>Walk</name><trkseg>${at("trkpt", 15, "<ele>7.5</ele><time>2024-03-01T06:00:00Z</time>")}${at("trkpt", 16)}</trkseg></trk>`;
    const gpx = (body) => writeFile(".gpx", `<?xml version="1.0"?><gpx version="1.1" creator="x">${body}</gpx>`);
    const path = gpx(`${at("wpt", 14, "<name>Hütte</name>")}<rte>${at("rtept", 1)}${at("rtept", 2)}</rte>${track}`);
    for (const layer of ["waypoints", "routes", "tracks", "route_points", "track_points"])
      assert.deepEqual(shapesOf((await readVector(path, { layer })).features), shapesOf(theirs(path, layer)));
    await assert.rejects(readVector(path), /Choose from "waypoints", "routes", "tracks"/);
    assert.deepEqual((await readTable(gpx(track))).objects(), [{ name: "Walk" }]);
    await assert.rejects(readVector(gpx(at("wpt", "14,5"))), /lon="14,5"/);
    const fixes = await readTable(path, { table: "track_points" });
    assert.deepEqual(
      [fixes.array("ele"), fixes.array("time")],
      [
        [7.5, null],
        [new Date("2024-03-01T06:00Z"), null],
      ],
    );
  });

  test("DXF has GDAL's shapes, with its blocks in place and without its paper", async () => {
    const written = converted(".dxf", SOURCE, "-skipfailures");
    assert.deepEqual(shapesOf((await readVector(written)).features), shapesOf(theirs(written)));
    const drawing = dxf({
      HEADER: "9 $ACADVER 1 AC1027 9 $DWGCODEPAGE 3 ANSI_1252",
      BLOCKS: "0 BLOCK 2 door 10 0 20 0 0 LINE 8 0 10 0 20 0 11 1 21 0 0 ENDBLK",
      ENTITIES:
        "0 INSERT 8 Türen 2 door 10 500000 20 5 50 90 0 CIRCLE 8 Walls 10 0 20 0 40 2 0 POINT 8 Walls 67 1 10 9 20 9",
    });
    const path = join(writeFolder({ "plan.dxf": drawing, "plan.prj": "EPSG:32633" }), "plan.dxf");
    const [all, doors] = [await readVector(path), await readVector(path, { layer: "Türen" })];
    assert.deepEqual(
      [all.crs.name, all.table().array("Layer"), doors.features.length],
      ["EPSG:32633", ["Türen", "Walls"], 1],
    );
    near(doors.nearest([500000, 8]).distance, 2, 1e-6);
    near(all.nearest([0, 0]).distance, 2, 0.01);
  });

  test("a drawing whose blocks multiply past the limit is refused", async () => {
    const block = (name, body) => `0 BLOCK 2 ${name} 10 0 20 0 ${body} 0 ENDBLK`;
    const read = (...blocks) =>
      readVector(
        writeFile(
          ".dxf",
          dxf({ HEADER: "9 $ACADVER 1 AC1015", BLOCKS: blocks.join(" "), ENTITIES: "0 INSERT 2 a 70 100 71 100" }),
        ),
      );
    await assert.rejects(
      read(block("a", "0 INSERT 2 b 70 100 71 100"), block("b", "0 POINT 10 0 20 0")),
      /limit of 10000000 shapes/,
    );
    await assert.rejects(read(block("a", "0 INSERT 2 a")), /hold themselves/);
  });

  test("a workbook has GDAL's values", async () => {
    const csv = writeFile(".csv", "name,born,seen,mass\nZoë,2024-03-01,2024-03-01 06:30:15,1.234\nAl,1950-12-31,,\n");
    assert.deepEqual(
      (await readTable(converted(".xlsx", csv, "-oo", "AUTODETECT_TYPE=YES"))).objects(),
      (await readTable(csv)).objects(),
    );
  });

  test("a file that is cut short is refused, and the next is read", async () => {
    const points = writeJson(collection(...FEATURES.map(() => feature("Point", LINE[0], { name: "a" }))));
    for (const ending of [".kml", ".kmz", ".gml", ".gpx", ".dxf", ".fgb", ".xlsx"]) {
      const path = converted(ending, ending === ".xlsx" ? SOURCE : points, ...(ending === ".gml" ? ["-f", "GML"] : []));
      const whole = readFileSync(path);
      for (const share of [0.1, 0.6, 0.95]) {
        writeFileSync(path, whole.subarray(0, share * whole.length));
        await assert.rejects(readTable(path), /Cannot read .*layer\d.*export it again/i, `${ending} at ${share}`);
      }
      writeFileSync(path, whole);
      assert.equal((await readTable(path)).numRows(), FEATURES.length, ending);
    }
  });

  test("a file makes GDAL open no other file and no address", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests)));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
      const address = `http://127.0.0.1:${server.address().port}/?SERVICE=WFS&amp;REQUEST=DescribeFeatureType`;
      const path = converted(".gml", SOURCE, "-f", "GML");
      rmSync(path.replace(/gml$/, "xsd"));
      writeFileSync(path, readFileSync(path, "utf8").replace(/layer\d+\.xsd/, address));
      assert.deepEqual([(await readVector(path)).features.length, requests], [FEATURES.length, 0]);
      const vrt = `<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>${SOURCE}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>`;
      await assert.rejects(readVector(writeFile(".gml", vrt)), /not GML/);
    } finally {
      server.close();
    }
  });

  test("each format is a source of layers and agents, zipped, as a series and on workers", async () => {
    const wells = (count) => writeJson(collection(...LINE.slice(0, count).map((place) => feature("Point", place))));
    for (const ending of [".kml", ".gml", ".gpx", ".fgb"]) {
      const [one, two] = [1, 2].map((count) =>
        converted(ending, wells(count), ...(ending === ".gml" ? ["-f", "GML"] : [])),
      );
      const zip = writeZip({ [`wells${ending}`]: readFileSync(two) });
      const farm = model("farm")
        .clock({ start: "2024-01-01", step: 1, unit: "days" })
        .space(plane(writeTiff([[1]], { corner: [490000, 5030000], cell: 50000, epsg: 32633 })))
        .vector("wells", (vector) => vector.from({ "2024-01-01": one, "2024-01-02": two }, { outside: "hold" }))
        .agents("pumps", {}, (breed) => breed.place(rows(zip)).place(inside(3, one)))
        .measure({ wells: (world) => world.wells.features.length, pumps: (world) => world.pumps.size });
      const table = await sweep(farm).replicates(2).run({ steps: 1, workers: 2 });
      assert.deepEqual([table.array("wells").at(-1), table.array("pumps").at(-1)], [2, 5], ending);
    }
  });
});

suite("GeoPackages, beside ogr2ogr", () => {
  const validate = (path) => run("/usr/bin/python3", "-m", "osgeo_utils.samples.validate_gpkg", path);

  test("one that is written is valid, and GDAL reads the same from it", async () => {
    for (const crs of ["EPSG:4326", "EPSG:31467", "+proj=laea +lat_0=45 +lon_0=15 +datum=WGS84"]) {
      const [source, path] = [converted(".gpkg", SOURCE, "-t_srs", crs), newPath(".gpkg")];
      await writeVector(path, await readVector(source));
      validate(path);
      assert.deepEqual(rounded(theirs(path)), rounded(theirs(source)));
      near(theirs(path, "-t_srs", "EPSG:4326")[0].geometry.coordinates, LINE[0], 1e-4);
      assert.equal(theirs(path, "-spat_srs", "EPSG:4326", "-spat", "15.55", "45.01", "15.56", "45.02").length, 1);
    }
  });

  test("a layer replaces its namesake, index and all, and keeps the others", async () => {
    const path = converted(".gpkg", SOURCE, "-nln", "zones");
    run("ogr2ogr", "-update", "-nln", "old", path, SOURCE);
    run("ogr2ogr", "-update", "-nln", "census", path, writeFile(".csv", "a,b\nx,y\n"));
    const zones = (await readVector(SOURCE)).filter(({ geometry }) => /Polygon/.test(geometry?.type));
    await writeVector(path, zones, { layer: "zones" });
    validate(path);
    assert.match(run("ogrinfo", path, "-sql", "pragma integrity_check"), /= ok/);
    assert.match(run("ogrinfo", "-so", path, "zones"), /Geometry: Multi Polygon\nFeature Count: 2/);
    assert.equal(theirs(path, "old", "-spat", "15.55", "45.01", "15.56", "45.02").length, 1);
    assert.deepEqual((await readTable(path, { table: "census" })).objects(), [{ a: "x", b: "y" }]);
    await assert.rejects(readVector(path), /2 layers. Choose from "old", "zones",/);
    await assert.rejects(writeVector(path, zones, { layer: "census" }), /no vector layer/);
  });

  test("its key is a column, unless it is GDAL's own count of the rows", async () => {
    const csv = writeFile(".csv", "id,n,WKT\n17,1,POINT(1 2)\n42,2,POINT(3 4)\n");
    const columnsOf = async (...options) =>
      (
        await readTable(
          converted(".gpkg", csv, "-oo", "AUTODETECT_TYPE=YES", "-oo", "KEEP_GEOM_COLUMNS=NO", ...options),
        )
      ).object(0);
    assert.deepEqual(await columnsOf("-lco", "FID=id"), { id: 17, n: 1 });
    assert.deepEqual(await columnsOf(), { id: 17, n: 1 });
    assert.deepEqual(await columnsOf("-preserve_fid", "-where", "n = 2"), { fid: 2, id: 42, n: 2 });
  });
});
