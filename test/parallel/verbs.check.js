// The callbacks here draw random numbers, so a run differs as soon as one is called in another order or once too often.
import assert from "node:assert/strict";
import { join } from "node:path";
import { circle, cone, grid, hexGrid, hops, model, moore, network, plane, readVector, uniform } from "biotope";
import { times } from "../support/checks.js";
import { box, collection, feature, folder, writeJson } from "../support/files.js";

const SIDE = 80;
const within = collection(feature("Polygon", [box(0.3, 0.3, 78.3, 78.3), box(30.4, 36.4, 37.4, 43.4)]));
const streets = times(45, (i) => [times(45, (j) => [i, j]), times(45, (j) => [j, i])]).flat();
const wells = collection(...times(200, (i) => feature("Point", [(i * 7.3) % 44, (i * 3.1) % 44])));

const SPACES = {
  grid: () => [grid(SIDE, SIDE, { wrap: true }), moore(2), moore(4)],
  "crowded grid": () => [grid(SIDE, SIDE, { capacity: 2, adjacency: 4 }), moore(2), moore(4)],
  hexagons: () => [hexGrid(SIDE, SIDE), hops(3), hops(5)],
  plane: () => [plane(SIDE, SIDE, { wrap: true }), circle(2), circle(4)],
  "fenced plane": (fence) => [plane(SIDE, SIDE, { within: fence }), circle(2), circle(4)],
  ring: () => [network.ring(4000, 2), hops(2), hops(4)],
  streets: () => [
    network.fromLines(collection(...streets.map((line) => feature("LineString", line))), { crs: "none" }),
    circle(2),
    circle(4),
  ],
};

const coin = (random) => () => random.chance(0.7);
const hashOf = (numbers) => numbers.reduce((hash, number) => (3 * hash + number) % 1009, 0);

const DEEDS = {
  queries(me, { ants, random }) {
    const some = ants.where(coin(random));
    me.seen = hashOf([
      ...me.neighbors(ants, coin(random)).map(({ id }) => id),
      ...me.neighbors(some, circle(1.5).where(coin(random))).map(({ id }) => id),
      ...me.neighbors(ants, cone(2, 120)).map(({ id }) => id),
      ...me.perceptionField(circle(2).where(coin(random))),
      me.count(some, hops(1)),
      me.pick(ants, coin(random))?.id ?? 0,
    ]);
    me.eachNeighbor(some, (other, dx, dy) => (me.seen += random.float() * (dx - dy)));
    me.wander();
  },
  explore(me, { ants, grass, wells, random }) {
    me.seen = hashOf([
      ...ants.explore(me, 2, 2, coin(random)).map(({ agent }) => agent.id),
      ...ants.explore(me, 2).map(({ agent }) => agent.id),
      ...grass.explore(me, 2, 3, coin(random)).map(({ cell, value }) => cell + value),
      ...wells.explore(me, -1, 2, coin(random)).map(({ distance }) => distance),
    ]);
    me.wander();
  },
  moves(me, { random, space }) {
    const cells = me.mobilityField(circle(1.2).where(coin(random)));
    me.goal ??= random.pick(me.perceptionField());
    if (me.id % 4 === 0) me.goal = me.travelTo(me.goal, 1) ? undefined : me.goal;
    else if (me.id % 4 === 1) me.moveTowards(me.goal, 1);
    else if (me.id % 4 === 2) me.moveToEmpty();
    else if (cells.length > 0) me.moveTo(random.pick(cells));
    me.seen = space.distance(me, 0);
  },
  strides(me, { grass, space, random }) {
    const ahead = grass.explore(me, 1.5, 1, (height) => height > 0.3)[0] ?? me;
    if (me.id % 3 === 0 || space.edges) me.moveTowards(ahead, 0.4);
    else me.moveForward(0.7);
    me.seen += grass.reduce(me, 0.3) + grass.reduce(ahead, 0.2);
    if (random.chance(0.05) && !space.occupancy.limited) me.spawn();
  },
  // Its breed's range of moves has a test.
  choosy(me, { random, space }) {
    me.goal ??= random.pick(me.perceptionField());
    const by = space.edges && (({ length }) => length + random.float());
    if (me.id % 3 === 0) me.goal = me.travelTo(me.goal, 1, { by }) ? undefined : me.goal;
    else if (me.id % 3 === 1) me.moveToEmpty();
    else me.wander();
  },
};

function modelOf([space, moves, sees], deed, order, wells) {
  return model("verbs")
    .space(space)
    .raster("grass", (raster) => raster.fill((_, { random }) => random.float()))
    .vector("wells", (vector) => vector.from(wells))
    .agents("ants", { seen: 0, heading: 0, goal: undefined }, (breed) =>
      breed
        .place(uniform(900))
        .moves(deed === DEEDS.choosy ? moves.where((cell, from) => (cell + 2 * from) % 7 > 0) : moves)
        .sees(sees)
        .init((me, { random }) => (me.heading = random.float(0, 360))),
    )
    .behavior("ants", deed, { order })
    .event(({ wells, random }) => {
      for (const well of wells.features.slice(0, 15)) wells.move(well, [random.float(1, 40), random.float(1, 40)]);
    })
    .measure({ some: ({ ants, random }) => ants.count(coin(random)) });
}

suite("callbacks that draw random numbers", () => {
  let fence, points;
  suiteSetup(async () => {
    const read = (json) => readVector(writeJson(json), { crs: "none" });
    [fence, points] = [await read(within), await read(wells)];
  });

  for (const [kind, space] of Object.entries(SPACES))
    for (const [name, deed] of Object.entries(DEEDS))
      test(`${name} on ${kind}: the same after a checkpoint, when watched, and on three workers`, async () => {
        for (const order of ["shuffled", "simultaneous"]) {
          const plain = modelOf(space(fence), deed, order, points);
          for (const made of [plain, plain.tiled()]) {
            const { digest } = await made.run({ steps: 4 });
            const sim = await made.start();
            await sim.run(2);
            await sim.save(join(folder, "verbs.biotope"));
            for (const { agent } of sim.world.ants.explore(0, -1, 50)) agent.neighbors(sim.world.ants, circle(1));
            const others = [sim, await made.load(join(folder, "verbs.biotope"))];
            for (const other of others) await other.run(2);
            if (made !== plain) assert.equal((await made.run({ steps: 4, workers: 3 })).digest, digest, order);
            for (const other of others) assert.equal(other.digest(), digest, order);
          }
        }
      });
});
