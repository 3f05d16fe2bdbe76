// That a picture says what the state holds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rgb } from "d3-color";
import { decode } from "fast-png";
import { grid, hexGrid, model, network, plane, readRaster, readVector, sweep, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { box, collection, feature, folder, rowsOf, writeJson, writeTiff } from "../support/files.js";
import { mapPixels, marksOf, played, viewOf } from "../support/picture.js";

const hex = (color) => rgb(color).formatHex();
const mean = (numbers) => numbers.reduce((sum, it) => sum + it) / numbers.length;
const agentMarks = async (spec, tick) =>
  (await marksOf(spec, "symbol", tick)).filter(({ datum, mark }) => mark.role === "mark" && datum.id);
const legendOf = async (drawn, channel = "fill") =>
  Object.fromEntries(
    (await marksOf(await drawn.spec(), "symbol"))
      .filter(({ mark }) => mark.role === "legend-symbol")
      .map((symbol) => [symbol.datum.label, symbol[channel]]),
  );

/** The colour of each pixel of a chart's first picture. */
async function pictureOf(drawn) {
  const [{ url }] = await marksOf(await drawn.spec(), "image");
  const { width, height, data, palette, channels } = decode(Buffer.from(url.split(",")[1], "base64"));
  const colors = times(width * height, (i) =>
    String(palette?.[data[i]] ?? data.subarray(channels * i, channels * (i + 1))),
  );
  return { width, height, colors, count: (color) => colors.filter((it) => it === color).length };
}
const [RED, BLUE] = ["255,0,0,255", "0,0,255,255"];

/** An agent in each cell of a row, with these values of a field. */
const row = (title, field, values, usual = values[0]) =>
  model(title)
    .space(grid(values.length, 1))
    .agents("p", { [field]: usual }, (breed) =>
      breed.place({ countAt: () => 1 }).init((me) => (me[field] = values[me.x])),
    );

suite("fields of colours", () => {
  test("agents are drawn in them, in any CSS form, alike as marks and in a PNG", async () => {
    const forms = {
      red: "#ff0000",
      "#00F": "#0000ff",
      RebeccaPurple: "#663399",
      "rgb(0 127.6 0)": "#008000",
      "hsl(180.2deg, 100%, 50%)": "#00ffff",
    };
    const sim = await row("forms", "color", Object.keys(forms), "").agents("others", {}).start();
    for (const drawn of [chart(sim), chart(sim).map((map) => map.agents("p")), chart(sim).scatter("p", "x", "y")]) {
      const marks = (await agentMarks(await drawn.spec())).sort((a, b) => a.x - b.x);
      assert.deepEqual(
        marks.map(({ fill }) => hex(fill)),
        Object.values(forms),
      );
    }
    const { colorAt } = await mapPixels(
      chart(
        await model("one")
          .space(grid(1, 1))
          .agents("p", { color: "rebeccapurple" }, (breed) => breed.place(uniform(1)))
          .start(),
      ),
    );
    assert.deepEqual(colorAt(0.5, 0.5), [0x66, 0x33, 0x99]);
  });

  test("a name that CSS lacks leaves the others their colours", async () => {
    const sim = await row("sky", "color", ["red", "sky", "blue"]).agents("others", {}).start();
    const marks = (await agentMarks(await chart(sim).spec())).sort((a, b) => a.x - b.x);
    assert.deepEqual([hex(marks[0].fill), hex(marks[2].fill)], ["#ff0000", "#0000ff"]);
  });

  test("hundreds of them are kept, as marks and in a crowd's picture", async () => {
    const colorOf = ({ x, y }) => `rgb(${10 * x}, ${10 * y}, 0)`;
    const crowd = (each) =>
      model("many")
        .space(grid(20, 20))
        .agents("p", { paint: "red" }, (breed) =>
          breed.place({ countAt: () => each }).init((me) => (me.paint = colorOf(me))),
        )
        .start();
    const marks = await agentMarks(await chart(await crowd(1)).spec());
    assert.equal(new Set(marks.map(({ fill }) => fill)).size, 400);
    const { colors } = await pictureOf(chart(await crowd(51)));
    assert.deepEqual(
      colors,
      times(400, (i) => `${10 * (i % 20)},${10 * (19 - Math.floor(i / 20))},0,255`),
    );
  });

  test("so are features, bars and lines, but no line is white", async () => {
    const features = ["red", "#0000ff"].map((fill, i) => feature("Polygon", [box(i, 0, i + 1, 1)], { fill }));
    const shapes = await marksOf(await chart(await readVector(writeJson(collection(...features)))).spec(), "shape");
    assert.deepEqual(
      shapes.map(({ fill }) => hex(fill)),
      ["#ff0000", "#0000ff"],
    );
    const sim = await row("sides", "side", ["red", "white"])
      .measure({ sides: ({ p }) => p.tally("side") })
      .start();
    const { red, white } = await legendOf(chart(sim).lines());
    assert.ok(hex(red) === "#ff0000" && rgb(white).r < 220, `${red} ${white}`);
    const bars = await marksOf(await chart(sim).histogram("p", "side").spec(), "rect");
    assert.equal(bars.find(({ datum }) => datum.start === "red").fill, "red");
  });
});

suite("diverging schemes", () => {
  test("0 is neutral, on rasters and agents, and equal sizes are equally strong", async () => {
    const values = [-2, 0, 2, 9];
    const sim = await row("change", "change", values)
      .raster("gain", (raster) => raster.fill((cell) => values[cell]))
      .start();
    const list = ["blue", "white", "red"];
    for (const style of [{ scheme: "redBlue" }, { scheme: list }, { scheme: list, domain: [-2, 9] }]) {
      const { colors } = await pictureOf(chart(sim).map((map) => map.raster("gain", style)));
      const marks = await agentMarks(
        await chart(sim)
          .map((map) => map.agents("p", { color: "change", ...style }))
          .spec(),
      );
      const fills = marks.sort((a, b) => a.x - b.x).map(({ fill }) => rgb(fill));
      for (const [below, zero, above] of [fills, colors.map((color) => rgb(`rgba(${color})`))]) {
        assert.equal(hex(zero), style.scheme === list ? "#ffffff" : "#f2efee");
        if (style.domain) assert.equal(hex(below), "#0000ff");
        else if (style.scheme === list) near(below.g, above.g, 1);
      }
    }
  });

  test("a heat map that is given one is neutral at 0 too", async () => {
    const sum = model("sum")
      .params({ a: 0, b: 0 })
      .measure({ sum: ({ params }) => params.a + params.b });
    const table = await sweep(sum)
      .vary({ a: [-1, 0], b: [0, 8] })
      .run({ steps: 1, workers: 1 });
    const drawn = chart(table)
      .heatmap()
      .vegaLite({ encoding: { color: { scale: { scheme: "redblue" } } } });
    const cells = await marksOf(await drawn.spec(), "rect");
    assert.equal(hex(cells.find(({ datum }) => datum.mean === 0).fill), "#f2efee");
  });
});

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
