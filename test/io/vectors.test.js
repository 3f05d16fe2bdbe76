import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { readTable, readVector, writeVector } from "biotope";
import { reader } from "../support/reader.js";
import { near } from "../support/checks.js";
import { box, collection, feature, newPath, writeFile, writeFolder, writeJson, writeZip } from "../support/files.js";
import { doubles, ints, shapefile } from "../support/shapefile.js";

const shapesIn = (vector) => vector.features.map(({ geometry }) => geometry);

const readLoose = (contents) => readVector(join(writeFolder(contents), "a.shp"));
const SQUARE = [box(0, 0, 1, 1)];

suite("shapefiles", () => {
  test("text is read in the code page that the .cpg or the language byte names, or else as it must be", async () => {
    for (const [hex, language, cpg, expected] of [
      ["53e36f204a6f73e9", 87, undefined, "São José"],
      ["53c3a36f", 0, undefined, "São"],
      ["808a", 3, undefined, "€Š"],
      ["8ca8e0", 101, undefined, "Мир"],
      ["81", 2, undefined, "ü"],
      ["ec9a", 87, "ANSI 1250\r\n", "ěš"],
      ["938c8b9e", 0, "SJIS", "東京"],
      ["b1", 0, "88592", "ą"],
    ]) {
      const contents = { ...shapefile([SQUARE], [Buffer.from(hex, "hex")], language), ...(cpg && { "A.CPG": cpg }) };
      for (const vector of [await readLoose(contents), await readVector(writeZip(contents))])
        assert.equal(vector.features[0].properties.name, expected);
    }
  });

  test("holes find their polygons in any order and direction", async () => {
    const [land, lake, island, apart] = [box(0, 0, 9, 9), box(1, 1, 8, 8), box(3, 3, 5, 5), box(20, 0, 21, 1)];
    for (const rings of [
      [land.toReversed(), lake, island.toReversed(), apart.toReversed()],
      [island, apart, lake, land],
    ]) {
      const vector = await readLoose(shapefile([rings], ["a"]));
      assert.deepEqual(
        [0.5, 2, 4, 10, 20.5].map((x) => vector.containing([x, x < 20 ? x : 0.5]).length),
        [1, 0, 1, 0, 1],
      );
      assert.equal(vector.features[0].geometry.coordinates.length, 3);
    }
  });

  test("a deleted row takes its shape with it", async () => {
    const vector = await readLoose(shapefile([SQUARE, [box(5, 5, 6, 6)]], [null, "kept"]));
    assert.deepEqual(vector.features, [feature("Polygon", [box(5, 5, 6, 6)], { name: "kept" })]);
  });

  test("with no .dbf, the shapes have no properties", async () => {
    const { features } = await readLoose({ "a.shp": shapefile([SQUARE, SQUARE], ["a", "b"])["a.shp"] });
    assert.deepEqual(features, [feature("Polygon", SQUARE), feature("Polygon", SQUARE)]);
  });

  test("a part that is cut short or from another set is named", async () => {
    const whole = shapefile([SQUARE, SQUARE], ["a", "b"]);
    whole["a.shp"].writeInt32BE(whole["a.shp"].length / 2, 24);
    await assert.rejects(readLoose({ "a.shp": whole["a.shp"].subarray(0, -136) }), /cut short/);
    await assert.rejects(
      readLoose({ ...whole, "a.dbf": shapefile([], ["a"])["a.dbf"] }),
      /2 shapes but its .dbf has 1/,
    );
    for (const name in whole)
      for (let length = 1; length < whole[name].length; length += 7)
        await assert.rejects(readLoose({ ...whole, [name]: whole[name].subarray(0, length) }), /a.shp.*cut short/);
  });
});

