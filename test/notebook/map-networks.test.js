// Maps of networks, streets and links.
import assert from "node:assert/strict";
import { model, network, plane, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { near, times } from "../support/checks.js";
import { collection, feature, rowsOf, writeTiff } from "../support/files.js";
import { agentMarks, marksOf, played, textsOf } from "../support/picture.js";

/** The paths of each mark of lines, in pixels. */
const strokesOf = async (spec, tick) =>
  (await marksOf(spec, "shape", tick)).flatMap(({ datum, strokeDash }) =>
    datum.geometry ? [{ paths: datum.geometry.coordinates, strokeDash }] : [],
  );

suite("networks and links on maps", () => {
  test("one-way edges point their way, and an edge is dashed from the tick when it closes", async () => {
    const sim = await model("roads")
      .space(
        network.fromEdges(
          3,
          [
            [1, 0],
            [1, 2],
          ],
          {
            directed: true,
            positions: [
              [0, 0],
              [10, 0],
              [10, 10],
            ],
          },
        ),
      )
      .event(({ space }) => (space.edges()[1].open = false))
      .start();
    const spec = await played(chart(sim), 1);
    const [{ paths }, ...rest] = await strokesOf(spec, 0);
    const [west, north] = paths.slice(2);
    assert.ok(rest.length === 0 && west[1][0] < west[0][0] && north[1][1] < north[0][1]);
    assert.deepEqual(
      (await strokesOf(spec, 1)).flatMap((it) => (it.strokeDash ? it.paths : [])),
      [paths[1]],
    );
  });

  test("on a network with no geography, links, edges and values meet the agents, and there are no axes", async () => {
    const sim = await model("web")
      .space(network.scaleFree(30, 1))
      .raster("number", (raster) => raster.fill((cell) => cell))
      .agents("people", {}, (breed) => breed.place({ countAt: () => 1 }))
      .links("friends", "people", (links) => links.from(network.random(30, 2)))
      .start();
    const { people, friends, space } = sim.world;
    const spec = await chart(sim).spec();
    const marks = await agentMarks(spec);
    const idAt = ([x, y]) => marks.find((mark) => Math.hypot(mark.x - x, mark.y - y) < 0.3).datum.id;
    const idIn = (cell) => [...people].find((me) => me.cell === cell).id;
    const [edges, links] = (await strokesOf(spec)).map(({ paths }) =>
      paths.flatMap((path) => path.slice(1).map((to, i) => [path[i], to].map(idAt))),
    );
    assert.deepEqual(
      edges,
      space.edges().map(({ from, to }) => [from, to].map(idIn)),
    );
    assert.deepEqual(
      links,
      [...friends].map(({ from, to }) => [from.id, to.id]),
    );
    const discs = (await marksOf(spec, "symbol")).filter(({ datum }) => datum.color !== undefined);
    assert.deepEqual(
      discs.map(({ x, y }) => idAt([x, y])),
      times(30, idIn),
    );
    assert.deepEqual(
      discs.map(({ datum }) => datum.color),
      times(30, (cell) => cell),
    );
    assert.ok(!(await marksOf(spec, "text")).some(({ mark }) => mark.role === "axis-label"));
  });

  test("a scale-free network is laid out with short edges and its nodes apart, and the same each time", async () => {
    const web = model("web")
      .space(network.scaleFree(100, 1))
      .agents("people", {}, (breed) => breed.place({ countAt: () => 1 }));
    const [sim, again] = [await web.start(), await web.start()];
    const spec = await chart(sim).spec();
    assert.deepEqual(await chart(again).spec(), spec);
    const marks = await agentMarks(spec);
    const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const mean = (numbers) => numbers.reduce((sum, it) => sum + it) / numbers.length;
    const gaps = marks.flatMap((a, i) => marks.slice(0, i).map((b) => gap(a, b)));
    const edges = sim.world.space.edges().map(({ from, to }) => gap(marks[from], marks[to]));
    assert.ok(
      mean(edges) < mean(gaps) / 4 && Math.min(...gaps) > 8,
      `${mean(edges)} ${mean(gaps)} ${Math.min(...gaps)}`,
    );
  });

  test("a layer of streets lies where its lines do", async () => {
    const sim = await model("town")
      .space(
        plane(
          writeTiff(
            rowsOf(10, 10, () => 1),
            { epsg: 4326, corner: [0, 0.01], cell: 0.001 },
          ),
        ),
      )
      .streets(
        "roads",
        collection(
          feature("LineString", [
            [0.001, 0.002],
            [0.009, 0.002],
          ]),
        ),
      )
      .start();
    const [{ paths }] = await strokesOf(await chart(sim).spec());
    near(
      paths[0].flat().map((pixel) => pixel / 56),
      [1, 8, 9, 8],
      0.06,
    );
    assert.ok((await textsOf(await chart(sim).spec())).includes("roads"));
  });

  test("with no space, linked agents are drawn apart, newborns too", async () => {
    const sim = await model("family")
      .agents("people", {}, (breed) => breed.place(uniform(5)))
      .links("kin", "people")
      .behavior("people", (me, { kin }) => kin.add(me, me.spawn()))
      .start();
    const spec = await played(chart(sim), 2);
    assert.equal(new Set((await agentMarks(spec, 2)).map(({ x, y }) => `${x} ${y}`)).size, 20);
  });
});
