import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { circle, grid, moore, plane, readRaster, vonNeumann } from "biotope";
import { near } from "../support/checks.js";
import { writeTiff } from "../support/files.js";
import { agree, fieldOn, MAPS, ones, spaces, utm, valuesOf } from "./support.js";

suite("raster operations on neighbourhoods", () => {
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
});
