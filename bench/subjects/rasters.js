// Each operation on a raster of real terrain, in memory.
import * as turf from "@turf/turf";
import { circle, moore, readRaster, readVector, vonNeumann } from "biotope";
import FlatQueue from "flatqueue";
import { resample } from "../../dist/core/layers/raster/resampling/resample.js";
import { gdal, literal } from "../baselines/python.js";
import { geoJsonFile, terrainFile } from "../inputs.js";
import { below, mapValues, named, run, scratch, shared, times } from "../tools.js";

export const [small, large, unit] = [40_000, 400_000, "cells"];

const inputs = shared(async (cells) => {
  const paths = { dem: terrainFile(cells), degrees: scratch("degrees.tif") };
  run("gdalwarp", "-overwrite", "-t_srs", "EPSG:4326", paths.dem, paths.degrees);
  const zones = turf.hexGrid([-84.37, 36.2, -84.13, 36.39], 1).features;
  zones.forEach((zone, i) => (zone.properties = { zone: i + 1 }));
  paths.zones = geoJsonFile("zones", zones);
  await gdal(`
dem, degrees = raster(${literal(paths.dem)}), raster(${literal(paths.degrees)})
county, streams, zones = (vector(path) for path in ("data/county.geojson", "data/streams.geojson", ${literal(paths.zones)}))
water = burn(dem, streams, burnValues=[1], allTouched=True)`)();
  const [dem, streams] = [await readRaster(paths.dem), await readVector("data/streams.geojson")];
  return {
    ...{ dem, streams, water: dem.rasterize(streams), degrees: await readRaster(paths.degrees), side: dem.width },
    ...{ county: await readVector("data/county.geojson"), zones: await readVector(paths.zones) },
  };
});

const meanOf = (raster) => () => raster.stats().mean;
const besideGdal = (ours, theirs, tolerance = 1e-3) => ({
  ours: () => meanOf(ours()),
  beside: { GDAL: gdal(`made = ${theirs}`, "mean(made)") },
  tolerance,
});
const besideLoop = (ours, loop) => ({ ours: () => void ours(), beside: { "a plain loop": () => void loop() } });

/** The mean of the cells with data among 3 × 3. Like the other plain loops, it leaves out the rim. */
function blur({ values, width }, into) {
  for (let cell = width + 1; cell < values.length - width - 1; cell++) {
    let [total, count] = [0, 0];
    for (let row = cell - width; row <= cell + width; row += width)
      for (let other = row - 1; other <= row + 1; other++) {
        const value = values[other];
        if (value !== value) continue;
        total += value;
        count++;
      }
    into[cell] = total / count;
  }
}

/** The sum and the count of the cells with data that are below and to the left of each. */
function summedAreas({ values, width }) {
  const [sums, counts] = [new Float64Array(values.length), new Int32Array(values.length)];
  for (let start = width; start < values.length; start += width)
    for (let cell = start, total = 0, count = 0; cell < start + width; cell++) {
      const value = values[cell];
      sums[cell] = sums[cell - width] + (total += value === value ? value : 0);
      counts[cell] = counts[cell - width] + (count += value === value ? 1 : 0);
    }
  return [sums, counts];
}

/** The mean of any range, as boxes that are [half their width, their first row, their last row]. */
function boxMean(raster, radius, boxes) {
  const { values, width } = raster;
  const [[sums, counts], result] = [summedAreas(raster), new Float64Array(values.length)];
  const corners = Int32Array.from(
    boxes.flatMap(([half, low, high]) =>
      [high, low - 1].flatMap((row) => [row * width + half, row * width - half - 1]),
    ),
  );
  for (let cell = (radius + 1) * (width + 1); cell < values.length - radius * (width + 1); cell++) {
    let [total, count] = [0, 0];
    for (let i = 0; i < corners.length; i += 4) {
      const [a, b, c, d] = [cell + corners[i], cell + corners[i + 1], cell + corners[i + 2], cell + corners[i + 3]];
      total += sums[a] - sums[b] - sums[c] + sums[d];
      count += counts[a] - counts[b] - counts[c] + counts[d];
    }
    result[cell] = total / count;
  }
}

/** `half` gives how far the range reaches in a row. */
const rangeMean = (raster, radius, half) =>
  boxMean(
    raster,
    radius,
    times(2 * radius + 1, (j) => [half(j - radius), j - radius, j - radius]),
  );

