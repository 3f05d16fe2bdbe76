// The memory of agents, and routes beside networkx. Needs Debian's python3-networkx.
// Usage: node --expose-gc bench/agents.js [memory] [routes]
import { execFileSync } from "node:child_process";
import { grid, model, network, plane, uniform } from "biotope";

const asked = (part) => process.argv.length === 2 || process.argv.includes(part);

async function bytesInUse() {
  for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 20, globalThis.gc()));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function bytesPerAgent(space, count) {
  const before = await bytesInUse();
  const sim = await model("memory")
    .space(space)
    .agents("ants", { age: 0, energy: 0.5 }, (breed) => breed.place(uniform(count)))
    .behavior("ants", (me, { ants, random }) => {
      me.wander();
      me.age += random.float();
      me.energy += me.pick(ants) ? 0.25 : 0.5;
    })
    .start();
  await sim.run(2);
  return +(((await bytesInUse()) - before) / sim.world.ants.size).toFixed(1);
}

async function turnover() {
  const sim = await model("turnover")
    .space(plane(100, 100))
    .agents("ants", { age: 0 }, (breed) => breed.place(uniform(10000)))
    .group("club", "ants")
    .links("knows", "ants")
    .behavior("ants", (me, { ants, club, knows }) => {
      club.add(me);
      const other = me.pick(ants) ?? me;
      knows.add(me.spawn(), other);
      me.die();
    })
    .start();
  const rows = {};
  for (const millions of [1, 2, 3]) {
    await sim.run(100);
    rows[`${millions} million births and deaths`] = { MB: +((await bytesInUse()) / 1e6).toFixed(1) };
  }
  return rows;
}

const NETWORKX = `
import json, sys, time, networkx
edges, pairs = json.load(sys.stdin)
graph = networkx.DiGraph()
graph.add_weighted_edges_from(edges)
def timed(search):
    began = time.perf_counter()
    lengths = [search(graph, a, b)[0] for a, b in pairs]
    return [1000 * (time.perf_counter() - began) / len(pairs), sum(lengths)]
print(json.dumps(min(timed(networkx.single_source_dijkstra), timed(networkx.bidirectional_dijkstra))))`;

/** Bent blocks in degrees, with a tenth of the streets missing and a tenth one-way. */
async function routes(side) {
  const { random } = (await model("draws").start()).world;
  const points = Array.from({ length: side * side }, (_, i) => [
    10 + 0.0015 * ((i % side) + random.float(0, 0.6)),
    53 + 0.001 * (Math.floor(i / side) + random.float(0, 0.6)),
  ]);
  const features = points
    .flatMap((_, i) => [...((i + 1) % side ? [[i, i + 1]] : []), ...(points[i + side] ? [[i, i + side]] : [])])
    .filter(() => random.chance(0.9))
    .map((ends) => ({
      type: "Feature",
      geometry: { type: "LineString", coordinates: random.shuffle(ends).map((end) => points[end]) },
      properties: { oneway: random.chance(0.1) },
    }));
  const town = model("town").space(network.fromLines({ type: "FeatureCollection", features }, { connected: true }));
  let began = performance.now();
  const { space } = (await town.start()).world;
  const building = performance.now() - began;
  const rows = {};
  const arcs = space
    .edges()
    .flatMap(({ from, to, length, oneWay }) => [[from, to, length], ...(oneWay ? [] : [[to, from, length]])]);
  const corner = (i) => space.cellAt(points.at(i));
  const kinds = {
    across: Array.from({ length: 10 }, (_, i) => [corner(i), corner(-1 - i)]),
    random: Array.from({ length: 30 }, () => [0, 1].map(() => random.int(0, space.size - 1))),
  };
  for (const [kind, pairs] of Object.entries(kinds)) {
    began = performance.now();
    const total = pairs.reduce((sum, [from, to]) => sum + space.route(from, to).length, 0);
    const ms = (performance.now() - began) / pairs.length;
    const [theirs, theirTotal] = JSON.parse(
      execFileSync("/usr/bin/python3", ["-c", NETWORKX], { input: JSON.stringify([arcs, pairs]) }),
    );
    if (Math.abs(total / theirTotal - 1) > 1e-9)
      throw new Error(`The lengths sum to ${total}, and networkx's to ${theirTotal}.`);
    rows[`${space.size} junctions, ${kind}`] = {
      "building, ms": Math.round(building),
      "a route, ms": +ms.toFixed(2),
      "networkx, ms": +theirs.toFixed(1),
      "times faster": +(theirs / ms).toFixed(1),
    };
  }
  return rows;
}

if (asked("memory")) {
  const rows = {};
  for (const shape of [grid, plane]) rows[shape.name] = { "bytes an agent": await bytesPerAgent(shape(500, 500), 1e6) };
  console.table(rows);
  console.table(await turnover());
}
if (asked("routes")) console.table({ ...(await routes(100)), ...(await routes(320)) });
