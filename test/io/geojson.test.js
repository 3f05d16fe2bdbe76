import assert from "node:assert/strict";
import { readVector } from "biotope";
import { near } from "../support/checks.js";
import { box, collection, feature, writeFile, writeJson } from "../support/files.js";

const point = feature("Point", [15, 45], { name: "São José" });
const read = (json, options) => readVector(writeJson(json), options);

suite("GeoJSON", () => {
  test("a collection, a feature or a geometry reads alike, with a byte-order mark too", async () => {
    const text = JSON.stringify(collection(point), null, 2).replaceAll("\n", "\r\n");
    assert.deepEqual((await readVector(writeFile(".json", `\ufeff${text}`))).features, [point]);
    assert.deepEqual((await read(point)).features, [point]);
    assert.deepEqual((await read(point.geometry)).features, [{ ...point, properties: {} }]);
  });

  test("features without geometry or properties are kept, and found by no query", async () => {
    const empties = [
      { type: "Feature", geometry: null, properties: null },
      feature("Polygon", []),
      feature("Point", []),
    ];
    const vector = await read(collection(...empties, point));
    assert.equal(vector.toGeoJSON().features.length, 4);
    assert.deepEqual(
      vector.explore([0, 0], -1, 3).map((hit) => hit.feature),
      [point],
    );
  });

  test("a `crs` member or option places other coordinates, and toGeoJSON gives degrees", async () => {
    const projected = collection(feature("Point", [500000, 4982950.4]));
    const named = { ...projected, crs: { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::32633" } } };
    for (const vector of [await read(named), await read(projected, { crs: "EPSG:32633" })])
      near(vector.toGeoJSON().features[0].geometry.coordinates, [15, 45], 1e-7);
  });

  test("rings come out closed and counter-clockwise", async () => {
    const ring = box(0, 0, 1, 1);
    for (const given of [ring, ring.toReversed(), ring.slice(0, -1)])
      assert.deepEqual((await read(feature("Polygon", [given]))).toGeoJSON().features[0].geometry.coordinates, [ring]);
  });

  test("numbers that cannot be degrees are refused", async () => {
    await assert.rejects(
      read(collection(point, feature("Point", [33.4, -111.9]))),
      /Feature 2 has the point \(33.4, -111.9\).*swapped.*`crs`/,
    );
    await assert.rejects(read(feature("Point", [500000, 4982950])), /\(500000, 4982950\)/);
  });

  test("damage is named, with the file", async () => {
    const text = JSON.stringify(collection(point));
    const path = writeFile(".geojson", text.slice(0, -9));
    await assert.rejects(readVector(path), ({ message }) => message.includes(path) && /cut short/.test(message));
    await assert.rejects(readVector(writeFile(".geojson", Buffer.from(text, "latin1"))), /not UTF-8/);
    await assert.rejects(readVector("data/elevation.tif"), /not GeoJSON/);
    await assert.rejects(
      read(collection(point, feature("Point", ["15", "45"]))),
      /Feature 2 has .* needs \[x, y\] in numbers/,
    );
    await assert.rejects(read(feature("Polygon", box(0, 0, 1, 1))), /Polygon needs a list/);
    await assert.rejects(read({ type: "Circle" }), /"Circle"/);
    await assert.rejects(read(null), /no geometry/);
    let nested = point.geometry;
    for (let i = 0; i < 1000; i++) nested = { type: "GeometryCollection", geometries: [nested] };
    await assert.rejects(read(nested), /more than 16 deep/);
  });
});
