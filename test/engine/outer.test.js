import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { grid, model, moore, sweep, uniform } from "biotope";
import { folder } from "../support/files.js";

const path = join(folder, "outer.biotope");
const watered = (rain) =>
  model("m")
    .layer("soil", { water: 0 })
    .event(({ soil }) => (soil.water += rain()))
    .measure({ water: ({ soil }) => soil.water });
const replicates = async (it) => [...(await sweep(it).replicates(3).run({ steps: 3, workers: 1 })).array("water")];

function take(list) {
  return list.shift();
}

/** Each gives 1, 2, 3 and so on, from a variable named `queue`. */
const SOURCES = {
  "a list":
    (queue = [1, 2, 3, 4, 5, 6, 7, 8]) =>
    () =>
      queue.shift(),
  "a list that a helper changes":
    (queue = [1, 2, 3, 4, 5, 6, 7, 8]) =>
    () =>
      take(queue),
  "a member":
    (queue = { next: 1 }) =>
    () =>
      queue.next++,
  "an instance":
    (
      queue = new (class {
        next = 1;
        take() {
          return this.next++;
        }
      })(),
    ) =>
    () =>
      queue.take(),
};

suite("variables outside the world", () => {
  test("a plain run may change them, and each replicate has them as they were", async () => {
    const bound = Math.abs.bind(null);
    for (const [name, source] of Object.entries(SOURCES)) {
      assert.equal((await watered(source()).run({ steps: 3 })).table.get("water", 3), 6, name);
      assert.deepEqual(await replicates(watered(source())), [6, 6, 6], name);
      // A bound function keeps the model from being copied.
      const rain = source();
      assert.deepEqual(await replicates(watered(() => bound(rain()))), [6, 6, 6], name);
      assert.equal(rain(), 1, name);
    }
  });

  test("what would pass from run to run is refused, on one worker too", async () => {
    let day = 0;
    const counted = watered(() => day).event(() => void day++);
    for (const workers of [1, 2])
      await assert.rejects(
        sweep(counted).run({ steps: 1, workers }),
        (error) => /"day"/.test(error) && !/workers: 1/.test(error),
      );
    const days = Array.from({ length: 99 }, (_, i) => i).values();
    await assert.rejects(replicates(watered(() => days.next().value)), /from run to run.*"days".*iterator/);
    await assert.rejects((await watered(() => days.next().value).start()).branch(), /"days".*iterator/);
  });

  test("a branch that would share one is refused, and its parent goes on unharmed", async () => {
    for (const [name, source] of Object.entries(SOURCES)) {
      const parent = await watered(source()).start();
      await parent.run(2);
      await assert.rejects(async () => (await parent.branch()).run(2), /"queue"/, name);
      await parent.run(2);
      assert.equal(parent.world.soil.water, 10, name);
    }
    const parent = await watered(SOURCES["an instance"]()).start();
    const branch = await parent.branch();
    parent.step();
    assert.throws(() => branch.step(), /"queue" has changed since the branch/);
  });

  test("a checkpoint that would leave one out is refused, when it is saved or when it goes on", async () => {
    for (const [name, source] of Object.entries(SOURCES)) {
      const simulation = await watered(source()).start();
      await simulation.run(2);
      const resume = async () => (await simulation.save(path), (await watered(source()).load(path)).run(2));
      await assert.rejects(resume, /"queue".*checkpoint does not hold/, name);
    }
    const closing = (shops = [{ open: 1 }]) =>
      watered(() => shops[0].open).event(() => shops.forEach((shop) => (shop.open = 0)), { until: 2 });
    await closing().run({ steps: 3, checkpoint: { to: path, every: 3 } });
    await assert.rejects(closing().load(path), /other contents in "shops/);
  });

  test("so are a branch and a checkpoint where outer state can change unseen", async () => {
    class Ids {
      static #last = 0;
      static next() {
        return ++Ids.#last;
      }
    }
    const [days, seen] = [[1, 2].values(), new WeakSet()];
    for (const rain of [() => Ids.next(), () => days.next().value, () => +seen.has(days)]) {
      const simulation = await watered(rain).start();
      for (const act of [() => simulation.branch(), () => simulation.save(path)])
        await assert.rejects(act, /uses "(Ids|days|seen)"/);
    }
  });

  test("tallies, packages and what never changes are no hindrance", async () => {
    const [counts, map, byTick, prices] = [{}, new Map(), [], [1, 2]];
    const rate = new (class {
      #rate = 1;
      get() {
        return this.#rate;
      }
    })();
    const it = watered(() => rate.get() + prices.sort()[0])
      .event(() => (counts.rain = (counts.rain ?? 0) + 1))
      .event(({ clock }) => {
        map.set("rain", (map.get("rain") ?? 0) + 1);
        (byTick[clock.tick] ??= []).push(1);
        assert.ok(fs.existsSync(folder));
      });
    const parent = await it.start();
    parent.step();
    await parent.save(path);
    for (const other of [await parent.branch(), await it.load(path)]) {
      await other.run(2);
      assert.equal(other.world.soil.water, 6);
    }
    assert.equal(counts.rain, 5);
  });

  test("several workers refuse a change to a class's own field", async () => {
    class Ticket {
      static last = 0;
      id = ++Ticket.last;
    }
    const it = model("m")
      .space(grid(70, 70))
      .agents("p", { ticket: 0 }, (breed) => breed.place(uniform(20)))
      .behavior("p", (me) => (me.ticket = new Ticket().id));
    await assert.rejects(it.tiled().run({ steps: 1, workers: 2 }), /changes an object outside the model/);
  });

  test("a log that the model never reads, and a setting that the user changes, are no hindrance", async () => {
    const [log, settings] = [[], { rain: 1 }];
    const logged = watered(() => settings.rain).event(({ clock }) => log.push(clock.tick));
    const parent = await logged.start();
    await (await parent.branch()).run(1);
    await parent.save(path);
    const loaded = await logged.load(path);
    await loaded.run(1);
    settings.rain = 10;
    await loaded.run(1);
    assert.deepEqual([log, loaded.world.soil.water], [[1, 1, 2], 11]);
  });

  test("a global goes to workers, and a store sees it change", async () => {
    const got = [];
    for (globalThis.RAIN of [1, 2])
      got.push(
        (await sweep(watered(() => globalThis.RAIN)).run({ steps: 1, workers: 2, store: join(folder, "globals") })).get(
          "water",
          0,
        ),
      );
    delete globalThis.RAIN;
    assert.deepEqual(got, [1, 2]);
  });

  test("a callback that changes what is around it meets every agent, however it is written", async () => {
    class Counter {
      n = 0;
      bump() {
        this.n++;
      }
    }
    const note = (counter) => counter.n++;
    const forest = model("m")
      .space(grid(96, 96, { wrap: true }))
      .agents(
        "trees",
        {
          get around() {
            return this.count(this.breed);
          },
        },
        (breed) => breed.place({ countAt: () => 1 }).sees(moore(1)),
      )
      .agents("birds", {}, (breed) => breed.place(uniform(3)))
      .measure({
        set({ trees }, seen = new Set()) {
          trees.count((me) => seen.add(me.cell));
          return seen.size;
        },
        method({ trees }, counter = new Counter()) {
          trees.count(() => counter.bump());
          return counter.n;
        },
        helper({ trees }, counter = { n: 0 }) {
          trees.sum(() => note(counter));
          return counter.n;
        },
        closure({ trees }, n = 0) {
          const bump = () => n++;
          trees.count(() => bump());
          return n;
        },
        index({ trees }, marks = new Uint8Array(96 * 96)) {
          trees.count((me) => (marks[me.cell] = 1));
          return marks.reduce((a, b) => a + b);
        },
        bound({ trees }, list = []) {
          trees.count(list.push.bind(list));
          return list.length;
        },
        getter: ({ trees }) => trees.sum((me) => me.around) / 8,
      })
      .tiled();
    const { tick, ...counts } = (await forest.run({ steps: 1, workers: 2 })).table.object(1);
    for (const [name, count] of Object.entries(counts)) assert.equal(count, 96 * 96, `${name} at tick ${tick}`);
  });
});
