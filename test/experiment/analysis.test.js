import assert from "node:assert/strict";
import { calibrate, model, sensitivity, uniform } from "biotope";
import { near, times } from "../support/checks.js";

const here = { steps: 0, workers: 1 };
const PI = [-Math.PI, Math.PI];
const ishigami = model("Ishigami")
  .params({ a: 0, b: 0, c: 0, idle: 0, noise: 0 })
  .measure({
    y: ({ params: { a, b, c, noise }, random }) =>
      Math.sin(a) * (1 + 0.1 * c ** 4) + 7 * Math.sin(b) ** 2 + random.normal(0, noise),
  });

suite("sensitivity", () => {
  test("Sobol's indices of the Ishigami function are those of theory, inside their intervals", async () => {
    const table = await sensitivity(ishigami, { a: PI, b: PI, c: PI }).sobol("y", { ...here, samples: 4096 });
    for (const [name, expected] of [
      ["first", [0.3139, 0.4424, 0]],
      ["total", [0.5576, 0.4424, 0.2437]],
    ]) {
      near(table.array(name), expected, 0.015);
      table
        .objects()
        .forEach((row, i) =>
          assert.ok(
            row[`${name}Low`] < expected[i] &&
              expected[i] < row[`${name}High`] &&
              row[`${name}High`] - row[`${name}Low`] < 0.12,
          ),
        );
    }
  });

  test("chance takes its own share of the variance, and gives none to a param that does nothing", async () => {
    const noisy = ishigami.params({ noise: Math.sqrt(13.8446) });
    const table = await sensitivity(noisy, { b: PI, a: PI, c: PI, idle: [0, 1] }).sobol("y", {
      ...here,
      samples: 2048,
    });
    near([table.get("first", 0), table.get("total", 0)], [0.2212, 0.2212], 0.04);
    assert.deepEqual([table.get("first", 3), table.get("total", 3)], [0, 0]);
  });

  test("Morris's effects are those of a known function, and Ishigami's c acts only through another", async () => {
    const it = ishigami.measure({ z: ({ params: { a, b, c } }) => 3 * a - 2 * b + b * c });
    const [a, b, c, idle] = (
      await sensitivity(it, { a: [0, 2], b: [0, 1], c: [0, 1], idle: [0, 1] }).morris("z", {
        ...here,
        trajectories: 400,
      })
    ).objects();
    near([a.mu, a.muStar, a.muStarLow, a.sigma, idle.muStar], [6, 6, 6, 0, 0]);
    near([b.mu, b.muStar, c.mu, c.sigma], [-1.5, 1.5, 0.5, Math.sqrt(5 / 36)], 0.06);
    const stepped = await sensitivity(it, { a: [0, 2, 2] }).morris("z", { ...here, trajectories: 8 });
    near([stepped.get("mu", 0), stepped.get("sigma", 0)], [6, 0]);
    const last = (
      await sensitivity(ishigami, { a: PI, b: PI, c: PI }).morris("y", { ...here, trajectories: 400 })
    ).object(2);
    // On four levels, its effect is ±12.5 half the time and otherwise 0.
    near([last.mu / 2, last.muStar, last.sigma], [0, 6.25, 8.84], 1);
  });

  test("an unknown measure, an empty range and a failed run are errors", async () => {
    const trapped = ishigami.event(() => assert.fail("It ran"));
    await assert.rejects(sensitivity(trapped, { a: PI }).sobol("z", { steps: 1, samples: 4 }), /no measure named "z"/);
    assert.throws(() => sensitivity(ishigami, { a: [1, 0] }), /is empty/);
    assert.throws(() => calibrate(ishigami, { d: [0, 1] }), /no param named "d"/);
    await assert.rejects(
      sensitivity(trapped, { a: PI }).morris("y", { ...here, steps: 1, trajectories: 2 }),
      /params \{ a: .* seed \d+ failed.*It ran/,
    );
    await assert.rejects(sensitivity(ishigami, { idle: PI }).sobol("y", { ...here, samples: 4 }), /no variance/);
  });
});

suite("calibration", () => {
  const coins = model("coins")
    .params({ p: 0.5 })
    .measure({ heads: ({ random, params }) => random.binomial(20, params.p) });

  test("the posterior of a coin's bias is the exact beta distribution", async () => {
    const table = await calibrate(coins, { p: [0, 1] }).abc({ heads: 4 }, { ...here, particles: 2000 });
    assert.deepEqual(new Set(table.array("distance")), new Set([0]));
    // Beta(5, 17) is below p as often as 21 draws give 5 or more.
    const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
    const below = (p) => 1 - times(5, (k) => choose(21, k) * p ** k * (1 - p) ** (21 - k)).reduce((a, b) => a + b);
    const gaps = table
      .array("p")
      .toSorted((a, b) => a - b)
      .map((p, i) => Math.abs(below(p) - (i + 0.5) / 2000));
    assert.ok(Math.max(...gaps) < 0.035, `The greatest gap is ${Math.max(...gaps)}`);
  });

  const herd = model("herd")
    .params({ births: 0.1, room: 100 })
    .agents("deer", {}, (breed) => breed.place(uniform(20)))
    .behavior("deer", (me, { deer, params, random }) => {
      if (random.chance(params.births)) me.spawn();
      if (random.chance((params.births * deer.size) / params.room)) me.die();
    })
    .measure({ deer: ({ deer }) => deer.size });

  test("both recover known params from synthetic data, alike on any number of workers", async () => {
    const { table } = await herd.run({ steps: 24, seed: 99, params: { births: 0.3, room: 250 } });
    const observed = table.objects().filter(({ tick }) => tick % 3 === 0);
    const calibration = calibrate(herd, { births: [0.05, 0.8], room: [50, 500, 1] });
    const posterior = await calibration.abc(observed, { particles: 100, runs: 2500, workers: 2 });
    for (const [name, truth, widest] of [
      ["births", 0.3, 0.35],
      ["room", 250, 150],
    ]) {
      const draws = posterior.array(name).toSorted((a, b) => a - b);
      assert.ok(
        draws[2] < truth && truth < draws[97] && draws[97] - draws[2] < widest,
        `${name}: ${draws[2]} to ${draws[97]}`,
      );
    }
    const { births, room } = (await calibration.fit(observed, { replicates: 2, runs: 1000, workers: 1 })).object(0);
    near([births / 0.3, room / 250], [1, 1], 0.3);
    const small = async (workers) => (await calibration.abc(observed, { particles: 20, runs: 200, workers })).objects();
    assert.deepEqual(await small(2), await small(1));
  });

  test("the best fit is exact without chance, past a false minimum and in measures of any size", async () => {
    const it = ishigami.measure({
      big: ({ params: { a } }) => 1e6 * (a + 2 * Math.sin(3 * a)),
      small: ({ params: { a, b } }) => 1e-6 * (a - b),
      own: ({ params: { a } }) => a,
    });
    const observed = (await it.run({ steps: 0, params: { a: 2, b: -1 } })).table
      .select("big", "small", "own")
      .object(0);
    const best = (await calibrate(it, { a: PI, b: PI }).fit(observed, here)).object(0);
    near([best.a, best.b, best.distance], [2, -1, 0], 1e-3);
    await assert.rejects(calibrate(it, { a: PI }).fit({ large: 1 }, here), /no measure named "large"/);
  });
});
