import assert from "node:assert/strict";
import { Streams } from "../../dist/core/random/random.js";
import { assertEven, assertFits, near, randomOf, times } from "../support/checks.js";
import { model } from "biotope";

suite("random", () => {
  test("the generator is sfc32", () => {
    const streams = Object.assign(new Streams(0), { a: 7, b: -5, c: 2 ** 31 - 1, counter: 1 });
    let [a, b, c, counter] = [7n, BigInt.asUintN(32, -5n), 2n ** 31n - 1n, 1n];
    const cut = (value) => BigInt.asUintN(32, value);
    for (let i = 0; i < 100; i++) {
      const word = cut(a + b + counter++);
      [a, b, c] = [b ^ (b >> 9n), cut(c * 9n), cut(cut((c << 21n) | (c >> 11n)) + word)];
      assert.equal(streams.word() >>> 0, Number(word));
    }
  });

  test("float, int and pick are uniform, with the ends that they promise", async () => {
    const random = await randomOf(1);
    assertEven(
      times(20000, () => Math.floor(random.float(-3, 7))),
      10,
    );
    assertEven(
      times(20000, () => random.int(-2, 4)),
      7,
    );
    assertEven(
      times(20000, () => Math.floor(random.int(0, 3 * 2 ** 29 - 1) / 2 ** 28)),
      6,
    );
    assertEven(
      times(20000, () => random.int(0, 3 * 2 ** 29 - 1) % 3),
      3,
    );
    assertEven(
      times(20000, () => Math.floor(random.int(0, 3 * 2 ** 51 - 1) / 2 ** 51)),
      3,
    );
    assertEven(
      times(9000, () => random.pick(new Set("abc"))),
      3,
    );
  });

  test("chance keeps its probability, and is certain at 0 and 1", async () => {
    const random = await randomOf(2);
    const hits = (probability) => times(50000, () => random.chance(probability)).filter(Boolean).length;
    const count = hits(0.03);
    assertFits([count, 50000 - count], [1500, 48500]);
    assert.deepEqual([hits(0), hits(1), hits(-1), hits(2)], [0, 50000, 0, 50000]);
  });

  test("normal has the normal's shares within each deviation", async () => {
    const random = await randomOf(3);
    const counts = [0, 0, 0, 0];
    const draws = times(100000, () => random.normal(10, 2));
    for (const draw of draws) counts[Math.min(3, Math.floor(Math.abs(draw - 10) / 2))]++;
    assertFits(counts, [68268.9, 27181.0, 4280.1, 270.0]);
    near(draws.reduce((sum, draw) => sum + draw) / 100000, 10, 0.03);
  });

  test("best draws evenly among ties, and passes over no-data", async () => {
    const random = await randomOf(4);
    const scores = [NaN, 1, 5, 5, 2, 5];
    assertEven(
      times(6000, () => random.best(scores.keys(), (i) => scores[i])),
      3,
    );
    assert.equal(
      random.best([1], () => NaN),
      undefined,
    );
    assert.equal(
      random.best([1], () => -Infinity),
      1,
    );
  });

  test("first draws are uniform across neighbouring seeds and ticks, and unrelated between streams", async () => {
    const draw = ({ random }) => random.int(0, 3);
    const drawing = model("streams").measure({ a: draw, b: draw });
    const pairs = (rows) => rows.map(({ a, b }) => [a, b]);
    assertEven(pairs((await drawing.run({ steps: 4000 })).table.objects()), 16);
    const starts = await Promise.all(times(1600, (seed) => drawing.start({ seed })));
    assertEven(pairs(starts.map((sim) => sim.table().object(0))), 16);
  });

  test("seeds that differ only in their high bits differ", async () => {
    const draws = await Promise.all(
      [1, 1 + 2 ** 32, 1 - 2 ** 32, 1 + 2 ** 52].map(async (seed) => (await randomOf(seed)).float()),
    );
    assert.equal(new Set(draws).size, 4);
  });

  test("bad arguments are refused", async () => {
    const random = await randomOf(1);
    assert.throws(() => random.int(1, 2.5), /whole numbers/);
    assert.throws(() => random.int(3, 2), /in order/);
    assert.throws(() => random.float(0, NaN), /finite/);
    assert.throws(() => random.chance(undefined), /probability/);
    assert.throws(() => random.normal(0, -1), /deviation/);
    assert.throws(() => random.pick([]), /nothing to pick/);
  });
});
