import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { inside, model, network, readVector, rows } from "biotope";
import { writeFile } from "../support/files.js";
import { lonLat, node, osm, relation, way } from "../support/osm.js";

/** The nodes id to id + 3. */
const square = (id, x, y, size) => [0, 1, 3, 2].map((at, i) => node(id + i, x + size * (at & 1), y + size * (at >> 1)));
const round = (id) => [id, id + 1, id + 2, id + 3, id];
const read = (objects, layer) => readVector(writeFile(".osm", osm(...objects)), { layer });
const idsIn = async (objects, layer) => (await read(objects, layer)).features.map((it) => it.properties.osm_id);

const PLACES = [
  ...square(1, 0, 0, 1),
  node(5, 2, 2, "amenity=cafe;bar name=Zoë's&Co"),
  node(6, 3, 3, "shop=bakery"),
  way(11, round(1), "amenity=school building=yes barrier=fence"),
  way(12, round(1), "highway=residential building=no"),
  way(13, round(1), "barrier=hedge"),
];

suite("OpenStreetMap", () => {
  test("`layer` chooses by tag, and a closed way is an area or a line by its tags", async () => {
    const shapes = async (layer) =>
      (await read(PLACES, layer)).features.map((it) => `${it.properties.osm_id} ${it.geometry.type}`);
    assert.deepEqual(await shapes("building"), ["11 Polygon"]);
    assert.deepEqual(await shapes("amenity=bar, school | shop"), ["5 Point", "6 Point", "11 Polygon"]);
    assert.deepEqual(await shapes("highway|barrier=hedge"), ["12 LineString", "13 LineString"]);
    const [cafe] = (await readVector(writeFile(".osm.gz", gzipSync(osm(PLACES))), { layer: "amenity=cafe" })).features;
    assert.deepEqual(cafe.geometry.coordinates, lonLat(2, 2));
    assert.deepEqual(cafe.properties, { amenity: "cafe;bar", name: "Zoë's&Co", osm_type: "node", osm_id: 5 });
    await assert.rejects(read(PLACES), /layer.*"amenity", "building", "highway", "shop"/);
    await assert.rejects(read(PLACES, "buildings"), /nothing tagged "buildings".*"building"/);
    await assert.rejects(read(PLACES, "shop=butcher"), /"shop=bakery"/);
    await assert.rejects(read(PLACES, "shop amenity"), /a choice of tags/);
  });

  test("one file gives a model its streets, its layers and its agents", async () => {
    const path = writeFile(".osm", osm(PLACES));
    const { world } = await model("town")
      .space(network.fromLines(path))
      .vector("schools", (vector) => vector.from(path, { layer: "amenity=school" }))
      .agents("cafes", { name: "" }, (breed) => breed.place(rows(path, { layer: "amenity=cafe" })))
      .agents("pupils", {}, (breed) => breed.place(inside(3, path, { layer: "building" })))
      .start();
    const [cafe] = world.cafes;
    assert.deepEqual([world.space.size, world.schools.features.length, world.pupils.size], [4, 1, 3]);
    assert.deepEqual([cafe.name, cafe.position], ["Zoë's&Co", lonLat(1, 1)]);
  });

  test("a relation's rings are joined in any order, and nest by where they lie, whatever their roles", async () => {
    const wood = await read(
      [
        ...[square(1, 0, 0, 6), square(5, 1, 1, 4), square(9, 2, 2, 2), square(13, 6, 6, 2)],
        ...[way(1, [1, 2]), way(2, [3, 2]), way(3, [3, 4, 1]), way(4, round(5)), way(5, round(9))],
        // These touch the first ring at its node 3.
        ...[way(6, [3, 14, 15]), way(7, [3, 16, 15])],
        relation(1, { outer: [1, 6, 4, 3, 2, 7], inner: [5] }, "type=multipolygon landuse=forest"),
        relation(2, { outer: [1, 2] }, "type=multipolygon landuse=forest"),
        relation(3, { outer: [4, 99] }, "type=multipolygon landuse=forest"),
      ],
      "landuse",
    );
    assert.deepEqual(
      wood.features.map(({ geometry }) => geometry.coordinates.map((rings) => rings.length)),
      [[2, 1, 1]],
    );
    assert.deepEqual(
      [0.5, 1.5, 3, 7, 9].map((at) => wood.containing(lonLat(at, at)).length),
      [1, 0, 1, 1, 0],
    );
  });

  test("a way whose nodes were clipped away is in parts, and an area is left out", async () => {
    const objects = [
      square(1, 0, 0, 1),
      way(1, [1, 2, 77, 3, 4, 78], "highway=path"),
      way(2, [1, 2, 77, 4, 1], "building=yes"),
    ];
    const { features } = await read(objects, "highway|building");
    const [a, b, c, d] = [lonLat(0, 0), lonLat(1, 0), lonLat(1, 1), lonLat(0, 1)];
    assert.deepEqual(
      features.map(({ geometry }) => geometry.coordinates),
      [
        [
          [a, b],
          [c, d],
        ],
      ],
    );
    await assert.rejects(read(objects.slice(1), "highway"), /lacks the nodes of the 1 object.*out geom/);
  });

  test("Overpass's and JOSM's files: any order, repeats, positions in ways, and what is deleted", async () => {
    const path = way(-1, [-2, -1], "highway=path");
    const deleted = way(-2, [-1, -2], "highway=path").replace("<way", "<way action='delete'");
    assert.deepEqual(
      await idsIn([path, path, deleted, node(-1, 0, 0), node(-2, 1, 0), node(-1, 0, 0)], "highway"),
      [-1],
    );
    const nds = ["0 0", "0 1", "1 1", "0 0"]
      .map((it) => it.replace(/(.) (.)/, '<nd ref="1$1$2" lat="$1" lon="$2"/>'))
      .join("");
    const wood = '<tag k="type" v="multipolygon"/><tag k="landuse" v="forest"/>';
    const objects = [
      `<way id="1">${nds}${wood}</way>`,
      `<relation id="2"><member type="way" ref="9" role="outer">${nds}</member>${wood}</relation>`,
    ];
    assert.deepEqual(await idsIn(objects, "landuse"), [1, 2]);
  });

  test("a file that is not a whole map is refused, with the cause", async () => {
    for (const [text, cause] of [
      [osm(PLACES).slice(0, -20), /cut short/],
      ['{"elements": []}', /neither/],
      ["<html><body>Too many requests</body></html>", /begins with <html>/],
      [osm(PLACES, "<remark> runtime error: Query timed out </remark>"), /Overpass did not finish.*timed out/],
      [osm('<node id="1" lat="95" lon="8"/>'), /node 1 has no longitude/],
      [osm("<a>".repeat(1e5)), /nests more than 16/],
      [Buffer.from("0000000d0a094f534d486561646572183f1001", "hex"), /cut short/],
    ])
      await assert.rejects(
        readVector(writeFile(".osm", text), { layer: "shop" }),
        new RegExp(`\\.osm".*${cause.source}`),
      );
  });
});
