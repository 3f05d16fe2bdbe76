import assert from "node:assert/strict";
import { spawn, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs, { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as aq from "arquero";
import { color } from "d3-color";
import { calibrate, grid, model, moore, readRaster, recordOf, sensitivity, sweep, uniform } from "biotope";
import { assertEven, times } from "../support/checks.js";
import { folder, writeFile, writeTiff } from "../support/files.js";

const counter = model("counter")
  .params({ rate: 1, bonus: 0, label: "a" })
  .layer("tally", { count: 0, luck: 0 }, (layer) =>
    layer
      .init((it, { random }) => (it.luck = random.float()))
      .tick((it, { params }) => (it.count += params.rate + params.bonus)),
  )
  .measure({ count: ({ tally }) => tally.count, luck: ({ tally }) => tally.luck });
const here = { workers: 1 };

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

suite("models on workers", () => {
  const onBoth = async (planned) => {
    const [spread, alone] = [await planned.run({ steps: 4, workers: 2 }), await planned.run({ steps: 4, workers: 1 })];
    assert.deepEqual(spread.objects(), alone.objects());
    return spread;
  };

  test("they arrive with their helpers, classes, constants, data and libraries", async () => {
    const constant = Math.random();
    const config = {
      rate: 1,
      get doubled() {
        return 2 * this.rate;
      },
      twice(n) {
        return 2 * n;
      },
      when: new Date(5),
      lookup: new Map([["a", Float32Array.of(1.5)]]),
    };
    config.self = config;
    const isEven = (n) => n === 0 || isOdd(n - 1);
    const isOdd = (n) => n !== 0 && isEven(n - 1);
    class Animal {
      static made = constant;
      legs = 4;
      speak() {
        return this.legs + Animal.made;
      }
    }
    class Bird extends Animal {
      #wings = 2;
      speak() {
        return super.speak() + this.#wings;
      }
    }
    const [pet, table, { sin }] = [new Animal(), aq.table({ n: [1, 2, 3] }), Math];
    const heights = await readRaster(
      writeTiff([
        [1, 2],
        [3, 4],
      ]),
    );
    const [bold, shy] = [(n) => n + config.rate, (n) => n - 1];
    const make = (size) =>
      model("all")
        .params({ mood: bold })
        .space(grid(2, 2))
        .raster("height", (raster) => raster.from(heights))
        .agents("ants", { load: 0 }, (breed) =>
          breed
            .place(({ random }) => uniform(size + random.int(0, 3)))
            .moves(
              moore(1)
                .where((cell) => cell !== size)
                .where(() => true),
            ),
        )
        .behavior("ants", (me, { height, params }) => (me.wander(), (me.load = params.mood(me.load) + height.at(me))))
        .measure({
          load: ({ ants }) => ants.sum(({ load }) => load),
          isBold: ({ params }) => params.mood === bold,
          helpers: ({ clock }) =>
            `${isEven(clock.tick)} ${config.self.doubled} ${config.twice(+config.when)} ${config.lookup.get("a")[0]} ${sin(constant)}`,
          classes: () => `${new Bird().speak()} ${pet.speak()} ${pet instanceof Animal} ${Bird.name}`,
          libraries: () =>
            `${table.rollup({ sum: aq.op.sum("n") }).get("sum")} ${color("red").r} ${fs.existsSync(".")} ${join("a", "b")}`,
        });
    const it = make(3);
    config.rate = 5;
    const rows = (
      await onBoth(
        sweep(it)
          .vary({ mood: [bold, shy] })
          .replicates(2),
      )
    ).objects();
    assert.deepEqual(
      rows.map(({ isBold }) => isBold),
      [true, true, false, false],
    );
    assert.match(rows[0].helpers, /^true 10 10 1\.5 /);
  });

  test("what a run leaves outside the world reaches no other, on any number of workers", async () => {
    const seen = [];
    const tally = {
      count: 0,
      get next() {
        return ++this.count;
      },
    };
    class Tag {
      static next = 0;
      id = Tag.next++;
    }
    const letters = /\w/g;
    for (const [leak, expected] of [
      [() => seen.push(1), 5],
      [() => tally.next, 5],
      [() => new Tag().id, 4],
      [() => letters.exec("abcdefg")[0], "e"],
    ])
      assert.deepEqual(
        (await onBoth(sweep(counter.measure({ leak })).replicates(3))).array("leak"),
        times(3, () => expected),
      );
  });

  test("hidden properties, buffers and grouped tables arrive too", async () => {
    const rows = Object.assign([1, 2], { columns: ["n"] });
    const lookup = Object.defineProperty(new Map([["A", 3]]), "keyOf", { value: (key) => key.toUpperCase() });
    const pair = {
      *[Symbol.iterator]() {
        yield* [4, 5];
      },
    };
    const bytes = Buffer.from("six");
    const table = aq
      .table({ n: [1, 2, 7], kind: ["a", "b", "a"] })
      .groupby("kind")
      .orderby(aq.desc("n"));
    const all = () =>
      `${rows.columns} ${lookup.get(lookup.keyOf("a"))} ${[...pair]} ${bytes} ${table.get("n", 0)} ${table.count().array("count")}`;
    assert.equal((await onBoth(sweep(counter.measure({ all })))).get("all", 0), all());
  });

  test("what cannot be sent is named", async () => {
    let calls = 0;
    const [bound, weak] = [Math.max.bind(null, 1), new WeakMap()];
    const helper = () => weak.has(bound);
    const owner = {
      rate: 1,
      make() {
        return () => this.rate;
      },
    };
    for (const [measure, message] of [
      [() => (void calls++, 1), /The measure "odd" assigns to "calls"/],
      [() => bound(2), /"bound", in the measure "odd", holds a bound/],
      [() => helper(), /"weak", in "helper", in the measure "odd", holds a WeakMap/],
      [owner.make(), /outer `this`/],
    ]) {
      await assert.rejects(sweep(counter.measure({ odd: measure })).run({ steps: 1, workers: 2 }), message);
      assert.equal((await sweep(counter.measure({ odd: measure })).run({ steps: 1, ...here })).numRows(), 1);
    }
  });
});

suite("stores and records", () => {
  const [store, log] = ["store", "runs.log"].map((name) => join(folder, name));
  const started = () => (existsSync(log) ? String(readFileSync(log)).trim().split("\n") : []);
  setup(() => [store, log].forEach((path) => rmSync(path, { recursive: true, force: true })));

  test("finished runs are reused until the code, a constant or a file changes", async () => {
    const path = writeFile(".asc", "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5");
    const settings = { bonus: 1 };
    const base = counter.raster("depth", (raster) => raster.from(path).init(() => appendFileSync(log, "run\n")));
    const it = base.measure({ depth: ({ depth }) => depth.get(0) + settings.bonus, odd: () => NaN });
    const runs = async (of, count, options) => {
      const before = started().length;
      const table = await sweep(of)
        .replicates(count)
        .run({ steps: 2, store, ...here, ...options });
      return [started().length - before, table.get("depth", 0), table.get("odd", 0)];
    };
    assert.deepEqual(
      [await runs(it, 2, { workers: 2 }), await runs(it, 3), await runs(it, 3, { steps: 3 })],
      [
        [2, 6, NaN],
        [1, 6, NaN],
        [3, 6, NaN],
      ],
    );
    settings.bonus = 2;
    assert.deepEqual(await runs(it, 2), [2, 7, NaN]);
    writeFileSync(path, String(readFileSync(path)).replace(/5$/, "6"));
    assert.deepEqual(
      [await runs(it, 2), await runs(it, 2)],
      [
        [2, 8, NaN],
        [0, 8, NaN],
      ],
    );
    writeFileSync(
      `${path}.aux.xml`,
      '<PAMDataset><PAMRasterBand band="1"><Scale>10</Scale></PAMRasterBand></PAMDataset>',
    );
    assert.deepEqual(await runs(it, 2), [2, 62, NaN]);
    assert.deepEqual(await runs(it.measure({ odd: () => -0 }), 2), [2, 62, -0]);
  });

  test("a model whose changes a store could not see is refused", async () => {
    let rate = 1;
    for (const [odd, message] of [
      [() => fs.readFileSync(log).length, /"odd" reads files by itself/],
      [() => process.env.RATE, /"odd" reads the environment/],
      [() => (rate /= 2), /"odd" changes and reads the outer variable "rate"/],
    ])
      await assert.rejects(sweep(counter.measure({ odd })).run({ steps: 1, store, ...here }), message);
  });

  test("a sweep that is killed resumes to the same table, and repeats no finished run", async () => {
    const source = `import { appendFileSync } from "node:fs"; import { model, sweep } from "biotope";
      const [log, store] = process.argv.slice(1);
      const slow = model("slow").params({ n: 0 }).event(({ params }) => {
        appendFileSync(log, params.n + "\\n");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
      }).measure({ luck: ({ random }) => random.float() });
      const table = await sweep(slow).vary({ n: [...Array(60).keys()] }).run({ steps: 1, workers: 2, store });
      console.log(table.toCSV());`;
    const args = ["--input-type=module", "-e", source, log];
    const child = spawn(process.execPath, [...args, store]);
    while (started().length < 10) await setTimeout(5);
    child.kill("SIGKILL");
    await once(child, "exit");
    const before = started().length;
    appendFileSync(join(store, readdirSync(store)[0]), '\n{"format":1,"key":"cut sh');
    const resumed = String(execFileSync(process.execPath, [...args, store]));
    assert.ok(
      before < 60 && started().length <= 62 && new Set(started()).size === 60,
      `${before}, then ${started().length}`,
    );
    assert.equal(resumed, String(execFileSync(process.execPath, args)));
  });

  test("an experiment's record gives what was varied, and not its default", async () => {
    const options = { steps: 1, ...here };
    const settingsOf = async (table) => {
      const { params, varied } = await recordOf(await table);
      return [params, varied];
    };
    const swept = sweep(counter)
      .cases([{ label: "b" }, { label: "c" }, { label: "b" }])
      .sample({ rate: [2, 3] }, 2);
    assert.deepEqual(await settingsOf(swept.run(options)), [
      { bonus: 0 },
      { label: { values: ["b", "c"] }, rate: { low: 2, high: 3 } },
    ]);
    const ranges = { rate: [2, 6, 2] };
    for (const table of [
      () => sensitivity(counter, ranges).sobol("count", { samples: 4, ...options }),
      () => sensitivity(counter, ranges).morris("count", { trajectories: 2, ...options }),
      () => calibrate(counter, ranges).fit({ count: 4 }, { runs: 32, ...options }),
      () => calibrate(counter, ranges).abc({ count: 4 }, { particles: 10, runs: 40, ...options }),
    ])
      assert.deepEqual(await settingsOf(table()), [{ bonus: 0, label: "a" }, { rate: { low: 2, high: 6, step: 2 } }]);
  });

  test("every result has a record of what made it", async () => {
    const path = writeTiff([[1]]);
    const it = counter.raster("depth", (raster) => raster.from(path));
    const sim = await it.start({ seed: 3, params: { rate: 2 } });
    await sim.run(2);
    const record = await recordOf(sim);
    const sha = String(
      execFileSync(process.execPath, ["-p", `crypto.hash("sha256", fs.readFileSync(${JSON.stringify(path)}))`]),
    ).trim();
    assert.deepEqual(
      [record.seed, record.params, record.ticks, record.digest, record.files, record.versions.node, record.impurities],
      [3, { rate: 2, bonus: 0, label: "a" }, 2, sim.digest(), { [path]: sha }, process.versions.node, []],
    );
    assert.deepEqual(await recordOf(await it.run({ steps: 2, seed: 3, params: { rate: 2 } })), record);
    const table = await sweep(it).replicates(2).run({ steps: 1, workers: 2 });
    const swept = await recordOf(table);
    assert.deepEqual([swept.kind, swept.runs, swept.model, swept.files], ["sweep", 2, record.model, record.files]);
    await assert.rejects(recordOf(table.slice(1)), /derived/);

    const noise = () => crypto.randomUUID();
    const impure = await recordOf(
      await it
        .event(function drift() {
          noise();
        })
        .measure({ at: () => +new Date() })
        .start(),
    );
    assert.deepEqual(impure.impurities.sort(), [
      '"noise", in the event "drift", draws from crypto.',
      'The measure "at" reads the time.',
    ]);
    assert.notEqual(impure.model, record.model);
    await setTimeout(20);
    writeFileSync(path, readFileSync(path));
    assert.match((await recordOf(sim)).files[path], /changed/);
  });
});