suite("other vector formats", () => {
  test("a GeoPackage that is written reads back the same, and its names stay names", async () => {
    const odd = `a"); drop table gpkg_contents; --`;
    const properties = { [odd]: "x", geom: 1.5, fid: 3e9, wet: true, seen: new Date(5000), none: null };
    const wells = await readVector(writeJson(collection(feature("Point", [1, 2, 3]))));
    Object.assign(wells.features[0].properties, properties);
    const path = newPath(".gpkg");
    for (const layer of [odd, "wells", odd]) await writeVector(path, wells, { layer });
    for (const layer of [odd, "wells"])
      assert.deepEqual((await readVector(path, { layer })).features, [
        { ...feature("Point", [1, 2, 3], properties), id: 1 },
      ]);
    await assert.rejects(writeVector(newPath(".csv"), wells, { layer: "a" }), /Only a GeoPackage has layers/);
  });

  test("long ids in GeoJSON keep their digits, and other numbers stay numbers", async () => {
    const read = async (properties) =>
      (await readVector(writeFile(".geojson", `{"type":"Feature","geometry":null,"properties":${properties}}`)))
        .features[0].properties;
    assert.deepEqual(
      await read(
        '{"a":617700169958293503,"b":[ -617700169958293500],"c":"x:617700169958293503","d":0.12345678901234567890,"e":1700000000000000}',
      ),
      {
        a: "617700169958293503",
        b: ["-617700169958293500"],
        c: "x:617700169958293503",
        d: 0.12345678901234568,
        e: 1.7e15,
      },
    );
    assert.deepEqual(await read(JSON.stringify({ a: 1e20 })), { a: 1e20 });
  });

  test("a vector's table has a row for each feature as it is now, and shares nothing with it", async () => {
    const wells = await readVector(
      writeJson(collection(feature("Point", [1, 2], { depth: 3 }), feature("Point", [2, 2], { uses: ["a"] }))),
    );
    wells.features[0].properties.depth = 4;
    const table = wells.table();
    wells.features[1].properties.uses.push("b");
    assert.deepEqual(table.objects(), [
      { depth: 4, uses: null },
      { depth: null, uses: ["a"] },
    ]);
  });

  test("several layers need `layer`, in a zip, TopoJSON or a GeoPackage", async () => {
    const objects = { wells: { type: "Point", coordinates: [1, 2] }, roads: { type: "LineString", arcs: [0] } };
    const topology = {
      type: "Topology",
      objects,
      arcs: [
        [
          [0, 0],
          [2, 2],
        ],
      ],
      transform: { scale: [0.5, 0.5], translate: [10, 0] },
    };
    const road = {
      type: "LineString",
      coordinates: [
        [10, 0],
        [11, 1],
      ],
    };
    const gpkg = newPath(".gpkg");
    const database = new sqlite.Database(gpkg);
    database.exec(`
      create table gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);
      create table gpkg_geometry_columns (table_name, column_name, srs_id);
      create table roads (fid integer primary key, geom);
      insert into gpkg_spatial_ref_sys values (7, 'EPSG', 4326, '');
      insert into gpkg_geometry_columns values ('roads', 'geom', 7), ('wells', 'geom', 7)`);
    // With an envelope, and a measure at each point.
    const blob = Buffer.concat([
      Buffer.from("GP\0\x03"),
      ints(7),
      doubles(0, 0, 0, 0),
      Buffer.of(1),
      ints(2002, 2),
      doubles(10, 0, 99, 11, 1, 99),
    ]);
    database.run("insert into roads values (1, ?)", [blob]);
    database.close();
    const zip = writeZip({ "roads.geojson": JSON.stringify(road), "wells.geojson": "{}" });
    for (const path of [writeJson(topology), gpkg, zip]) {
      const vector = await readVector(path, { layer: "roads" });
      assert.deepEqual([shapesIn(vector), vector.crs.name, await reader.isRaster(path)], [[road], "EPSG:4326", false]);
      await assert.rejects(
        readVector(path),
        /2 layers. Choose from ("roads", "wells"|"wells", "roads"), with the `layer` option/,
      );
      await assert.rejects(readVector(path, { layer: "rivers" }), /no layer "rivers"/);
    }
    await assert.rejects(readVector(writeFile(".gpkg", readFileSync(gpkg).subarray(0, 5000))), /cut short or damaged/);
  });

  test("Python's NaN in GeoJSON is a missing value", async () => {
    const text = JSON.stringify(feature("Point", [1, 2], { a: 0, b: '": NaN,' })).replace(":0", ": NaN");
    assert.deepEqual((await readVector(writeFile(".json", text))).features[0].properties, { a: null, b: '": NaN,' });
  });

  test("GeoJSON may have a feature to a line", async () => {
    const features = [feature("Point", [1, 2]), feature("Point", [3, 4])];
    assert.deepEqual(
      (await readVector(writeFile(".geojsonl", features.map((it) => JSON.stringify(it)).join("\r\n")))).features,
      features,
    );
  });

  test("a table's columns place its rows, by their names and not their order", async () => {
    for (const [text, crs, columns, name] of [
      ["lat;lon\n45,5;15", undefined, ["lon", "lat"], "EPSG:4326"],
      ["Latitude (°N),LONGITUDE,x,y\n45.5,15,1,2", undefined, ["LONGITUDE", "Latitude (°N)"], "EPSG:4326"],
      ["Y,X\n45.5,15", undefined, ["X", "Y"], undefined],
      ["lat,lon,Easting,Northing\n1,2,15,45.5", "EPSG:32633", ["Easting", "Northing"], "EPSG:32633"],
      ["id,the_geom\n1,point(15 45.5)", undefined, ["the_geom"], undefined],
      ["id,site\n1,SRID=4326;POINT (1.5e1 45.5)", undefined, ["site"], "EPSG:4326"],
    ]) {
      const path = writeFile(".csv", text);
      const { vector, geometryColumns } = await reader.records(path, { crs });
      assert.deepEqual(
        [shapesIn(vector)[0].coordinates, geometryColumns, vector.crs?.name, await reader.isRaster(path)],
        [[15, 45.5], columns, name, false],
      );
    }
  });

  test("a row that cannot be placed names its line", async () => {
    const read = (text) => readVector(writeFile(".csv", text));
    assert.deepEqual(shapesIn(await read("id,x,y\n1,,")), [null]);
    await assert.rejects(read("lon,lat\n1,2\n\n3,north"), /line 4, "lat" must be a number, not "north"/);
    await assert.rejects(read("lon,lat\n33.4,-111.9"), /Line 2 has the point \(33.4, -111.9\).*swapped/);
    for (const wkt of [
      "POINT (1)",
      "LINESTRING (0 0, 1 1",
      "POINT (1 x)",
      "CIRCLE (1 2)",
      "POINT (1 2) (3 4)",
      "POINT (1,5 2,5)",
    ])
      await assert.rejects(read(`id;WKT\n1;${wkt}`), /line 2, .* is not WKT/, wkt);
    await assert.rejects(read("a,b\n1,2"), /None of its columns \("a", "b"\)/);
  });

  test("a vector reads back from GeoJSON and from CSV, at the same place", async () => {
    const features = [
      feature("Point", [500000, 4982950.4], { name: "=São, José", n: 1.5 }),
      feature("MultiPolygon", [[box(5e5, 4e6, 6e5, 5e6)]], { name: "007", n: null }),
      { type: "Feature", geometry: null, properties: { name: "none", n: 2 } },
    ];
    const vector = await readVector(writeJson(collection(...features)), { crs: "EPSG:32633" });
    for (const ending of [".geojson", ".csv"]) {
      const path = newPath(ending);
      await writeVector(path, vector);
      const back = (await readVector(path)).toGeoJSON();
      assert.deepEqual(back, vector.toGeoJSON());
      near(back.features[0].geometry.coordinates, [15, 45], 1e-7);
      assert.deepEqual((await readTable(path)).array("n"), [1.5, null, 2]);
    }
    await assert.rejects(writeVector(newPath(".shp"), vector), /must end in .geojson, .gpkg or .csv/);
  });
});
