import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { grid, model, moore, recordOf, sweep, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { forAll } from "../support/checks.js";
import { folder } from "../support/files.js";
import { KINDS, LONG_CHAIN, REFUSED, TIED } from "./values.js";

const path = join(folder, "values.biotope");
const some = (count) => (breed) => breed.place(uniform(count));
const last = (table, name) => table.get(name, table.numRows() - 1);
const STEPS = 5;

/** Each agent holds one value of each kind, and so does a layer. Everyone has a child in tick 2. */
function holding(kinds, order, count) {
  const make = () => kinds.map((kind) => kind.make());
  const change = (values) => kinds.forEach((kind, i) => kind.change(values[i]));
  const read = (values) => kinds.reduce((sum, kind, i) => sum + kind.read(values[i]), 0);
  const byHand = make();
  for (let tick = 0; tick < STEPS; tick++) change(byHand);
  const it = model("values")
    .space(grid(70, 70))
    .layer("shelf", { values: make() })
    .agents("holders", { values: make() }, (breed) => breed.place(uniform(count)).moves(moore(1)))
    .behavior("holders", (me) => (change(me.values), me.wander()), { order })
    .behavior("holders", (me) => me.spawn(), { from: 2, until: 3 })
    .event(({ shelf }) => change(shelf.values))
    .measure({ sum: ({ holders, shelf }) => holders.sum((me) => read(me.values)) + read(shelf.values) })
    .tiled();
  return [it, (2 * count + 1) * read(byHand)];
}

async function finished(simulation) {
  await simulation.run(STEPS - simulation.world.clock.tick);
  return { table: simulation.table(), digest: simulation.digest() };
}

async function begun(it, ticks) {
  const simulation = await it.start();
  await simulation.run(ticks);
  return simulation;
}

const ROUTES = {
  again: (it) => it.run({ steps: STEPS }),
  branch: async (it, tick) => finished(await (await begun(it, tick)).branch()),
  checkpoint: async (it, tick) => (await (await begun(it, tick)).save(path), finished(await it.load(path))),
  sweep: async (it) => ({ table: await sweep(it).replicates(2).run({ steps: STEPS, workers: 1 }) }),
};
const THREADS = {
  workers: (it) => it.run({ steps: STEPS, workers: 2 }),
  "a sweep's workers": async (it) => ({ table: await sweep(it).replicates(3).run({ steps: STEPS, workers: 2 }) }),
};

async function compare(kinds, routes, order, tick, count = 6) {
  const [it, expected] = holding(kinds, order, count);
  const plain = await it.run({ steps: STEPS });
  assert.equal(last(plain.table, "sum"), expected);
  for (const [name, route] of Object.entries(routes)) {
    const { table, digest = plain.digest } = await route(it, tick);
    assert.deepEqual([last(table, "sum"), digest], [expected, plain.digest], name);
  }
}

suite("the values of a model", () => {
  test("any kinds give what they give by hand, by every route", async () => {
    const names = fc.subarray(Object.keys(KINDS), { minLength: 1, maxLength: 6 });
    const check = ({ names, order, tick }) =>
      compare(
        names.map((name) => KINDS[name]),
        ROUTES,
        order,
        tick,
      );
    await forAll({ names, order: fc.constantFrom("shuffled", "simultaneous"), tick: fc.nat(STEPS) }, check, 12);
    for (const order of ["shuffled", "simultaneous"])
      await compare(Object.values(KINDS), { ...ROUTES, ...THREADS }, order, 3, 40);
  });

  test("a chain of objects may be longer than the stack", () =>
    compare([LONG_CHAIN], { branch: ROUTES.branch, sweep: ROUTES.sweep }, "shuffled", 3, 0));

  test("the digest sees a change to any kind, and a value's class", async () => {
    for (const [name, { make, change }] of Object.entries(KINDS)) {
      const simulation = await model("m").layer("shelf", { value: make() }).start();
      const before = simulation.digest();
      change(simulation.world.shelf.value);
      assert.notEqual(simulation.digest(), before, name);
    }
    const digestWith = async (pet) => (await model("m").layer("home", { pet }).start()).digest();
    assert.notEqual(await digestWith(new (class Cat {})()), await digestWith(new (class Dog {})()));
  });

  test("what hides its state is refused by name on every route, and a run keeps its table", async () => {
    for (const [make, naming] of Object.values(REFUSED)) {
      await assert.rejects(model("m").agents("p", { held: make() }, some(1)).start(), naming);
      await assert.rejects(
        model("m")
          .layer("shelf", { held: [make()] })
          .start(),
        naming,
      );
      await assert.rejects(
        model("m")
          .params({ held: null })
          .start({ params: { held: make() } }),
        naming,
      );
      const made = model("m").agents("p", { held: null }, (breed) =>
        some(2)(breed).init((me) => void (me.held = make())),
      );
      const simulation = await made.start();
      assert.throws(() => simulation.digest(), naming);
      await assert.rejects(simulation.branch(), naming);
      await assert.rejects(simulation.save(path), naming);
      await assert.rejects(made.behavior("p", (me) => me.spawn()).run({ steps: 1 }), naming);
      await assert.rejects(made.behavior("p", () => {}, { order: "simultaneous" }).run({ steps: 1 }), naming);
      const result = await made.tiled().run({ steps: 2 });
      assert.equal(result.table.numRows(), 3);
      assert.throws(() => result.digest, naming);
      assert.match((await recordOf(result)).impurities.join(), naming);
    }
  });

  test("a field that the breed does not declare leaves the state with no digest", async () => {
    const result = await model("m")
      .agents("p", { energy: 1 }, some(2))
      .behavior("p", (me) => (me.enrgy = 0))
      .run({ steps: 1 });
    assert.throws(() => result.digest, /"enrgy", which "p" does not declare/);
  });

  test("a function that is tied to its object is refused where that is copied", async () => {
    for (const [make, naming] of Object.values(TIED)) {
      await assert.rejects(model("m").agents("p", { wallet: make() }, some(1)).start(), naming);
      const own = model("m")
        .agents("p", { wallet: null }, (breed) => some(2)(breed).init((me) => (me.wallet = make())))
        .behavior("p", (me) => me.wallet.earn());
      await own.run({ steps: 1 });
      await assert.rejects(own.behavior("p", (me) => me.spawn()).run({ steps: 1 }), naming);
    }
  });

  test("getters and methods among the fields are each agent's own", async () => {
    class Person {
      age = 0;
      get adult() {
        return this.age >= 3;
      }
      live() {
        this.age++;
      }
    }
    const plain = {
      age: 0,
      get adult() {
        return this.age >= 3;
      },
      live() {
        this.age++;
      },
    };
    for (const fields of [new Person(), plain]) {
      const it = model("m")
        .space(grid(70, 70))
        .agents("p", fields, some(10))
        .behavior("p", (me) => me.live())
        .measure({ adults: ({ p }) => p.count((me) => me.adult) })
        .tiled();
      for (const route of [...Object.values(ROUTES), THREADS.workers])
        assert.equal(last((await route(it, 2)).table, "adults"), 10);
      if (fields === plain) assert.deepEqual({ ...(await begun(it, 3)).world.p.tally("adult") }, { true: 10 });
    }
    const squares = model("m").params({
      side: 2,
      get area() {
        return this.side * this.side;
      },
    });
    await assert.rejects(squares.start(), /"area" is a getter/);
  });
});

suite("a getter among the fields", () => {
  test("colours a map", async () => {
    const fields = {
      get color() {
        return this.id === 1 ? "red" : "blue";
      },
    };
    await chart(await model("m").space(grid(9, 9)).agents("p", fields, some(2)).start()).save(`${path}.svg`);
    for (const color of [/fill="(red|#ff0000)"/, /fill="(blue|#0000ff)"/])
      assert.match(readFileSync(`${path}.svg`, "utf8"), color);
  });
});

suite("constants", () => {
  test("one that only the user's own code names is itself in a branch, and as a default after a load", async () => {
    const [WELL, ILL] = [Object.freeze({ name: "well" }), Object.freeze({ name: "ill" })];
    const withDefault = (state) => model("m").agents("p", { state }, some(2));
    const states = ({ world }) => [...world.p].map((me) => me.state);
    const simulation = await withDefault(WELL).start();
    [...simulation.world.p][1].state = ILL;
    const branched = states(await simulation.branch());
    assert.ok(branched[0] === WELL && branched[1] === ILL);
    await simulation.save(path);
    assert.ok(states(await withDefault(WELL).load(path))[0] === WELL);
    assert.deepEqual(states(await withDefault(ILL).load(path)), [WELL, ILL]);
  });

  test("an unfrozen default that callbacks name is refused, wherever it is given", async () => {
    const STATES = { well: { name: "well" }, days: 3, start: [0, 0] };
    const isWell = (it) => it === STATES.well;
    const naming = model("m").measure({ well: () => isWell(null) });
    for (const start of [
      () => naming.agents("p", { history: [STATES.well] }).start(),
      () => naming.layer("shelf", STATES.well).start(),
      () => naming.params({ first: STATES.well }).start(),
      () => naming.params({ first: null }).start({ params: { first: STATES.well } }),
      () =>
        sweep(naming.params({ first: null }))
          .vary({ first: [STATES.well] })
          .run({ steps: 1, workers: 1 }),
      () => naming.agents("p", {}, (breed) => breed.initSequence([STATES.well], () => {})).start(),
      () =>
        naming
          .agents("p", { state: null }, some(1))
          .behavior("p", (me) => ((me.state = STATES.well), me.spawn()))
          .run({ steps: 1 }),
    ])
      await assert.rejects(start(), /"STATES".*Object\.freeze/);
    // Only the members that are used count, and the list of fields is no default itself.
    await naming.agents("p", { from: STATES.start }).start();
    await model("m")
      .agents("p", STATES)
      .measure({ days: () => STATES.days })
      .start();
  });

  test("a child shares one that a callback has made only if it is frozen all through", async () => {
    const breeding = (genes) =>
      model("m")
        .agents("p", { genome: null }, some(1))
        .behavior("p", (me) => ((me.genome ??= Object.freeze({ genes: genes() })), me.spawn()));
    await assert.rejects(breeding(() => [0]).run({ steps: 1 }), /"genome".*can still change/);
    const [parent, child] = (
      await begun(
        breeding(() => Object.freeze([0])),
        1,
      )
    ).world.p;
    assert.ok(parent.genome === child.genome);
  });

  test("a change inside a frozen default is refused and undone, since all would share it", async () => {
    const BAG = Object.freeze({ items: [], seen: Object.freeze(new Set()) });
    for (const act of [(me) => me.bag.items.push(1), (me) => me.bag.seen.add(1)]) {
      const it = model("m")
        .agents("p", { bag: BAG }, some(2))
        .behavior("p", act)
        .measure({ one: () => 1 });
      await assert.rejects(it.run({ steps: 2 }), /"p" holds a frozen value/);
      await assert.rejects(sweep(it).run({ steps: 2, workers: 1 }), /frozen value/);
      assert.deepEqual(BAG, { items: [], seen: new Set() });
    }
  });
});
