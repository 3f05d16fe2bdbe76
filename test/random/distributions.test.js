import assert from "node:assert/strict";
import { assertEven, assertFits, near, randomOf, times } from "../support/checks.js";

const DRAWS = 20000;

/** Compares draws with weights for 0, 1, 2, … that need not sum to 1, in bins of at least a fortieth each. */
function assertFollows(draws, weights) {
  const total = weights.reduce((a, b) => a + b);
  const [expected, binOf] = [[0], []];
  let left = 1;
  for (const weight of weights) {
    if (expected.at(-1) > DRAWS / 40 && left > 1 / 40) expected.push(0);
    expected[expected.length - 1] += (DRAWS * weight) / total;
    left -= weight / total;
    binOf.push(expected.length - 1);
  }
  const counts = expected.map(() => 0);
  for (const draw of draws) counts[binOf[Math.min(weights.length - 1, Math.max(0, Math.floor(draw)))]]++;
  assert.ok(counts.length > 1);
  assertFits(counts, expected);
}

/** From the ratio of each probability to the one before. */
function weightsBy(count, ratio) {
  const logs = [0];
  for (let k = 1; k < count; k++) logs.push(logs[k - 1] + Math.log(ratio(k)));
  const top = logs.reduce((a, b) => Math.max(a, b));
  return logs.map((log) => Math.exp(log - top));
}

/** `density` is that of the draws, over low..high. */
function assertDensity(draw, low, high, density) {
  const step = (high - low) / 20000;
  assertFollows(
    times(DRAWS, () => (draw() - low) / step),
    times(20000, (i) => density(low + (i + 0.5) * step)),
  );
}

suite("distributions", () => {
  test("Poisson and binomial, small and large", async () => {
    const random = await randomOf(1);
    for (const mean of [0.3, 5, 16, 17, 90, 20000])
      assertFollows(
        times(DRAWS, () => random.poisson(mean)),
        weightsBy(2 * mean + 30, (k) => mean / k),
      );
    for (const [n, p] of [
      [1, 0.5],
      [12, 0.9],
      [40, 0.45],
      [1000, 0.02],
      [50000, 0.7],
      [1e9, 1e-8],
    ])
      assertFollows(
        times(DRAWS, () => random.binomial(n, p)),
        weightsBy(Math.min(n + 1, 60000), (k) => (((n - k + 1) / k) * p) / (1 - p)),
      );
    assert.deepEqual(
      [random.poisson(0), random.binomial(0, 0.5), random.binomial(9, 0), random.binomial(9, 1)],
      [0, 0, 0, 9],
    );
  });

  test("exponential, gamma, beta and log-normal", async () => {
    const random = await randomOf(2);
    assertDensity(
      () => random.exponential(3),
      0,
      60,
      (x) => Math.exp(-x / 3),
    );
    assertDensity(
      () => Math.log(random.logNormal(1, 0.5)),
      -3,
      5,
      (x) => Math.exp(-2 * (x - 1) ** 2),
    );
    // By their logarithms and log-odds, whose densities are finite for every shape.
    for (const shape of [0.2, 1, 2.5, 80])
      assertDensity(
        () => Math.log(random.gamma(shape, 2) / 2),
        -80,
        6,
        (x) => Math.exp(shape * x - Math.exp(x)),
      );
    const logOdds = (x) => Math.log(x / (1 - x));
    for (const [a, b] of [
      [0.4, 0.6],
      [1, 1],
      [2, 30],
      [0.5, 4],
    ])
      assertDensity(
        () => logOdds(random.beta(a, b)),
        -40,
        30,
        (x) => Math.exp(a * x - (a + b) * Math.log1p(Math.exp(x))),
      );
    near(times(DRAWS, () => random.beta(0.001, 0.003)).reduce((sum, x) => sum + x) / DRAWS, 0.25, 0.015);
  });

  test("weighted choice, sample and shuffle", async () => {
    const random = await randomOf(3);
    const weights = [1, 0, NaN, 3, 6];
    const picks = times(DRAWS, () => random.pick([0, 1, 2, 3, 4], (i) => weights[i]));
    assert.ok(!picks.includes(1) && !picks.includes(2));
    assertFollows(picks, [1, 0, 0, 3, 6]);
    const items = Object.freeze([..."abcd"]);
    assertEven(
      times(DRAWS, () => random.sample(items, 2)),
      12,
    );
    assertEven(
      times(DRAWS, () => random.shuffle(new Set(items))),
      24,
    );
  });

  test("a shuffle of any length puts each item anywhere", async () => {
    const random = await randomOf(5);
    assertEven(
      times(DRAWS, () => random.shuffle([..."abcde"])),
      120,
    );
    for (const length of [15000, 40000]) {
      const shuffled = random.shuffle(times(length, (i) => i));
      const tenth = (index) => Math.floor((10 * index) / length);
      assert.equal(new Set(shuffled).size, length);
      assertEven(
        shuffled.map((item, i) => [tenth(item), tenth(i)]),
        100,
      );
    }
  });

  test("arguments that make no sense are refused", async () => {
    const random = await randomOf(4);
    for (const [method, ...args] of [
      ["poisson", -1],
      ["poisson", NaN],
      ["binomial", 2.5, 0.5],
      ["binomial", 3, 1.1],
      ["gamma", 0],
      ["beta", 1],
      ["exponential", Infinity],
      ["pick", [1], () => -1],
      ["pick", [1], () => 0],
      ["shuffle", 5],
    ])
      assert.throws(() => random[method](...args), new RegExp(`random.${method}`));
  });
});
