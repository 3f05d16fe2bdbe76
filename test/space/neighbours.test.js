import assert from "node:assert/strict";
import fc from "fast-check";
import { at, circle, grid, here, model, moore, plane, uniform, vonNeumann } from "biotope";
import { antWorld, ascending, assertEven, forAll, near, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";

const idsOf = (agents) => ascending([...agents].map(({ id }) => id));

const ranges = fc.oneof(
  fc.constant(here),
  fc.integer({ min: 1, max: 9 }).map(moore),
  fc.integer({ min: 1, max: 9 }).map(vonNeumann),
  fc.constantFrom(0, 0.05, 0.4, 1, 2.5, 5, 7.3, 40, Infinity).map(circle),
);
const sides = fc.integer({ min: 1, max: 37 });

/** The rules of range, written out for one pair, with no index and nothing of the library's. */
function rules({ width, height, wrap, free, range }) {
  const gap = (from, to, period) =>
    (wrap ? [0, -period, period] : [0]).map((turn) => to - from + turn).sort((a, b) => Math.abs(a) - Math.abs(b))[0];
  const offset = ([x0, y0], [x1, y1]) => [gap(x0, x1, width), gap(y0, y1, height)];
  const distance = (from, to) => (free ? Math.hypot : Math.max)(...offset(from, to).map(Math.abs));
  const inRange = (from, to) => {
    if (range.shape === "circle") return Math.hypot(...offset(from, to)) <= range.radius;
    const [columns, rows] = offset(from.map(Math.floor), to.map(Math.floor)).map(Math.abs);
    return (range.shape === "moore" ? Math.max(columns, rows) : columns + rows) <= range.radius;
  };
  return { offset, distance, inRange };
}

const even = ({ id }) => id % 2 === 0;

/** Checks the queries of one agent on a group, whose members are `all`. */
function checkGroup(me, group, all, { offset, distance, inRange }) {
  const expected = all.filter((other) => other !== me && inRange(me.position, other.position));
  assert.deepEqual([idsOf(group), group.size], [idsOf(all), all.length]);
  assert.deepEqual(idsOf(me.neighbors(group)), idsOf(expected));
  assert.deepEqual([me.count(group), me.count(group, even)], [expected.length, expected.filter(even).length]);
  assert.ok(expected.length ? expected.includes(me.pick(group)) : me.pick(group) === undefined);
  const visited = me.eachNeighbor(group, (other, dx, dy) => {
    near([dx, dy].map(Math.abs), offset(me.position, other.position).map(Math.abs));
    near(distance([me.x + dx, me.y + dy], other.position), 0);
  });
  assert.equal(visited, expected.length);
  const nearest = ascending(all.map((other) => distance(me.position, other.position)));
  const distances = (...narrowing) => group.explore(me, ...narrowing).map((hit) => +hit.distance.toFixed(9));
  assert.deepEqual(
    distances(-1, 3),
    nearest.slice(0, 3).map((length) => +length.toFixed(9)),
  );
  assert.equal(distances(4).length, nearest.filter((length) => length <= 4).length);
}

suite("neighbours", () => {
  test("every query agrees with all pairs, through births, moves, deaths and changes of group", () =>
    forAll(
      {
        seed: fc.nat(),
        width: sides,
        height: sides,
        wrap: fc.boolean(),
        free: fc.boolean(),
        range: ranges,
        burst: fc.constantFrom(1, 5, 80),
      },
      async (plan) => {
        const { seed, width, height, wrap, free, range, burst } = plan;
        const { inRange } = rules(plan);
        const sim = await model("pairs")
          .space((free ? plane : grid)(width, height, { wrap }))
          .agents(["ants", "bees"], {}, (breed) => breed.place(uniform(30)).sees(range))
          .group("club", ["ants", "bees"])
          .start({ seed });
        const { ants, bees, club, random, space } = sim.world;
        const [everyone, members] = [new Set([...ants, ...bees]), new Set()];
        const changes = [
          (me) => me.wander(),
          (me) => me.moveTo(random.int(0, space.size - 1)),
          (me) => me.moveToEmpty(),
          (me) => (club.add(me), members.add(me)),
          (me) => (club.remove(me), members.delete(me)),
          (me) => everyone.size > 2 && (me.die(), everyone.delete(me), members.delete(me)),
          (me) => [me.spawn()].forEach((child) => (everyone.add(child), members.has(me) && members.add(child))),
        ];
        for (let round = 0; round < 12; round++) {
          times(burst, () => random.pick(changes)(random.pick(everyone)));
          if (round % 3 === 0) sim.step();
          if (round % 4 === 1) sim.agentStore.rearrange(sim.agentStore.livingSlots().reverse());
          const me = random.pick(everyone);
          for (const [group, all] of [
            [ants, [...everyone].filter(({ breed }) => breed === ants)],
            [club, [...members]],
            [club.where(even), [...members].filter(even)],
          ])
            checkGroup(me, group, all, rules(plan));
          const cells = times(space.size, (cell) => cell).filter(
            (cell) => cell === me.cell || inRange(me.position, space.positionOf(cell)),
          );
          assert.deepEqual(ascending(me.perceptionField()), cells);
        }
      },
      300,
    ));

  test("on a map, queries agree with space.distance over all pairs", async () => {
    const ones = rowsOf(30, 20, () => 1);
    for (const options of [
      { epsg: 4326, corner: [10, 70], cell: 0.002 },
      { epsg: 4326, corner: [179.97, 10], cell: 0.002 },
      { epsg: 3857, corner: [0, 8400000], cell: 200 },
      { epsg: 32633, matrix: [80, 60, 500000, 60, -80, 4000000] },
    ])
      for (const shape of [grid, plane]) {
        const { ants, space } = await antWorld(shape(writeTiff(ones, options)), (breed) =>
          breed.place(uniform(150)).sees(circle(450)),
        );
        for (const me of ants) {
          const expected = [...ants].filter((other) => other !== me && space.distance(me, other) <= 450);
          assert.deepEqual(idsOf(me.neighbors(ants)), idsOf(expected));
          assert.equal(ants.explore(me, 450).length, expected.length + 1);
        }
      }
  });

  test("a query may narrow the breed's range exactly when nothing in it lies outside", () =>
    forAll(
      { free: fc.boolean(), outer: ranges, inner: ranges },
      async ({ free, outer, inner }) => {
        fc.pre(inner.radius < 10);
        const { ants } = await antWorld((free ? plane : grid)(41, 41), (breed) => breed.sees(outer));
        const [me] = ants.build(at([20, 20]));
        const [within, sees] = [inner, outer].map((range) => rules({ range }).inRange);
        const fractions = free ? [0, 0.999] : [0];
        const points = (steps) => steps.flatMap((x) => steps.map((y) => [x, y]));
        const others = points(times(21, (i) => 10 + i).flatMap((whole) => fractions.map((part) => whole + part)));
        const widens = points(fractions.map((part) => 20 + part)).some((from) =>
          others.some((to) => within(from, to) && !sees(from, to)),
        );
        if (widens && inner !== here) assert.throws(() => me.count(ants, inner), /as far as "ants" sees/);
        else if (!free || inner === here) assert.equal(me.count(ants, inner), 0);
      },
      150,
    ));

  test("explore is right inside a tight cluster, at its edge and far from it", async () => {
    const { ants, random } = await antWorld(plane(500, 500), (breed) =>
      breed.place(at([100, 100], 2000)).place(uniform(5)),
    );
    for (const ant of ants) if (ant.x === 100) ant.moveBy(random.normal(0, 2), random.normal(0, 2));
    for (const from of times(100, (i) => [100 + random.normal(0, i), 100 + random.normal(0, i)])) {
      const lengths = ascending([...ants].map(({ x, y }) => Math.hypot(x - from[0], y - from[1])));
      near(
        ants.explore(from, -1, 40).map((hit) => hit.distance),
        lengths.slice(0, 40),
      );
    }
  });

  test("the rim counts wherever the bins fall", async () => {
    const { ants } = await antWorld(plane(300, 300), (breed) => breed.sees(circle(5)));
    const four = [
      [0, 0],
      [1, 0],
      [3, 4],
      [4, 4],
    ].map((position) => ants.build(at(position))[0]);
    for (let step = 0; step < 400; step++) {
      assert.deepEqual(idsOf(four[0].neighbors(ants)), [2, 3]);
      for (const ant of four) ant.moveBy(0.25, 0.1);
    }
  });

  test("neighbours come in one order, however they arrived and whenever they were first asked for", async () => {
    const orderAfter = async (arrivals, peek) => {
      const { ants } = await antWorld(grid(9, 9), (breed) => breed.place(at([8, 8], 40)));
      const all = [...ants];
      for (const i of arrivals) {
        all[i].moveTo([i % 2, 0]);
        if (peek) all[0].neighbors(ants);
      }
      return all[0].neighbors(ants).map(({ id }) => id);
    };
    const [forwards, jumbled] = [times(40, (i) => i), times(40, (i) => (i * 7) % 40)];
    assert.deepEqual(await orderAfter(jumbled, true), await orderAfter(forwards, false));
  });

  test("pick is even, by the quick ways and the general one", async () => {
    for (const [side, range] of [
      [3, here],
      [3, moore(1)],
      [1, moore(1)],
    ]) {
      const { ants } = await antWorld(grid(side, side), (breed) => breed.place(at(0, 5)).sees(range));
      assertEven(
        times(4000, () => [...ants][2].pick(ants).id),
        4,
      );
    }
  });

  test("a callback may kill, breed, move, query and throw in the middle of a query", async () => {
    const { ants } = await antWorld(plane(9, 9), (breed) => breed.place(at([4, 4], 30)).sees(circle(2)));
    const [me, ...others] = ants;
    assert.throws(() => me.count(ants, () => assert.fail("inside")), /inside/);
    const met = [];
    me.eachNeighbor(ants, (other) => {
      met.push(other);
      times(20, () => other.spawn());
      other.neighbors(ants, (third) => third.count(ants) > 0);
      other.moveTo([0, 0]);
      others.find((ant) => ant.alive && !met.includes(ant))?.die();
    });
    assert.deepEqual([met.length, new Set(met).size, met.every((ant) => others.includes(ant))], [15, 15, true]);
  });

  test("a query finds all of a vast crowd, also from inside another query", async () => {
    for (const [space, count] of [
      [plane(9, 9, { wrap: true }), 20000],
      [grid(3, 3), 70000],
    ]) {
      const { ants } = await antWorld(space, (breed) => breed.place(uniform(count)).sees(circle(9)));
      const [me] = ants;
      const met = new Set();
      me.eachNeighbor(ants, (other, dx, dy) => {
        if (met.size % 9000 === 0) assert.equal(other.neighbors(ants).length, count - 1);
        near(Math.abs(dx), Math.min(Math.abs(other.x - me.x), 9 - Math.abs(other.x - me.x)), 1e-9);
        near(Math.abs(dy), Math.min(Math.abs(other.y - me.y), 9 - Math.abs(other.y - me.y)), 1e-9);
        met.add(other);
      });
      assert.equal(met.size, count - 1);
    }
  });

  test("a thin crowd on a vast plane costs no memory for its cells", async () => {
    const before = process.memoryUsage.rss();
    const { ants } = await antWorld(plane(30000, 30000), (breed) => breed.place(uniform(100)).place(at([5, 5], 3)));
    const last = [...ants].at(-1);
    assert.deepEqual([last.count(ants), last.count(ants, here), last.count(ants, circle(0.5))], [2, 2, 2]);
    assert.equal(
      last.count(ants, () => true, here),
      2,
    );
    assert.ok(process.memoryUsage.rss() - before < 2e8);
  });
});
