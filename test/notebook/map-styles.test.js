// Labels, sizes, icons, filled cells, views, weights, pens, log scales and titles, and the panels that go with them.
import assert from "node:assert/strict";
import { at, grid, model, network, plane, sweep } from "biotope";
import { chart } from "biotope/notebook";
import { decode } from "fast-png";
import { near, times } from "../support/checks.js";
import { box, collection, feature } from "../support/files.js";
import { agentMarks, dataOf, mapPixels, marksOf, played, textsOf } from "../support/picture.js";

const BLUE_TO_RED = { scheme: ["blue", "red"] };
const own = async (spec, type, tick) => (await marksOf(spec, type, tick)).filter(({ mark }) => mark.role === "mark");
const draw = (sim, define) => chart(sim).map(define).vegaLite({ width: 200 });

/** The colours of a spec's first picture, in rows from the top. */
async function rowsOf(spec, tick) {
  const [{ url }] = await own(spec, "image", tick);
  const { width, height, data, palette } = decode(Buffer.from(url.split(",")[1], "base64"));
  const colorOf = (code) => (code === 0 ? "" : String(palette[code].slice(0, 3)));
  return times(height, (row) => times(width, (column) => colorOf(data[row * width + column])));
}

suite("styles of maps", () => {
  let sim;
  suiteSetup(async () => {
    let made = 0;
    sim = await model("Three")
      .space(plane(100, 100))
      .agents("folk", { name: "", reach: 0 }, (breed) =>
        breed
          .place(at([20, 20]))
          .place(at([80, 50]))
          .place(at([81, 50]))
          .init((me) => Object.assign(me, { name: ["<b>'\"&\0", "Bo", "Cy"][made], reach: 10 * ++made })),
      )
      .links("ties", "folk")
      .start();
  });

  test("labels stand above their agents as plain text, and none hides another", async () => {
    const drawn = draw(sim, (map) => map.agents("folk", { label: "name", size: 6 }));
    const labels = (await own(await drawn.spec(), "text")).filter(({ stroke }) => !stroke);
    assert.deepEqual(
      labels.map(({ x, y, text }) => [x, y, text]),
      [
        [40, 150, "<b>'\"&"],
        [160, 90, "Bo"],
      ],
    );
  });

  test("a polygon's label is inside it, though its middle is not", async () => {
    const ring = [0, 0, 10, 0, 10, 10, 9, 10, 9, 1, 4, 1, 4, 10, 0, 10, 0, 0];
    const land = collection(feature("Polygon", [times(9, (i) => ring.slice(2 * i, 2 * i + 2))], { name: "U" }));
    const town = await model("U")
      .space(network.fromPolygons(land))
      .vector("land", (layer) => layer.from(land))
      .start();
    const spec = await draw(town, (map) => map.vector("land", { label: "name" })).spec();
    near((await own(spec, "text")).find(({ text }) => text === "U").x, 40, 6);
  });

  test("a diameter is in the space's units", async () => {
    const widths = async (diameter) =>
      (await agentMarks(await draw(sim, (map) => map.agents("folk", { diameter })).spec())).map(
        ({ bounds, strokeWidth }) => Math.round(bounds.width() - strokeWidth),
      );
    for (const [diameter, pixels] of [
      ["reach", [20, 40, 60]],
      [5, [10, 10, 10]],
    ])
      (await widths(diameter)).forEach((width, i) => near(width, pixels[i], 3));
  });

  test("a house has a door", async () => {
    const style = {
      shape: "name",
      shapes: { Bo: "house" },
      size: 60,
      color: "red",
      where: ({ name }) => name === "Bo",
    };
    const { colorAt } = await mapPixels(draw(sim, (map) => map.agents("folk", style)));
    assert.deepEqual([colorAt(0.8, 0.55), colorAt(0.8, 0.42)].map(String), ["255,0,0", "255,255,255"]);
  });

  test("a view is a layer, under its title", async () => {
    const far = sim.world.folk.where(({ x }) => x > 50);
    const spec = await draw(sim, (map) => map.agents(far, { title: "far folk" })).spec();
    assert.deepEqual(
      (await agentMarks(spec)).map(({ datum }) => datum.x),
      [80, 81],
    );
    assert.ok((await textsOf(spec)).includes("far folk"));
  });

  test("links take the colours of their weights", async () => {
    const [a, b, c] = sim.world.folk;
    sim.world.ties.add(a, b, 10);
    sim.world.ties.add(b, c, 0);
    const rules = await own(
      await draw(sim, (map) => map.links("ties", { color: "weight", ...BLUE_TO_RED })).spec(),
      "rule",
    );
    assert.deepEqual(
      rules.map(({ x, y, x2, y2, stroke }) => [...[x, y, x2, y2].map(Math.round), stroke]),
      [
        [160, 100, 162, 100, "rgb(0, 0, 255)"],
        [40, 160, 160, 100, "rgb(255, 0, 0)"],
      ],
    );
  });

  test("agents fill their squares or polygons, with the mean of those who share one", async () => {
    for (const space of [
      grid(4, 1),
      network.fromPolygons(collection(...times(4, (i) => feature("Polygon", [box(i, 0, i + 1, 1)])))),
    ]) {
      let made = 0;
      const town = await model("Wards")
        .space(space)
        .agents("wards", { rate: 0 }, (breed) =>
          breed
            .place(at(0))
            .place(at(1, 2))
            .init((me) => (me.rate = [0, 5, 15][made++])),
        )
        .start();
      const style = { shape: "cell", color: "rate", domain: [0, 10], ...BLUE_TO_RED };
      const { colorAt } = await mapPixels(
        chart(town)
          .map((map) => map.agents("wards", style))
          .vegaLite({ width: 700 }),
      );
      assert.deepEqual([colorAt(0.06, 0.75), colorAt(0.23, 0.25), colorAt(0.3, 0.75)].map(String), [
        "0,0,255",
        "0,0,255",
        "255,0,0",
      ]);
      assert.ok(colorAt(0.6, 0.75).every((part) => part > 230));
    }
  });

  test("a pen's line outlasts its agent, has gaps where it was up, and grows under the slider", async () => {
    const walk = await model("Walk")
      .space(plane(10, 10))
      .agents("ants", { down: true }, (breed) => breed.place(at([1, 4.99])))
      .behavior("ants", (me, { clock }) => {
        me.down = clock.tick !== 2;
        if (clock.tick === 4) me.die();
        else me.moveTo([me.x + 2, me.y]);
      })
      .start();
    const spec = await played(
      draw(walk, (map) => map.agents("ants", { pen: "down", color: "red" })),
      4,
    );
    const inked = async (tick) => (await rowsOf(spec, tick))[100].filter((_, x) => x % 40 === 0).map(Boolean);
    assert.deepEqual(await inked(1), [false, true, false, false, false]);
    assert.deepEqual(await inked(4), [false, true, false, true, false]);
  });

  test("on a log scale, 10 is halfway from 1 to 100, and 0 is no-data", async () => {
    const land = await model("Log")
      .space(grid(4, 1))
      .raster("seeds", (raster) => raster.fill((cell) => [0, 1, 10, 100][cell]))
      .start();
    const spec = await draw(land, (map) =>
      map.raster("seeds", { log: true, title: "Seeds per m²", ...BLUE_TO_RED }),
    ).spec();
    assert.deepEqual(await rowsOf(spec), [["", "0,0,255", "128,0,128", "255,0,0"]]);
    const legend = (await marksOf(spec, "text")).filter(({ mark }) => mark.role.startsWith("legend"));
    assert.deepEqual(legend.map(({ text }) => text).sort(), ["1", "10", "100", "Seeds per m²"]);
    near(legend.find(({ text }) => text === "10").x, 75, 0.01);
  });
});

