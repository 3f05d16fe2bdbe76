import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as aq from "arquero";
import { color } from "d3-color";
import { grid, model, moore, readRaster, sweep, uniform } from "biotope";
import { times } from "../support/checks.js";
import { writeTiff } from "../support/files.js";
import { counter, here } from "./counter.js";

suite("models on workers", () => {
  const onBoth = async (planned) => {
    const [spread, alone] = [await planned.run({ steps: 4, workers: 2 }), await planned.run({ steps: 4, workers: 1 })];
    assert.deepEqual(spread.objects(), alone.objects());
    return spread;
  };

  test("they arrive with their helpers and constants", async () => {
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
    const { sin } = Math;
    const it = model("helpers").measure({
      helpers: ({ clock }) =>
        `${isEven(clock.tick)} ${config.self.doubled} ${config.twice(+config.when)} ${config.lookup.get("a")[0]} ${sin(constant)}`,
    });
    config.rate = 5;
    assert.match((await onBoth(sweep(it).replicates(2))).get("helpers", 0), /^true 10 10 1\.5 /);
  });

  test("they arrive with their classes and libraries", async () => {
    const constant = Math.random();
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
    const [pet, table] = [new Animal(), aq.table({ n: [1, 2, 3] })];
    const it = model("classes").measure({
      classes: () => `${new Bird().speak()} ${pet.speak()} ${pet instanceof Animal} ${Bird.name}`,
      libraries: () =>
        `${table.rollup({ sum: aq.op.sum("n") }).get("sum")} ${color("red").r} ${fs.existsSync(".")} ${join("a", "b")}`,
    });
    const row = (await onBoth(sweep(it).replicates(2))).object(0);
    assert.equal(row.classes, `${4 + constant + 2} ${4 + constant} true Bird`);
    assert.equal(row.libraries, `6 255 true ${join("a", "b")}`);
  });

  test("they arrive with their data, ranges and params that are functions", async () => {
    const config = { rate: 1 };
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
