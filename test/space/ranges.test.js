import assert from "node:assert/strict";
import fc from "fast-check";
import { at, cone, grid, here, hexGrid, hops, model, moore, network, plane, uniform, vonNeumann } from "biotope";
import { antWorld, ascending, forAll, near, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { allPairs, checkQueries, straight } from "./brute-force.js";

suite("ranges", () => {
  test("cones, tests of cells and hops round walls agree with brute force", () =>
    forAll(
      {
        seed: fc.nat(),
        shape: fc.constantFrom(grid, plane),
        kind: fc.nat(2),
        radius: fc.nat(5),
        angle: fc.integer({ min: 1, max: 360 }),
      },
      async ({ seed, shape, kind, radius, angle }) => {
        const isWall = (column, row) => column === 4 && row !== 3;
        const plan = shape(
          writeTiff(
            rowsOf(9, 7, (column, row) => (isWall(column, row) ? -9 : 1)),
            { noData: -9, corner: [0, 7], cell: 1 },
          ),
        );
        const apart = (a, b) => Math.max(Math.abs((a % 9) - (b % 9)), Math.abs(Math.floor(a / 9) - Math.floor(b / 9)));
        const open = times(63, (cell) => cell).filter((cell) => !isWall(cell % 9, Math.floor(cell / 9)));
        const hopsApart = allPairs(
          63,
          open.flatMap((a) => open.filter((b) => apart(a, b) === 1).map((b) => [a, b, 1])),
        );
        const ahead = (me, { position: [x, y] }) => {
          const turn = (Math.atan2(x - me.x, y - me.y) * 180) / Math.PI - me.heading;
          return (x === me.x && y === me.y) || Math.abs(turn - 360 * Math.round(turn / 360)) <= angle / 2 + 1e-6;
        };
        const [range, inRange] = [
          [cone(radius, angle), (me, other) => straight(me, other) <= radius && ahead(me, other)],
          [hops(radius), (me, other) => hopsApart[me.cell][other.cell] <= radius],
          [
            moore(radius).where((cell, from) => (cell + from) % 3 !== 0),
            (me, { cell }) => apart(me.cell, cell) <= radius && (cell + me.cell) % 3 !== 0,
          ],
        ][kind];
        await checkQueries(plan, range, seed, () => ({ inRange }));
      },
      150,
    ));

  test("each agent can narrow its own ranges, and passes them on", async () => {
    const { ants } = await antWorld(grid(9, 9), (breed) =>
      breed
        .place({ countAt: () => 1 })
        .moves(moore(2))
        .sees(moore(3)),
    );
    const [me, other] = [...ants].slice(40);
    me.narrow({ sees: vonNeumann(1), moves: here });
    assert.deepEqual(
      [me.count(ants), me.mobilityField(), other.count(ants), other.mobilityField().length],
      [4, [40], 48, 25],
    );
    me.wander();
    assert.throws(() => me.moveBy(1, 0), /beyond here/);
    assert.throws(() => me.count(ants, moore(2)), /this agent sees.*narrow/);
    assert.throws(() => me.narrow({ sees: moore(1), moves: moore(3) }), /wider range in \.moves/);
    assert.deepEqual([me.cell, me.spawn().perceptionField().length, me.perceptionField().length], [40, 5, 5]);
    me.narrow({ sees: moore(3) });
    assert.equal(
      me.eachNeighbor(ants, moore(1), () => {}),
      9,
    );
  });

  test("a test on moves holds for every way of moving, on every space", async () => {
    for (const plan of [
      grid(8, 1),
      plane(8, 1),
      hexGrid(8, 1),
      network.fromEdges(
        8,
        times(7, (i) => [i, i + 1]),
      ),
    ]) {
      const { ants } = await antWorld(plan, (breed) =>
        breed.place(at(1, 30)).moves(hops(8).where((cell) => cell !== 3 && cell < 5)),
      );
      const [me] = ants;
      assert.deepEqual(ascending(me.mobilityField()), [0, 1, 2, 4]);
      assert.throws(() => me.moveTo(3), /fails the test/);
      assert.deepEqual([me.moveTowards(4, 8), me.travelTo(4, 8), me.cell < 3], [false, false, true]);
      for (const ant of ants)
        times(5, (i) => (i % 2 ? ant.wander() : ant.moveToEmpty(), assert.ok(ant.cell !== 3 && ant.cell < 5)));
    }
  });

  test("bearings are clockwise from north, in metres on a map", async () => {
    const walkers = async (plan, place) =>
      (
        await model("walk")
          .space(plan)
          .agents("ants", { heading: 0 }, (breed) => breed.place(at(place)))
          .start()
      ).world;
    const {
      ants: [me],
      space,
    } = await walkers(plane(20, 20), [5, 5]);
    me.turnTo([8, 9]);
    near([me.heading, space.bearing(me, [0, 5])], [36.8699, 270], 1e-4);
    assert.deepEqual([me.moveForward(5), me.moveForward(3, 180), me.moveForward(99, 90)], [true, true, false]);
    near(me.position, [20, 6], 1e-5);

    const {
      ants: [pawn],
    } = await walkers(grid(5, 5, { wrap: true }), [0, 0]);
    pawn.moveForward(3, 45);
    pawn.moveForward(4, 270);
    assert.deepEqual(pawn.position, [3, 2]);

    const map = await walkers(
      plane(
        writeTiff(
          rowsOf(9, 9, () => 1),
          { epsg: 4326, corner: [10, 60.04], cell: 0.01 },
        ),
      ),
      [10.01, 60],
    );
    const [deer] = map.ants;
    deer.moveForward(94.9, 90);
    near(deer.position, [10.0117, 60], 1e-5);
    const {
      ants: [ant],
    } = await antWorld(plane(5, 5), (breed) => breed.place(uniform(1)));
    assert.throws(() => ant.moveForward(1), /field `heading: 0`/);
  });
});
