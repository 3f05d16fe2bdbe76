// A named, seeded chart of each kind. Those with `steps` are played first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { at, circle, grid, hexGrid, model, network, plane, readRaster, readVector, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { encode } from "fast-png";
import { assignmentsByTitle } from "../../dist/charts/colors/palette.js";
import { times } from "../support/checks.js";
import { box, collection, feature, folder } from "../support/files.js";
import { played } from "../support/picture.js";
import { experiments } from "./experiments.gallery.js";

const ELEVATION = "data/elevation.tif";

const epidemic = (space, people) =>
  (space ? model("Epidemic").space(space) : model("Epidemic"))
    .params({ catching: 0.3 })
    .agents("people", { state: "susceptible", age: 0, contacts: 0 }, (breed) =>
      breed
        .place(uniform(people))
        .init((me, { random }) => (me.age = random.int(1, 80)))
        .initSample(4, (me) => (me.state = "infected")),
    )
    .behavior("people", (me, { people, random, params }) => {
      if (space) me.wander();
      const other = me.pick(people);
      if (other?.state === "infected") me.contacts++;
      if (me.state === "infected" && random.chance(0.08)) me.state = "recovered";
      else if (me.state === "susceptible" && other?.state === "infected" && random.chance(3 * params.catching))
        me.state = "infected";
    })
    .measure({ states: ({ people }) => people.tally("state") });

const byState = (map) => map.agents("people", { color: "state" });

const districts = collection(
  ...times(12, (i) => {
    const [x, y] = [10 + (i % 4) / 10, 50 + Math.floor(i / 4) / 16];
    const holes = i === 5 ? [box(x + 0.01, y + 0.01, x + 0.03, y + 0.025)] : [];
    const properties = { name: `District ${i + 1}`, income: i === 7 ? null : 20000 + ((i * i * 1700) % 31000) };
    return feature("Polygon", [box(x, y, x + 0.1, y + 1 / 16), ...holes], properties);
  }),
);

const streets = collection(
  ...times(5, (i) => [
    feature(
      "LineString",
      times(5, (j) => [10 + j / 300, 50 + i / 600]),
      { oneway: i === 1 ? "yes" : "no" },
    ),
    feature(
      "LineString",
      times(5, (j) => [10 + i / 300, 50 + j / 600]),
    ),
  ]).flat(),
);

const runs = (count) => Promise.all(times(count, (i) => epidemic(grid(10, 10), 60).run({ steps: 25, seed: i + 1 })));

