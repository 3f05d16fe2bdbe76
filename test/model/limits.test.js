import assert from "node:assert/strict";
import { calibrate, grid, model, sensitivity, sweep, uniform } from "biotope";
import { setupOf } from "../../dist/node/live/setup.js";

const farm = model("farm")
  .params({ share: 0.5, cows: 4, dose: 0.3, free: 7 })
  .limits({ share: [0, 1], cows: [2, Infinity, 1], dose: [0.1, 0.9, 0.1] })
  .measure({ share: ({ params }) => params.share });

suite("the limits of params", () => {
  test("take their ends and steps, and refuse the rest with the remedy", async () => {
    for (const params of [
      { share: 0, cows: 2, dose: 0.1 },
      { share: 1, cows: 1e12, dose: 0.7, free: -1 },
    ])
      assert.deepEqual({ ...(await farm.start({ params })).world.params }, { free: 7, ...params });
    for (const [params, message] of [
      [{ share: 59 }, 'The param "share" must be a number from 0 to 1, not 59. For 59%, write 0.59.'],
      [{ share: -0.1 }, /from 0 to 1, not -0.1.$/],
      [{ cows: 1 }, /a whole number, 2 or more, not 1.$/],
      [{ cows: 2.5 }, /Round it/],
      [{ cows: Infinity }, /a whole number/],
      [{ dose: 0.25 }, /from 0.1 to 0.9, in steps of 0.1/],
    ])
      await assert.rejects(farm.start({ params }), { message });
  });

  test("hold wherever a param is given, before any run is taken", async () => {
    const [sim, params] = [await farm.start(), { share: 59 }];
    for (const give of [
      () => farm.run({ steps: 1, params }),
      () => farm.params(params).start(),
      () => farm.run({ steps: 2, changes: [{ tick: 1, params }] }),
      () => sim.change({ params }),
      () => sim.branch({ params }),
      () => sweep(farm).vary({ share: [0.5, 59] }),
      () => sweep(farm).sample({ share: [0, 59] }, 4),
      () => sweep(farm).run({ steps: 1, params, workers: 1 }),
      () => sensitivity(farm, { share: [0, 59, 0.5] }),
      () => calibrate(farm, { share: { normal: [59, 1] } }),
    ])
      await assert.rejects(async () => give(), /"share" must be a number from 0 to 1/, String(give));
    assert.throws(() => sensitivity(farm, { cows: [2, 9] }), /as \[2, 9, 1\]/);
    calibrate(farm, { cows: [2, 9, 1], dose: [0.1, 0.95, 0.2] });
  });

  test("can be replaced, and must be ranges of params", async () => {
    await farm.limits({ share: [0, 100] }).start({ params: { share: 59 } });
    assert.throws(() => farm.limits({ goats: [0, 1] }), /no param named "goats"/);
    for (const share of [1, [1], [1, 0], [0, NaN], ["0", "1"], [0, 1, 0], [0, 1, 1, 1]])
      assert.throws(() => farm.limits({ share }), /limits of "share" must be/);
  });

  test("shape a live chart's sliders", async () => {
    const { controls } = setupOf(await farm.start({ params: { share: 1 } }), {});
    const [share, cows, dose] = controls.map(({ range }) => range);
    assert.deepEqual([share.slice(0, 2), cows[0], cows[2], dose], [[0, 1], 2, 1, [0.1, 0.9, 0.1]]);
  });
});

suite("a chance above 1", () => {
  const RISK = 30;
  const helper = (random, births) => random.chance(births);
  const herd = (act) =>
    model("herd")
      .params({ births: 30, speed: 2 })
      .space(grid(5, 5))
      .agents("cows", {}, (breed) => breed.place(uniform(3)))
      .behavior("cows", act);

  test("is refused where it is a number, a param or a constant as it stands", async () => {
    for (const [act, message] of [
      [(me, { random }) => random.chance(30), /given 30, and would always be true.*by 100/],
      [(me, world) => world.random.chance(world.params.births), /30 by the param "births"/],
      [(me, { random, params }) => helper(random, params.births), /30 by the param "births"/],
      [(me, { random }) => random.chance(RISK), /30 by "RISK"/],
    ])
      await assert.rejects(herd(act).run({ steps: 1 }), message);
    const sim = await herd((me, { random, params }) => random.chance(params.births)).start({ params: { births: 1 } });
    sim.step();
    sim.change({ params: { births: 2.5 } });
    assert.throws(() => sim.step(), /given 2.5/);
  });

  test("is true where it is worked out, even if it equals a param", async () => {
    const doomed = herd((me, { random, params }) => {
      // Not random.chance(30), nor random.chance(params.births).
      const births = params.speed * 15;
      if (random.chance(births) && random.chance(params.births / 15) && !random.chance(0)) me.die();
    });
    const sim = await doomed.start();
    sim.step();
    assert.equal(sim.world.cows.size, 0);
  });
});
