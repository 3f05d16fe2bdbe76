// Priors, distances and predictions, against posteriors that are known exactly.
import assert from "node:assert/strict";
import { calibrate, model, predict, recordOf, sweep } from "biotope";
import { ascending, near, randomOf, times } from "../support/checks.js";

const here = { workers: 1 };
const flat = model("flat")
  .params({ rate: 1 })
  .measure({ cases: ({ params }) => params.rate });
const COUNTS = [3, 7, 4, 0, 6, 5, 9, 2];
const observed = COUNTS.map((cases, i) => ({ tick: i + 1, cases }));

/** The greatest gap between the share of the draws below a value and that of a density, which is summed on a grid. */
function gapOf(draws, density, low, high) {
  const width = (high - low) / 20_000;
  let total = 0;
  const below = times(20_000, (i) => (total += density(low + (i + 0.5) * width)));
  const shareBelow = (x) => below[Math.min(19_999, Math.floor((x - low) / width))] / total;
  return Math.max(...ascending(draws).map((x, i) => Math.abs(shareBelow(x) - (i + 0.5) / draws.length)));
}

suite("priors", () => {
  for (const [prior, density, low, high] of [
    [{ normal: [3, 2] }, (x) => Math.exp(-((x - 3) ** 2) / 8), -12, 18],
    [{ normal: [3, 2], within: [0, 4] }, (x) => Math.exp(-((x - 3) ** 2) / 8), 0, 4],
    [{ logNormal: [1, 0.5] }, (x) => Math.exp(-2 * (Math.log(x) - 1) ** 2) / x, 0, 40],
    [{ gamma: [2.5, 3] }, (x) => x ** 1.5 * Math.exp(-x / 3), 0, 80],
    [{ gamma: [400, 0.01] }, (x) => Math.exp(399 * Math.log(x / 4) - 100 * (x - 4)), 2, 6],
    [{ beta: [2, 7] }, (x) => x * (1 - x) ** 6, 0, 1],
    [{ logUniform: [0.1, 10] }, (x) => 1 / x, 0.1, 10],
  ])
    test(`a sample of ${JSON.stringify(prior)} has its density`, async () => {
      const swept = await sweep(flat)
        .sample({ rate: prior }, 500)
        .run({ ...here, steps: 0 });
      near(gapOf(swept.array("rate"), density, low, high), 0, 0.003);
    });

  test("a beta prior gives a coin's exact posterior, and is in the record", async () => {
    const coins = flat.measure({ heads: ({ random, params }) => random.binomial(20, params.rate) });
    const options = { ...here, steps: 0, particles: 1000 };
    const draws = await calibrate(coins, { rate: { beta: [8, 8] } }).abc({ heads: 4 }, options);
    near(
      gapOf(draws.array("rate"), (p) => p ** 11 * (1 - p) ** 23, 0, 1),
      0,
      0.05,
    );
    assert.deepEqual((await recordOf(draws)).varied, { rate: { prior: "beta(8, 8)" } });
  });

  test("with a step, each multiple within the bounds has the share that rounds to it", async () => {
    const swept = await sweep(flat)
      .sample({ rate: { gamma: [1, 2], within: [0.7, 3], step: 1 } }, 1000)
      .run({ ...here, steps: 0 });
    const shares = [1, 2, 3].map((k) => Math.exp(-k / 2));
    const counts = [1, 2, 3].map((k) => swept.array("rate").filter((it) => it === k).length);
    near(
      counts,
      shares.map((it) => (1000 * it) / (shares[0] + shares[1] + shares[2])),
      2,
    );
  });

  test("a bad one is refused by its param's name", () => {
    for (const [rate, message] of [
      [{ gama: [1, 2] }, /prior of "rate" must be one of normal/],
      [{ gamma: [0, 2] }, /gamma prior of "rate" must be \[shape, scale\]/],
      [{ normal: [0, 1], within: [2, 1] }, /`within`/],
      [{ beta: [2, 2], within: [3, 4] }, /next to nothing/],
    ])
      assert.throws(() => calibrate(flat, { rate }), message);
  });
});

