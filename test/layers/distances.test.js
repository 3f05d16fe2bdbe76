import assert from "node:assert/strict";
import fc from "fast-check";
import { plane, readRaster, readVector } from "biotope";
import { forAll, near, times } from "../support/checks.js";
import { collection, feature, writeJson, writeTiff } from "../support/files.js";
import { agree, fieldOn, layerOf, MAPS, ones, spaces, utm, valuesOf } from "./support.js";

suite("distances and paths on rasters", () => {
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
});
