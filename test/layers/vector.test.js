import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { at, grid, plane, readRaster, readVector } from "biotope";
import { antWorld, near, randomOf, times } from "../support/checks.js";
import { box, collection, feature, writeJson, writeTiff } from "../support/files.js";
import { layerOf } from "./support.js";

/** Stars with holes, long crooked lines and points, at 60° north, where a degree of longitude is half one of latitude. */
function scatteredFeatures(random) {
  const spot = () => [random.float(10, 10.2), random.float(60, 60.1)];
  const star = ([x, y], size) => {
    const ring = times(30, (i) => [random.float(0.5, 1) * size, (i * Math.PI) / 15]).map(([r, a]) => [
      x + 2 * r * Math.cos(a),
      y + r * Math.sin(a),
    ]);
    return [...ring, ring[0]];
  };
  const walk = ([x, y]) => times(25, () => [(x += random.normal(0, 0.004)), (y += random.normal(0, 0.002))]);
  const makers = [
    (at) => feature("Point", at),
    (at) => feature("MultiPoint", [at, spot()]),
    (at) => feature("LineString", walk(at)),
    (at) => feature("Polygon", [star(at, 0.02), star(at, 0.008)]),
    (at) => feature("MultiPolygon", [[star(at, 0.003)], [star([at[0] + 0.03, at[1]], 0.003)]]),
  ];
  return { spot, features: times(30, (id) => ({ ...makers[id % 5](spot()), id })) };
}

function turfDistance(position, whole) {
  const lengths = turf.flatten(whole).features.map((part) => {
    const { type } = part.geometry;
    if (type === "Point") return turf.distance(position, part);
    if (type === "LineString") return turf.pointToLineDistance(position, part);
    return Math.max(0, turf.pointToPolygonDistance(position, part, { units: "kilometers" }));
  });
  return 1000 * Math.min(...lengths);
}

