import assert from "node:assert/strict";
import { sweep } from "biotope";
import { assertEven, times } from "../support/checks.js";
import { counter, here } from "./counter.js";

suite("sweeps", () => {
  test("a case that is listed again gets further replicates", async () => {
    const run = (cases, replicates) =>
      sweep(counter)
        .cases(cases)
        .replicates(replicates)
        .run({ steps: 1, ...here });
    const [twice, once] = [await run([{ rate: 2 }, { rate: 2 }], 2), await run([{ rate: 2 }], 4)];
    assert.deepEqual(twice.objects(), once.objects());
  });

  test("replicates have seeds of their own, alike on any number of workers, and a row repeats its run", async () => {
    const planned = sweep(counter)
      .vary({ rate: [2, 1], bonus: [0, 10] })
      .replicates(5);
    const [alone, spread] = [
      await planned.run({ steps: 3, seed: 42, workers: 1 }),
      await planned.run({ steps: 3, seed: 42, workers: 4 }),
    ];
    assert.deepEqual(spread.objects(), alone.objects());
    assert.deepEqual(alone.columnNames(), ["rate", "bonus", "replicate", "seed", "count", "luck"]);
    assert.deepEqual([new Set(alone.array("seed")).size, new Set(alone.array("luck")).size], [20, 20]);
    assert.deepEqual(
      alone.array("count"),
      [6, 36, 3, 33].flatMap((count) => times(5, () => count)),
    );
    const row = alone.object(7);
    assert.equal(
      (await counter.run({ steps: 3, seed: row.seed, params: { rate: 2, bonus: 10 } })).table.get("luck", 3),
      row.luck,
    );
    const replayed = await planned.replay(row);
    assert.deepEqual([replayed.world.tally.luck, replayed.world.params.bonus], [row.luck, 10]);
    const fewer = await sweep(counter)
      .vary({ rate: [2] })
      .run({ steps: 3, seed: 42, ...here });
    assert.equal(fewer.get("seed", 0), alone.get("seed", 0));
    const common = await planned.run({ steps: 0, commonSeeds: true, ...here });
    assert.deepEqual(
      common.array("luck"),
      times(20, (i) => common.get("luck", i % 5)),
    );
  });

  test("no seed changes when a sweep grows by a param that is an object, or past one batch", async () => {
    const it = counter.params({ rule: Math.abs });
    const seedOf = async (cases) =>
      (
        await sweep(it)
          .cases(cases)
          .run({ steps: 0, ...here })
      ).get("seed", 0);
    assert.equal(await seedOf([{ rate: 2 }, { rule: Math.sin }]), await seedOf([{ rate: 2 }]));
    const planned = sweep(counter).replicates(3400);
    const rowsFor = async (rate) => (await planned.vary({ rate }).run({ steps: 0, workers: 2 })).objects();
    assert.deepEqual((await rowsFor([1, 2, 3])).slice(6800), await rowsFor([3]));
  });

  test("it keeps every Nth tick and the last, and the tick at which a model stops", async () => {
    const ticksOf = async (it, options) =>
      (
        await sweep(it)
          .cases([{ rate: 2 }, { label: "b" }])
          .run({ ...options, ...here })
      )
        .select("rate", "tick", "count")
        .objects()
        .map(Object.values)
        .join(" ");
    assert.equal(await ticksOf(counter, { steps: 5, every: 2 }), "2,0,0 2,2,4 2,4,8 2,5,10 1,0,0 1,2,2 1,4,4 1,5,5");
    assert.equal(await ticksOf(counter.stopWhen(({ tally }) => tally.count >= 6)), "2,3,6 1,6,6");
  });

  test("samples fill their ranges evenly, and a Sobol sample grows without changing", async () => {
    const rowsOf = async (count, method) =>
      (
        await sweep(counter)
          .sample({ rate: [0, 8], bonus: [1, 8, 1] }, count, method)
          .run({ steps: 0, ...here })
      ).objects();
    const [latin, sobol] = [await rowsOf(64), await rowsOf(64, "sobol")];
    for (const rows of [latin, sobol]) assert.equal(new Set(rows.map(({ rate }) => Math.floor(8 * rate))).size, 64);
    assertEven(
      latin.map(({ bonus }) => bonus),
      8,
    );
    assert.equal(new Set(sobol.map(({ rate, bonus }) => `${Math.floor(rate)} ${bonus}`)).size, 64);
    assert.deepEqual(await rowsOf(10, "sobol"), sobol.slice(0, 10));
  });

  test("a run that throws is reported with its params and seed, and the others are kept", async () => {
    const fragile = sweep(counter.event(({ params }) => assert.ok(params.rate !== 2, "too fast"))).vary({
      rate: [1, 2, 3],
    });
    const [said, error] = [[], console.error];
    console.error = (text) => said.push(text);
    const table = await fragile.run({ steps: 1, workers: 2 }).finally(() => (console.error = error));
    assert.deepEqual(
      [table.array("count"), table.array("error").map((text) => /too fast/.test(text))],
      [
        [1, null, 3],
        [false, true, false],
      ],
    );
    assert.match(said.join(), new RegExp(`1 of 3 runs failed.*rate: 2.*seed ${table.get("seed", 1)}`));
    await assert.rejects(fragile.vary({ rate: [2] }).run({ steps: 1, ...here }), /Every run.*too fast/);
  });

  test("bad input fails before any run starts", async () => {
    const planned = sweep(counter.layer("trap", {}, (layer) => layer.tick(() => assert.fail("It ran"))));
    assert.throws(() => planned.vary({ rat: [1] }), /no param named "rat"/);
    assert.throws(() => planned.vary({ rate: [] }), /one or more/);
    assert.throws(() => planned.vary({ rate: ["fast"] }), /must be a number/);
    assert.throws(() => planned.sample({ rate: [2, 2] }, 5), /is empty/);
    await assert.rejects(planned.run({}), /steps/);
    await assert.rejects(planned.replicates(1e9).run({ steps: 1 }), /limit/);
    await assert.rejects(
      sweep(counter.params({ count: 1 }))
        .vary({ count: [1] })
        .run({ steps: 1 }),
      /two columns named "count"/,
    );
  });
});
