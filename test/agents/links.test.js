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
