import assert from "node:assert/strict";
import { network, readVector } from "biotope";
import { antWorld, near } from "../support/checks.js";
import { writeFile } from "../support/files.js";

const GRAPH = `<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="graph" attr.name="crs" attr.type="string"/>
  <key id="d1" for="node" attr.name="x" attr.type="string"/><key id="d2" for="node" attr.name="y" attr.type="double"/>
  <key id="d3" for="edge" attr.name="geometry" attr.type="string"/><key id="d4" for="edge" attr.name="name" attr.type="string"/>
  <key id="d5" for="edge" attr.name="maxspeed" attr.type="int"><default>36</default></key>
  <graph edgedefault="directed">
    <node id="a"><data key="d1">500000</data><data key="d2">0</data></node>
    <node id="b"><data key="d1">500100</data><data key="d2">100</data></node>
    <edge source="a" target="b"><data key="d4">Mill &amp; Weir</data><data key="d3">LINESTRING (500100 100, 500100 0, 500000 0)</data></edge>
    <edge source="b" target="a"><data key="d5">72</data></edge>
    <data key="d0">epsg:32633</data>
  </graph>
</graphml>`;

suite("GraphML", () => {
  test("its edges are lines with their data, and a directed graph's are one-way", async () => {
    const path = writeFile(".graphml", GRAPH);
    const { crs, features } = await readVector(path);
    assert.deepEqual(
      [crs.name, features[0].properties],
      ["EPSG:32633", { name: "Mill & Weir", maxspeed: 36, oneway: true }],
    );
    const { space } = await antWorld(network.fromLines(path));
    const [there, back] = [space.route([500000, 0], [500100, 100]), space.route([500100, 100], [500000, 0])];
    near([there.length, there.seconds, back.length, back.seconds], [200, 20, 141.42, 7.07], 0.01);
  });

  test("a file that is cut short, or lacks a node's place, is refused", async () => {
    await assert.rejects(readVector(writeFile(".graphml", GRAPH.slice(0, 700))), /\.graphml.*cut short/);
    await assert.rejects(
      readVector(writeFile(".graphml", GRAPH.replace('id="b"', 'id="c"'))),
      /Feature 1 has the end "b"/,
    );
  });
});
