// Maps of rasters and vectors.
import assert from "node:assert/strict";
import { grid, model, plane, readRaster, readVector } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";
import { dataOf, mapPixels, marksOf, played, textsOf } from "../support/picture.js";

const [WHITE, RED, BLUE] = [
  [255, 255, 255],
  [255, 0, 0],
  [0, 0, 255],
];
const BLUE_TO_RED = { scheme: ["blue", "red"] };

suite("rasters and vectors on maps", () => {
  test("a raster on its own has north up, clear no-data, and a tooltip with each cell's value", async () => {
    const raster = await readRaster(
      writeTiff([
        [7.25, 1, 1],
        [1, 1, NaN],
      ]),
    );
    const { colorAt } = await mapPixels(chart(raster, { ...BLUE_TO_RED, domain: [1, 7] }));
    assert.deepEqual([colorAt(0.1, 0.9), colorAt(0.1, 0.1), colorAt(0.9, 0.1)], [RED, BLUE, WHITE]);
    const tiles = await marksOf(await chart(raster).spec(), "rect", undefined, true);
    assert.deepEqual(
      tiles.map(({ x, y, width, height, tooltip }) => [
        Math.round(x / width),
        Math.round(y / height),
        ...Object.values(tooltip),
      ]),
      [
        [0, 0, 7.25],
        [1, 0, 1],
        [2, 0, 1],
        [0, 1, 1],
        [1, 1, 1],
      ],
    );
  });

  test("classes get their own colours and names, however far apart their values are", async () => {
    const drawn = chart(
      await readRaster(
        writeTiff([
          [11, 12, 9000],
          [11, 12, 9000],
        ]),
      ),
      {
        categories: { 12: "ice", 11: "water" },
        colors: { water: "blue", 12: "red" },
      },
    );
    const { colorAt } = await mapPixels(drawn);
    assert.deepEqual([colorAt(0.1, 0.5), colorAt(0.5, 0.5)], [BLUE, RED]);
    assert.deepEqual(
      (await textsOf(await drawn.spec())).filter((text) => /^(water|ice|9000)$/.test(text)),
      ["water", "ice", "9000"],
    );
  });

  test("relief lights the side of a hill that faces north-west", async () => {
    const hill = await readRaster(writeTiff(rowsOf(21, 21, (column, row) => 20 - Math.hypot(column - 10, row - 10))));
    const { colorAt } = await mapPixels(chart(hill, { relief: true, scheme: ["grey", "grey"] }));
    assert.ok(colorAt(0.3, 0.7)[0] > 160 && colorAt(0.7, 0.3)[0] < 100);
    near(colorAt(0.7, 0.7), [128, 128, 128], 12);
  });

  test("a raster that keeps its own cells is drawn in them", async () => {
    const fine = writeTiff(
      rowsOf(8, 8, (column, row) => Number(column === 7 && row === 0)),
      { corner: [0, 8] },
    );
    const sim = await model("fine")
      .space(
        grid(
          writeTiff(
            rowsOf(2, 2, () => 0),
            { corner: [0, 8], cell: 4 },
          ),
        ),
      )
      .raster("peak", (raster) => raster.from(fine, { resample: "none" }))
      .start();
    const { colorAt } = await mapPixels(chart(sim).map((map) => map.raster("peak", BLUE_TO_RED)));
    assert.deepEqual([colorAt(0.95, 0.95), colorAt(0.8, 0.8)], [RED, BLUE]);
  });

  test("a choropleth has holes, and is the same as marks or, with very many features, as a picture", async () => {
    const park = feature("Polygon", [box(0, 0, 4, 4), box(1, 1, 2, 2)], { rank: 0 });
    for (const across of [1, 101]) {
      const side = 4 / across;
      const plots = times(across ** 2, (i) => {
        const [x, y] = [4 + side * (i % across), side * Math.floor(i / across)];
        return feature("Polygon", [box(x, y, x + side, y + side)], { rank: 1 });
      });
      const vector = await readVector(writeJson(collection(park, ...plots)));
      const { colorAt } = await mapPixels(chart(vector, { color: "rank", ...BLUE_TO_RED }));
      assert.deepEqual([colorAt(0.4, 0.7), colorAt(0.21, 0.39), colorAt(0.75, 0.5)], [BLUE, WHITE, RED]);
    }
  });

  test("on a map in longitudes from 0 to 360, a vector west of Greenwich is on the right", async () => {
    const land = (west) => feature("Polygon", [box(west, 0, west + 40, 40)], { kind: "land" });
    const sim = await model("globe")
      .space(
        grid(
          writeTiff(
            rowsOf(36, 18, () => 1),
            { epsg: 4326, corner: [0, 90], cell: 10 },
          ),
        ),
      )
      .vector("land", (vector) => vector.from(collection(land(-110), land(-20))))
      .start();
    const { colorAt } = await mapPixels(
      chart(sim).map((map) => map.vector("land", { color: "kind", colors: { land: "red" } })),
    );
    assert.deepEqual(
      [10, 90, 270, 310, 350].map((lon) => colorAt(lon / 360, 0.6)),
      [RED, WHITE, RED, WHITE, RED],
    );
  });

  test("features that come, move, change and go are drawn as they were at each tick", async () => {
    const sim = await model("wells")
      .space(plane(10, 10))
      .vector("wells", (vector) => vector.from(collection()).init((wells) => wells.insert([1, 1], { depth: 5 })))
      .event(({ wells, clock }) => {
        const [first] = wells.features;
        if (clock.tick === 1) wells.insert([5, 5], { depth: 7 });
        if (clock.tick === 2) wells.move(first, [2, 9]);
        if (clock.tick === 2) first.properties.depth = 6;
        if (clock.tick === 3) wells.remove(first);
      })
      .start();
    const spec = await played(chart(sim), 3);
    const wells = async (tick) =>
      (await marksOf(spec, "symbol", tick)).flatMap(({ x, y, tooltip }) =>
        tooltip ? [`${x / 56} ${10 - y / 56} ${Object.values(tooltip)}`] : [],
      );
    assert.deepEqual(await Promise.all([0, 1, 2, 3].map(wells)), [
      ["1 1 5"],
      ["1 1 5", "5 5 7"],
      ["2 9 6", "5 5 7"],
      ["5 5 7"],
    ]);
  });

  test("properties' names and values stay text in tooltips", async () => {
    const properties = { 'a": 1, "b\\': "'+x+'", image: "x.png", constructor: 1 };
    const vector = await readVector(writeJson(collection(feature("Point", [1, 2], properties))));
    const [{ tooltip }] = await marksOf(await chart(vector).spec(), "symbol");
    assert.deepEqual(
      { ...tooltip },
      Object.fromEntries(Object.entries(properties).map(([key, value]) => [`${key} `, value])),
    );
  });

  test("a style that cannot be honoured is refused", async () => {
    const sim = await model("styles").space(grid(2, 2)).raster("food").agents("ants", { job: "nurse" }).start();
    for (const [layer, message] of [
      [(map) => map.raster("food", { domain: [1, 1] }), /\[low, high\]/],
      [(map) => map.raster("food", { categories: true, scheme: "reds" }), /has categories/],
      [(map) => map.raster("food").vegaLite({ encoding: { color: { scale: { type: "log" } } } }), /use `scheme`/],
      [(map) => map.agents("ants", { scheme: "reds" }), /needs `color` to name the field/],
      [(map) => map.agents("ants", { shape: "blob" }), /one of "circle".*"job"/],
      [(map) => map.agents("ants", { shape: "arrow" }), /no field of "ants" named "heading"/],
      [(map) => map.agents("ants", { size: -1 }), /pixels above 0/],
      [(map) => map.links("ants"), /no kind of link named "ants"/],
    ])
      await assert.rejects(async () => chart(sim).map(layer).spec(), message);
    assert.equal((await dataOf(await chart(sim).spec(), "image")).length, 1);
  });
});
