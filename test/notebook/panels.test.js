// The panels other than maps.
import assert from "node:assert/strict";
import { model, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near } from "../support/checks.js";
import { dataOf, marksOf, textsOf } from "../support/picture.js";

suite("histograms, lines and scatter plots", () => {
  test("a histogram has every agent, in the bar of its value", async () => {
    for (const [draw, isIn] of [
      [(random) => random.normal(-3, 0.01), (value, { start, end }) => value >= start && value < end],
      [(random) => random.int(0, 500), (value, { start, end }) => value >= start && value < end],
      [(random) => random.int(1, 6), (value, { start, end }) => value === (start + end) / 2],
      [() => 0.3, (value, { start, end }) => value >= start && value < end],
      [(random) => random.pick("SIR"), (value, { start }) => value === start],
    ]) {
      const sim = await model("bars")
        .agents("ants", { value: null }, (breed) =>
          breed.place(uniform(400)).init((me, { random }) => (me.value = draw(random))),
        )
        .start();
      const bars = await dataOf(await chart(sim).histogram("ants", "value").spec(), "rect");
      assert.deepEqual(
        bars.map(({ count }) => count),
        bars.map((bar) => sim.world.ants.count(({ value }) => isIn(value, bar))),
      );
      assert.equal(
        bars.reduce((sum, { count }) => sum + count, 0),
        400,
      );
    }
  });

  test("finished runs get a line each, with a gap for no-data", async () => {
    const run = async (slope) =>
      (
        await model("line")
          .measure({ height: ({ clock }) => (clock.tick === 1 ? NaN : slope * clock.tick) })
          .run({ steps: 3 })
      ).table;
    const spec = await chart({ slow: await run(1), fast: await run(5) }).spec();
    const points = (await marksOf(spec, "line")).filter(({ defined }) => defined !== false);
    assert.deepEqual(
      points.map(({ datum }) => `${datum.series} ${datum.value}`),
      ["slow 0", "slow 2", "slow 3", "fast 0", "fast 10", "fast 15"],
    );
  });

  test("a scatter plot has each agent at its two fields, or says that it is a sample", async () => {
    const ants = (count) =>
      model("dots")
        .agents("ants", { age: 0, load: 0 }, (breed) =>
          breed.place(uniform(count)).init((me) => Object.assign(me, { age: me.id, load: me.id === 2 ? NaN : -me.id })),
        )
        .start();
    const specOf = async (count) =>
      chart(await ants(count))
        .scatter("ants", "age", "load")
        .spec();
    assert.deepEqual(
      (await dataOf(await specOf(3), "symbol")).map(({ x, y }) => [x, y]),
      [
        [1, -1],
        [3, -3],
      ],
    );
    const many = await specOf(12000);
    near((await dataOf(many, "symbol")).length, 5000, 50);
    assert.ok((await textsOf(many)).includes("ants (a sample of about 5,000)"));
  });
});
