import assert from "node:assert/strict";
import { model } from "biotope";

async function timesOf(clock, timing, steps) {
  const sim = await model("bell")
    .clock(clock)
    .layer("rang", [])
    .event(({ rang, clock }) => rang.push(clock.time.toISOString().slice(5, 13)), timing)
    .start();
  await sim.run(steps);
  return sim.world.rang;
}

suite("timing", () => {
  const hourly = { start: "2024-01-31", step: 1, unit: "hours" };

  test("from, every and until take clock time", async () => {
    assert.deepEqual(await timesOf(hourly, { every: "1 day" }, 50), ["02-01T00", "02-02T00"]);
    assert.deepEqual(
      await timesOf(hourly, { from: "2024-01-31 06:30", every: "12 Hours", until: "2024-02-01T19:00" }, 90),
      ["01-31T07", "01-31T19", "02-01T07"],
    );
    assert.deepEqual(await timesOf(hourly, { from: "2 hours", every: 3, until: "8 hours" }, 50), [
      "01-31T02",
      "01-31T05",
    ]);
    assert.deepEqual(await timesOf({ ...hourly, unit: "days" }, { every: "month" }, 95), [
      "02-29T00",
      "03-31T00",
      "04-30T00",
    ]);
    assert.deepEqual(await timesOf({ ...hourly, step: 5 }, { every: "12 hours" }, 10), [
      "01-31T15",
      "02-01T01",
      "02-01T16",
      "02-02T02",
    ]);
  });

  test("what cannot be honoured is refused", async () => {
    await assert.rejects(timesOf(hourly, { every: "5 minutes" }, 1), /less than a tick/);
    await assert.rejects(timesOf(hourly, { every: "often" }, 1), /such as "6 hours"/);
    await assert.rejects(
      model("bell")
        .event(() => {}, { from: "2024-01-01" })
        .start(),
      /no dates/,
    );
  });

  test("a model stops on its condition, and stays stopped", async () => {
    const counting = model("count")
      .params({ limit: 4 })
      .stopWhen(({ clock, params }) => clock.tick >= params.limit);
    const rows = async (options) => (await counting.run(options)).table.numRows();
    assert.deepEqual(
      [await rows(), await rows({ steps: 2 }), await rows({ steps: 9, params: { limit: 0 } })],
      [5, 3, 1],
    );
    const sim = await counting.start();
    await sim.run(10);
    sim.step();
    assert.deepEqual(
      [sim.stopped, sim.world.clock.tick, (await sim.branch({ params: { limit: 6 } })).stopped],
      [true, 4, false],
    );
    await assert.rejects(model("endless").run(), /steps/);
  });
});
