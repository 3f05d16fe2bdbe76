// The examples, a model on a map, and all else that leans on the host. Each gives what must be the same everywhere.
import { grid, inside, model, moore, plane, recordOf, sweep, uniform } from "biotope";
import * as examples from "biotope/examples";

const ring = [-84.2, 36.3, -84.17, 36.3, -84.18, 36.33, -84.2, 36.3];
const park = { type: "Polygon", coordinates: [[0, 2, 4, 6].map((i) => ring.slice(i, i + 2))] };
const metres = [750_000, 4_020_000, 756_000, 4_020_000, 756_000, 4_026_000, 750_000, 4_026_000, 750_000, 4_020_000];
const district = { type: "Polygon", coordinates: [[0, 2, 4, 6, 8].map((i) => metres.slice(i, i + 2))] };

const onMap = model("Park")
  .space(plane(district, { crs: "EPSG:32616", cellSize: 200 }))
  .vector("park", (vector) => vector.from(park))
  .agents("deer", { steps: 0 }, (breed) => breed.place((world) => inside(40, world.park)))
  .behavior("deer", (me, { random }) => {
    me.moveBy(random.normal(0, 10), random.normal(0, 10));
    me.steps++;
  });

/** It has what Biotope compiles from text where it can, and a class of Biotope's own in its state. */
const mixed = model("Mixed")
  .params({ gain: 1 })
  .space(grid(40, 40))
  .raster("timer", (raster) => raster.fill((cell) => cell % 7))
  .total("eaten")
  .agents("cows", { meals: [], name: "é🐄", hour: 0 }, (breed) => breed.place(uniform(50)).moves(moore(1)))
  .behavior("cows", (me, { timer, eaten, params }) => {
    me.wander();
    me.meals.push(timer.at(me));
    me.hour = new Date(2030, 0, 1, me.meals.length).getTime();
    eaten.add(params.gain);
    if (me.meals.length === 3 && me.id % 5 === 0) me.spawn();
  })
  .event(({ timer }) => timer.update((value) => (value > 0 ? value - 1 : 6)))
  .measure({ eaten: ({ eaten }) => eaten.value, twice: ({ timer }) => timer.map((value) => 2 * value).stats().sum });

/** Not objects(), for which Arquero makes code from text. */
const columnsOf = (table) => table.columnNames().map((name) => [name, ...table.array(name)]);

export async function results() {
  // A known fault: in Node, loading Turf draws from the stream of the first run that places agents in a polygon.
  await onMap.start();
  const found = {};
  for (const [name, each] of Object.entries({ ...examples, onMap, mixed, tiled: examples.life.tiled() })) {
    const { digest, table } = await each.run({ steps: 5, seed: 2 });
    found[name] = [digest, columnsOf(table)];
  }
  const parent = await mixed.start();
  await parent.run(4);
  const branch = await parent.branch();
  branch.step();
  found.branch = [branch.digest(), columnsOf(branch.table())];
  found.sweep = columnsOf(
    await sweep(mixed)
      .vary({ gain: [1, 2] })
      .run({ steps: 3, workers: 1 }),
  );
  return found;
}

export async function refusals() {
  const sim = await mixed.start();
  const attempts = [() => recordOf(sim), () => mixed.tiled().start({ workers: 2 }), () => sim.run("ten")];
  return Promise.all(
    attempts.map((attempt) =>
      attempt().then(
        () => "allowed",
        (error) => error.message,
      ),
    ),
  );
}
