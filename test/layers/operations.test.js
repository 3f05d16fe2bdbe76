import assert from "node:assert/strict";
import { inspect } from "node:util";
import * as turf from "@turf/turf";
import fc from "fast-check";
import { circle, grid, model, moore, plane, readRaster, readVector, vonNeumann } from "biotope";
import { forAll, near, randomOf, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";
import { fieldOn, layerOf, MAPS, ones, onto, utm, valuesOf } from "./support.js";

const spaces = () => [
  plane(13, 9),
  plane(13, 8, { wrap: true }),
  plane(2, 3, { wrap: true }),
  ...MAPS.map((map) => plane(writeTiff(ones(19, 12), map))),
  plane(writeTiff(ones(24, 12), { epsg: 4326, corner: [-180, 90], cell: 15 })),
];

/** NaN where NaN is expected, and otherwise within a share of the value. */
function agree(actual, expected, share = 1e-9) {
  assert.equal(actual.length, expected.length);
  expected.forEach((value, i) =>
    Number.isFinite(value) ? near(actual[i], value, share * Math.abs(value) + 1e-9) : assert.equal(actual[i], value),
  );
}

suite("raster operations", () => {
  test("counts that are resampled by sum keep their total, and a raster prints as one line", async () => {
    const read = (side, cell) => readRaster(writeTiff(ones(side, side), { epsg: 32633, corner: [5e5, 4e6], cell }));
    const [people, fine] = [await read(2, 300), await read(6, 100)];
    agree([people.resample(fine, "sum").stats().sum, people.resample(fine).stats().sum], [4, 36]);
    assert.match(
      inspect(fine),
      /^raster ".*" of 6 × 6 cells from \(500000, 3999400\) to \(500600, 4000000\) in EPSG:32633$/,
    );
  });

  test("reduce takes what there is, and increase refuses to lose an amount", async () => {
    const raster = await readRaster(utm([[5, NaN, -2]], 10));
    assert.deepEqual([raster.reduce(0, 2), raster.reduce([500001, 4000001], 9), raster.reduce(0, 1)], [2, 3, 0]);
    assert.deepEqual([raster.reduce(1, 1), raster.reduce(2, 1), raster.reduce([0, 0], 1)], [0, 0, 0]);
    assert.equal(raster.increase(0, 4), 4);
    for (const place of [1, [0, 0]]) assert.throws(() => raster.increase(place, 1), /has no data at/);
    assert.throws(() => raster.reduce(0, -1), /0 or more/);
    assert.throws(() => raster.increase(0, NaN), /a number/);
    assert.deepEqual(valuesOf(raster), [4, NaN, -2]);
  });

  test("a raster outside a model knows where its cells are", async () => {
    const raster = await readRaster(utm(ones(3, 2), 10));
    assert.deepEqual(
      [raster.extent, raster.cellSize],
      [
        [500000, 4000000, 500030, 4000020],
        [10, 10],
      ],
    );
    assert.deepEqual(raster.positionOf(raster.cellAt([500001, 4000001])), [500005, 4000005]);
    assert.throws(() => raster.cellAt([0, 0]), /outside/);
  });

  test("map and mask bring other layers over, and keep no-data out", async () => {
    const fine = await readRaster(utm([[1, 2, NaN, 4, 5, 6]], 10));
    const coarse = await readRaster(utm([[10, 0, NaN]], 20));
    assert.deepEqual(valuesOf(fine.map((a, b, c) => a + b * c, coarse, fine)), [11, 22, NaN, 4, NaN, NaN]);
    assert.deepEqual(valuesOf(fine.map((a) => a > 2)), [0, 0, NaN, 1, 1, 1]);
    assert.deepEqual(valuesOf(fine.mask(coarse)), [1, 2, NaN, NaN, NaN, NaN]);
    assert.deepEqual(valuesOf(fine.mask((value) => value > 4)), [NaN, NaN, NaN, NaN, 5, 6]);
    assert.throws(() => fine.map(() => undefined), /must be a number/);
    assert.throws(() => fine.map((a) => a, 3), /must be a raster/);
  });

  test("diffusion keeps the total, and is a plain exchange between neighbours", async () => {
    for (const space of spaces()) {
      const { field, space: cells } = await fieldOn(space);
      const before = valuesOf(field);
      field.diffuse(0.7);
      near(
        field.stats().sum,
        before.reduce((sum, value) => sum + (value || 0), 0),
      );
      const { width } = field;
      const isGap = (column, row) => Number.isNaN(before[row - (row % width) + (column % width)]);
      const reached = (cell) => cells.adjacent(cell).filter((other) => !(isGap(cell, other) && isGap(other, cell)));
      const gain = (cell) => reached(cell).reduce((sum, other) => sum + (before[other] - before[cell] || 0), 0);
      if (field.width > 2)
        agree(
          valuesOf(field),
          before.map((value, cell) => value + (0.7 / 8) * gain(cell)),
        );
      assert.throws(() => field.diffuse(1.5), /from 0 to 1/);
    }
  });

  test("focal statistics agree with a scan of all cells", async () => {
    for (const space of spaces()) {
      const { field, space: cells } = await fieldOn(space);
      const { width, height } = field;
      const values = valuesOf(field);
      const gap = (a, b, length, wraps) => Math.min(Math.abs(a - b), wraps ? length - Math.abs(a - b) : Infinity);
      const gaps = (a, b) => [
        gap(a % width, b % width, width, space.wrap || width === 24),
        gap(Math.floor(a / width), Math.floor(b / width), height, space.wrap),
      ];
      const radius = 2.63 * field.cellSize[1];
      for (const [range, holds] of [
        ...[0, 1, 2, 4, 30].map((n) => [moore(n), (a, b) => Math.max(...gaps(a, b)) <= n]),
        [vonNeumann(7), (a, b) => gaps(a, b)[0] + gaps(a, b)[1] <= 7],
        [circle(radius), (a, b) => cells.distance(a, b) <= radius],
      ]) {
        const windows = values.map((own, cell) => own && values.filter((value, other) => value && holds(cell, other)));
        const sum = (all) => all.reduce((a, b) => a + b);
        const folds = {
          sum,
          count: (all) => all.length,
          mean: (all) => sum(all) / all.length,
          min: (all) => Math.min(...all),
          max: (all) => Math.max(...all),
        };
        for (const [statistic, fold] of Object.entries(folds))
          agree(
            valuesOf(field.focal(statistic, range)),
            windows.map((all) => all && fold(all)),
          );
      }
    }
  });

  test("a vast or infinite value changes the focal sums only of the cells that have it in range", async () => {
    const { field } = await fieldOn(plane(60, 50), 1, 0);
    for (const range of [moore(1), moore(7), circle(7), vonNeumann(7)]) {
      const before = valuesOf(field.focal("sum", range));
      const spiked = field.map((value) => value);
      spiked.set(10 * 60 + 10, 1e300);
      spiked.set(30 * 60 + 25, -Infinity);
      const spikes = valuesOf(spiked.map((value) => Math.abs(value) > 9).focal("sum", range));
      valuesOf(spiked.focal("sum", range)).forEach((sum, cell) =>
        spikes[cell] ? assert.ok(Math.abs(sum) >= 1e300) : assert.equal(sum, before[cell]),
      );
    }
  });

  test("a focal circle follows the ground on cells that are sheared", async () => {
    const sheared = writeTiff(ones(23, 19), { epsg: 32633, matrix: [30, 70, 496600, 0, -20, 4001000] });
    const { field, space } = await fieldOn(plane(sheared));
    const values = valuesOf(field);
    const sumAround = (cell) =>
      values.reduce((sum, it, other) => sum + (space.distance(cell, other) <= 171 && it ? it : 0), 0);
    agree(
      valuesOf(field.focal("sum", circle(171))),
      values.map((own, cell) => own && sumAround(cell)),
    );
  });

  test("distances to many cells or few agree with a scan, on any size and across the edges", () =>
    forAll(
      {
        seed: fc.nat(),
        width: fc.integer({ min: 1, max: 30 }),
        height: fc.integer({ min: 1, max: 30 }),
        limit: fc.constantFrom(2, 5, 8, 8.9),
        map: fc.constantFrom(
          "none",
          "wrapped",
          ...MAPS,
          ...[0.01, 0.1].map((cell) => ({ epsg: 4326, corner: [5, 70], cell })),
        ),
      },
      async ({ seed, width, height, limit, map }) => {
        const plan = map.epsg
          ? plane(writeTiff(ones(width, height), map))
          : plane(width, height, { wrap: map === "wrapped" });
        const { field, space } = await fieldOn(plan, seed);
        const values = valuesOf(field);
        const sites = values.flatMap((value, cell) => (value > limit ? [cell] : []));
        agree(
          valuesOf(field.distanceTo((value) => value > limit)),
          values.map((value, cell) => value && Math.min(...sites.map((site) => space.distance(cell, site)))),
          // Mercator's scale goes by steps, which may tip the choice between two that are all but as near.
          map.epsg === 3857 ? 1e-3 : 1e-9,
        );
      },
    ));

  test("distances to lines on small cells agree with each centre's nearest feature, near and far", async () => {
    for (const map of MAPS)
      for (const spread of [1, 30]) {
        const space = plane(writeTiff(ones(60, 50), map));
        const { field, random, space: cells } = await fieldOn(space);
        const [west, south, east, north] = field.extent;
        const spot = () => [
          west + (east - west) * random.float(0, spread),
          south + (north - south) * random.float(0, spread),
        ];
        const lines = times(12, () =>
          feature(
            "LineString",
            times(2, () => [...cells.crs.toLonLat(spot())]),
          ),
        );
        // A layer must touch the space, so the far lines are read apart from it.
        const layer = await readVector(writeJson(collection(...lines)));
        const inFrame = await layerOf(collection(...lines, feature("Point", [...cells.crs.toLonLat(0)])), space);
        const toLines = (cell) => inFrame.nearest(cell, ({ geometry }) => geometry.type !== "Point").distance;
        const distances = field.distanceTo(layer);
        for (let cell = 0; cell < 3000; cell += 7)
          if (field.get(cell)) near(distances.get(cell), toLines(cell), 0.01 + 1e-3 * toLines(cell));
      }
  });

  test("a tilted plane has its slope and aspect on every map", async () => {
    for (const map of MAPS) {
      const { field, space } = await fieldOn(plane(writeTiff(ones(20, 6), map)), 1, 0);
      const origin = space.crs.toLonLat(0);
      field.update((_, cell) => {
        const here = space.crs.toLonLat(cell);
        return turf.distance(origin, here) * 500 * Math.cos(((turf.bearing(origin, here) - 60) * Math.PI) / 180);
      });
      field.set(50, NaN);
      const [slope, aspect] = [field.slope().stats(), field.aspect().stats()];
      assert.equal(slope.count, 18 * 4 - 9);
      near([slope.min, slope.max, aspect.min, aspect.max], [26.565, 26.565, 240, 240], 0.2);
    }
    assert.equal((await readRaster(utm(ones(3, 3), 10))).aspect().stats().count, 0);
    assert.equal((await fieldOn(grid(4, 4, { wrap: true }), 1, 0)).field.slope().stats().count, 16);
  });

  test("a derived raster goes into a model", async () => {
    const dem = utm(
      rowsOf(4, 4, (column) => 10 * column),
      10,
    );
    const { world } = await model("steep")
      .space(grid(dem))
      .raster("dem", (raster) => raster.from(dem))
      .raster("slope", (raster) => raster.from(({ dem }) => dem.slope()))
      .start();
    near(world.slope.get(5), 45);
  });

  test("distances agree with a scan of all cells, and with each centre's nearest feature", async () => {
    for (const space of [
      ...spaces(),
      plane(70, 50, { wrap: true }),
      plane(utm(ones(70, 50), 30)),
      ...[0.05, 0.6].map((cell) => plane(writeTiff(ones(50, 40), { epsg: 4326, corner: [5, 72], cell }))),
    ]) {
      const { field, space: cells, random } = await fieldOn(space);
      const values = valuesOf(field);
      const limit = values.length > 1000 ? 8.9 : 8;
      const sites = values.flatMap((value, cell) => (value > limit ? [cell] : []));
      const expected = values.map(
        (value, cell) => value && Math.min(...sites.map((site) => cells.distance(cell, site))),
      );
      agree(valuesOf(field.distanceTo((value) => value > limit)), expected);

      const [west, south, east, north] = field.extent;
      const spot = () => [random.float(west, east), random.float(south, north)];
      const out = (position) => [...(cells.crs?.toLonLat(position) ?? position)];
      const ring = times(3, () => out(spot()));
      const features = [
        feature("Polygon", [[...ring, ring[0]]]),
        feature(
          "LineString",
          times(4, () => out(spot())),
        ),
      ];
      const layer = await layerOf(collection(...features, feature("Point", out(spot()))), space);
      agree(
        valuesOf(field.distanceTo(layer)),
        values.map((value, cell) => value && layer.nearest(cell).distance),
        1e-3,
      );
    }
  });

  test("paths cost what relaxing every step gives, and cut no corner", () =>
    forAll(
      { seed: fc.nat(), wrap: fc.boolean(), adjacency: fc.constantFrom(4, 8), walls: fc.boolean() },
      async ({ seed, wrap, adjacency, walls }) => {
        const { field, space, random } = await fieldOn(plane(8, 6, { wrap, adjacency }), seed);
        const rate = (cell) => (walls ? (field.get(cell) < 8 ? 1 : NaN) : field.get(cell));
        const stepCost = (a, b) => {
          const beside = [a - (a % 8) + (b % 8), b - (b % 8) + (a % 8)];
          return space.adjacent(a).includes(b) && beside.every(rate)
            ? (space.distance(a, b) * (rate(a) + rate(b))) / 2
            : NaN;
        };
        const from = random.int(0, 47);
        const costs = times(48, (cell) => (cell === from && rate(from) ? 0 : Infinity));
        for (let changed = true; changed;) {
          changed = false;
          for (let a = 0; a < 48; a++)
            for (const b of space.adjacent(a))
              if (costs[a] + stepCost(a, b) < costs[b]) [changed, costs[b]] = [true, costs[a] + stepCost(a, b)];
        }
        costs.forEach((cost, to) => {
          const path = field.path(from, to, { adjacency, ...(walls && { passable: (value) => value < 8 }) });
          if (cost === Infinity) return assert.equal(path, undefined);
          const total = (measure) =>
            path.cells.slice(1).reduce((sum, cell, i) => sum + measure(path.cells[i], cell), 0);
          assert.deepEqual([path.cells[0], path.cells.at(-1), path.positions.at(-1)], [from, to, space.positionOf(to)]);
          near([path.cost, total(stepCost), path.length], [cost, cost, total((a, b) => space.distance(a, b))]);
        });
      },
      30,
    ));

  test("a path is in ground metres, may be free, and refuses a negative cost", async () => {
    const raster = await readRaster(writeTiff(ones(11, 1), MAPS[1]));
    near(raster.path(0, 10).length, 501.3, 1);
    assert.throws(() => raster.path(0, 10, { cost: (_, cell) => 5 - cell }), /0 or more/);
    assert.equal(raster.path(0, 10, { cost: () => 0 }).cost, 0);
    assert.equal(raster.path(0, [-5000, 0]), undefined);
  });

  test("rasterised features are on the cells that Turf finds", async () => {
    const { field, space, random } = await fieldOn(plane(14, 11), 1, 0);
    for (let round = 0; round < 30; round++) {
      const spots = times(4, () =>
        round % 2 ? [random.int(-4, 32) / 2, random.int(-4, 26) / 2] : [random.float(-2, 16), random.float(-2, 13)],
      );
      const polygon =
        round === 0
          ? feature("Polygon", [box(1, 1, 12, 9), box(3.5, 3.5, 7, 7)])
          : feature("Polygon", [[...spots.slice(1), spots[1]]]);
      const inside = times(154, (cell) => +turf.booleanPointInPolygon(space.positionOf(cell), polygon));
      const zone = await layerOf(polygon, plane(14, 11));
      assert.deepEqual(valuesOf(field.rasterize(zone)), inside);
      assert.deepEqual(
        valuesOf(field.mask(zone)),
        inside.map((isIn, cell) => (isIn ? field.get(cell) : NaN)),
      );
      if (round % 2) continue;
      const line = feature("LineString", spots, { lanes: 3 });
      const square = ([x, y]) => turf.bboxPolygon([x - 0.5, y - 0.5, x + 0.5, y + 0.5]);
      assert.deepEqual(
        valuesOf(field.rasterize(await layerOf(line, plane(14, 11)), "lanes", NaN)),
        times(154, (cell) => (turf.booleanIntersects(square(space.positionOf(cell)), line) ? 3 : NaN)),
      );
    }
  });

  test("zonal weighs each cell by the share that Turf's clipping gives", async () => {
    const { field, space, random } = await fieldOn(plane(9, 7));
    const star = (x, y, size) => {
      const ring = times(12, (i) => [
        Math.cos((i * Math.PI) / 6),
        Math.sin((i * Math.PI) / 6),
        random.float(0.6, 1) * size,
      ]).map(([u, v, r]) => [x + u * r, y + v * r]);
      return random.chance(0.5) ? [...ring, ring[0]] : [...ring, ring[0]].reverse();
    };
    const zones = times(12, (id) => {
      const [x, y, size] = [random.float(0, 9), random.float(0, 7), 10 ** random.float(-1.5, 0.7)];
      return feature("MultiPolygon", [[star(x, y, size), star(x, y, size / 2)], [star(x + 2 * size, y, size / 2)]], {
        id,
        sum: "own",
      });
    });
    const area = (ring) =>
      Math.abs(ring.slice(1).reduce((sum, [x, y], i) => sum + (x + ring[i][0]) * (y - ring[i][1]), 0)) / 2;
    const rows = field.zonal(await layerOf(collection(...zones), plane(9, 7))).objects();
    zones.forEach((zone, id) => {
      const cells = valuesOf(field).flatMap((value, cell) => {
        const [x, y] = space.positionOf(cell);
        const clipped = (ring) =>
          area(turf.bboxClip(turf.polygon([ring]), [x - 0.5, y - 0.5, x + 0.5, y + 0.5]).geometry.coordinates[0] ?? []);
        const share = zone.geometry.coordinates.reduce(
          (sum, [outer, hole]) => sum + clipped(outer) - (hole ? clipped(hole) : 0),
          0,
        );
        return value && share > 1e-9 ? [{ value, share }] : [];
      });
      const [count, sum] = [(it) => it.share, (it) => it.share * it.value].map((of) =>
        cells.reduce((total, it) => total + of(it), 0),
      );
      const extreme = (pick) => (count ? pick(...cells.map(({ value }) => value)) : NaN);
      const row = rows[id];
      assert.deepEqual([row.id, row.zone_sum], [id, "own"]);
      agree(
        [row.count, row.sum, row.mean, row.min, row.max],
        [count, sum, sum / count, extreme(Math.min), extreme(Math.max)],
      );
    });
  });

  test("a zone smaller than a cell gets its share, from any CRS and across the antimeridian", async () => {
    const people = await readRaster(utm([[80]], 100));
    const corner = box(500000, 4000000, 500020, 4000020).map((point) => people.crs.toLonLat(point));
    const [{ sum, mean }] = people.zonal(await readVector(writeJson(feature("Polygon", [corner])))).objects();
    near([sum, mean], [3.2, 80], 1e-4);

    const pacific = await readRaster(writeTiff(ones(10, 10), { epsg: 4326, corner: [175, 5] }));
    const split = feature("MultiPolygon", [[box(178, 0, 180, 1)], [box(-180, 0, -177, 1)]]);
    const zones = await layerOf(split);
    const mercator = grid(writeTiff(ones(2, 2), { epsg: 3832, corner: [3e6, 5e5], cell: 5e5 }));
    for (const layer of [zones, await layerOf(feature("Polygon", [box(178, 0, 183, 1)]), mercator)]) {
      near(pacific.zonal(layer).get("sum", 0), 5, 1e-6);
      assert.equal(pacific.rasterize(layer).stats().sum, 5);
    }
    assert.throws(() => people.zonal(zones), /misses/);
    assert.throws(() => pacific.rasterize(zones, "height"), /no property/);
  });
});

suite("resampling", () => {
  test("sum gives each cell what its outline holds, and mean weighs alike", async () => {
    const random = await randomOf(3);
    const path = utm(
      rowsOf(30, 30, () => (random.chance(0.1) ? NaN : random.float(0, 9))),
      100,
    );
    const source = await readRaster(path);
    for (const [side, turn] of [37, 70, 100, 160, 900].flatMap((side) =>
      [0, 0.05, -0.2, 0.64].map((turn) => [side, turn]),
    )) {
      const [c, s] = [Math.cos(turn) * side, Math.sin(turn) * side];
      const space = grid(writeTiff(ones(5, 4), { epsg: 32633, matrix: [c, s, 499950, s, -c, 4001000] }));
      const [sums, means] = [
        await onto(space, path, { resample: "sum" }),
        await onto(space, path, { resample: "mean" }),
      ];
      const outline = (cell) => {
        const [x, y] = sums.space.positionOf(cell);
        return feature("Polygon", [box(-0.5, -0.5, 0.5, 0.5).map(([u, v]) => [x + c * u + s * v, y + s * u - c * v])]);
      };
      const rows = source
        .zonal(await readVector(writeJson(collection(...times(20, outline))), { crs: "EPSG:32633" }))
        .objects();
      agree(
        valuesOf(sums.layer),
        rows.map(({ count, sum }) => (count ? sum : NaN)),
        1e-6,
      );
      agree(
        valuesOf(means.layer),
        rows.map(({ mean }) => mean),
        1e-6,
      );
    }
  });

  test("a cell on the far side of the globe is not smeared over the map", async () => {
    // Longitudes from 0, with a corner or a middle on the edge of Web Mercator's world.
    for (const west of [0, -5]) {
      const rows = rowsOf(36, 10, (column) => (column > 15 && column < 21 ? 1000 : 1));
      const path = writeTiff(rows, { epsg: 4326, corner: [west, 60], cell: 10 });
      const london = grid(writeTiff(ones(6, 6), { epsg: 3857, corner: [-3e4, 6.73e6], cell: 1e4 }));
      assert.equal((await onto(london, path, { resample: "mean" })).layer.stats().max, 1);
      const world = grid(
        writeTiff(ones(80, 80), { epsg: 3857, corner: [-20037508.343, 20037508.343], cell: 500937.7086 }),
      );
      const { layer } = await onto(world, path, { resample: "sum" });
      near(layer.stats().sum, 10 * 5031, 1e-3);
      assert.ok(layer.at([0, 0]) < 1);
      const means = (await onto(world, path, { resample: "mean" })).layer;
      near(
        [-2.002e7, 0, 2.002e7].map((x) => means.at([x, 0])),
        [1000, 1, 1000],
      );
    }
  });

  test("cells that reach a pole still cover the top of a Mercator map", async () => {
    const globe = writeTiff(ones(12, 6), { epsg: 4326, corner: [-180, 90], cell: 30 });
    const arctic = grid(writeTiff(ones(5, 5), { epsg: 3857, corner: [0, 1.2e7], cell: 1e6 }));
    assert.equal((await onto(arctic, globe, { resample: "mean" })).layer.stats().count, 25);
  });

  test("a wrapped space takes only what lies under it", async () => {
    const space = grid(utm(ones(2, 2), 20), { wrap: true });
    assert.deepEqual(valuesOf((await onto(space, utm(ones(12, 12), 10), { resample: "sum" })).layer), [4, 4, 4, 4]);
  });

  test("sum keeps the total across the antimeridian and round a pole", async () => {
    for (const [source, target] of [
      [
        { epsg: 3832, corner: [3.2e6, 1e5], cell: 3e4 },
        { epsg: 4326, corner: [160, 20], cell: 1 },
      ],
      [
        { epsg: 3832, corner: [3.2e6, 1e5], cell: 3e4 },
        { epsg: 4326, corner: [-180, 90], cell: 9 },
      ],
      [
        { epsg: 4326, corner: [175, 5], cell: 1 },
        { epsg: 3832, corner: [2e6, 1e6], cell: 7e4 },
      ],
      [
        { epsg: 4326, corner: [0, 90], cell: 1 },
        { epsg: 3413, corner: [-2e6, 2e6], cell: 1e5 },
      ],
      [
        { epsg: 3413, corner: [-4.7e5, 5.2e5], cell: 1e5 },
        { epsg: 4326, corner: [-180, 90], cell: 9 },
      ],
    ]) {
      const space = grid(writeTiff(ones(40, target.cell === 9 ? 20 : 40), target));
      near((await onto(space, writeTiff(ones(10, 10), source), { resample: "sum" })).layer.stats().sum, 100, 1e-6);
    }
  });
});
