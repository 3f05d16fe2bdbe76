// Random small models that use everything that crosses a seam.
import assert from "node:assert/strict";
import fc from "fast-check";
import { at, circle, grid, hexGrid, hops, model, moore, network, plane, uniform } from "biotope";
import { times } from "../support/checks.js";
import { collection, feature } from "../support/files.js";

const line = (points) => feature("LineString", points);
const blocks = times(50, (i) => [line(times(50, (j) => [i, j])), line(times(50, (j) => [j, i]))]).flat();

const SPACES = {
  grid: (width, height, wrap) => [grid(width, height, { wrap }), moore(1), moore(2)],
  crowded: (width, height, wrap) => [grid(width, height, { wrap, capacity: 2 }), moore(2), moore(1)],
  hexagons: (width, height, wrap) => [hexGrid(width, height & ~1, { wrap }), hops(1), hops(2)],
  plane: (width, height, wrap) => [plane(width, height, { wrap }), circle(1), circle(4)],
  ring: (width, height) => [network.ring((width * height) >> 1, 2), hops(2), hops(1)],
  clustered: (width) => [network.clustered(30 * width, 3), hops(1), hops(1)],
  streets: () => [network.fromLines(collection(...blocks), { crs: "none" }), circle(1.5), circle(1.5)],
};

const [CALM, CROSS] = [{ name: "calm" }, { name: "cross" }].map(Object.freeze);

class Purse {
  coins = [1];
  get worth() {
    return this.coins.reduce((sum, coin) => sum + coin, 0);
  }
}

function graze(me, { grass, scent, eaten, random, clans, params }) {
  me.wander();
  const meal = grass.reduce(me.cell, 0.7);
  me.energy += meal - 0.3;
  eaten.add(meal);
  const cells = me.perceptionField();
  grass.increase(random.pick(cells), 0.01 * me.count(me.breed));
  // It is kept as bytes until one of these does not fit, which on several workers is at different times.
  scent.set(random.pick(cells), random.chance(0.001) ? 300.5 : scent.get(me.cell) + 3);
  me.clan ??= random.pick(clans.list);
  me.purse.coins.push(me.clan.luck);
  if (me.purse.coins.length > 3) me.purse.coins.shift();
  if (random.chance(0.1)) me.narrow({ sees: hops(0) });
  if (random.chance(0.001)) me.narrow({ moves: hops(0) });
  if (me.energy < 0) me.die();
  else if (params.breeds && random.chance(0.2)) me.spawn({ energy: 1 });
}

function hunt(me, { deer, wolves, marked, random, params, space }) {
  if (params.travels) me.travelTo((me.goal ??= random.int(0, space.size - 1)), 1);
  else if (random.chance(0.2)) me.moveToEmpty();
  else me.wander();
  me.seen = deer.size + me.neighbors(marked).length;
  me.eachNeighbor(deer, (other, dx) => (me.seen += dx * other.purse.worth));
  const prey = me.pick(deer, (other) => other.mood === CALM);
  if (!prey || params.order === "simultaneous") return;
  prey.mood = CROSS;
  prey.energy -= 0.25;
  marked.add(prey);
  if (random.chance(0.3)) prey.die();
  if (params.breeds && random.chance(0.1)) wolves.build(at(me.cell));
}

/** Hares have only numbers, so a worker that has borrowed one sends it back only if it has changed. */
function jostle(me, { hares, random, params }) {
  me.wander();
  const other = me.pick(hares);
  if (!other || params.order === "simultaneous") return;
  if (random.chance(0.3)) other.pushed = other.pushed === 0 && random.chance(0.5) ? -0 : other.pushed + 1;
  else if (random.chance(0.1)) other.narrow({ moves: hops(0) });
  else if (random.chance(0.12)) other.die();
}