suite("panels of space and time, and of measures", () => {
  const road = model("Road")
    .params({ base: 10 })
    .space(grid(4, 1, { wrap: true }))
    .raster("worn")
    .agents("cars", { n: 10 }, (breed) => breed.place(at(0)))
    .behavior("cars", (me, { worn }) => (worn.set(me.cell, 1), me.moveTo((me.cell + 1) % 4)))
    .measure({
      growth: ({ clock, params }) => clock.tick && params.base ** clock.tick,
      odd: ({ clock }) => clock.tick % 2,
    });

  test("a space–time diagram has a row for each tick, from the top", async () => {
    const cars = await rowsOf(await played(chart(await road.start()).spaceTime("cars"), 2));
    assert.deepEqual(
      cars.map((row) => row.findIndex(Boolean)),
      [0, 1, 2],
    );
    const worn = await rowsOf(await played(chart(await road.start()).spaceTime("worn", BLUE_TO_RED), 2));
    assert.deepEqual(
      worn.map((row) => row.filter((color) => color === "255,0,0").length),
      [0, 1, 2],
    );
  });

  test("a histogram of a measure counts ticks or, of a sweep, runs", async () => {
    const bars = async (drawn) =>
      (await dataOf(await drawn.spec(), "rect")).map(({ start, count }) => [start + 0.5, count]);
    assert.deepEqual(await bars(chart(await road.run({ steps: 4 })).histogram("odd")), [
      [0, 3],
      [1, 2],
    ]);
    const table = await sweep(road)
      .vary({ base: [2, 3] })
      .replicates(3)
      .run({ steps: 2, workers: 1 });
    assert.deepEqual(await bars(chart(table).histogram("growth")), [
      [4, 3],
      [9, 3],
    ]);
  });

  test("on a log axis, steady growth is a straight line, and 0 is a gap", async () => {
    const points = await own(
      await chart(await road.run({ steps: 3 }))
        .lines("growth")
        .log()
        .spec(),
      "line",
    );
    assert.deepEqual(
      points.filter(({ defined }) => defined !== false).map(({ y }) => Math.round(y)),
      [220, 110, 0],
    );
    assert.throws(() => chart({}).log(), /log\(\) follows lines/);
  });
});
