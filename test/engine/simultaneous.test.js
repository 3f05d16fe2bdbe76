import assert from "node:assert/strict";
import { at, grid, hexGrid, model, moore, network, plane, uniform } from "biotope";
import { assertEven, times } from "../support/checks.js";

const together = { order: "simultaneous" };
const stepped = async (it, seed = 1) => {
  const sim = await it.start({ seed });
  sim.step();
  return sim.world;
};

suite("simultaneous order", () => {
  test("Life by fields, and by births and deaths, moves a glider", async () => {
    const glider = [1, 10, 16, 17, 18];
    const byFields = await model("life")
      .space(grid(8, 8, { wrap: true }))
      .agents("cells", { on: false }, (breed) =>
        breed.place({ countAt: () => 1 }).init((me) => (me.on = glider.includes(me.cell))),
      )
      .agents("tokens", {}, (breed) => breed.place({ countAt: (cell) => Number(glider.includes(cell)) }))
      .behavior(
        "cells",
        (me, { cells, tokens }) => {
          const lit = me.count(cells, ({ on }) => on);
          const [own] = me.neighbors(tokens, ({ cell }) => cell === me.cell);
          const around = me.count(tokens) - (own ? 1 : 0);
          me.on = lit === 3 || (me.on && lit === 2);
          if (own && around !== 2 && around !== 3) own.die();
          if (!own && around === 3) tokens.build(at(me));
        },
        together,
      )
      .start();
    await byFields.run(4);
    const { cells, tokens } = byFields.world;
    for (const group of [cells.where(({ on }) => on), tokens])
      assert.deepEqual(
        [...group].map(({ cell }) => cell).sort((a, b) => a - b),
        glider.map((cell) => cell + 9),
      );
  });

  test("nobody sees another's changes, moves, births, deaths, groups or links, on any space", async () => {
    for (const space of [grid(5, 5), plane(5, 5), hexGrid(5, 5), network.ring(9)]) {
      const views = [];
      const viewOf = ({ ants, club, knows }) =>
        JSON.stringify([ants.table().orderby("id").objects(), club.size, knows.table().objects()]);
      const sim = await model("blind")
        .space(space)
        .agents("ants", { notes: [[0]], went: -1 }, (breed) => breed.place(uniform(25)).sees(moore(2)))
        .group("club", "ants")
        .links("knows", "ants")
        .behavior(
          "ants",
          (me, world) => {
            views.push(viewOf(world));
            me.notes[0].push(me.id);
            me.wander();
            me.went = me.cell;
            world.club[world.club.has(me) ? "remove" : "add"](me);
            world.knows.add(me, me.spawn());
            if (world.random.chance(0.5)) me.pick(world.ants)?.die();
            if (world.random.chance(0.3)) {
              me.die();
              assert.equal(me.alive, false);
            }
          },
          together,
        )
        .start();
      for (let tick = 0; tick < 3; tick++) {
        const [before, actors] = [viewOf(sim.world), [...sim.world.ants]];
        sim.step();
        assert.deepEqual(
          views.splice(0),
          actors.map(() => before),
        );
        assert.ok(actors.every((me) => me.notes[0].at(-1) === me.id && (!me.alive || me.cell === me.went)));
        assert.equal(
          sim.world.knows.size,
          [...sim.world.knows].filter(({ from, to }) => from.alive && to.alive).length,
        );
        assert.ok(sim.world.knows.size > 0 && actors.some(({ alive }) => !alive));
      }
    }
  });

  test("of two who move into one cell, either gets it, and the other stays", async () => {
    const race = model("race")
      .space(grid(3, 1, { capacity: 1 }))
      .agents("ants", {}, (breed) => breed.place(at(0)).place(at(2)))
      .behavior("ants", (me) => me.moveTo(1), together);
    const ends = await Promise.all(
      times(200, async (seed) => (await stepped(race, seed)).ants.table().array("x").join()),
    );
    assert.deepEqual(new Set(ends), new Set(["1,2", "0,1"]));
    assertEven(ends, 2);
  });

  test("raster writes land after all have acted, and amounts add up", async () => {
    const world = await stepped(
      model("trail")
        .raster("scent", (raster) => raster.fill(5))
        .raster("food", (raster) => raster.fill(3))
        .raster("last")
        .space(grid(1, 1))
        .agents("ants", { smelt: [0] }, (breed) => breed.place(uniform(4)))
        .behavior(
          "ants",
          (me, { scent, food, last }) => {
            me.smelt = [scent.get(0), scent.increase(me, 1), food.reduce(me, 1), last.get(0)];
            last.set(0, 9);
          },
          together,
        ),
    );
    assert.deepEqual(
      [...world.ants.table().array("smelt")].sort(),
      times(4, (i) => [5, 6, Math.min(i, 1), 0]),
    );
    assert.deepEqual([world.scent.get(0), world.food.get(0), world.last.get(0)], [9, 0, 9]);
  });

  test("objects keep their identity, and a write inside another agent's field is an error too", async () => {
    const base = model("objects")
      .params({ well: {}, ill: {} })
      .layer("town", { shops: [{ sold: 0 }] })
      .agents("ants", { state: {}, shop: {}, purse: { coins: [1] } }, (breed) =>
        breed
          .place(uniform(3))
          .init((me, { params, town }) => Object.assign(me, { state: params.well, shop: town.shops[0] })),
      );
    const { ants, params, town } = await stepped(
      base.behavior(
        "ants",
        (me, { params, ants }) => {
          if (me.state === params.well) me.state = params.ill;
          me.shop.sold++;
          me.purse.coins.push(ants.sum(({ purse }) => purse.coins.length));
        },
        together,
      ),
    );
    assert.deepEqual(
      [ants.count(({ state }) => state === params.ill), town.shops[0].sold, ants.table().array("purse")],
      [3, 3, times(3, () => ({ coins: [1, 3] }))],
    );
    await assert.rejects(
      stepped(base.behavior("ants", (me, { ants }) => me.pick(ants).purse.coins.push(1), together)),
      /field "purse"/,
    );
  });

  test("an object that agents share stays shared, and a write to another agent is an error", async () => {
    const home = { rooms: 2 };
    const pair = model("pair").agents(["ants", "bees"], { home: {}, load: 0 }, (breed) =>
      breed.place(uniform(2)).init((me) => (me.home = home)),
    );
    assert.ok(
      [...(await stepped(pair.behavior("ants", (me) => me.load++, together))).ants].every(
        (me) => me.home === home && me.load === 1,
      ),
    );
    for (const victim of ["ants", "bees"])
      await assert.rejects(
        stepped(pair.behavior("ants", (me, world) => me.pick(world[victim]).load++, together)),
        /field "load".*changes only itself/,
      );
  });
});
