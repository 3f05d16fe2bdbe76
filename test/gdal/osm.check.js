// Compares OpenStreetMap's reader and rules with osmium, GDAL and SUMO's netconvert, so only .ci/run runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { area } from "@turf/turf";
import { network, readVector } from "biotope";
import { antWorld, near } from "../support/checks.js";
import { writeFile } from "../support/files.js";
import { town } from "../support/osm.js";

const run = (command, ...paths) => {
  const [program, ...words] = command.split(" ");
  execFileSync(program, [...words, ...paths], { stdio: "pipe" });
};
const spaceOf = async (source, options) => (await antWorld(network.fromLines(source, options))).space;
const LAYER = "highway | building | landuse | amenity | shop";

suite("OpenStreetMap beside other programs", () => {
  let xml;
  const byOsmium = (command, ending) => {
    const path = writeFile(ending, "");
    return (run(`osmium ${command} -O -o`, path, xml), path);
  };
  suiteSetup(async () => {
    const { random } = await antWorld(network.ring(3));
    xml = writeFile(".osm", town(21, () => random.float()).replaceAll("25mph", "25 mph"));
  });

  test("each kind of PBF that osmium writes holds what the XML does", async () => {
    const { features } = await readVector(xml, { layer: LAYER });
    for (const [command, ending] of [
      ["cat", ".osm.pbf"],
      ["cat", ".osm.gz"],
      ["cat -f pbf,pbf_dense_nodes=false", ".pbf"],
      ["cat -f pbf,pbf_compression=none", ".pbf"],
      ["add-locations-to-ways", ".osm.pbf"],
      ["add-locations-to-ways", ".osm"],
    ])
      assert.deepEqual((await readVector(byOsmium(command, ending), { layer: LAYER })).features, features, command);
    const gzipped = byOsmium("cat", ".osm.pbf");
    run("gzip", gzipped);
    assert.deepEqual((await readVector(`${gzipped}.gz`, { layer: LAYER })).features, features);
    await assert.rejects(readVector(byOsmium("cat -f osh.pbf", ".pbf"), { layer: LAYER }), /history.*time-filter/);
    await assert.rejects(
      readVector(byOsmium("cat -f pbf,pbf_compression=lz4", ".pbf"), { layer: LAYER }),
      /zlib.*osmium cat/,
    );
  });

  test("a PBF that is cut short or damaged is refused, or read, and never hangs or crashes", async () => {
    const bytes = readFileSync(byOsmium("cat -f pbf,pbf_compression=none", ".pbf"));
    await assert.rejects(readVector(writeFile(".pbf", bytes.subarray(0, -9)), { layer: LAYER }), /\.pbf".*cut short/);
    for (let at = 20; at < bytes.length; at += Math.ceil(at / 12))
      await readVector(writeFile(".pbf", Buffer.from(bytes).fill(255, at, at + 3)), { layer: LAYER }).catch(
        ({ message }) => assert.match(message, /\.pbf".*(again|osmium)/),
      );
  });

  test("buildings and woods have the areas that osmium gives them", async () => {
    const theirs = JSON.parse(readFileSync(byOsmium("export --geometry-types=polygon", ".geojson"), "utf8")).features;
    for (const layer of ["building", "landuse"]) {
      const areas = (features) =>
        features
          .filter((it) => it.properties[layer])
          .map(area)
          .sort((a, b) => a - b);
      const ours = areas((await readVector(xml, { layer })).toGeoJSON().features);
      assert.ok(ours.length > 50);
      near(ours, areas(theirs), 1e-3);
    }
  });

  test("what GDAL and osmium convert gives the same streets", async () => {
    const byGdal = (layer, ending) => {
      const path = `${writeFile("", "")}${ending}`;
      return (run("ogr2ogr", path, xml, layer), path);
    };
    const listOf = (space) =>
      space.edges().map((edge) => {
        const ends = [edge.from, edge.to].map((cell) => [
          ...space.positionOf(cell).map((it) => it.toFixed(7)),
          space.node(cell).signals,
        ]);
        return [ends, edge.oneWay, edge.speed, edge.lanes, edge.lanesBack, edge.roadClass, edge.roundabout].join(" ");
      });
    const converted = [".gpkg", ".shp", ".geojson"].map((ending) => [
      byGdal("lines", ending),
      byGdal("points", ending),
    ]);
    for (const mode of ["drive", "cycle", "walk"]) {
      const direct = await spaceOf(xml, { mode });
      for (const source of [...converted, byOsmium("export -a id", ".geojson")]) {
        const space = await spaceOf(source, { mode });
        assert.deepEqual(listOf(space), listOf(direct), `${mode}: ${source}`);
        assert.equal(space.size, direct.size, `${mode}: ${source}`);
      }
    }
  });

  test("netconvert lets cars onto the same ways, in the same directions, with the same lanes and limits", async () => {
    const net = writeFile(".net.xml", "");
    const types = "/usr/share/sumo/data/typemap/osmNetconvert.typ.xml";
    run(
      `netconvert -X never -t ${types} --keep-edges.by-vclass passenger --no-internal-links -o`,
      net,
      "--osm-files",
      xml,
    );
    const theirs = new Map();
    for (const [, way, lanes] of readFileSync(net, "utf8").matchAll(/<edge id="(-?\d+)[^>]*>(.*?)<\/edge>/gs))
      theirs.set(+way, {
        lanes: lanes.match(/<lane /g).length,
        speed: Math.round(3.6 * /speed="(.*?)"/.exec(lanes)[1]),
      });
    // It lets cars onto a way that is closed to all but walkers.
    for (const [, way] of readFileSync(xml, "utf8").matchAll(/<way id="(\d+).*"access" v="no"/g))
      assert.ok(theirs.delete(+way) && theirs.delete(-way));
    const ours = new Map();
    for (const { properties, lanes, lanesBack, speed } of (await spaceOf(xml)).edges()) {
      const way = properties.oneway === "-1" ? -properties.osm_id : properties.osm_id;
      // Its default for a residential street is another.
      const limit = properties.maxspeed ? Math.round(speed) : 50;
      ours.set(way, { lanes, speed: limit });
      if (lanesBack > 0) ours.set(-way, { lanes: lanesBack, speed: limit });
    }
    assert.ok(ours.size > 400);
    assert.deepEqual(ours, theirs);
  });
});
