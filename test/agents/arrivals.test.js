import assert from "node:assert/strict";
import { model, plane } from "biotope";
import { writeFile } from "../support/files.js";

const csv = (...lines) => writeFile(".csv", lines.join("\n"));

suite("arrivals", () => {
  const HEADER = "startTime,endTime,spawningIntervalInMinutes,spawningAmount";
  async function arrive(lines, steps, clock, fields = {}) {
    const sim = await model("arrivals")
      .space(plane(10, 10))
      .clock({ start: "2018-01-01", ...clock })
      .agents("ants", { turns: 0, ...fields }, (breed) => breed.arrivals(csv(...lines)))
      .behavior("ants", (me) => me.turns++)
      .start();
    await sim.run(steps);
    return sim;
  }
  const count = async (row, hours, step = 1, unit = "minutes") =>
    (await arrive([HEADER, row], (hours * (unit === "hours" ? 1 : 60)) / step, { step, unit })).world.ants.size;

  test("a row fires from its start, short of its end, whatever the clock's step", async () => {
    for (const [step, unit] of [
      [1, "minutes"],
      [7, "hours"],
    ]) {
      assert.equal(await count("7:00,18:00,30,1", 14, step, unit), 14);
      assert.equal(await count("5:00,14:00,60,2", 14, step, unit), 18);
      assert.equal(await count("7:00,8:00,0,3", 56, step, unit), 9);
      assert.equal(await count("7:00,7:00,30,1", 14, step, unit), 1);
      assert.equal(await count("22:00,2:00,60,1", 28, step, unit), 6);
      assert.equal(await count("01-01-2018T07:00,02-01-2018T07:00,360,1", 70, step, unit), 4);
    }
  });

  test("they come at their place with their values, act in that tick, and go on from a checkpoint", async () => {
    const lines = [`${HEADER},Xpos,Ypos,InitEnergy`, "2018-01-01T00:00:00,2018-01-06T23:00:00,1440,1,4,4,40"];
    const sim = await arrive(lines, 3, { step: 1, unit: "days" }, { initEnergy: 0 });
    assert.deepEqual(
      [...sim.world.ants].map((me) => [me.x, me.y, me.initEnergy, me.turns]),
      [
        [4, 4, 40, 3],
        [4, 4, 40, 2],
        [4, 4, 40, 1],
      ],
    );
    const branch = await sim.branch();
    for (const run of [sim, branch]) await run.run(9);
    assert.deepEqual([branch.world.ants.size, branch.digest()], [6, sim.digest()]);
  });

  test("sources and destinations are drawn from their geometry", async () => {
    const lines = [
      `${HEADER};source;destination`.replaceAll(",", ";"),
      "0:00;1:00;0;50;POLYGON ((0 0, 2 0, 2 2, 0 2, 0 0));LINESTRING (5 9, 8 9)",
    ];
    const ants = [...(await arrive(lines, 1, { step: 1, unit: "hours" }, { destination: [0, 0] })).world.ants];
    assert.equal(new Set(ants.map(({ x }) => x)).size, 50);
    assert.ok(ants.every(({ x, y, destination: [u, v] }) => x <= 2 && y <= 2 && u >= 5 && u <= 8 && v === 9));
    await assert.rejects(count("7:00,soon,30,1", 1), /line 2, the column "endTime"/);
    await assert.rejects(count("7:00,8:00,30,1.5", 1), /line 2, the column "spawningAmount"/);
  });
});
