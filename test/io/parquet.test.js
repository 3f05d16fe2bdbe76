import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readTable, readVector } from "biotope";
import { feature, writeFile } from "../support/files.js";

/** Each is compressed in another way. */
const pathOf = (name) => `test/io/files/${name}.parquet`;
const entriesOf = async (name) => (await readTable(pathOf(name))).objects().map(Object.entries);

suite("Parquet from other programs", () => {
  test("pandas' index comes first, and its durations are seconds", async () => {
    const expected = (...rows) => rows.map(Object.entries);
    assert.deepEqual(
      await entriesOf("range-index"),
      expected({ trip: 1, took: null, n: 2 }, { trip: 0, took: 90, n: 1 }),
    );
    assert.deepEqual(
      await entriesOf("text-index"),
      expected({ index: "a", took: 90, n: 1 }, { index: "b", took: null, n: 2 }),
    );
  });

  test("Arrow's types become plain values", async () => {
    assert.deepEqual((await readTable(pathOf("arrow"))).objects(), [
      { took: 1.5, leaves: "06:30:00", fare: 0.3, stops: [1, 2] },
    ]);
  });

  test("each column of geometry is a layer in its own CRS", async () => {
    const [sites, paths] = [await readVector(pathOf("geo")), await readVector(pathOf("geo"), { layer: "path" })];
    assert.deepEqual([sites.crs.name, paths.crs.name], ["EPSG:32633", "EPSG:4326"]);
    assert.deepEqual(sites.features, [
      feature("Point", [500000, 0, 7], { name: "well" }),
      { type: "Feature", geometry: null, properties: { name: "lost" } },
    ]);
    assert.deepEqual(
      paths.features[0],
      feature(
        "LineString",
        [
          [15, 45],
          [16, 46],
        ],
        { name: "well" },
      ),
    );
  });

  test("a file that is cut short is refused", () =>
    assert.rejects(
      readTable(writeFile(".parquet", readFileSync(pathOf("arrow")).subarray(0, 900))),
      /\.parquet.*cut short/,
    ));
});
