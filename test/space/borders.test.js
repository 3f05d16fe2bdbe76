import assert from "node:assert/strict";
import { at, circle, grid, hexGrid, inside, model, network, plane } from "biotope";
import { antWorld, near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeTiff } from "../support/files.js";

const boxes = (...all) => collection(...all.map((it) => feature("Polygon", [box(...it)])));
const street = collection(
  feature(
    "LineString",
    times(2, (i) => [10 + 100 * i, 10]),
  ),
);
const start = async (made) => (await made.start()).world;
const withLayer = (space) =>
  model("layer")
    .space(space)
    .raster("r", (raster) => raster.fill(0))
    .agents("ants", {});

suite("layers keep to where agents can go", () => {
  test("nothing that is put down on a plane vanishes", async () => {
    for (const [within, count] of [
      [boxes([1.6, 1.6, 5.4, 5.4]), 25],
      [boxes([2, 2, 5, 5]), 9],
    ]) {
      const { r, ants, space } = await start(withLayer(plane(10, 10, { within })));
      for (const me of ants.build(inside(1000, within.features[0]))) r.increase(me, 1);
      assert.deepEqual([r.stats().sum, r.stats().count], [1000, count]);
      times(5, () => r.diffuse(0.5));
      near(r.stats().sum, 1000);
      assert.ok(r.explore([3, 3]).every(({ position }) => space.contains(position)));
    }
  });

  test("a path has the adjacency of the space", async () => {
    const { r } = await start(withLayer(grid(5, 5, { adjacency: 4 })));
    near(r.path([0, 0], [2, 2], { cost: () => 1 }).length, 4);
    near(r.path([0, 0], [2, 2], { cost: () => 1, adjacency: 8 }).length, Math.sqrt(8));
  });

  test("a diagonal wall holds back what diffuses, where it holds back agents", async () => {
    const wall = writeTiff(
      rowsOf(7, 7, (x, y) => (x + y === 6 ? NaN : 1)),
      { corner: [0, 7], cell: 1 },
    );
    for (const [space, leaks] of [
      [plane(wall), false],
      [grid(wall, { adjacency: 4 }), false],
      [plane(7, 7), false],
      [grid(wall), true],
    ]) {
      const { r, space: cells } = await start(withLayer(space));
      const side = (cell) => Math.sign((cell % 7) - Math.floor(cell / 7));
      r.update((_, cell) => (side(cell) === 0 && cells.contains(cell) ? NaN : +(side(cell) > 0)));
      times(4, () => r.diffuse(0.5));
      near(r.stats().sum, 21);
      assert.equal(times(49, (cell) => side(cell) < 0 && r.get(cell) > 0).includes(true), leaks);
    }
  });

  test("diffuse refuses Infinity, and changes nothing", async () => {
    for (const space of [grid(5, 5), hexGrid(5, 5)])
      for (const cell of [0, 12]) {
        const { r } = await start(withLayer(space));
        r.set(cell, Infinity);
        assert.throws(() => r.diffuse(0.5), /holds Infinity/);
        assert.deepEqual([r.get(cell), r.stats().count], [Infinity, 25]);
      }
  });
});

suite("verbs at borders and between cells", () => {
  test("a traveller goes round a gap that is thinner than a cell, or is told that there is no way", async () => {
    const paddocks = [
      [1, 1, 4.7, 8],
      [4.8, 1, 9, 8],
    ];
    const apart = await antWorld(plane(10, 9, { within: boxes(...paddocks) }));
    assert.throws(() => apart.ants.build(at([2.5, 2.5]))[0].travelTo([8, 2.5], 1), /no way/);
    assert.equal(apart.space.route([2.5, 2.5], [8, 2.5]), undefined);
    const { ants } = await antWorld(plane(10, 9, { within: boxes(...paddocks, [4, 7, 6, 8]) }));
    for (const west of [2.5, 4.6])
      for (const east of [4.9, 8])
        for (const [from, to] of [
          [west, east],
          [east, west],
        ]) {
          const [me] = ants.build(at([from, 2.5]));
          for (let steps = 0, isThere = false; !isThere; steps++) {
            const { x } = me;
            isThere = me.travelTo([to, 2.5], 0.3);
            assert.ok(steps < 60 && (x < 4.75 === me.x < 4.75 || me.y > 6.7), `${from} to ${to}: ${me.position}`);
          }
          assert.deepEqual([me.x, me.y], [to, 2.5]);
        }
  });

  test("a route on a layer of streets is as long as the journey", async () => {
    const { roads, ants } = await start(withLayer(plane(120, 20)).streets("roads", street, { crs: "none" }));
    near(roads.route(ants.build(at([30, 10]))[0], [50, 10]).length, 20);
  });

  test("wander in a short circle takes short steps on streets, and is an error on cells", async () => {
    const short = (breed) => breed.moves(circle(0.5));
    for (const space of [grid(5, 5), hexGrid(5, 5), network.ring(5)]) {
      const { ants } = await antWorld(space, short);
      assert.throws(() => ants.build(at(2))[0].wander(), /circle\(0.5\) does not reach the next cell/);
    }
    const [me] = (await antWorld(network.fromLines(street, { crs: "none" }), short)).ants.build(at(0));
    times(50, () => {
      const { x } = me;
      me.wander();
      near(Math.abs(me.x - x), 0.5, 1e-9);
    });
  });

  test("nodes that are as near go by lot", async () => {
    const { ants } = await antWorld(network.fromLines(street, { crs: "none" }));
    for (const me of ants.build(at(0, 1000))) me.moveTo([60, 10]);
    near(ants.count(({ cell }) => cell === 1) - 500, 0, 60);
  });

  test("a space takes no new key", async () => {
    for (const plan of [grid(3, 3), hexGrid(3, 3), plane(3, 3), network.ring(5)]) {
      const { space } = await antWorld(plan);
      assert.throws(() => (space.wrap = true), TypeError);
    }
  });

  test("an agent that explores finds itself first", async () => {
    const { ants } = await antWorld(grid(3, 3));
    for (const me of ants.build(at(4, 20))) assert.equal(ants.explore(me, -1, 2)[0].agent, me);
  });

  test("wanderers on a plane spread evenly about where they stood", async () => {
    for (const options of [{}, { adjacency: 4 }])
      for (const position of [
        [10, 10],
        [10.8, 10.3],
      ]) {
        const { ants, space } = await antWorld(plane(20, 20, options));
        for (const me of ants.build(at(position, 4000))) me.wander();
        near([ants.mean(({ x }) => x) - position[0], ants.mean(({ y }) => y) - position[1]], [0, 0], 0.05);
        const beside = space.adjacent(space.cellAt(position));
        assert.equal(
          ants.count(({ cell }) => !beside.includes(cell)),
          0,
        );
      }
  });
});