suite("distances", () => {
  const withGamma = calibrate(flat, { rate: { gamma: [2, 1] } });

  test("Poisson counts and a gamma prior give the gamma posterior, and its negative binomial prediction", async () => {
    const draws = await withGamma.abc(observed, { ...here, distance: "poisson", particles: 1000 });
    assert.equal(draws.get("dataWeight", 0), 1);
    // Gamma with the shape 2 + 36 and the rate 1 + 8.
    near(
      gapOf(draws.array("rate"), (x) => x ** 37 * Math.exp(-9 * x), 0, 12),
      0,
      0.04,
    );
    let [chance, total] = [0.9 ** 38, 0];
    const below = times(30, (k) => ((total += chance), (chance *= (0.1 * (38 + k)) / (k + 1)), total));
    const expected = [0.025, 0.25, 0.5, 0.75, 0.975].map((share) => below.findIndex((it) => it >= share));
    const predicted = await predict(draws, { runs: 5000, steps: 10 });
    assert.deepEqual(predicted.array("observed"), [...COUNTS, null, null]);
    const meanOf = (name) => predicted.array(name).reduce((a, b) => a + b) / 10;
    near(["low", "lowQuartile", "median", "highQuartile", "high"].map(meanOf), expected, 0.3);
  });

  test("negative binomial counts give the posterior of their likelihood, and a wider prediction", async () => {
    const draws = await withGamma.abc(observed, { ...here, distance: { negativeBinomial: 2 }, particles: 1000 });
    near(
      gapOf(draws.array("rate"), (x) => (x * Math.exp(-x) * x ** 36) / (x + 2) ** (36 + 16), 0, 25),
      0,
      0.04,
    );
    assert.ok((await predict(draws)).array("high").every((high) => high > 10));
  });

  test("two params of a growth curve have the posterior of a grid, alike on any number of workers", async () => {
    const growing = model("growing")
      .params({ first: 1, growth: 0 })
      .measure({ cases: ({ params, clock }) => params.first * Math.exp(params.growth * clock.tick) });
    const random = await randomOf(3);
    const counts = times(12, (tick) => ({ tick, cases: random.poisson(4 * Math.exp(0.3 * tick)) }));
    const calibration = calibrate(growing, { first: [0, 50], growth: [-1, 1] });
    const draws = await calibration.abc(counts, { ...here, distance: "poisson" });
    // The first value is summed out by hand.
    const [all, timed] = [() => 1, (tick) => tick].map((by) =>
      counts.reduce((sum, it) => sum + by(it.tick) * it.cases, 0),
    );
    const logDensity = (x) =>
      timed * x - (all + 1) * Math.log(counts.reduce((sum, it) => sum + Math.exp(x * it.tick), 0));
    near(
      gapOf(draws.array("growth"), (x) => Math.exp(logDensity(x) - logDensity(0.3)), 0.1, 0.5),
      0,
      0.06,
    );
    const small = async (workers) => {
      const few = await calibration.abc(counts, { workers, distance: "poisson", particles: 50 });
      return [few.objects(), (await predict(few, { runs: 50 })).objects()];
    };
    assert.deepEqual(await small(2), await small(1));
  });

  test("the best fit is the mean for counts, and the median for your own sum of gaps", async () => {
    const bestOf = async (distance, rows = observed) =>
      (await calibrate(flat, { rate: [0, 20] }).fit(rows, { ...here, distance })).object(0);
    const deviance = 2 * COUNTS.reduce((sum, count) => sum + (count && count * Math.log(count / 4.5)), 0);
    const best = await bestOf("poisson");
    near([best.rate, best.distance, (await bestOf({ negativeBinomial: 1 })).rate], [4.5, deviance, 4.5], 1e-3);
    const gaps = (run, data) => data.cases.reduce((sum, count, i) => sum + Math.abs(count - run.cases[i]), 0);
    near((await bestOf(gaps, observed.slice(0, 7))).rate, 5, 1e-3);

    await assert.rejects(bestOf("poison"), /`distance` must be "rms", "poisson"/);
    await assert.rejects(bestOf({ negativeBinomial: 0 }), /above 0/);
    await assert.rejects(bestOf("poisson", [{ tick: 1, cases: 0.5 }]), /observed "cases" must be a whole number/);
    await assert.rejects(bestOf(gaps, [...observed, { tick: 9 }]), /gave NaN.*empty cell/);
    await assert.rejects(predict((await withGamma.fit(observed, here)).slice(0, 1)), /abc\(\) or fit\(\)/);
  });
});

suite("dated counts", () => {
  const daily = flat
    .clock({ start: "2024-10-23", step: 1, unit: "hours", zone: "Europe/Berlin" })
    .measure({ cases: ({ clock, params }) => params.rate * clock.tick }, { increase: "1 day" });
  const predicted = async (subject, rows, steps) => {
    const best = await calibrate(subject, { rate: [0, 3, 1] }).fit(rows, { ...here, runs: 32 });
    return predict(best, { runs: 1, steps });
  };
  const firstDays = ["2024-10-24", "2024-10-25"].map((time) => ({ time, cases: 48 }));

  test("a last row within a period is refused, and whole periods are fitted", async () => {
    const weekly = flat.measure({ cases: ({ params }) => params.rate }, { sum: 7 });
    const observed = [7, 14, 17].map((tick, i) => ({ tick, cases: [14, 14, 6][i] }));
    const fit = async (rows) => calibrate(weekly, { rate: [0, 3, 1] }).fit(rows, { ...here, runs: 32 });
    await assert.rejects(fit(observed), /"cases" at tick 17, which ends none/);
    const best = await fit(observed.with(2, { tick: 17, cases: null }));
    assert.deepEqual([best.get("rate", 0), best.get("distance", 0)], [2, 0]);
  });

  test("a prediction goes on day by day past the end of summer time, or month by month", async () => {
    assert.deepEqual((await predicted(daily, firstDays, "6 days")).array("median"), [48, 48, 48, 48, 50, 48]);
    const months = ["2024-11-01", "2024-12-01", "2025-01-01"].map((time) => ({ time, cases: 48 }));
    const times = (await predicted(daily, months, "2025-04-15")).array("time");
    assert.deepEqual(
      times.map((it) => [it.getDate(), it.getHours()].join()),
      new Array(6).fill("1,0"),
    );
  });

  test("a run that has stopped has no more cases a day", async () => {
    for (const [last, expected] of [
      [60, [48, 48, 24, 0, 0]],
      [72, [48, 48, 48, 0, 0]],
    ]) {
      const stopping = daily.stopWhen(({ clock }) => clock.tick === last);
      assert.deepEqual((await predicted(stopping, firstDays, "5 days")).array("median"), expected);
    }
  });
});
