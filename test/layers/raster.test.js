import assert from "node:assert/strict";
import fc from "fast-check";
import { grid, model, plane, readRaster } from "biotope";
import { forAll, near, randomOf, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { ones, onto, utm, valuesOf } from "./support.js";

suite("rasters", () => {
  test("update reads the values from before: a glider crosses a wrapped grid", async () => {
    const glider = [1, 10, 16, 17, 18];
    const sim = await model("life")
      .space(grid(8, 8, { wrap: true }))
      .raster("life", (raster) =>
        raster
          .fill((cell) => Number(glider.includes(cell)))
          .tick((life, { space }) =>
            life.update((alive, cell) => {
              const around = space.adjacent(cell).reduce((sum, other) => sum + life.get(other), 0);
              return Number(around === 3 || (alive === 1 && around === 2));
            }),
          ),
      )
      .start();
    const living = () => valuesOf(sim.world.life).flatMap((alive, cell) => (alive ? [cell] : []));
    await sim.run(4);
    assert.deepEqual(
      living(),
      glider.map((cell) => cell + 9),
    );
    await sim.run(28);
    assert.deepEqual(living(), glider);
  });

  test("update passes over no-data, and one that fails changes nothing", async () => {
    const raster = await readRaster(writeTiff([[1, NaN, 3]]));
    raster.update(() => 7);
    assert.throws(() => raster.update((_, cell) => (cell === 0 ? 9 : undefined)), /cell 2 .* must be a number/);
    assert.throws(() => raster.update((value) => (raster.set(0, 1), value)), /during its own update/);
    assert.deepEqual(valuesOf(raster), [7, NaN, 7]);
  });

  test("update gives what its callback gives, whether or not the results can be looked up", async () => {
    const start = [0, 1, 2, 255, 256, -1, -256, 0.5, 2 ** 32 + 1, Infinity, NaN];
    const outer = { value: 0 };
    let V = 0;
    const callbacks = [
      (v) => (v > 0 ? v - 1 : 0),
      (v) => (v % 2 ? 3 * v + 1 : v / 2),
      (v) => (v > 1 ? V : v),
      (value) => (value > 1 ? outer.value : value),
      (v, cell) => (v ? cell : 0),
    ];
    for (const next of [...callbacks, ...callbacks]) {
      outer.value = ++V;
      const raster = await readRaster(writeTiff([start.map(() => 0)]));
      start.forEach((value, cell) => raster.set(cell, value));
      raster.update(next);
      assert.deepEqual(
        valuesOf(raster),
        start.map((value, cell) => (value === value ? next(value, cell) : NaN)),
      );
    }
    const signs = await readRaster(writeTiff([[0, 0]]));
    signs.set(1, -0);
    signs.update((v) => (1 / v > 0 ? 1 : 2));
    assert.deepEqual(valuesOf(signs), [1, 2]);
    assert.throws(() => signs.update((v) => (v ? v > 1 : 0)), /must be a number/);
  });

  test("a timer is the same whatever is written to it, or read, between its updates", async () => {
    const tick = (v) => (v > 0 ? v - 1 : 9);
    for (const odd of [7, 0.5, -0, -1, 256, NaN, "read"]) {
      const raster = await readRaster(writeTiff([[0, 1, 2, 255, 4, 5, 6]]));
      let expected = [0, 1, 2, 255, 4, 5, 6];
      for (let round = 0; round < 4; round++) {
        raster.update(tick);
        expected = expected.map((value) => (value === value ? tick(value) : value));
        if (round === 1 && odd === "read")
          near(
            raster.stats().sum,
            expected.reduce((sum, value) => sum + value),
          );
        else if (round === 1) raster.set(6, (expected[6] = odd));
        assert.deepEqual(
          expected.map((_, cell) => raster.get(cell)),
          expected,
        );
      }
    }
  });

  test("a cell that does not exist is an error, and never a silent undefined", async () => {
    const raster = await readRaster(writeTiff([[1, 2]]));
    for (const cell of [-1, 2, 0.5, undefined, [0, 0], [1], "length"]) {
      assert.throws(() => raster.get(cell), /from 0 to 1/);
      assert.throws(() => raster.set(cell, 1), /from 0 to 1/);
    }
  });

  test("explore agrees with a scan of all cells", () =>
    forAll(
      {
        seed: fc.nat(),
        free: fc.boolean(),
        wrap: fc.boolean(),
        radius: fc.constantFrom(-1, 0, 1, 2.5, 40),
        limit: fc.constantFrom(-1, 0, 1, 7),
      },
      async ({ seed, free, wrap, radius, limit }) => {
        const { layer, random, space } = (
          await model("scan")
            .space((free ? plane : grid)(13, 6, { wrap }))
            .raster("layer", (raster) =>
              raster.fill((_, world) => (world.random.chance(0.2) ? NaN : world.random.float())),
            )
            .start({ seed })
        ).world;
        const from = [random.int(-3, 15), random.int(-3, 8)];
        const gap = (a, b, period) =>
          wrap ? Math.min(...[-2, -1, 0, 1, 2].map((n) => Math.abs(a - b + n * period))) : Math.abs(a - b);
        const expected = times(78, (cell) => {
          const [x, y] = space.positionOf(cell);
          const [dx, dy] = [gap(x, from[0], 13), gap(y, from[1], 6)];
          return {
            cell,
            position: [x, y],
            value: layer.get(cell),
            distance: free ? Math.sqrt(dx * dx + dy * dy) : Math.max(dx, dy),
          };
        })
          .filter(({ value, distance }) => value > 0.5 && (radius < 0 || distance <= radius))
          .sort((a, b) => a.distance - b.distance);
        const found = layer.explore(from, radius, limit, (value) => value > 0.5);
        const distances = (hits) => hits.map(({ distance }) => distance);
        assert.deepEqual(distances(found), distances(limit < 0 ? expected : expected.slice(0, limit)));
        assert.deepEqual(
          found,
          found.map(({ cell }) => expected.find((hit) => hit.cell === cell)),
        );
        assert.equal(new Set(found.map(({ cell }) => cell)).size, found.length);
      },
      200,
    ));

  test("a layer does not slip against its source, and classes are not blended", async () => {
    const path = utm(
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
      10,
    );
    const { layer, space } = await onto(grid(utm(ones(6, 4), 5)), path);
    const source = await readRaster(path);
    assert.deepEqual(
      valuesOf(layer),
      times(24, (cell) => source.at(space.positionOf(cell))),
    );
    assert.deepEqual([layer.stats().count, layer.stats().sum], [24, 84]);
  });

  test("no-data is not blended in", async () => {
    const path = utm(
      [
        [1, 2],
        [NaN, 5],
      ],
      10,
    );
    const one = grid(utm([[1]], 20));
    near((await onto(one, path, { resample: "mean" })).layer.get(0), 8 / 3);
    near((await onto(one, path, { resample: "sum" })).layer.get(0), 8);
    const { count, min, max } = (await onto(grid(utm(ones(8, 8), 2.5)), path, { resample: "bilinear" })).layer.stats();
    assert.deepEqual([count, min, max], [48, 1, 5]);
  });

  test("a smooth surface in degrees lands on a map in metres", async () => {
    const surface = ([lon, lat]) => 100 * lon + 37 * lat;
    const rows = rowsOf(60, 60, (column, row) => surface([14.7 + (column + 0.5) / 100, 36.5 - (row + 0.5) / 100]));
    const path = writeTiff(rows, { type: "Float64", epsg: 4326, corner: [14.7, 36.5], cell: 0.01 });
    const { layer, space } = await onto(grid(utm(ones(400, 5), 50)), path);
    near(
      valuesOf(layer),
      times(space.size, (cell) => surface(space.crs.toLonLat(cell))),
      0.002,
    );
  });

  test("sum keeps the total onto any cells that cover it", async () => {
    const random = await randomOf(1);
    const rows = rowsOf(17, 11, () => (random.chance(0.1) ? NaN : random.int(0, 500)));
    const total = rows.flat().reduce((sum, value) => sum + (value || 0), 0);
    for (const target of [
      utm(ones(5, 4), 370),
      utm(ones(90, 70), 19.3),
      writeTiff(ones(40, 40), { epsg: 4326, corner: [14.99, 36.17], cell: 0.001 }),
      writeTiff(ones(60, 60), { epsg: 32633, matrix: [80, 60, 496600, 60, -80, 4001000] }),
    ])
      near((await onto(grid(target), utm(rows, 100), { resample: "sum" })).layer.stats().sum, total, total * 1e-9);
  });

  test("longitudes from 0 to 360 meet those from -180", async () => {
    const path = writeTiff(
      rowsOf(36, 18, (column) => column),
      { epsg: 4326, corner: [0, 90], cell: 10 },
    );
    const world = writeTiff(ones(12, 6), { epsg: 4326, corner: [-175, 90], cell: 30 });
    assert.equal((await readRaster(path)).at([-5, 0]), 35);
    near((await onto(grid(world), path, { resample: "sum" })).layer.stats().sum, 18 * 630);
  });

  test("fill gives a value to the cells that a file leaves without one, and the source is never changed", async () => {
    const source = await readRaster(writeTiff([[1, NaN]]));
    const { layer } = (
      await model("gaps")
        .space(grid(2, 1))
        .raster("layer", (raster) => raster.from(source).fill(5))
        .start()
    ).world;
    layer.set(0, 2);
    assert.deepEqual(
      [valuesOf(layer), valuesOf(source)],
      [
        [2, 5],
        [1, NaN],
      ],
    );
  });

  test("layers that cannot meet the space say why", async () => {
    const map = grid(utm(ones(2, 2), 10));
    await assert.rejects(onto(map, writeTiff([[1]])), /raster "layer".*has no CRS.*`crs` option/);
    await assert.rejects(onto(grid(2, 2), utm(ones(2, 2), 10)), /space has no CRS/);
    await assert.rejects(
      onto(map, writeTiff([[1]], { epsg: 4326, corner: [7, 8] })),
      /\(7, 7\) to \(8, 8\).*misses.*\(500000, 4000000\)/,
    );
    await assert.rejects(model("nowhere").raster("grass").start(), /"grass".*no cells/);
  });
});
