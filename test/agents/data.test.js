import assert from "node:assert/strict";
import fc from "fast-check";
import { census, grid, hexGrid, inside, model, network, plane, readTable, readVector, rows } from "biotope";
import { antWorld, assertFits, forAll, near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeFile, writeJson, writeTiff } from "../support/files.js";

const csv = (...lines) => writeFile(".csv", lines.join("\n"));
const started = async (space, fields, define, seed) =>
  (await (space ? model("data").space(space) : model("data")).agents("ants", fields, define).start({ seed })).world;
const placed = async (space, fields, mapping, seed) => [
  ...(await started(space, fields, (breed) => breed.place(mapping), seed)).ants,
];
const UTM = writeTiff(
  rowsOf(10, 10, () => 1),
  { epsg: 32633, corner: [499000, 4984000], cell: 200 },
);

suite("agents from data", () => {
  test("a row is an agent at its own position, and columns fill fields by name and type", async () => {
    const path = csv(
      "lat;lon;Herd ID;is_leading;ages;code;born;note",
      "45;15;7;TRUE;[15, 35];007;31/01/2020;x",
      "45,001;15,002;8;no;[];12;01/02/2020;y",
    );
    const fields = { herdId: 0, isLeading: false, ages: [0], code: "", born: new Date(0), energy: 5, remark: "" };
    for (const source of [path, await readTable(path), await readVector(path)]) {
      const [first, second] = await placed(plane(UTM), fields, rows(source, { columns: { remark: "note" } }));
      near(first.position, [500000, 4982950.4], 0.01);
      const expected = {
        herdId: 7,
        isLeading: true,
        ages: [15, 35],
        code: "007",
        born: new Date("2020-01-31"),
        energy: 5,
        remark: "x",
      };
      assert.deepEqual(Object.fromEntries(Object.entries(first)), expected);
      assert.deepEqual([second.isLeading, second.ages, second.born], [false, [], new Date("2020-02-01")]);
    }
  });

  test("rows go round to reach a count, share nothing, and with no position lie anywhere", async () => {
    const ants = await placed(
      grid(50, 50),
      { tags: [""], n: 0 },
      rows(
        [
          { n: 1, tags: ["a"] },
          { n: 2, tags: [] },
        ],
        { count: 5 },
      ),
    );
    assert.deepEqual(
      ants.map(({ n }) => n),
      [1, 2, 1, 2, 1],
    );
    assert.notEqual(ants[0].tags, ants[2].tags);
    const many = await placed(grid(50, 50), { n: 0 }, rows(times(2000, (n) => ({ n }))));
    near(many.slice(0, 1000).reduce((sum, { y }) => sum + y, 0) / 1000, 24.5, 2);
  });

  test("a line's agent is half-way along it, and a polygon's inside it", async () => {
    const horseshoe = [
      [0, 2],
      [3, 2],
      [3, 9],
      [2, 9],
      [2, 3],
      [1, 3],
      [1, 9],
      [0, 9],
      [0, 2],
    ];
    const shapes = await readVector(
      writeJson(
        collection(
          feature("LineString", [
            [0, 0],
            [2, 0],
            [2, 6],
          ]),
          feature("Polygon", [horseshoe]),
        ),
      ),
      { crs: "none" },
    );
    const [walker, dweller] = await placed(plane(10, 10), {}, rows(shapes));
    assert.deepEqual([walker.position, shapes.containing(dweller).length], [[2, 2], 1]);
  });

  test("a value that does not fit names the file, the row and the column, and nobody is made", async () => {
    const refuses = (fields, lines, message, options) =>
      assert.rejects(placed(grid(5, 5, { capacity: 1 }), fields, rows(csv(...lines), options)), message);
    await refuses(
      { age: 0 },
      ["Ants", "", "x,y,age", "1,1,3", "2,2,true"],
      /\.csv", line 5, the column "age" has "true", but the field "age" of "ants" needs a number/,
    );
    await refuses({ age: 0 }, ["x,y,age", "1,1,"], /line 2.*no value.*NaN/);
    await refuses({ home: 0 }, ["x,y,home", "1,1,12345678901234567"], /line 2.*too long to keep exactly.*default ""/);
    await refuses({ old: false }, ["x,y,old", "1,1,maybe"], /line 2.*true or false/);
    await refuses({ ages: [0] }, ["x;y;ages", "1;1;['a']"], /line 2.*list of numbers/);
    await refuses({}, ["x,y", "1,1", "9,1"], /line 3, at \(9, 1\), is .*outside.*skipOutside/);
    await refuses({}, ["x,y", "9,1", "1,1", "8,1"], /line 2, .* such rows out \(2 of 3\)/);
    await refuses({}, ["x,y", "1,1", "1,1"], /line 3.*no room/);
    await refuses({ age: 0 }, ["years,size", "1,2"], /No column/);
    await refuses({ age: 0 }, ["x,y", "1,2"], /no column .* named "years"/, { columns: { age: "years" } });
    await assert.rejects(placed(plane(UTM), {}, rows(csv("x,y", "500000,4983000"))), /no CRS.*`crs`/);
    for (const names of ["location-long,location-lat", "stop_lon,stop_lat", "shape_pt_lon,shape_pt_lat"])
      near((await placed(plane(UTM), {}, rows(csv(names, "15,45"))))[0].x, 500000, 0.01);
    const tracked = csv("den-long,den-lat,age", "15,45,3");
    await assert.rejects(placed(plane(UTM), { age: 0 }, rows(tracked)), /may be in "den-long", "den-lat".*`position`/);
    near(
      (await placed(plane(UTM), { age: 0 }, rows(tracked, { position: ["den-long", "den-lat"] })))[0].x,
      500000,
      0.01,
    );
    await refuses({}, ["x,y", "9,1"], /every row is left out/, { skipOutside: true });
    const kept = await placed(
      grid(5, 5),
      { age: NaN },
      rows(csv("x,y,age", "1,1,NA", "9,1,2", "2,2,4"), { skipOutside: true, count: 3 }),
    );
    assert.deepEqual(
      kept.map(({ age }) => age),
      [NaN, 4, NaN],
    );
  });

  test("a population raster gives exactly its total, with each cell rounded up or down", () =>
    forAll(
      { seed: fc.nat(), scale: fc.constantFrom(1, 0.37, 0.01), per: fc.constantFrom(1, 3) },
      async ({ seed, scale, per }) => {
        const valueAt = (column, row) => (column === row ? -1 : scale * ((7 * column + 3 * row) % 11));
        const path = writeTiff(rowsOf(6, 5, valueAt), { type: "Float64", corner: [0, 5], noData: -1 });
        const amounts = times(30, (cell) => Math.max(0, valueAt(cell % 6, 4 - Math.floor(cell / 6))) / per);
        const total = Math.round(amounts.reduce((a, b) => a + b));
        const ants = await placed(plane(6, 5), {}, census(path, { per }), seed);
        assert.equal(ants.length, total);
        const stretch = total / amounts.reduce((a, b) => a + b);
        amounts.forEach((amount, cell) =>
          assert.ok(Math.abs(ants.filter((me) => me.cell === cell).length - amount * stretch) < 1 - 1e-9),
        );
        const finer = writeTiff(
          rowsOf(20, 20, () => 1),
          { corner: [-1, 6], cell: 0.37 },
        );
        assert.equal((await placed(hexGrid(finer), {}, census(path, { per }), seed)).length, total);
      },
      20,
    ));

  test("nobody is lost where a coast cuts the raster's cells, and an inland border shares them by area", async () => {
    const island = writeTiff(
      rowsOf(5, 5, (column, row) => (column % 4 && row % 4 ? 100 : -1)),
      { corner: [0, 20], cell: 4, noData: -1 },
    );
    const land = (low, high) =>
      grid(
        writeTiff(
          rowsOf(20, 20, (...at) => (at.every((it) => it >= low && it < high) ? 1 : -1)),
          { corner: [0, 20], noData: -1 },
        ),
      );
    for (const [low, high] of [
      [6, 15],
      [8, 13],
    ])
      assert.equal((await placed(land(low, high), {}, census(island))).length, 900);
    const country = writeTiff(
      rowsOf(5, 5, () => 160),
      { corner: [0, 20], cell: 4 },
    );
    assert.equal((await placed(land(6, 15), {}, census(country))).length, 810);
  });

  const zones = collection(
    feature("Polygon", [box(-0.5, -0.5, 3.5, 9.5)], { name: "west", people: 40 }),
    feature("Polygon", [box(6.1, 1.1, 6.3, 1.2)], { name: "hamlet", people: "1" }),
  );

  test("each zone gets its own count, inside it, even up to the capacity", async () => {
    const vector = await readVector(writeJson(zones), { crs: "none" });
    for (const space of [grid(10, 10, { capacity: 1 }), plane(10, 10)]) {
      const { ants } = await started(space, { name: "" }, (breed) => breed.place(census(vector, { column: "People" })));
      assert.deepEqual(ants.tally("name"), { west: 40, hamlet: 1 });
      assert.equal(
        ants.count(({ name, x }) => name === "west" && x <= 3.5),
        40,
      );
    }
    await assert.rejects(
      placed(grid(10, 9, { capacity: 1 }), {}, census(vector, { column: "people" })),
      /feature 1.*no room/,
    );
    await assert.rejects(
      placed(grid(10, 10), {}, census(vector, { column: "name" })),
      /feature 1, the column "name" has "west"/,
    );
  });

  test("inside() spreads agents evenly over features, on every space", async () => {
    const parts = [feature("Polygon", [box(0, 0, 1, 1)]), feature("Polygon", [box(4, 0, 7, 1)])];
    const ants = await placed(plane(10, 10), {}, inside(4000, parts));
    assertFits(
      [0, 4, 5, 6].map((x) => ants.filter(({ cell }) => cell === x).length),
      [1000, 1000, 1000, 1000],
    );
    const triangle = feature("Polygon", [
      [
        [-0.6, -0.6],
        [6.7, -0.6],
        [-0.6, 6.7],
        [-0.6, -0.6],
      ],
    ]);
    const streets = network.fromLines(
      collection(
        ...times(9, (y) =>
          feature(
            "LineString",
            times(9, (x) => [x, y]),
          ),
        ),
      ),
      { crs: "none" },
    );
    for (const space of [grid(9, 9), hexGrid(9, 9), plane(9, 9), streets])
      assert.ok((await placed(space, {}, inside(200, triangle))).every(({ x, y }) => x + y <= 6.1));
    assert.equal((await placed(grid(9, 9, { capacity: 1 }), {}, inside(28, triangle))).length, 28);
    await assert.rejects(
      placed(grid(9, 9, { capacity: 1 }), {}, inside(29, triangle)),
      /29 agents do not fit.*room for 28/,
    );
    await assert.rejects(
      placed(grid(9, 9), {}, inside(1, feature("Polygon", [box(20, 20, 21, 21)]))),
      /outside the space/,
    );
    const { ants: late } = await antWorld(grid(9, 9));
    assert.throws(() => late.build(inside(1, "zones.shp")), /cannot wait/);
  });
});