export function zoo({ kind, width, height, wrap, order, extras }) {
  const [space, moves, sees] = SPACES[kind](width, height, wrap);
  const params = { order, breeds: kind !== "crowded", travels: extras.includes("travel") && kind !== "clustered" };
  const has = (extra) => extras.includes(extra);
  let made = model("Zoo")
    .params(params)
    .space(space)
    .total("eaten")
    .layer("clans", { list: [{ luck: 1 }, { luck: 2 }] }, (layer) => layer.tick(({ list }) => (list[0].luck += 0.5)))
    .raster("grass", (raster) =>
      raster
        .fill((_, { random }) => random.float())
        .postTick((grass, { random }) => grass.update((now) => now + random.float(0, 0.1))),
    )
    .raster("scent", (raster) => raster.fill(0).preTick((scent) => scent.update((now) => (now > 0 ? now - 1 : 0))))
    .agents("deer", { energy: 0, mood: undefined, clan: undefined, purse: new Purse() }, (breed) =>
      breed
        .place(({ space }) => uniform(Math.min(1200, space.size >> 2)))
        .moves(moves)
        .sees(sees)
        .init((me, { random, deer }) => ([me.energy, me.mood] = [random.float(0, 2) + me.count(deer), CALM])),
    )
    .agents("wolves", { seen: 0, goal: undefined }, (breed) => breed.place(uniform(250)).moves(moves).sees(sees))
    .agents("hares", { pushed: 0 }, (breed) =>
      breed
        .place(({ space }) => uniform(Math.min(2500, space.size >> 2)))
        .moves(moves)
        .sees(sees),
    )
    .group("marked", "deer")
    .behavior("deer", graze, { order })
    .behavior("wolves", hunt, { order })
    .behavior("hares", jostle, { order })
    .measure({
      deer: ({ deer }) => deer.size,
      marked: ({ marked }) => marked.size,
      energy: ({ deer }) => deer.where((me) => me.mood === CALM).mean((me) => me.energy),
      company: ({ wolves, deer }) => wolves.sum((me) => me.count(deer)),
      grass: ({ grass }) => grass.stats().sum,
      eaten: ({ eaten }) => eaten.value,
      few: ({ deer }) => deer.where((me) => me.id % 500 === 0).tally("energy"),
    });
  if (has("smooth"))
    made = made.event(({ grass, space }) =>
      grass.update((now, cell) => (now + grass.get(space.adjacent(cell)[0] ?? cell)) / 2),
    );
  if (has("mirror"))
    made = made.event(({ grass, space }) => grass.update((_, cell) => grass.get(space.size - 1 - cell)), { every: 2 });
  if (has("diffuse")) made = made.event(({ grass }) => grass.diffuse(0.2));
  if (has("cull"))
    made = made.event(({ deer, random }) => random.sample(deer, 20).forEach((me) => me.die()), { every: 3 });
  if (has("arrive"))
    made = made.event(
      ({ wolves }) => {
        wolves.build(uniform(5));
        for (const me of wolves.build(uniform(2))) me.seen = -1;
      },
      { every: 4 },
    );
  if (has("oldest"))
    made = made.measure({
      oldest({ deer }) {
        let oldest = Infinity;
        deer.count((me) => (oldest = Math.min(oldest, me.id)));
        return oldest;
      },
    });
  return made.tiled();
}

/** Tall enough for workers to have rows of tiles that are far from any border. */
export const TALL = {
  width: fc.integer({ min: 64, max: 100 }),
  height: fc.integer({ min: 300, max: 450 }),
  workers: fc.integer({ min: 2, max: 3 }),
};

/** `kinds` of space are each tried so many times. */
export async function compareWithOneWorker(kinds, numRuns, shapes = {}) {
  const arbitraries = {
    width: fc.integer({ min: 64, max: 170 }),
    height: fc.integer({ min: 64, max: 135 }),
    wrap: fc.boolean(),
    order: fc.constantFrom("shuffled", "shuffled", "fixed", "simultaneous"),
    extras: fc.subarray(["travel", "smooth", "mirror", "diffuse", "cull", "arrive", "oldest"]),
    workers: fc.integer({ min: 2, max: 5 }),
    seed: fc.nat(),
    ...shapes,
  };
  const check = async ({ workers, seed, ...shape }) => {
    const [alone, split] = [
      await zoo(shape).run({ seed, steps: 8 }),
      await zoo(shape).run({ seed, steps: 8, workers }),
    ];
    assert.ok(alone.table.get("deer", 8) > 100);
    assert.deepEqual(split.table.objects(), alone.table.objects());
    assert.equal(split.digest, alone.digest);
  };
  for (const [seed, kind] of kinds.entries())
    await fc.assert(fc.asyncProperty(fc.record({ ...arbitraries, kind: fc.constant(kind) }), check), {
      seed,
      numRuns,
      endOnFailure: true,
    });
}

export const KINDS = Object.keys(SPACES);
