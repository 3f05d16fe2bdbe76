// Maps of world members from outside the library.
import assert from "node:assert/strict";
import { model, plane } from "biotope";
import { chart } from "biotope/notebook";
import { near } from "../support/checks.js";
import { feature } from "../support/files.js";
import { marksOf, played, textsOf } from "../support/picture.js";

/** From tick 1, a post stands at (90, 10) and a buoy drifts east, by changing its point in place. */
function drifter() {
  const point = [0, 25];
  const post = feature("Point", [90, 10], { kind: "post" });
  return {
    drift: () => (point[0] += 20),
    save: () => point[0],
    restore: (x) => (point[0] = x),
    draw: () => (point[0] > 0 ? [post, feature("Point", point, { kind: "buoy" })] : []),
  };
}

const sea = model("sea")
  .space(plane(100, 50))
  .member("floats", { create: drifter })
  .member("unseen", { create: () => ({ save: () => 0, restore() {} }) })
  .event(({ floats }) => floats.drift());

const dotsOf = async (spec, tick) => (await marksOf(spec, "symbol", tick)).filter(({ mark }) => mark.role === "mark");

suite("members from outside on maps", () => {
  test("a plain map draws their features as they were at each tick, and stores each shape once", async () => {
    const spec = await played(
      chart(await sea.start())
        .map()
        .vegaLite({ width: 200 }),
      3,
    );
    assert.deepEqual(await dotsOf(spec, 0), []);
    for (const tick of [1, 2, 3])
      near(
        (await dotsOf(spec, tick)).flatMap(({ x, y }) => [x, y]),
        [180, 80, 40 * tick, 50],
        0.1,
      );
    assert.equal(
      Object.values(spec.datasets)
        .flat()
        .filter(({ shape }) => shape).length,
      4,
    );
    assert.ok((await textsOf(spec)).includes("floats"));
  });

  test("a property colours them, even if there are none at first", async () => {
    const style = { color: "kind", colors: { post: "red", buoy: "blue" } };
    const spec = await played(
      chart(await sea.start()).map((map) => map.vector("floats", style)),
      1,
    );
    assert.deepEqual(
      (await dotsOf(spec, 1)).map(({ fill }) => fill),
      ["red", "blue"],
    );
  });

  test("one that does not draw is refused by name", async () => {
    const drawn = chart(await sea.start());
    assert.throws(() => drawn.map((map) => map.vector("unseen")), /unseen.*floats/);
  });
});
