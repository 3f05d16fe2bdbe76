import assert from "node:assert/strict";
import { antWorld, near } from "../support/checks.js";
import { BEND, line, streetsOf, traveller } from "./travellers.js";

suite("streets from files", () => {
  test("lines join where they share a point or end on another, and bridges do not", async () => {
    const pointsOf = (text) => text.split(", ").map((point) => point.split(" ").map(Number));
    for (const [others, pieces, options] of [
      [["50 -10, 50 0, 50 10"], 1],
      [["20 0.2, 20 10"], 1],
      [["100.2 0, 130 0"], 1],
      [["20 3, 20 10"], 2],
      [["20 3, 20 10"], 1, { tolerance: 5 }],
      [["20 -10, 20 10"], 2],
      [["20 -10, 20 0", "20 0, 20 10"], 2],
      [["20 -10, 20 10", "10 -10, 30 10"], 1, { crossings: true }],
    ]) {
      const lines = ["0 0, 50 0, 100 0", ...others].map((text) => line(pointsOf(text)));
      const { space } = await antWorld(streetsOf(lines, { crs: "EPSG:32633", ...options }));
      assert.equal(space.pieces().length, pieces, others.join(" and "));
    }
  });

  test("one-way and speed attributes are read as files spell them", async () => {
    const edgesOf = async (all, options) =>
      (
        await antWorld(
          streetsOf(
            all.map((properties, i) =>
              line(
                [
                  [i, 0],
                  [i + 1, 0],
                ],
                properties,
              ),
            ),
            options,
          ),
        )
      ).space.edges();
    const ways = async (name, values) =>
      (await edgesOf(values.map((value) => ({ [name]: value })))).map(({ from, to, oneWay }) =>
        oneWay ? to - from : 0,
      );
    assert.deepEqual(await ways("oneway", [true, "Yes", 1, "-1", "no", "False", null, ""]), [1, 1, 1, -1, 0, 0, 0, 0]);
    assert.deepEqual(await ways("ONE_WAY", ["F", "T", "B", "FT", "TF"]), [1, -1, 0, 1, -1]);
    await assert.rejects(ways("oneway", ["T", "F"]), /Line 1 .*"t".*several things/);
    const speeds = await edgesOf([30, "50", "20 mph", "['70', '60']", "DE:urban", 0].map((maxspeed) => ({ maxspeed })));
    near(
      speeds.map(({ speed }) => speed),
      [30, 50, 32.18688, 60, 50, 50],
    );
    await assert.rejects(edgesOf([{ vmax: 3 }], { speed: "limit" }), /"limit".*"vmax"/);
    assert.equal((await antWorld(streetsOf([line(BEND), line(BEND.toReversed())]))).space.edges().length, 2);
  });

  test("lengths are ground metres in degrees and in feet", async () => {
    for (const [crs, points, metres] of [
      [
        "EPSG:4326",
        [
          [10, 60],
          [10.0017, 60],
        ],
        94.9,
      ],
      [
        "EPSG:2263",
        [
          [1000000, 200000],
          [1001000, 200000],
        ],
        304.8,
      ],
      [
        "EPSG:4326",
        [
          [179.9995, 0],
          [-179.9995, 0],
        ],
        111.3,
      ],
    ]) {
      const { me, space } = await traveller(streetsOf([line(points)], { crs }), 0);
      near(space.route(0, 1).length, metres, metres * 0.005);
      me.travelTo(1, 40);
      near(space.distance(0, me), 40, 0.2);
    }
  });
});
