import assert from "node:assert/strict";
import { at, circle, grid, hexGrid, hops, network, plane, uniform } from "biotope";
import { antWorld, randomOf, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { line, streetsOf, traveller } from "./travellers.js";

suite("travel", () => {
  const walled = (gap) =>
    writeTiff(
      rowsOf(9, 9, (column, row) => (column === 4 && row !== gap ? -9 : 1)),
      { noData: -9, corner: [0, 9], cell: 1 },
    );

  test("it goes round no-data, and takes the route's length over the speed, on every space", async () => {
    for (const plan of [
      grid(walled(0)),
      plane(walled(0)),
      hexGrid(9, 9),
      network.smallWorld(81, 2, 0),
      network.fromEdges(9, [
        [0, 1, 2.5],
        [1, 8, 4],
      ]),
    ])
      for (const speed of [0.3, 1, 2.7]) {
        const { me, space } = await traveller(plan, 0);
        me.moveTo(0);
        // A diagonal step takes as long on a grid as on a plane.
        const { length } = (plan.shape === "grid" ? (await traveller(plane(walled(0)), 0)).space : space).route(0, 8);
        let ticks = 1;
        for (; !me.travelTo(8, speed); ticks++) assert.ok(space.contains(me) && ticks < 200);
        assert.deepEqual([ticks, me.cell], [Math.ceil(length / speed - 1e-9), 8]);
      }
  });

  test("a traveller waits at a flood or goes round it, and goes on once it has gone", async () => {
    const path = network.fromEdges(
      9,
      times(8, (i) => [i, i + 1]),
    );
    for (const plan of [path, grid(9, 1), plane(9, 1), streetsOf([line(times(9, (x) => [x, 0]))]), network.ring(18)]) {
      let flooded = -1;
      const { ants } = await antWorld(plan, (breed) =>
        breed.place(at(0)).moves(hops(2).where((cell) => cell !== flooded)),
      );
      const [me] = ants;
      me.moveTo(0);
      me.travelTo(8, 1);
      flooded = 4;
      const cells = times(25, () => (me.travelTo(8, 1), me.cell));
      assert.ok(
        plan.recipe?.by === "ring" ? me.cell === 8 && !cells.includes(4) : cells.every((cell) => cell < 4),
        String(cells),
      );
      flooded = -1;
      assert.ok(times(9, () => me.travelTo(8, 1)).at(-1));
    }
    const { me } = await traveller(path, 0);
    let toll = Infinity;
    const by = ({ from }) => (from === 3 ? toll : 1);
    me.travelTo(8, 9, { by });
    toll = 1;
    assert.deepEqual([me.cell, me.travelTo(8, 9, { by })], [0, true]);
  });

  test("on a plane, everyone who has a way gets round the corners of no-data", async () => {
    const random = await randomOf(4);
    const rocks = writeTiff(
      rowsOf(12, 12, () => (random.chance(0.3) ? -9 : 1)),
      { noData: -9, corner: [0, 12], cell: 1 },
    );
    const { ants, space } = await antWorld(plane(rocks), (breed) => breed.place(uniform(600)));
    const all = [...ants];
    const trips = all.map((me) => [me, random.pick(me.neighbors(ants).concat(me)).position]);
    for (const [me, goal] of trips.filter(([me, goal]) => space.route(me, goal)))
      assert.ok(times(60, () => me.travelTo(goal, 0.3)).at(-1), `${me.position} is not at ${goal}`);
  });

  test("a speed that fits the range never exceeds it, and a closed street can be left", async () => {
    const field = writeTiff(
      rowsOf(40, 40, () => 1),
      { epsg: 32633, corner: [500000, 4000000], cell: 30 },
    );
    const {
      ants: [walker],
    } = await antWorld(grid(field), (breed) => breed.place(at(0)).moves(circle(70)));
    assert.ok(times(40, () => walker.travelTo(1590, 70)).at(-1));
    for (const plan of [
      streetsOf([
        line([
          [0, 0],
          [4, 0],
          [7, 0],
          [10, 0],
        ]),
      ]),
      network.fromEdges(2, [[0, 1, 10]]),
    ]) {
      const { me, space } = await traveller(plan, 0);
      me.travelTo(space.size - 1, 2);
      for (const edge of space.edges()) edge.open = false;
      assert.deepEqual(
        times(4, () => me.travelTo(space.size - 1, 2)),
        [false, false, false, true],
      );
    }
  });

  test("walkers pass each other where cells hold one, and no way at all is an error", async () => {
    const { me, ants } = await traveller(grid(9, 2, { capacity: 1, adjacency: 4 }), 0);
    const [other] = ants.build(at(8));
    times(14, () => (me.travelTo(8, 1), other.travelTo(0, 1)));
    assert.deepEqual([me.cell, other.cell], [8, 0]);
    const cut = await traveller(grid(walled(-1)), 0);
    assert.throws(() => cut.me.travelTo(8, 1), /no way from/);
    assert.throws(() => cut.me.travelTo(1, NaN), /speed/);
  });
});
