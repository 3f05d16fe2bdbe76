import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { table } from "arquero";
import fc from "fast-check";
import { grid, model, plane } from "biotope";
import { identityOf } from "../../dist/core/util/values/identity.js";
import { assertEven, assertFits, forAll, near, randomOf, times } from "../support/checks.js";
import { box, collection, feature, writeTiff } from "../support/files.js";
import { layerOf } from "./support.js";

const ids = (features) => features.map(({ properties }) => properties.id);
const points = (...keys) => collection(...keys.map((id, i) => feature("Point", [i, 0], { id })));
const utmSpace = () => grid(writeTiff([[1]], { epsg: 32633, corner: [499000, 4984000], cell: 2000 }));

/** Points, lines and triangles in a square of 40. */
function anyShape(random, size = 6) {
  const [x, y] = [random.float(0, 40), random.float(0, 40)];
  const spots = times(3, () => [x + random.float(-size, size), y + random.float(-size, size)]);
  return random.pick([
    feature("Point", [x, y]),
    feature("LineString", spots),
    feature("Polygon", [[...spots, spots[0]]]),
  ]);
}

function flatDistance([x, y], { geometry }) {
  if (geometry.type === "Polygon" && turf.booleanPointInPolygon([x, y], geometry)) return 0;
  const path = turf.coordAll(geometry);
  const toSegment = ([x0, y0], i) => {
    const [dx, dy] = (path[i + 1] ?? path[i]).map((value, axis) => value - path[i][axis]);
    const share = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0));
    return Math.hypot(x0 + share * dx - x, y0 + share * dy - y);
  };
  return Math.min(...path.map(toSegment));
}

