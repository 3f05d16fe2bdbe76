// Small street networks, and a watch over vehicles that uses only what a model can see.
import assert from "node:assert/strict";
import { at, model, network } from "biotope";
import { traffic } from "biotope/movement";

export const SECONDS = { start: "2024-03-04T08:00", step: 1, unit: "seconds" };

export const street = (coordinates, properties = {}) => ({
  type: "Feature",
  properties: { maxspeed: 50, ...properties },
  geometry: { type: "LineString", coordinates },
});

export const lines = (features) => ({ type: "FeatureCollection", features });

export const town = (features, options, clock = SECONDS) =>
  model("town")
    .space(network.fromLines(lines(features), { crs: "none" }))
    .clock(clock)
    .use(traffic("road", options));

/** `tagsOf(from, to)` gives each block's side its tags. */
export function streetGrid(size, block, tagsOf = () => ({})) {
  const features = [];
  for (let i = 0; i < size; i++)
    for (let j = 0; j + 1 < size; j++)
      for (const turn of [(x, y) => [x * block, y * block], (x, y) => [y * block, x * block]]) {
        const ends = [turn(i, j), turn(i, j + 1)];
        features.push(street(ends, tagsOf(...ends)));
      }
  return features;
}

/** Each trip is `{ from, to, at, options }`, and `isGiven` for one that is given its route. Once it has arrived, its `took` has the road's totals. */
export function withTrips(part, trips) {
  return part
    .agents("cars", { number: 0, took: null })
    .event(({ cars, clock, space }) =>
      trips.forEach(({ from, at: tick = 1 }, number) => {
        if (tick === clock.tick) cars.build(at(from), () => ({ number }))[0].moveTo(space.nearest(from));
      }),
    )
    .behavior("cars", (me, { road, space }) => {
      const { to, options, isGiven } = trips[me.number];
      const edges = isGiven && !road.trip(me) ? space.route(me, to)?.edges : undefined;
      if (!me.took && road.drive(me, to, edges?.length > 0 ? { ...options, route: edges } : options))
        me.took = road.trip(me);
    });
}

export const tripsOf = ({ cars }) => [...cars].sort((a, b) => a.number - b.number).map((me) => me.took);

/** Gives a function to call after each tick, which fails where two bodies overlap in a lane or a vehicle jumps. */
export function watchBodies({ road, cars, space }, lengthOf, mostStep) {
  const trails = new Map();
  const along = (me, edge) => space.distance(edge.from, me.position);
  return () => {
    const lanes = new Map();
    for (const me of cars) {
      const last = trails.get(me);
      if (last) assert.ok(space.distance(last.position, me.position) <= mostStep, `car ${me.id} has jumped`);
      const edge = road.edge(me);
      const trail = { position: me.position, edge, lane: road.lane(me), sign: 0, metres: road.trip(me)?.metres };
      trails.set(me, trail);
      if (!edge || !last?.edge) continue;
      const offset = along(me, edge);
      const moved = last.edge === edge ? offset - along(last, edge) : NaN;
      // Otherwise it has changed edges, or turned round at the end of this one.
      if (Math.abs(Math.abs(moved) - (trail.metres - last.metres)) < 1e-4) trail.sign = Math.sign(moved) || last.sign;
      if (trail.sign === 0 || trail.sign !== last.sign) continue;
      const key = `${edge.from} ${edge.to} ${trail.sign} ${trail.lane}`;
      lanes.set(key, [...(lanes.get(key) ?? []), { me, front: offset * trail.sign }]);
    }
    for (const bodies of lanes.values())
      bodies
        .sort((a, b) => b.front - a.front)
        .reduce((ahead, behind) => {
          const gap = ahead.front - lengthOf(ahead.me) - behind.front;
          assert.ok(
            gap > -1e-6,
            `cars ${ahead.me.id} and ${behind.me.id} overlap by ${-gap} m at ${behind.me.position}`,
          );
          return behind;
        });
  };
}

export function randomOf(seed) {
  let state = seed * 7919 + 13;
  const unit = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let i = 0; i < 5; i++) unit();
  return { unit, pick: (list) => list[Math.floor(unit() * list.length)] };
}