suite("vectors", () => {
  test("explore and containing agree with Turf's scan of every feature", async () => {
    const { spot, features } = scatteredFeatures(await randomOf(1));
    const layer = await layerOf(collection(...features));
    for (let i = 0; i < 40; i++) {
      const from = spot();
      const all = layer.explore(from);
      assert.equal(all.length, features.length);
      for (const { feature, distance, position } of all) {
        const expected = turfDistance(from, features[feature.id]);
        near(distance, expected, 0.005 * expected + 0.1);
        near(1000 * turf.distance(from, position), distance, 0.005 * distance);
      }
      assert.ok(all.every((hit, rank) => rank === 0 || all[rank - 1].distance <= hit.distance));
      const odd = ({ id }) => id % 2 === 1;
      assert.deepEqual(
        layer.explore(from, 1500),
        all.filter(({ distance }) => distance <= 1500),
      );
      assert.deepEqual(layer.explore(from, -1, 3, odd), all.filter((hit) => odd(hit.feature)).slice(0, 3));
      const around = features.filter((it) => /Polygon/.test(it.geometry.type) && turf.booleanPointInPolygon(from, it));
      assert.deepEqual(layer.containing(from), around);
    }
  });

  test("in a large layer, the nearest are right from inside it and from far away", async () => {
    const random = await randomOf(2);
    const layer = await layerOf(
      collection(...times(5000, () => feature("Point", [random.float(0, 2), random.float(50, 52)]))),
    );
    for (let i = 0; i < 60; i++) {
      const reach = 10 ** random.float(0, 1.5);
      const from = [1 + random.float(-reach, reach), 51 + random.float(-reach, reach)];
      const all = layer.explore(from);
      assert.deepEqual(layer.explore(from, -1, 3), all.slice(0, 3));
      assert.deepEqual(layer.explore(from, all[700].distance), all.slice(0, 701));
    }
  });

  test("explore looks at few features beyond those that it returns, and tests them nearest first", async () => {
    const random = await randomOf(3);
    const layer = await layerOf(
      collection(...times(20000, () => feature("Point", [random.float(0, 1), random.float(50, 51)]))),
    );
    const near = layer.shapes.near.bind(layer.shapes);
    let looked;
    layer.shapes.near = (...circle) => {
      const found = near(...circle);
      looked = [...found.values()].filter(({ distance }) => distance <= circle[2]).length;
      return found;
    };
    for (const from of [[0.5, 50.5], layer.features[7].geometry.coordinates, [3, 50.5], [-20, 30]]) {
      assert.equal(layer.explore(from, -1, 5, () => true).length, 5);
      assert.ok(looked < 100, `${looked} features were in the last ring from ${from}`);
      const seen = [];
      layer.explore(from, -1, 5, (it) => seen.push(it) % 10 === 0);
      assert.deepEqual(
        seen,
        layer
          .explore(from)
          .slice(0, 50)
          .map((hit) => hit.feature),
      );
    }
  });

  test("taking the nearest again and again empties a layer in order", async () => {
    const random = await randomOf(4);
    const layer = await layerOf(
      collection(...times(1500, () => feature("Point", [random.float(0, 1), random.float(50, 51)]))),
    );
    for (const expected of layer.explore([0.3, 50.4])) {
      assert.deepEqual(layer.nearest([0.3, 50.4]), expected);
      layer.remove(expected.feature);
    }
    assert.deepEqual(layer.explore([0.3, 50.4], -1, 2), []);
  });

  test("a radius is a circle on the ground", async () => {
    const layer = await layerOf(collection(feature("Point", [10.0017, 60]), feature("Point", [10, 60.00095])));
    const hits = layer.explore([10, 60], 100);
    assert.equal(hits.length, 1);
    near(hits[0].distance, 94.9, 0.1);
  });

  test("the nearest feature is not the one with the nearest box", async () => {
    const layer = await layerOf(
      collection(
        feature("LineString", [
          [0, 0],
          [0.01, 0.01],
        ]),
        feature("Point", [0.011, 0.001]),
      ),
    );
    near(
      layer.explore([0.009, 0.001], -1, 2).map((hit) => hit.distance),
      [222.6, 627.6],
      0.5,
    );
    assert.equal(layer.explore([0.009, 0.001], -1, 1)[0].feature.geometry.type, "Point");
  });

  test("features are found across the antimeridian and across the edge of a wrapped plane", async () => {
    const globe = await layerOf(collection(feature("Point", [170, 0]), feature("Point", [-179.99, 0])));
    near(globe.explore([179.99, 0], 5000)[0].distance, 2226.4, 1);
    const torus = await layerOf(
      collection(
        feature("LineString", [
          [1, 2],
          [1, 8],
        ]),
      ),
      plane(10, 10, { wrap: true }),
    );
    near(
      torus.explore([9, 5], 3).map(({ position, distance }) => [...position, distance]),
      [[1, 5, 2]],
    );
  });

  test("a layer takes the model's CRS, and leaves its source as it was", async () => {
    const source = await readVector(writeJson(feature("Point", [15, 45], { visits: [] })));
    const layer = await layerOf(source, grid(writeTiff([[1]], { epsg: 32633, corner: [499000, 4984000], cell: 2000 })));
    near(layer.features[0].geometry.coordinates, [500000, 4982950.4], 0.01);
    near(layer.explore(0)[0].distance, 49.6, 0.01);
    assert.equal(layer.crs.name, "EPSG:32633");
    near(layer.toGeoJSON().features[0].geometry.coordinates, [15, 45]);
    layer.features[0].properties.visits.push(1);
    assert.deepEqual(source.features, [feature("Point", [15, 45], { visits: [] })]);
  });

  test("files that are read outside the model find an agent in their own CRS", async () => {
    const utm = writeTiff([[7]], { epsg: 32633, corner: [499000, 4984000], cell: 2000 });
    const park = await readVector(writeJson(feature("Polygon", [box(14.9, 44.9, 15.1, 45.1)])));
    const cover = await readRaster(writeTiff([[1, 2]], { epsg: 4326, corner: [13.5, 45.5] }));
    const [me] = (await antWorld(grid(utm))).ants.build(at(0));
    assert.deepEqual([park.containing(me).length, park.explore(me)[0].distance, cover.at(me)], [1, 0, 2]);
    const [stranger] = (await antWorld(grid(50, 50))).ants.build(at([15, 45]));
    assert.throws(() => cover.at(stranger), /space has no CRS/);
  });

  test("polygons in longitudes from -180 hold the cells of a map in longitudes from 0", async () => {
    const globe = writeTiff(
      times(18, () => times(36, () => 1)),
      { epsg: 4326, corner: [0, 90], cell: 10 },
    );
    const within = writeJson(feature("Polygon", [box(-20, 0, 20, 10)]));
    const { space } = await antWorld(plane(globe, { within }));
    const layer = await layerOf(within, plane(globe));
    const cells = times(space.size, (cell) => cell);
    for (const inside of [(cell) => space.contains(cell), (cell) => layer.containing(cell).length > 0])
      assert.deepEqual(
        cells.filter(inside).map((cell) => space.positionOf(cell)),
        [
          [5, 5],
          [15, 5],
          [345, 5],
          [355, 5],
        ],
      );
  });

  test("a border belongs to the polygons on both sides", async () => {
    const layer = await layerOf(
      collection(feature("Polygon", [box(0, 0, 1, 1)]), feature("Polygon", [box(1, 0, 2, 1)])),
    );
    assert.deepEqual(
      [
        [1, 0.5],
        [0.5, 1],
        [2, 1],
        [2.1, 1],
        [-1, 0],
      ].map((place) => layer.containing(place).length),
      [2, 1, 1, 0, 0],
    );
  });

  test("layers that cannot meet the space say why", async () => {
    const path = writeJson(feature("Point", [15, 45]));
    await assert.rejects(layerOf(path, grid(100, 100)), /vector "layer".*space has no CRS/);
    await assert.rejects(layerOf(path, grid("data/elevation.tif")), /misses the space/);
    await assert.rejects(layerOf(readVector(path)), /await readVector/);
  });
});
