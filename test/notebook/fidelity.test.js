// That a picture says what the state holds, however small it is and whenever it is made.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { grid, hexGrid, model, network, plane, readRaster, sweep, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { folder, rowsOf, writeTiff } from "../support/files.js";
import { agentMarks, marksOf, played, viewOf } from "../support/picture.js";
import { legendOf, pictureOf, row } from "./coloring.js";

const mean = (numbers) => numbers.reduce((sum, it) => sum + it) / numbers.length;
const [RED, BLUE] = ["255,0,0,255", "0,0,255,255"];

suite("shrunk pictures", () => {
  const small = (drawn) => drawn.vegaLite({ width: 200 });
  const styles = [{ scheme: ["blue", "red"] }, { colors: { 0: "blue", 1: "red" } }];
  const rasterOf = (space, fill) =>
    model("sparse")
      .space(space)
      .raster("seen", (raster) => raster.fill(fill))
      .start();

  test("each of a few marked cells has a pixel where it lies, as an amount or a class, also amid no-data", async () => {
    const cells = new Set(times(100, (i) => (3 + 7 * i) * 700 + ((i * 263) % 700)));
    for (const [space, ground] of [
      [grid(700, 700), 0],
      [grid(700, 700), NaN],
      [hexGrid(700, 700), 0],
    ]) {
      const sim = await rasterOf(space, (cell) => (cells.has(cell) ? 1 : ground));
      for (const style of styles) {
        const { width, height, colors, count } = await pictureOf(
          small(chart(sim).map((map) => map.raster("seen", style))),
        );
        assert.ok(width <= 200, "a screen would drop pixels");
        assert.equal(count(RED), 100);
        const spots = colors.flatMap((color, i) => (color === RED ? [[i % width, Math.floor(i / width)]] : []));
        for (const cell of cells) {
          const [x, y] = [((cell % 700) / 700) * width, (1 - cell / 700 / 700) * height];
          assert.ok(spots.some(([column, line]) => Math.hypot(column + 0.5 - x, line + 0.5 - y) < 1.5));
        }
      }
    }
  });

  test("a raster in another CRS keeps its marks", async () => {
    const marked = writeTiff(
      rowsOf(600, 600, (x, y) => Number(x % 60 === 31 && y % 60 === 31)),
      { epsg: 32631, corner: [500_000, 106_000], cell: 10 },
    );
    const land = writeTiff(
      rowsOf(8, 8, () => 1),
      { epsg: 4326, corner: [2.99, 0.97], cell: 0.01 },
    );
    const sim = await model("far")
      .space(plane(land))
      .raster("seen", (raster) => raster.from(marked, { resample: "none" }))
      .start();
    assert.equal((await pictureOf(small(chart(sim).map((map) => map.raster("seen", styles[0]))))).count(RED), 100);
    assert.equal((await pictureOf(chart(await readRaster(marked), styles[1]))).count(RED), 100);
  });

  test("a few marked nodes show among those that crowd them", async () => {
    const positions = times(12_000, (node) => [node % 4000, 1000 * Math.floor(node / 4000)]);
    const sim = await rasterOf(network.fromEdges(12_000, [], { positions }), (node) => Number(node === 6000));
    assert.ok((await pictureOf(small(chart(sim).map((map) => map.raster("seen", styles[0]))))).count(RED) > 0);
  });

  test("common values keep their shares", async () => {
    for (const share of [0.12, 0.5]) {
      const sim = await rasterOf(grid(700, 700), (cell, { random }) => Number(random.chance(share)));
      const { count } = await pictureOf(small(chart(sim).map((map) => map.raster("seen", styles[0]))));
      near(count(RED) / (count(RED) + count(BLUE)), share, 0.01);
    }
  });

  test("a few agents of one kind show in a vast crowd", async () => {
    const sim = await model("few")
      .space(grid(50, 50))
      .agents("p", { color: "blue" }, (breed) =>
        breed.place(uniform(25_000)).initSample(10, (me) => (me.color = "red")),
      )
      .start();
    assert.equal((await pictureOf(chart(sim))).count(RED), 10);
  });
});