export const gallery = {
  ...experiments,

  async relief() {
    return { drawn: chart(await readRaster(ELEVATION), { relief: true }) };
  },

  async vector() {
    return { drawn: chart(await readVector("data/streams.geojson")) };
  },

  async categories() {
    const sim = await model("Belts")
      .space(grid(ELEVATION, { within: "data/county.geojson" }))
      .raster("elevation", (raster) => raster.from(ELEVATION))
      .raster("belt", (raster) =>
        raster.fill((cell, { elevation }) => Math.min(3, Math.floor(elevation.get(cell) / 220))),
      )
      .start();
    const style = { categories: { 1: "valley", 2: "slope", 3: "ridge" }, relief: "elevation" };
    return { drawn: chart(sim).map((map) => map.raster("belt", style)) };
  },

  async choropleth() {
    const sim = await model("Districts")
      .vector("districts", (vector) => vector.from(districts))
      .start();
    return { drawn: chart(sim).map((map) => map.vector("districts", { color: "income", scheme: "blues" })) };
  },

  async panels() {
    const sim = await epidemic(grid(12, 12), 150).clock({ start: "2024-03-01", step: 1, unit: "days" }).start();
    return { drawn: chart(sim).map(byState).lines().shares("states").histogram("people", "state"), steps: 20 };
  },

  async scatter() {
    const sim = await epidemic(grid(12, 12), 150).start();
    const drawn = chart(sim).scatter("people", "age", "contacts", { color: "state" }).phase("susceptible", "infected");
    return { drawn: drawn.histogram("people", "age"), steps: 30 };
  },

  async runs() {
    const [first, second] = await runs(2);
    return {
      drawn: chart({ first, second })
        .lines("infected")
        .phase("susceptible", "infected")
        .shares("susceptible", "infected", "recovered"),
    };
  },

  async replicates() {
    return { drawn: chart(await runs(14)).lines("infected") };
  },

  async flock() {
    const sim = await model("Flock")
      .space(plane(60, 40, { wrap: true }))
      .agents("birds", { heading: 0 }, (breed) =>
        breed.place(uniform(30)).init((me, { random }) => (me.heading = random.int(0, 120))),
      )
      .agents("hawks", { mass: 1, sex: "female" }, (breed) =>
        breed
          .place(uniform(6))
          .init((me, { random }) =>
            Object.assign(me, { mass: random.float(0.5, 2), sex: random.pick(["female", "male"]) }),
          ),
      )
      .behavior("birds", (me, { random }) => me.moveForward(1, (me.heading += random.int(-15, 15))))
      .start();
    return {
      drawn: chart(sim).map((map) => map.agents("birds", { trail: 9 }).agents("hawks", { size: "mass", shape: "sex" })),
      steps: 12,
    };
  },

  async hexagons() {
    const sim = await epidemic(hexGrid(12, 10), 70)
      .raster("food", (raster) => raster.fill((cell) => (cell === 50 ? NaN : (cell % 12) + cell / 12)))
      .start();
    return {
      drawn: chart(sim)
        .map((map) => byState(map.raster("food")))
        .map((map) => map.density("people")),
      steps: 3,
    };
  },

  async ring() {
    const sim = await epidemic(network.ring(16, 1, { directed: true }), 24).start();
    sim.world.space.edges()[3].open = false;
    return { drawn: chart(sim).map(), steps: 2 };
  },

  async smallWorld() {
    const sim = await epidemic(network.smallWorld(40, 4, 0.1), 30)
      .raster("wealth", (raster) => raster.fill((cell) => cell % 10))
      .start();
    return { drawn: chart(sim).map() };
  },

  async scaleFree() {
    return { drawn: chart(await epidemic(network.scaleFree(120, 1), 90).start()).map(byState), steps: 5 };
  },

  async regions() {
    const sim = await epidemic(network.fromPolygons(districts), 80)
      .raster("jobs", (raster) => raster.fill((cell) => (cell * 7) % 12))
      .start();
    sim.world.space.edges()[0].open = false;
    return { drawn: chart(sim).map(), steps: 2 };
  },

  async streets() {
    const sim = await model("Traffic")
      .space(network.fromLines(streets, { oneWay: "oneway" }))
      .agents("cars", { goal: 0 }, (breed) =>
        breed.place(uniform(25)).init((me, { random }) => (me.goal = random.int(0, 24))),
      )
      .behavior("cars", (me) => me.travelTo(me.goal, 14))
      .event(({ space }) => (space.edges()[20].open = false))
      .start();
    return { drawn: chart(sim), steps: 6 };
  },

  async links() {
    const sim = await model("Friends")
      .space(plane(30, 20))
      .agents("people", {}, (breed) => breed.place(uniform(40)).sees(circle(5)))
      .links("follows", "people", (links) => links.directed())
      .behavior("people", (me, { people, follows }) => me.count(people) > 0 && follows.add(me, me.pick(people)))
      .start();
    return { drawn: chart(sim), steps: 2 };
  },

  async contacts() {
    const sim = await epidemic(undefined, 60)
      .links("friends", "people", (links) => links.from(network.random(60, 3)))
      .start();
    return { drawn: chart(sim), steps: 8 };
  },

  async crowd() {
    const sim = await model("Crowd")
      .space(grid(160, 140))
      .agents("people", { side: "" }, (breed) =>
        breed.place(uniform(21000)).init((me, { random }) => (me.side = random.chance(me.x / 160) ? "east" : "west")),
      )
      .agents("guides", {}, (breed) => breed.place(at([80, 70], 2)))
      .start();
    return {
      drawn: chart(sim)
        .map()
        .map((map) => map.agents("people", { color: "side" })),
    };
  },

  async colors() {
    const sim = await model("Colours")
      .space(grid(16, 5))
      .raster("change", (raster) => raster.fill((cell) => (cell % 16) - 4))
      .agents("birds", { color: "" }, (breed) =>
        breed.place(uniform(40)).init((me) => (me.color = me.y > 0 ? `hsl(${22.5 * me.x}, 80%, 50%)` : "")),
      )
      .start();
    return { drawn: chart(sim).map((map) => map.raster("change", { scheme: "redblue" }).agents("birds")) };
  },

  async styles() {
    const ground = join(folder, "ground.png");
    writeFileSync(ground, encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(230, 240, 220) }));
    const sim = await epidemic(grid(8, 6), 6).links("ties", "people").start();
    const [a, b, c] = sim.world.people;
    sim.world.ties.add(a, b, 1);
    sim.world.ties.add(b, c, 100);
    const drawn = chart(sim)
      .map((map) =>
        map
          .picture(ground, { credit: "© Us" })
          .agents("people", { shape: "cell", color: "age", log: true, title: "Age" })
          .links("ties", { color: "weight" })
          .agents("people", { diameter: "contacts", color: "#0002", where: ({ age }) => age > 40 })
          .agents("people", {
            shape: "state",
            shapes: { infected: "person" },
            color: "state",
            label: "age",
            pen: true,
          }),
      )
      .vegaLite({ width: 240 })
      .spaceTime("people")
      .lines("infected")
      .log("x", "y")
      .histogram("infected")
      .log("x", "y");
    return { drawn, steps: 3 };
  },

  async settings() {
    const drawn = chart(await epidemic(grid(12, 8), 80).start())
      .vegaLite({ title: "An outbreak", config: { axis: { grid: false } } })
      .map((map) => byState(map).vegaLite({ mark: { opacity: 0.7 }, encoding: { color: { title: "Health" } } }))
      .vegaLite({ width: 300, encoding: { x: { axis: null }, y: { axis: null } } })
      .lines("infected")
      .vegaLite({
        title: "Cases",
        mark: { interpolate: "step" },
        layer: [{ data: { values: [{}] }, mark: { type: "rule", strokeDash: [4, 4] }, encoding: { y: { datum: 10 } } }],
      });
    return { drawn, steps: 15 };
  },
};

export async function specOf(name) {
  assignmentsByTitle.clear();
  const { drawn, steps } = await gallery[name]();
  return steps ? played(drawn, steps) : drawn.spec();
}
