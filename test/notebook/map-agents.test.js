// Maps of agents.
import assert from "node:assert/strict";
import { at, grid, hexGrid, model, network, plane, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { box, collection, feature } from "../support/files.js";
import { agentMarks, mapPixels, marksOf } from "../support/picture.js";

const WHITE = [255, 255, 255];
const RED = [255, 0, 0];
const BLUE_TO_RED = { scheme: ["blue", "red"] };

/** The paths of each mark of lines, in pixels. */
const strokesOf = async (spec, tick) =>
  (await marksOf(spec, "shape", tick)).flatMap(({ datum, strokeDash }) =>
    datum.geometry ? [{ paths: datum.geometry.coordinates, strokeDash }] : [],
  );

suite("agents on maps", () => {
  test("on hexagons, a raster, density and an agent fill the same cell, out to its corners", async () => {
    const sim = await model("honey")
      .space(hexGrid(4, 4))
      .raster("honey", (raster) => raster.fill((cell) => Number(cell === 6)))
      .agents("bees", {}, (breed) => breed.place(at(6)))
      .start();
    const row = Math.sqrt(3) / 2;
    const [width, height] = [4.5, (4 + 1 / 3) * row];
    for (const layer of [(map) => map.raster("honey", BLUE_TO_RED), (map) => map.density("bees", BLUE_TO_RED)]) {
      const { aspect, colorAt } = await mapPixels(
        chart(sim).map((map) => layer(map).agents("bees", { color: "lime" })),
      );
      const off = (east, north) => String(colorAt((3 + east) / width, ((5 / 3) * row + north) / height));
      near(aspect, width / height, 0.01);
      assert.deepEqual([off(0, 0), off(0, 0.52), off(0.45, 0.2)], ["0,255,0", "255,0,0", "255,0,0"]);
      assert.ok(![off(0.42, 0.42), off(-0.56, 0)].includes("255,0,0"));
    }
  });

  test("agents who share a cell or a node all show, inside it, whatever their breeds", async () => {
    const squares = collection(...times(4, (i) => feature("Polygon", [box(i, 0, i + 1, 1)])));
    for (const space of [grid(4, 4), hexGrid(4, 4), network.ring(6), network.fromPolygons(squares)]) {
      const sim = await model("party")
        .space(space)
        .agents(["hosts", "guests"], {}, (breed) => breed.place(at(1, 1)).place(at(2, 6)))
        .start();
      const marks = await agentMarks(await chart(sim).spec());
      assert.equal(marks.length, 14);
      const cells = new Map([...sim.world.hosts, ...sim.world.guests].map(({ id, cell }) => [id, cell]));
      for (const { x, y, size, datum } of marks) {
        assert.equal(sim.world.space.cellAt([datum.x, datum.y]), cells.get(datum.id));
        assert.equal(marks.filter((other) => Math.hypot(other.x - x, other.y - y) < Math.sqrt(size) / 2).length, 1);
      }
    }
  });

  test("a plain map colours a lone breed by its state, but not by names, nor two breeds", async () => {
    const fillsOf = async (names, fields, init) => {
      const town = model("Town")
        .space(grid(9, 9))
        .agents(names, fields, (breed) => breed.place(uniform(20)).init(init));
      return new Set((await agentMarks(await chart(await town.start()).spec())).map(({ fill }) => fill)).size;
    };
    const inThree = (me) => (me.state = ["well", "ill", "immune"][me.id % 3]);
    assert.equal(await fillsOf("people", { age: 0, state: "well" }, inThree), 3);
    assert.equal(await fillsOf(["cats", "dogs"], { state: "well" }, inThree), 2);
    assert.equal(await fillsOf("people", { state: "" }, inThree), 1);
    assert.equal(await fillsOf("people", { name: "Ada" }, (me) => (me.name += me.id)), 1);
  });

  test("an arrow points along its heading, and a trail follows it across the edge of a wrapped space", async () => {
    const sim = await model("flight")
      .space(plane(10, 10, { wrap: true }))
      .agents("birds", { heading: 90 }, (breed) => breed.place(at([5.5, 5.5])))
      .behavior("birds", (me) => me.moveForward(1))
      .start();
    const drawn = chart(sim).map((map) => map.agents("birds", { color: "red", size: 40, trail: 3 }));
    const { colorAt } = await mapPixels(drawn);
    assert.deepEqual([colorAt(0.55 + 22 / 560, 0.55), colorAt(0.55 - 22 / 560, 0.55)], [RED, WHITE]);
    await drawn.play(6);
    const spans = (await strokesOf(await drawn.spec())).flatMap(({ paths }) =>
      paths.map((path) => path.map(([x]) => x / 56).join(" to ")),
    );
    assert.deepEqual(spans, ["0.5 to 1.5", "-0.5 to 0.5", "9.5 to 10.5", "8.5 to 9.5"]);
  });

  test("a vast crowd that is coloured by a field keeps its colours' shares", async () => {
    const sim = await model("vote")
      .space(grid(30, 30))
      .agents("people", { side: "red" }, (breed) =>
        breed.place(uniform(21000)).init((me) => me.id % 4 === 0 && (me.side = "blue")),
      )
      .start();
    const { colorAt } = await mapPixels(
      chart(sim).map((map) => map.agents("people", { color: "side", colors: { red: "red", blue: "blue" } })),
    );
    const blues = times(900, (cell) => colorAt(((cell % 30) + 0.5) / 30, (Math.floor(cell / 30) + 0.5) / 30)[2] / 255);
    near(
      blues.reduce((sum, blue) => sum + blue),
      225,
      50,
    );
  });
});
