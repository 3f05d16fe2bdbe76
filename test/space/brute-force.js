// Answers for any space, from all pairs of its cells and agents.
import assert from "node:assert/strict";
import fc from "fast-check";
import { circle, hops, model, moore, uniform, vonNeumann } from "biotope";
import { ascending, near, times } from "../support/checks.js";

const idsOf = (agents) => ascending([...agents].map(({ id }) => id));

/** All shortest lengths, by Floyd and Warshall, from [from, to, length] arcs. */
export function allPairs(size, arcs) {
  const lengths = times(size, (a) => times(size, (b) => (a === b ? 0 : Infinity)));
  for (const [a, b, length] of arcs) lengths[a][b] = Math.min(lengths[a][b], length);
  for (let via = 0; via < size; via++)
    for (const row of lengths) for (let b = 0; b < size; b++) row[b] = Math.min(row[b], row[via] + lengths[via][b]);
  return lengths;
}

export const arcsOf = (space, cost) =>
  space
    .edges()
    .flatMap((it) => (it.open ? [[it.from, it.to, cost(it)], ...(it.oneWay ? [] : [[it.to, it.from, cost(it)]])] : []));

/** Checks every query against `inRange` and `distance`, through random births, moves, deaths and `extra` changes. */
export async function checkQueries(space, range, seed, rulesOf, extra = []) {
  const sim = await model("pairs")
    .space(space)
    .agents(["ants", "bees"], { heading: 0 }, (breed) => breed.place(uniform(20)).sees(range))
    .group("club", ["ants", "bees"])
    .start({ seed });
  const { ants, bees, club, random } = sim.world;
  const everyone = new Set([...ants, ...bees]);
  const anywhere = () =>
    random.pick(times(sim.world.space.size, (cell) => cell).filter((cell) => sim.world.space.contains(cell)));
  const changes = [
    (me) => me.wander(),
    (me) => me.moveTo(anywhere()),
    (me) => me.moveTowards(anywhere(), random.float(0, 4)),
    (me) => me.moveToEmpty(),
    (me) => (me.heading = random.float(-360, 720)),
    (me) => club.add(me),
    (me) => club.remove(me),
    (me) => everyone.size > 2 && (me.die(), everyone.delete(me)),
    (me) => everyone.add(me.spawn()),
    ...extra,
  ];
  for (let round = 0; round < 8; round++) {
    times(random.pick([1, 30]), () => random.pick(changes)(random.pick(everyone), sim.world));
    if (round % 3 === 0) sim.step();
    const { inRange, distance } = rulesOf(sim.world.space);
    const me = random.pick(everyone);
    for (const group of [ants, club]) {
      const expected = [...group].filter((other) => other !== me && inRange(me, other));
      assert.deepEqual(idsOf(me.neighbors(group)), idsOf(expected));
      assert.deepEqual([me.count(group), me.eachNeighbor(group, () => {})], [expected.length, expected.length]);
      assert.ok(expected.length ? expected.includes(me.pick(group)) : me.pick(group) === undefined);
      if (!distance) continue;
      const nearest = ascending([...group].map((other) => distance(me, other)))
        .filter(Number.isFinite)
        .slice(0, 3);
      const found = group.explore(me, -1, 3).map((hit) => hit.distance);
      assert.equal(found.length, nearest.length);
      near(found, nearest);
    }
    const { space: cells } = sim.world;
    const seen = times(cells.size, (cell) => cell).filter((cell) =>
      cell === me.cell
        ? inRange(me, me)
        : cells.contains(cell) && inRange(me, { cell, position: cells.positionOf(cell) }),
    );
    assert.deepEqual(ascending(me.perceptionField()), seen);
  }
}

export const straight = ({ position: [x0, y0] }, { position: [x1, y1] }) => Math.hypot(x1 - x0, y1 - y0);
const steps = fc.tuple(fc.constantFrom(hops, moore, vonNeumann), fc.nat(4)).map(([shape, count]) => shape(count));
export const ranges = fc.oneof(steps, fc.constantFrom(0, 0.6, 1, 2.2, 5.5, 99).map(circle));
export const inRangeBy = (range, hopsApart, distance) => (me, other) =>
  range.shape === "circle"
    ? distance(me, other) <= range.radius + 1e-9
    : hopsApart[me.cell][other.cell] <= range.radius;

export const EDGE_CHANGES = [
  (_, { space, random }) => space.edges().length && (random.pick(space.edges()).open = random.chance(0.5)),
  (_, { space, random }) => space.edges().length && (random.pick(space.edges()).length = random.int(0, 3)),
  (_, { space, random }) =>
    space.addEdge(
      ...random.sample(
        times(space.size, (cell) => cell),
        2,
      ),
      { oneWay: random.chance(0.5) },
    ),
];