suite("one state, one picture", () => {
  test("a category keeps its colour and shape when another is gone, in any simulation of the model", async () => {
    const names = times(24, (i) => `pump ${i}`);
    const drawn = async (values) =>
      chart(await row("pumps", "pump", values).start()).map((map) => map.agents("p", { color: "pump" }));
    const fillsOf = async (values) =>
      Object.fromEntries(
        (await agentMarks(await (await drawn(values)).spec())).map(({ datum, fill }) => [datum.color, fill]),
      );
    const all = await fillsOf(names);
    const { "new pump": added, ...rest } = await fillsOf([...names.slice(2), "new pump"]);
    assert.deepEqual(rest, Object.fromEntries(names.slice(2).map((name) => [name, all[name]])));
    assert.equal(new Set([added, ...Object.values(all)]).size, 25);

    const shapesOf = async (values) =>
      legendOf(
        chart(await row("pumps", "kind", values).start()).map((map) => map.agents("p", { shape: "kind" })),
        "shape",
      );
    assert.equal((await shapesOf(["a", "b"])).b, (await shapesOf(["b"])).b);
  });

  test("so does a run, and a param's value in a filtered sweep", async () => {
    const herd = model("herd")
      .params({ policy: "" })
      .measure({ size: ({ clock }) => clock.tick });
    const [a, b] = [await herd.run({ steps: 2 }), await herd.run({ steps: 2 })];
    assert.equal((await legendOf(chart({ a, b }), "stroke")).b, (await legendOf(chart({ b }), "stroke")).b);
    const table = await sweep(herd)
      .vary({ policy: ["none", "cull", "feed"] })
      .run({ steps: 2, every: 1, workers: 1 });
    const strokesOf = async (rows) => [
      ...new Set((await marksOf(await chart(rows).spec(), "line")).map(({ stroke }) => stroke)),
    ];
    assert.deepEqual((await strokesOf(table)).slice(1), await strokesOf(table.filter((d) => d.policy !== "none")));
  });

  test("after a play, a still has the scales of the page, and both have what was changed by hand", async () => {
    const sim = await row("fading", "energy", [100, 100, 100])
      .raster("grass", (raster) => raster.fill(8).tick((grass) => grass.update((value) => value / 2)))
      .behavior("p", (me) => (me.energy /= 2 + me.x))
      .start();
    const drawn = chart(sim)
      .map((map) => map.raster("grass").agents("p", { color: "energy" }))
      .histogram("p", "energy");
    await drawn.play(3);
    [...sim.world.p][0].energy = 60;
    const [svg, html] = ["state.svg", "state.html"].map((name) => join(folder, name));
    for (const path of [svg, html]) await drawn.save(path);
    const page = JSON.parse(/<script type="application\/json">(.*?)<\/script>/.exec(readFileSync(html, "utf8"))[1]);
    const looks = (text) => text.match(/fill="rgb[^"]+"|href="data:[^"]+"|>[\d.]+<\/text>/g);
    assert.deepEqual(looks(readFileSync(svg, "utf8")), looks(await (await viewOf(page)).toSVG()));
    assert.equal((await agentMarks(page))[0].datum.color, 60);
  });

  const people = (start, count) => start.agents("p", {}, (breed) => breed.place(count));
  const growing = {
    births: people(model("births"), uniform(1))
      .links("ties", "p")
      .event(({ p, ties, random }) => {
        for (const parent of times(2, () => random.pick([...p]))) ties.add(parent, parent.spawn());
      }),
    links: people(model("links"), uniform(80))
      .links("ties", "p")
      .event(({ p, ties, random }) => {
        for (let i = 0; i < 2; i++) ties.add(...random.shuffle([...p]).slice(0, 2));
      }),
    edges: people(model("edges").space(network.fromEdges(80, [])), { countAt: () => 1 }).event(({ space, random }) => {
      for (let i = 0; i < 2; i++) space.addEdge(...random.shuffle(times(80, (cell) => cell)).slice(0, 2));
    }),
  };
  for (const [name, grown] of Object.entries(growing))
    test(`a network that gains ${name} under play is laid out as well as after run, and moves little between frames`, async () => {
      const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
      const qualityOf = async (spec) => {
        const marks = await agentMarks(spec);
        const lines = (await marksOf(spec, "shape")).flatMap(({ datum }) => datum.geometry.coordinates);
        const lengths = lines.flatMap((path) =>
          path.slice(1).map(([x, y], i) => Math.hypot(x - path[i][0], y - path[i][1])),
        );
        for (const [x, y] of lines.flat()) assert.ok(marks.some((mark) => gap(mark, { x, y }) < 0.5));
        return [mean(lengths), mean(marks.map((a) => Math.min(...marks.map((b) => (a === b ? Infinity : gap(a, b))))))];
      };
      const [ran, watched] = [await grown.start(), await grown.start()];
      await ran.run(40);
      // Time stands still, so that every tick is kept.
      performance.now = () => 0;
      const spec = await played(chart(watched), 40).finally(() => delete performance.now);
      const [[length, room], [usualLength, usualRoom]] = [
        await qualityOf(spec),
        await qualityOf(await chart(ran).spec()),
      ];
      assert.ok(length < 1.25 * usualLength && room > 0.8 * usualRoom, String([length, usualLength, room, usualRoom]));
      const [before, after] = [await agentMarks(spec, 39), await agentMarks(spec, 40)];
      assert.ok(mean(before.map((mark, i) => gap(mark, after[i]))) < 40);
    });
});
