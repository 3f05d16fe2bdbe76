import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { grid, plane, readRaster, readVector } from "biotope";
import { near, times } from "../support/checks.js";
import { box, collection, feature, writeJson, writeTiff } from "../support/files.js";
import { agree, fieldOn, layerOf, ones, utm, valuesOf } from "./support.js";

suite("features on rasters", () => {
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
