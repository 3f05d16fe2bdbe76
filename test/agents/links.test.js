import assert from "node:assert/strict";
import fc from "fast-check";
import { grid, model, network, uniform } from "biotope";
import { assertEven, forAll, near, times } from "../support/checks.js";

const people = (count) =>
  model("people")
    .space(grid(30, 30))
    .agents("people", { tag: "" }, (breed) => breed.place(uniform(count)));

suite("links", () => {
  test("they agree with a plain list through additions, removals, births and deaths", () =>
    forAll({ seed: fc.nat(), directed: fc.boolean() }, async ({ seed, directed }) => {
      const { world } = await people(12)
        .links("knows", "people", (links) => (directed ? links.directed() : links))
        .start({ seed });
      const { knows, random } = world;
      let list = [];
      const joins =
        (a, b) =>
        ([from, to]) =>
          (from === a && to === b) || (!directed && from === b && to === a);
      const without = (test) => list.filter((link) => !test(link));
      const add = (a, b) => knows.add(...(list = [...without(joins(a, b)), [a, b, random.float()]]).at(-1));
      const changes = [
        add,
        add,
        add,
        (a, b) => (knows.remove(a, b), (list = without(joins(a, b)))),
        (a) => (a.spawn(), a.die(), (list = without((link) => link.includes(a)))),
      ];
      times(150, () => random.pick(changes)(...random.sample(world.people, 2)));
      assert.deepEqual(
        [knows.size, [...knows].length, knows.table().numRows()],
        times(3, () => list.length),
      );
      const all = [...world.people];
      for (const a of all) {
        assert.deepEqual(
          knows.of(a),
          all.filter((b) => list.some(joins(a, b))),
        );
        assert.deepEqual(
          knows.to(a),
          all.filter((b) => list.some(joins(b, a))),
        );
        for (const b of all) assert.equal(knows.weight(a, b), list.find(joins(a, b))?.[2]);
      }
    }));

  test("a hub's links agree with a plain map, however many come and go", async () => {
    const { knows, people: all, random } = (await people(3000).links("knows", "people").start()).world;
    const [hub, ...others] = random.shuffle(all);
    const weights = new Map();
    const check = () => {
      const linked = [...weights.keys()].sort((a, b) => a.id - b.id);
      assert.deepEqual(
        knows.of(hub).map(({ id }) => id),
        linked.map(({ id }) => id),
      );
      assert.deepEqual([knows.size, knows.table().numRows()], [weights.size, weights.size]);
      for (const other of others) assert.equal(knows.weight(hub, other), weights.get(other));
    };
    for (const share of [0.9, 0.5, 0.002, 0.7]) {
      for (const other of random.shuffle(others))
        if (random.chance(share)) knows.add(other, hub, weights.set(other, random.float()).get(other));
        else {
          weights.delete(other);
          knows.remove(hub, other);
        }
      check();
    }
    for (const other of others.filter(({ id }) => id < 1500)) {
      weights.delete(other);
      other.die();
    }
    check();
    hub.die();
    assert.equal(knows.size, 0);
  });

  test("a link from a loop has the real weight, and refuses any other change", async () => {
    const { knows, people: all } = (await people(3).links("knows", "people").start()).world;
    const [a, b, c] = all;
    knows.add(a, b);
    const [link] = knows;
    link.weight = 5;
    assert.equal(knows.weight(b, a), 5);
    knows.add(a, b, 7);
    link.weight += 1;
    assert.deepEqual({ ...link }, { from: a, to: b, weight: 8 });
    // As in a notebook's cell, which is not strict.
    const assign = new Function("it", "key", "value", "it[key] = value");
    assert.throws(() => assign(link, "weight", undefined), /weight must be a finite number/);
    assert.throws(() => assign(link, "to", c), /"to".*add another/);
    assert.throws(() => assign(link, "age", 1), /"age".*Only its weight/);
    assert.throws(() => assign(knows, "size", 0), /size/);
    knows.remove(a, b);
    assert.throws(() => assign(link, "weight", 2), /has gone/);
    assert.equal(knows.size, 0);
  });

  test("they take the shape of a network, whose hubs are anywhere, or of a household", async () => {
    const { world } = await people(900)
      .links("contacts", "people", (links) => links.from(({ people }) => network.scaleFree(people.size, 3)))
      .links("homes", "people", (links) => links.init((homes, { people }) => homes.connect([...people].slice(0, 4))))
      .start();
    assert.deepEqual([world.contacts.size, world.homes.size], [3 * 897, 6]);
    const hubs = world.people.where((me) => world.contacts.of(me).length > 12);
    near(
      hubs.mean(({ y }) => y),
      14.5,
      4,
    );
    const [a, b] = world.people;
    assert.throws(() => world.homes.connect(world.people, network.ring(5)), /5 nodes.*900 agents/);
    assert.throws(() => world.homes.add(a, a), /itself/);
    assert.throws(() => world.homes.add(a, b, NaN), /weight/);
    b.die();
    assert.throws(() => world.homes.add(a, b), /dead/);
  });
});

suite("starting values", () => {
  test("initSample takes exactly n, evenly", async () => {
    const sampled = people(6).extend("people", (breed) => breed.initSample(2, (me) => (me.tag += "x")));
    const tags = await Promise.all(
      times(600, async (seed) => (await sampled.start({ seed })).world.people.table().array("tag").join()),
    );
    assertEven(tags, 15);
    await assert.rejects(
      people(6)
        .extend("people", (breed) => breed.initSample(7, () => {}))
        .start(),
      /7 cannot be drawn from 6/,
    );
  });

  test("initSequence goes by x and then y, and a factory may be an object", async () => {
    const lettered = (items) =>
      model("letters")
        .space(grid(2, 2))
        .agents("ants", { tag: "" }, (breed) =>
          breed.place({ countAt: () => 1 }).initSequence(items, (me, tag) => (me.tag = tag)),
        )
        .start();
    const { ants } = (await lettered([..."abcde"])).world;
    assert.deepEqual([...ants].map(({ x, y, tag }) => `${x}${y}${tag}`).sort(), ["00a", "01b", "10c", "11d"]);
    await assert.rejects(lettered(["a"]), /1 items for 4 agents/);
    const factory = {
      made: 0,
      build() {
        return { tag: String(++this.made) };
      },
    };
    assert.deepEqual(
      ants.build(uniform(2), factory).map(({ tag }) => tag),
      ["1", "2"],
    );
  });
});
