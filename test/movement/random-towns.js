// A random town with random trips, which must all end with no overlap, and go on alike from a branch.
import assert from "node:assert/strict";
import { randomOf, street, town, watchBodies, withTrips } from "./roads.js";

export async function tryRandomTown(seed, count) {
  const { unit, pick } = randomOf(seed);
  const size = pick([3, 4, 5]);
  const [xs, ys] = [0, 1].map(() => {
    let sum = 0;
    return Array.from({ length: size }, () => (sum += pick([12, 40, 100, 250])));
  });
  const nodes = xs.map((x) => ys.map((y) => [x + 4 * unit(), y + 4 * unit()]));
  const features = [];
  for (let i = 0; i < size; i++)
    for (let j = 0; j + 1 < size; j++)
      for (const [a, b] of [
        [nodes[i][j], nodes[i][j + 1]],
        [nodes[j][i], nodes[j + 1][i]],
      ]) {
        // The rim is two-way, and inner streets run through, so every junction can reach every other.
        const oneway = i > 0 && i < size - 1 && (seed + i) % 3 === 0 ? "yes" : "no";
        const tags = { highway: pick(["primary", "residential", "residential"]), maxspeed: pick([30, 50, 70]) };
        const middle = [(a[0] + b[0]) / 2 + unit(), (a[1] + b[1]) / 2 + unit()];
        features.push(street([a, middle, b], { ...tags, oneway, lanes: pick([2, 2, 4]) }));
      }
  const anywhere = () => {
    const [a, b] = pick(features).geometry.coordinates;
    const share = pick([0, unit(), unit()]);
    return [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
  };
  const drivers = [{}, {}, { by: "traffic" }, { length: 12, maxSpeed: 40 }, { length: 1.8, minGap: 0.5, maxSpeed: 18 }];
  const trips = Array.from({ length: count }, (_, i) => ({
    ...{ from: anywhere(), to: anywhere(), at: 1 + Math.floor(120 * unit()) },
    options: pick(drivers),
    isGiven: i % 4 === 0,
  }));
  const options = { keep: pick(["left", "right"]), step: pick([0.25, 0.5, 1]) };
  const closing = Math.floor(unit() * 2 * features.length);
  const sim = await withTrips(town(features, { ...options, signals: nodes.flat().filter(() => unit() < 0.2) }), trips)
    .event(({ space, clock }) => (space.edges()[closing].open = clock.tick % 200 < 70 || clock.tick % 200 > 150))
    .start({ seed });
  const { cars, clock } = sim.world;
  const watch = watchBodies(sim.world, (me) => trips[me.number].options.length ?? 5, 70 / 3.6 + 1e-6);
  const branchAt = 60 + Math.floor(100 * unit());
  let branch;
  while (clock.tick < 200 || cars.count((me) => !me.took) > 0) {
    assert.ok(clock.tick < 100 * count, `${cars.count((me) => !me.took)} cars are still on their way`);
    if (clock.tick === branchAt) branch = await sim.branch();
    sim.step();
    watch();
    if (clock.tick !== branchAt + 40) continue;
    await branch.run(40);
    assert.equal(branch.digest(), sim.digest());
  }
  for (const me of cars) assert.ok(sim.world.space.distance(me, trips[me.number].to) < 2e-3);
  return { ticks: clock.tick, gridlocks: sim.world.road.gridlocks };
}