/** The greatest along the rows, and then of those along the columns. */
function squareMax({ values, width }, radius) {
  return [1, width].reduce((from, stride) => {
    const [to, reach] = [new Float64Array(from.length), radius * stride];
    for (let cell = reach; cell < from.length - reach; cell++) {
      let most = -Infinity;
      for (let other = cell - reach; other <= cell + reach; other += stride) if (from[other] > most) most = from[other];
      to[cell] = most;
    }
    return to;
  }, values);
}

/** Dijkstra's way, over eight neighbours. */
function leastCost({ values, width, height, cellSize }, goal) {
  const [costs, before, queue] = [
    new Float64Array(values.length).fill(Infinity),
    new Int32Array(values.length),
    new FlatQueue(),
  ];
  for (queue.push(0, (costs[0] = 0)); queue.peek() !== goal;) {
    const cost = queue.peekValue();
    const cell = queue.pop();
    if (cost > costs[cell]) continue;
    for (let i = 0, column = cell % width, row = (cell - column) / width; i < 9; i++) {
      const u = column + (i % 3) - 1;
      const v = row + ((i / 3) | 0) - 1;
      if (u < 0 || v < 0 || u >= width || v >= height) continue;
      const next = v * width + u;
      const total = cost + ((i % 2 ? 1 : Math.SQRT2) * cellSize[0] * (values[cell] + values[next])) / 2;
      if (total >= costs[next]) continue;
      queue.push(next, (costs[next] = total));
      before[next] = cell;
    }
  }
  return costs[goal];
}

const WARPS = { nearest: "near", bilinear: "bilinear", mean: "average", sum: "sum" };

