// What a chart of a simulation shows, and how its slider moves it.
import assert from "node:assert/strict";
import { at, grid, model, plane, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeTiff } from "../support/files.js";
import { dataOf, mapPixels, marksOf, played, textsOf } from "../support/picture.js";
import { walker } from "./walker.js";

const [WHITE, RED] = [
  [255, 255, 255],
  [255, 0, 0],
];

suite("charts", () => {
  test("an agent is drawn on its raster cell, in a frame that does not follow it", async () => {
    const sim = await model("corner")
      .space(grid(5, 3))
      .raster("height", (raster) => raster.fill((cell) => (cell === 4 ? 1 : cell === 10 ? NaN : 0)))
      .agents("ants", {}, (breed) => breed.place(at([4, 0])))
      .start();
    const drawn = chart(sim).map((map) => map.raster("height", { scheme: "greys" }).agents("ants", { color: "red" }));
    for (const [x, y] of [
      [4, 0],
      [2, 1],
    ]) {
      [...sim.world.ants][0].moveTo([x, y]);
      const { aspect, colorAt } = await mapPixels(drawn);
      near(aspect, 5 / 3, 0.01);
      assert.deepEqual(colorAt((x + 0.5) / 5, (y + 0.5) / 3), RED);
      const shades = times(15, (cell) => colorAt(((cell % 5) + 0.05) / 5, (Math.floor(cell / 5) + 0.05) / 3)[0]);
      assert.deepEqual(
        shades.map((shade) => (shade < 100 ? "high" : shade === 255 ? "none" : "low")),
        times(15, (cell) => (cell === 4 ? "high" : cell === 10 ? "none" : "low")),
      );
    }
  });

  test("a map in degrees is true to the ground, and a ring fills only itself whichever way it winds", async () => {
    const cells = writeTiff(
      rowsOf(4, 2, () => 1),
      { epsg: 4326, corner: [0, 61], cell: 1 },
    );
    for (const ring of [box(1, 59.5, 2, 60.5), box(1, 59.5, 2, 60.5).reverse()]) {
      const sim = await model("ring")
        .space(grid(cells))
        .vector("park", (vector) => vector.from(collection(feature("Polygon", [ring]))))
        .start();
      const { aspect, colorAt } = await mapPixels(chart(sim).map((map) => map.vector("park", { color: "red" })));
      near(aspect, 1, 0.01);
      assert.deepEqual(colorAt(0.7, 0.5), WHITE);
      assert.ok(colorAt(0.375, 0.5)[1] < 250 && colorAt(0.25, 0.5)[1] < 150);
    }
  });

  test("with nothing configured, every layer, breed and numeric measure is named on the chart", async () => {
    const sim = await model("Everything")
      .space(plane("data/elevation.tif", { within: "data/county.geojson" }))
      .raster("elevation", (raster) => raster.from("data/elevation.tif"))
      .raster("grass")
      .vector("streams", (vector) => vector.from("data/streams.geojson"))
      .agents(["deer", "wolves"], { mood: "calm" }, (breed) => breed.place(uniform(20)))
      .measure({
        "herd [n.]": ({ deer }) => deer.size,
        moods: ({ deer }) => deer.tally("mood"),
        season: () => "spring",
      })
      .start();
    const spec = await chart(sim).spec();
    const texts = await textsOf(spec);
    for (const name of ["Everything", "elevation", "grass", "streams", "deer", "wolves", "herd [n.]", "calm", "5 km"])
      assert.ok(texts.includes(name), name);
    assert.equal((await dataOf(spec, "symbol")).filter(({ x }) => x).length, 2 * 40);
  });

  test("density is darkest where the agents are most, and a vast crowd is drawn so", async () => {
    const crowd = (most) =>
      model("crowd")
        .space(grid(4, 3))
        .agents("ants", {}, (breed) => breed.place(at([3, 0], most)).place(at([0, 2], most / 5)))
        .start();
    for (const drawn of [chart(await crowd(10)).map((map) => map.density("ants")), chart(await crowd(30000))]) {
      const { colorAt } = await mapPixels(drawn);
      assert.deepEqual(colorAt(0.4, 0.5), WHITE);
      assert.ok(colorAt(0.8, 0.1)[1] + 100 < colorAt(0.05, 0.9)[1] && colorAt(0.05, 0.9)[2] < 230);
    }
  });

  test("the slider moves every panel to its tick, under scales that stay put", async () => {
    const sim = await walker.start();
    await sim.run(3);
    const spec = await played(chart(sim).map().lines().histogram("ants", "age"), 10);
    assert.deepEqual([spec.params[0].bind.min, spec.params[0].bind.max], [3, 13]);
    const labels = async (tick) => (await textsOf(spec, tick)).filter((text) => text !== `Tick ${tick}`);
    for (const tick of [3, 8, 13]) {
      assert.deepEqual(
        (await dataOf(spec, "symbol", tick)).map(({ x, value }) => x ?? value),
        [tick, tick],
      );
      assert.deepEqual(
        (await dataOf(spec, "rect", tick)).flatMap(({ start }) => start ?? []),
        [tick - 0.5],
      );
      assert.equal((await marksOf(spec, "image", tick)).length, 1);
      assert.deepEqual(await labels(tick), await labels(13));
    }
  });

  test("a long run thins its frames and says so, while its measures keep every tick", async () => {
    const spec = await played(chart(await walker.start()), 1000);
    assert.equal((await dataOf(spec, "line", 0)).length, 1001);
    assert.ok((await textsOf(spec, 500)).some((text) => /thinned to 144 frames; this one is of tick 497/.test(text)));
    assert.equal((await dataOf(spec, "symbol", 1000))[0].x, 1000);
  });

  test("a category has one colour on the map and the lines, even one that appears late", async () => {
    const sim = await model("SIR")
      .space(grid(3, 1))
      .agents("people", { state: "S" }, (breed) => breed.place({ countAt: () => 1 }))
      .behavior("people", (me, { clock }) => (me.state = "SRI"[Math.min(me.x, clock.tick)]))
      .measure({ states: ({ people }) => people.tally("state") })
      .start();
    const spec = await played(
      chart(sim)
        .map((map) => map.agents("people", { color: "state", colors: { I: "red" } }))
        .lines("S", "I", "R"),
      2,
    );
    const dots = (await marksOf(spec, "symbol", 2)).filter(({ mark }) => mark.role === "mark");
    const colors = (key) =>
      Object.fromEntries(dots.filter(({ datum }) => datum[key]).map(({ datum, fill }) => [datum[key], fill]));
    assert.deepEqual(colors("series"), colors("color"));
    assert.deepEqual([colors("color").I, new Set(Object.values(colors("color"))).size], ["red", 3]);
  });

  test("agents' colours tell close values apart, and make no-data grey", async () => {
    const values = [NaN, 999.9, 1000.1, 1000.3];
    const sim = await model("shades").space(grid(4, 1)).agents("ants", { value: 0 }).start();
    sim.world.ants.build({ countAt: () => 1 }, (cell) => ({ value: values[cell] }));
    const dots = await marksOf(
      await chart(sim)
        .map((map) => map.agents("ants", { color: "value" }))
        .spec(),
      "symbol",
    );
    assert.deepEqual([dots[0].fill, new Set(dots.map(({ fill }) => fill)).size], ["#bbbbbb", 4]);
  });

  test("density does not fall off beside closed cells", async () => {
    const coast = writeTiff(rowsOf(200, 200, (column) => (column < 102 ? 1 : NaN)));
    const sim = await model("coast")
      .space(grid(coast))
      .agents("ants", {}, (breed) => breed.place({ countAt: () => 1 }))
      .start();
    const { colorAt } = await mapPixels(chart(sim).map((map) => map.density("ants", { scheme: "reds" })));
    assert.deepEqual([colorAt(0.505, 0.5), colorAt(0.518, 0.5)], [colorAt(0.2, 0.5), colorAt(0.9, 0.5)]);
  });
});
