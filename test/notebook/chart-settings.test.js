// A user's own settings, text and mistakes in a chart.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { grid, model, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { folder } from "../support/files.js";
import { marksOf, played, textsOf } from "../support/picture.js";
import { walker } from "./walker.js";

suite("a chart's settings and text", () => {
  test("a user's settings reach the chart, the panel or the layer that they follow, and no other", async () => {
    const spec = await chart(await walker.start())
      .vegaLite({ title: "Whole" })
      .map((map) =>
        map
          .raster("trail")
          .vegaLite({ mark: { opacity: 0.25 } })
          .agents("ants"),
      )
      .histogram("ants", "age")
      .lines()
      .vegaLite({
        title: "Eastings",
        mark: { strokeWidth: 7 },
        encoding: { y: { title: "metres" } },
        background: "ivory",
      })
      .spec();
    const texts = await textsOf(spec);
    for (const text of ["Whole", "Tick 0", "Eastings", "metres", "ants by age"])
      assert.equal(texts.filter((it) => it === text).length, 1, text);
    const first = async (type) => (await marksOf(spec, type)).find(({ mark }) => mark.role === "mark");
    assert.deepEqual(
      [
        (await first("image")).opacity,
        (await first("symbol")).opacity,
        (await first("line")).strokeWidth,
        spec.background,
      ],
      [0.25, 1, 7, "ivory"],
    );
  });

  test("text stays dark on the chart's white ground under a viewer's dark theme", async () => {
    const spec = await played(
      chart(await walker.start())
        .map()
        .lines()
        .shares("east")
        .scatter("ants", "x", "age"),
      1,
    );
    const white = { fill: "#fff" };
    const style = { "guide-label": white, "guide-title": white, "group-title": white, "group-subtitle": white };
    const texts = await marksOf({ ...spec, config: { ...spec.config, style } }, "text");
    assert.deepEqual(
      [spec.background, texts.filter(({ fill }) => fill === "#fff").map(({ text }) => text)],
      ["white", []],
    );
  });

  test("users' text stays text in every format", async () => {
    const text = `</script><b a="'">&`;
    const sim = await model(text)
      .space(grid(2, 2))
      .agents(text, { [text]: text }, (breed) => breed.place(uniform(1)))
      .measure({ [text]: () => 1 })
      .start();
    const drawn = chart(sim)
      .map((map) => map.agents(text, { color: text }))
      .lines()
      .histogram(text, text);
    assert.equal((await textsOf(await played(drawn, 2), 1)).filter((label) => label === text).length, 4);
    for (const name of ["text.SVG", "text.html"]) {
      await drawn.save(join(folder, name));
      assert.ok(!readFileSync(join(folder, name), "utf8").includes("<b a="));
    }
  });

  test("a wrong name or style is refused before any step is taken", async () => {
    const sim = await walker.start();
    const drawn = chart(sim);
    assert.throws(() => drawn.map((map) => map.raster("tail")), /no raster named "tail". Choose from "trail"/);
    assert.throws(() => drawn.lines("west"), /no measure named "west"/);
    assert.throws(() => drawn.histogram("ants", "size"), /no field of "ants" named "size"/);
    assert.throws(() => chart(walker), /await model.start/);
    await assert.rejects(
      drawn.map((map) => map.agents("ants", { color: "aeg" })).play(1),
      /CSS colour or one of the fields "age"/,
    );
    await assert.rejects(drawn.map((map) => map.raster("trail", { scheme: "grean" })).play(1), /scheme/);
    await assert.rejects(drawn.save("chart.jpg"), /".svg", ".png"/);
    await assert.rejects(drawn.show(), /needs a notebook/);
    assert.equal(sim.world.clock.tick, 0);
  });
});