const OPERATIONS = {
  ...named(
    "into another CRS,",
    mapValues(WARPS, (theirs, method) => ({ dem, degrees }) => {
      const onto = `outputBounds=${literal(degrees.extent)}, width=${degrees.width}, height=${degrees.height}`;
      const warp = `gdal.Warp("", dem, dstSRS="EPSG:4326", ${onto}, resampleAlg="${theirs}", **MEMORY)`;
      return besideGdal(() => degrees.derive("", resample(dem, degrees.cellGeometry, method)), warp, 0.02);
    }),
  ),
  stats: ({ dem }) => ({ ours: () => meanOf(dem)(), beside: { GDAL: gdal("mean(dem)") } }),
  update({ dem }) {
    const [copy, values] = [dem.map((it) => it), dem.values.slice()];
    return besideLoop(
      () => copy.update((it) => 0.5 * it + 1),
      () => {
        for (let cell = 0; cell < values.length; cell++) values[cell] = 0.5 * values[cell] + 1;
      },
    );
  },
  map: ({ dem, water }) =>
    besideLoop(
      () => dem.map((height, wet) => height + 2 * wet, water),
      () => {
        const [heights, wet, result] = [dem.values, water.values, new Float64Array(dem.values.length)];
        for (let cell = 0; cell < result.length; cell++) result[cell] = heights[cell] + 2 * wet[cell];
      },
    ),
  "at, increase and reduce"({ dem }) {
    const places = times(dem.values.length / 10, () => dem.positionOf(below(dem.values.length)));
    const [copy, values, [west, south], [side]] = [dem.map((it) => it), dem.values.slice(), dem.extent, dem.cellSize];
    const [width, cellAt] = [
      dem.width,
      (place) => (((place[1] - south) / side) | 0) * width + (((place[0] - west) / side) | 0),
    ];
    return besideLoop(
      () => places.forEach((place) => copy.increase(place, copy.reduce(place, copy.at(place) / 2))),
      () =>
        places.forEach((place) => {
          const taken = values[cellAt(place)] / 2;
          values[cellAt(place)] -= taken;
          values[cellAt(place)] += taken;
        }),
    );
  },
  "explore, 3 cells far"({ dem, side }) {
    const [cells, [length]] = [times(side ** 2 / 400, () => 3 * side + 3 + below(side * (side - 7))), dem.cellSize];
    const around = (from) => {
      const hits = [];
      for (let j = -3; j <= 3; j++)
        for (let i = -3; i <= 3; i++) {
          const [cell, distance] = [from + j * side + i, length * Math.sqrt(i * i + j * j)];
          if (i * i + j * j <= 9)
            hits.push({ cell, position: [i * length, j * length], value: dem.values[cell], distance });
        }
      return hits.sort((a, b) => a.distance - b.distance);
    };
    return besideLoop(
      () => cells.forEach((cell) => dem.explore(cell, 3 * length)),
      () => cells.forEach(around),
    );
  },
  diffuse({ dem }) {
    const [scent, spare] = [dem.map((it) => it), dem.values.slice()];
    return besideLoop(
      () => scent.diffuse(0.5),
      () => blur(dem, spare),
    );
  },
  "focal mean, moore(1)": ({ dem }) =>
    besideLoop(
      () => dem.focal("mean", moore(1)),
      () => blur(dem, new Float64Array(dem.values.length)),
    ),
  "focal mean, moore(10)": ({ dem }) =>
    besideLoop(
      () => dem.focal("mean", moore(10)),
      () => boxMean(dem, 10, [[10, -10, 10]]),
    ),
  "focal max, moore(1)": ({ dem }) =>
    besideLoop(
      () => dem.focal("max", moore(1)),
      () => squareMax(dem, 1),
    ),
  "focal max, moore(10)": ({ dem }) =>
    besideLoop(
      () => dem.focal("max", moore(10)),
      () => squareMax(dem, 10),
    ),
  "focal mean, vonNeumann(3)": ({ dem }) =>
    besideLoop(
      () => dem.focal("mean", vonNeumann(3)),
      () => rangeMean(dem, 3, (j) => 3 - Math.abs(j)),
    ),
  "focal mean, a circle of 10 cells": ({ dem }) =>
    besideLoop(
      () => dem.focal("mean", circle(10 * dem.cellSize[0])),
      () => rangeMean(dem, 10, (j) => Math.floor(Math.sqrt(100 - j * j))),
    ),
  slope: ({ dem }) => besideGdal(() => dem.slope(), `gdal.DEMProcessing("", dem, "slope", format="MEM")`),
  aspect: ({ dem }) => besideGdal(() => dem.aspect(), `gdal.DEMProcessing("", dem, "aspect", format="MEM")`, 0.01),
  "distanceTo cells": ({ water }) => besideGdal(() => water.distanceTo((wet) => wet > 0), "proximity(water)", 0.01),
  // GDAL measures only to the centres of the cells that the lines pass through.
  "distanceTo lines": ({ dem, streams }) =>
    besideGdal(() => dem.distanceTo(streams), "proximity(burn(dem, streams))", 0.1),
  "distanceTo cells, in degrees"({ degrees, streams }) {
    const water = degrees.rasterize(streams);
    return {
      ours: () => void water.distanceTo((wet) => wet > 0),
      beside: { "GDAL, in UTM": gdal("proximity(water)") },
    };
  },
  "rasterize polygons": ({ dem, zones }) =>
    besideGdal(() => dem.rasterize(zones, "zone"), `burn(dem, zones, attribute="zone")`),
  "rasterize lines": ({ dem, streams }) =>
    besideGdal(() => dem.rasterize(streams), "burn(dem, streams, burnValues=[1], allTouched=True)", 0.01),
  "mask by polygons": ({ dem, county }) => ({
    ours: () => meanOf(dem.mask(county)),
    beside: {
      GDAL: gdal(
        "made = numpy.where(burn(dem, county).ReadAsArray(), dem.ReadAsArray(), numpy.nan)",
        "numpy.nanmean(made)",
      ),
    },
    tolerance: 1e-3,
  }),
  "mask by a test": ({ dem }) =>
    besideLoop(
      () => dem.mask((height) => height > 500),
      () => {
        const [heights, result] = [dem.values, new Float64Array(dem.values.length)];
        for (let cell = 0; cell < result.length; cell++) result[cell] = heights[cell] > 500 ? heights[cell] : NaN;
      },
    ),
  zonal: ({ dem, zones }) => ({ ours: () => dem.zonal(zones), beside: { GDAL: gdal("zonal(dem, zones)") } }),
  path({ dem, side }) {
    const goal = (side / 2) * (side + 1);
    const outcome = (cost) => () => cost;
    return {
      ours: () => outcome(dem.path(0, goal).cost),
      beside: { "a plain loop": () => outcome(leastCost(dem, goal)) },
    };
  },
};

export const cases = mapValues(OPERATIONS, (make) => async (cells) => make(await inputs(cells)));