suite("vector operations", () => {
  test("queries agree with a scan while features come, move and go", () =>
    forAll(
      { seed: fc.nat(), wrap: fc.boolean() },
      async ({ seed, wrap }) => {
        const random = await randomOf(seed);
        const layer = await layerOf(collection(), plane(40, 40, { wrap }));
        const live = new Map();
        const shifts = wrap ? [-40, 0, 40].flatMap((x) => [-40, 0, 40].map((y) => [x, y])) : [[0, 0]];
        for (let round = 0, id = 0; round < 24; round++) {
          for (let change = random.int(1, 40); change > 0; change--) {
            const shape = anyShape(random, 3);
            const chosen = live.size > 0 && random.pick(layer.features);
            if (!chosen || random.chance(round < 12 ? 0.5 : 0.1)) live.set(layer.insert(shape, { id: id++ }), shape);
            else if (random.chance(0.5)) layer.move(chosen, live.set(chosen, shape).get(chosen));
            else if (live.delete(chosen)) layer.remove(chosen);
          }
          assert.deepEqual(new Set(layer.features), new Set(live.keys()));
          assert.equal(new Set(layer.features.map(identityOf)).size, live.size);
          const [x, y] = [random.float(0, 40), random.float(0, 40)];
          const scan = [...live]
            .map(([feature, shape]) => ({
              feature,
              distance: Math.min(...shifts.map(([u, v]) => flatDistance([x + u, y + v], shape))),
            }))
            .sort((a, b) => a.distance - b.distance);
          const odd = ({ properties }) => properties.id % 2 === 1;
          const of = (hits) => hits.map((hit) => hit && [hit.feature.properties.id, hit.distance.toFixed(8)]);
          assert.deepEqual(of(layer.explore([x, y], 9)), of(scan.filter(({ distance }) => distance <= 9)));
          assert.deepEqual(
            of([layer.nearest([x, y]), layer.nearest([x, y], odd)]),
            of([scan[0], scan.find((hit) => odd(hit.feature))]),
          );
          assert.deepEqual(
            layer.containing([x, y]),
            scan.filter(({ distance }) => distance === 0).map((hit) => hit.feature),
          );
          const touches = (shape) =>
            shifts.some(([u, v]) =>
              turf.booleanIntersects(shape, turf.bboxPolygon([x + u, y + v, x + u + 7, y + v + 7])),
            );
          if (round % 6 === 0)
            assert.deepEqual(
              layer.intersecting([x, y, x + 7, y + 7]),
              [...live.keys()].filter((it) => touches(live.get(it))),
            );
        }
      },
      8,
    ));

  test("predicates agree with Turf", async () => {
    const random = await randomOf(5);
    const shapes = times(120, () => anyShape(random, random.pick([2, 25])));
    const layer = await layerOf(collection(...shapes), plane(40, 40));
    const rank = ({ geometry }) => ["Point", "LineString", "Polygon"].indexOf(geometry.type);
    const within = (a, b) => rank(b) === 2 && turf.coordAll(a).every((point) => turf.booleanPointInPolygon(point, b));
    const seen = [0, 0, 0, 0];
    for (const region of times(50, () => anyShape(random, random.pick([1, 30])))) {
      const crosses = (it) => turf.booleanIntersects(it, region) && !within(it, region) && !within(region, it);
      Object.entries({
        intersecting: (it) => turf.booleanIntersects(it, region),
        inside: (it) => within(it, region),
        containing: (it) => within(region, it),
        crossing: crosses,
      }).forEach(([query, holds], i) => {
        assert.deepEqual(layer[query](region), shapes.filter(holds), query);
        seen[i] += layer[query](region).length;
      });
    }
    assert.ok(Math.min(...seen) > 10);
  });

  test("borders, holes and equal shapes are told apart", async () => {
    const line = (...path) => feature("LineString", path);
    const polygon = (...rings) => feature("Polygon", rings);
    const ring = polygon(box(0, 0, 6, 6), box(2, 2, 4, 4));
    const street = line([0, 0], [2, 2], [4, 0]);
    for (const [own, region, expected] of [
      [ring, ring, "intersecting inside containing"],
      [polygon(box(2, 2, 4, 4)), ring, "intersecting"],
      [polygon(box(1, 1, 5, 5)), ring, "intersecting crossing"],
      [polygon(box(2.5, 2.5, 3, 3)), ring, ""],
      [polygon(box(6, 0, 7, 3)), ring, "intersecting"],
      [polygon(box(0, 0, 2, 6)), ring, "intersecting inside"],
      [line([1, 3], [5, 3]), ring, "intersecting crossing"],
      [line([0, 1], [0, 5]), ring, "intersecting inside"],
      [line([0, 1], [0, 9]), ring, "intersecting"],
      [line([1, 1], [1, 9]), street, "intersecting"],
      [line([2, 0], [2, 9]), street, "intersecting crossing"],
      [line([1, 1], [2, 2], [3, 1]), street, "intersecting inside"],
      [line([1, 1], [3, 3]), street, "intersecting crossing"],
      [
        feature("MultiPoint", [
          [1, 1],
          [3, 3],
        ]),
        ring,
        "intersecting crossing",
      ],
    ]) {
      const layer = await layerOf(own, plane(10, 10));
      const holding = ["intersecting", "inside", "containing", "crossing"].filter(
        (query) => layer[query](region).length > 0,
      );
      assert.equal(holding.join(" "), expected, JSON.stringify(own.geometry));
    }
  });

  test("a box may cross the antimeridian", async () => {
    const layer = await layerOf(collection(...[170, 179.5, -179.5, 0].map((id) => feature("Point", [id, 0], { id }))));
    for (const east of [-179, 181]) assert.deepEqual(ids(layer.inside([179, -1, east, 1])), [179.5, -179.5]);
  });

  test("a loop over the features may remove them", async () => {
    const layer = await layerOf(points(...times(30, (id) => id)));
    for (const step of [2, 3]) for (const it of layer.features) if (it.properties.id % step === 0) layer.remove(it);
    assert.equal(layer.features.length, 10);
    const [first] = layer.features;
    layer.features.forEach((it) => layer.remove(it));
    assert.deepEqual([layer.features, layer.nearest([0, 0])], [[], undefined]);
    assert.throws(() => layer.remove(first), /has been removed/);
    assert.throws(() => layer.features.push(first), TypeError);
  });

  test("features go to Turf and back in a projected model", async () => {
    const layer = await layerOf(feature("Point", [15, 45], { name: "well" }), utmSpace(), (vector) =>
      vector.as(({ properties }) => ({ label: properties.name })),
    );
    const [well] = layer.features;
    const buffer = turf.buffer(layer.toGeoJSON(well), 100, { units: "meters" });
    assert.deepEqual(layer.inside(buffer), [well]);
    const zone = layer.insert(buffer, { name: "zone" });
    assert.deepEqual(
      [layer.containing([500090, 4982950]), layer.containing([500110, 4982950])],
      [[{ label: "zone" }], []],
    );
    layer.move(zone, [500500, 4982950]);
    assert.deepEqual(layer.containing([500590, 4982950]), [zone]);
    near(layer.toGeoJSON(layer.insert([500000, 4982950.4])).geometry.coordinates, [15, 45], 1e-6);

    const degrees = await layerOf(feature("Polygon", [box(14.9, 44.9, 15.1, 45.1)]));
    for (const shape of [zone, layer.rawOf(zone).geometry]) assert.equal(degrees.containing(shape).length, 1);
    assert.equal(layer.inside(degrees.features[0]).length, 3);
    assert.throws(() => layer.insert(turf.centroid(layer.rawOf(zone))), /longitude and latitude/);
    for (const bad of [undefined, {}, feature("LineString", [0, 0]), [3, 3, 1, 1]])
      assert.throws(() => layer.insert(bad), /must be|needs|no geometry/);
    assert.equal(layer.features.length, 3);
  });

  test("changes repeat, and a restored layer goes on alike", async () => {
    const churn = (layer, { random }) => {
      layer.insert([random.int(0, 9), random.int(0, 9)]);
      if (random.chance(0.5)) layer.remove(layer.nearest([5, 5]).feature);
    };
    const churning = model("churn")
      .space(grid(10, 10))
      .vector("layer", (vector) => vector.from(points(1, 2)).tick(churn));
    const [a, b, c] = [await churning.start(), await churning.start(), await churning.start()];
    for (const sim of [a, b, c]) await sim.run(80);
    assert.equal(a.digest(), b.digest());
    const copies = structuredClone(a.world.layer.raw);
    c.world.layer.restore(copies, copies, a.world.layer.numbering);
    const [whole, restored] = [a, c].map(
      ({ world: { layer } }) => (layer.insert([5, 5]), layer.explore([5, 5]).map((hit) => identityOf(hit.feature))),
    );
    assert.deepEqual(restored, whole);
  });

  test("join copies what it adds, under any name, and tells dates apart", async () => {
    const rows = [1, 2].map((id) => JSON.parse(`{ "id": ${id}, "__proto__": ${10 * id}, "herds": [${id}] }`));
    const { features } = (await layerOf(points(1, 2))).join(rows, "id");
    assert.deepEqual(
      features.map(({ properties }) => properties),
      rows,
    );
    assert.notEqual(features[0].properties.herds, rows[0].herds);
    const dated = [1, 2].map((people) => ({ id: new Date(people), people }));
    assert.equal((await layerOf(points(new Date(2)))).join(dated, "id").features[0].properties.people, 2);
  });

  test("join matches keys however they were saved, and says what does not match", async () => {
    const zones = await layerOf(points(7, "08", "x", 7));
    const people = table({ code: ["007", 8, " x", "unused", null, null], people: [70, 80, 90, 0, 0, 0] });
    const joined = (layer) => layer.features.map(({ properties }) => properties.people);
    assert.deepEqual(joined(zones.join(people, "id", { column: "code" })), [70, 80, 90, 70]);
    assert.deepEqual(zones.features[0].properties, { id: 7 });
    const some = [{ id: "7.0", people: 1 }];
    assert.throws(() => zones.join(some, "id"), /no row for 2 .*"08", "x"/);
    assert.deepEqual(joined(zones.join(some, "id", { missing: "keep" })), [1, null, null, 1]);
    assert.deepEqual(joined(zones.join(some, "id", { missing: "drop" })), [1, 1]);
    assert.throws(() => zones.join([{ id: "A7" }], "id", { missing: "keep" }), /No feature.*"A7"/);
    assert.throws(() => zones.join([...some, ...some], "id"), /Rows 1 and 2/);
    assert.throws(() => zones.join(people, "id"), /no column of the table named "id"/);
    const codes = ["1.1", "1.10", "12345678901234567890", "12345678901234567891"];
    assert.deepEqual(
      joined(
        (await layerOf(points(...codes))).join(
          codes.map((id, people) => ({ id, people })),
          "id",
        ),
      ),
      [0, 1, 2, 3],
    );
  });

  test("filter makes a vector of its own", async () => {
    const all = await layerOf(points(0, 1, 2));
    const some = all.filter(({ properties }) => properties.id > 0);
    some.move(some.nearest([0, 0]).feature, [9, 9]);
    assert.deepEqual(ids([some.nearest([1, 0]).feature, all.nearest([1, 0]).feature]), [2, 1]);
    assert.deepEqual(all.features[1].geometry.coordinates, [1, 0]);
  });

  test("random points are even on the ground", async () => {
    const random = await randomOf(1);
    const counts = async (shape, kinds, kindOf) => {
      const layer = await layerOf(shape);
      const drawn = times(4000, () => kindOf(layer.randomPoint(layer.features[0], random)));
      assert.ok(drawn.every((kind) => kind >= 0 && kind < kinds));
      return times(kinds, (kind) => drawn.filter((it) => it === kind).length);
    };
    const scaled = (sizes) => sizes.map((size) => (4000 * size) / sizes.reduce((a, b) => a + b));
    const land = feature("MultiPolygon", [[box(0, 0, 30, 80), box(10, 20, 20, 40)], [box(50, 60, 90, 80)]]);
    const band = (i) => Math.sin(((i + 1) * Math.PI) / 9) - Math.sin((i * Math.PI) / 9);
    assertFits(
      await counts(land, 4, (point) => (turf.booleanPointInPolygon(point, land) ? Math.floor(point[1] / 20) : -1)),
      scaled([30, 20, 30, 70].map((width, i) => width * band(i))),
    );
    const road = feature("LineString", [
      [0, 60],
      [2, 60],
      [2, 62],
    ]);
    assertFits(await counts(road, 3, ([x, y]) => (y === 60 ? 0 : x === 2 ? Math.ceil(y - 60) : -1)), scaled([1, 1, 1]));
    const wells = await layerOf(
      feature("MultiPoint", [
        [0, 0],
        [1, 1],
        [2, 2],
      ]),
    );
    assertEven(
      times(600, () => wells.randomPoint(wells.features[0], random)),
      3,
    );
  });
});
