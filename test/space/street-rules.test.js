import assert from "node:assert/strict";
import { model, network, readVector, rows } from "biotope";
import { antWorld, near } from "../support/checks.js";
import { collection, feature, writeFile } from "../support/files.js";
import { lonLat, node, osm, tagsOf, way } from "../support/osm.js";
import { line, streetsOf, traveller } from "./travellers.js";

const spaceOf = async (source, options) => (await antWorld(network.fromLines(source, options))).space;
const pointsOf = (text) => text.split(", ").map((point) => point.split(" ").map(Number));
const drawn = (text, properties) => line(pointsOf(text), properties);
const onMap = (text, properties) =>
  line(
    pointsOf(text).map((it) => lonLat(...it)),
    properties,
  );

/** For each text of tags, the edge of a way that runs east, if it has one: from an extract, and as GDAL converts one. */
async function edgesOf(texts, options) {
  const objects = texts.flatMap((tags, i) => [
    node(2 * i + 1, 0, i),
    node(2 * i + 2, 1, i),
    way(i + 1, [2 * i + 1, 2 * i + 2], tags),
  ]);
  const converted = texts.map((text, i) => {
    const { highway = null, ...rest } = tagsOf(text);
    const other_tags =
      Object.entries(rest)
        .map(([key, value]) => `"${key}"=>"${value}"`)
        .join() || null;
    return onMap(`0 ${i}, 1 ${i}`, { osm_id: String(i + 1), highway, other_tags });
  });
  const [direct, indirect] = await Promise.all(
    [writeFile(".osm", osm(objects)), collection(...converted)].map(async (source) => {
      const space = await spaceOf(source, { mode: "drive", ...options });
      return texts.map((_, i) => {
        const edge = space.edges().find(({ properties }) => +properties.osm_id === i + 1);
        if (!edge) return { runs: "-" };
        const { speed, lanes, lanesBack, roadClass, roundabout } = edge;
        const runs = !edge.oneWay ? "=" : space.positionOf(edge.from)[0] === 8 ? ">" : "<";
        return { runs, speed, lanes, lanesBack, roadClass, roundabout };
      });
    }),
  );
  assert.deepEqual(indirect, direct);
  return direct;
}

suite("the rules of streets", () => {
  test("each mode has its own streets and directions", async () => {
    // For drive, cycle and walk: both ways, as drawn, against that, or not at all.
    const expected = {
      "highway=residential": "===",
      "highway=motorway": ">--",
      "highway=motorway oneway=no": "=--",
      "highway=motorway_link": ">--",
      "highway=trunk motorroad=yes": "=--",
      "highway=primary junction=circular": ">>=",
      "highway=primary oneway=-1": "<<=",
      "highway=primary oneway=perhaps": "===",
      "highway=primary foot=no bicycle=use_sidepath": "=--",
      "highway=residential oneway=yes oneway:bicycle=no": ">==",
      "highway=residential oneway=yes cycleway:left=opposite_lane": ">==",
      "highway=residential motor_vehicle:forward=no": "<==",
      "highway=service access=private": "---",
      "highway=service access=destination": "===",
      "highway=service access=no foot=yes": "--=",
      "highway=service vehicle=no bicycle=yes": "-==",
      "highway=service motor_vehicle=agricultural;forestry": "-==",
      "highway=track": "-==",
      "highway=track motorcar=yes": "===",
      "highway=footway access=yes": "--=",
      "highway=footway bicycle=yes": "-==",
      "highway=steps oneway:foot=yes": "-->",
      "highway=cycleway oneway=yes": "->-",
      "highway=construction foot=yes": "---",
      "waterway=river": "---",
    };
    const texts = Object.keys(expected);
    const modes = await Promise.all(["drive", "cycle", "walk"].map((mode) => edgesOf(texts, { mode })));
    assert.deepEqual(
      Object.fromEntries(texts.map((text, i) => [text, modes.map((it) => it[i].runs).join("")])),
      expected,
    );
    assert.throws(() => network.fromLines("city.osm", { mode: "bike" }), /mode.*"cycle"/);
    await assert.rejects(edgesOf(["highway=steps"]), /no street to drive on.*another `mode`/);
  });

  test("speeds come in numbers, units, words and countries' codes, or else from the road's class", async () => {
    const expected = {
      "maxspeed=30mph": 48.28,
      "maxspeed=5knots": 9.26,
      "maxspeed=４０": 40,
      "maxspeed=walk": 7,
      "maxspeed=none": 130,
      "maxspeed=RU:urban": 60,
      "maxspeed=FI:urban": 50,
      "maxspeed=BE-VLG:rural": 70,
      "maxspeed=GB:nsl_single": 96.56,
      "maxspeed=GB:zone20": 32.19,
      "maxspeed=DE:rural;70": 70,
      "maxspeed=80;30@(22:00-06:00)": 80,
      "source:maxspeed=DE:zone:20": 20,
      "maxspeed=70 maxspeed:backward=50": 50,
      "maxspeed:forward=70 maxspeed:backward=50 oneway=yes": 70,
      "maxspeed=signals": 30,
      "maxspeed=-1": 30,
      "highway=motorway": 120,
      "highway=living_street": 10,
    };
    const edges = await edgesOf(Object.keys(expected).map((text) => `highway=residential ${text}`));
    near(
      edges.map(({ speed }) => speed),
      Object.values(expected),
      0.01,
    );
  });

  test("a route on foot or by bicycle takes their time, and a runner is not held to it", async () => {
    const road = [drawn("0 0, 1000 0", { highway: "primary", maxspeed: 50 })];
    for (const [options, seconds] of [
      [{ mode: "walk" }, 720],
      [{ mode: "cycle" }, 240],
      [{ mode: "cycle", speed: 25 }, 144],
    ])
      near((await antWorld(streetsOf(road, options))).space.route(0, 1, { by: "time" }).seconds, seconds);
    const { me } = await traveller(streetsOf(road, { mode: "walk" }), 0);
    me.travelTo(1, 4);
    near(me.x, 4);
  });

  test("an edge has its lanes in each direction, its class and its roundabout", async () => {
    const tags = [
      "",
      "lanes=4",
      "lanes=1",
      "lanes=3 lanes:backward=2",
      "lanes=5 lanes:both_ways=1",
      "lanes=3 oneway=-1",
      "highway=motorway",
      "junction=roundabout",
    ];
    const edges = await edgesOf(tags.map((text) => `highway=primary ${text}`));
    assert.equal(edges.map((it) => `${it.lanes}+${it.lanesBack}`).join(" "), "1+1 2+2 1+1 1+2 2+2 3+0 2+0 1+0");
    assert.deepEqual(
      edges.slice(-2).map((it) => [it.roadClass, it.roundabout]),
      [
        ["motorway", false],
        ["primary", true],
      ],
    );
  });

  test("signals stand on nodes, and a barrier stops those whom it is for", async () => {
    const tags = [
      "",
      "highway=traffic_signals",
      "barrier=bollard",
      "barrier=gate",
      "barrier=gate access=private foot=yes",
      "",
    ];
    const extract = writeFile(
      ".osm",
      osm(
        tags.map((it, i) => node(i + 1, i, 0, it)),
        way(1, [1, 2, 3, 4, 5, 6], "highway=service"),
      ),
    );
    const points = collection(...tags.map((it, i) => feature("Point", lonLat(i, 0), tagsOf(it))));
    const converted = [points, collection(onMap("0 0, 1 0, 2 0, 3 0, 4 0, 5 0"))];
    for (const source of [extract, [extract, extract], await readVector(extract, { layer: "highway" }), converted])
      for (const [mode, pieces] of Object.entries({ drive: 3, cycle: 2, walk: 1 })) {
        const space = await spaceOf(source, { mode });
        assert.equal(space.pieces().length, pieces);
        assert.deepEqual(
          [0, 1, 3].map((x) => space.node(lonLat(x, 0)).signals),
          [false, true, false],
        );
        assert.deepEqual(space.node(lonLat(3, 0)).properties, { barrier: "gate" });
      }
  });

  test("ways join only at shared nodes, and walkers go round a square", async () => {
    const nodes = [
      node(1, 0, 0),
      node(2, 1, 0),
      node(3, 2, 0),
      node(4, 1, 0),
      node(5, 1, 1),
      node(6, 1, -1),
      node(7, 0.5, 0.001),
    ];
    const piecesOf = async (refs, tags, options) =>
      (
        await spaceOf(
          writeFile(".osm", osm(nodes, way(1, [1, 2, 3], "highway=road"), way(2, refs, `highway=road ${tags}`))),
          options,
        )
      ).pieces().length;
    assert.equal(await piecesOf([5, 2, 6], "layer=1"), 1);
    for (const refs of [
      [5, 4, 6],
      [5, 4],
      [5, 7],
    ])
      assert.equal(await piecesOf(refs, ""), 2);
    assert.equal(await piecesOf([5, 7], "", { tolerance: 0.5 }), 1);
    const square = osm(nodes, way(1, [1, 2], "highway=path"), way(2, [2, 3, 5, 2], "highway=pedestrian area=yes"));
    assert.ok(
      (await spaceOf(writeFile(".osm", square), { mode: "walk" })).route(lonLat(0, 0), lonLat(1, 1)).length > 180,
    );
    // A line that is drawn by hand is not so exact.
    const extract = writeFile(".osm", osm(nodes, way(1, [1, 2, 3], "highway=road")));
    for (const text of ["1 1, 1 0", "1 1, 0.5 0.001"])
      assert.equal((await spaceOf([extract, collection(onMap(text))])).pieces().length, 1);
  });

  test("lines on different layers join only end to end", async () => {
    for (const [text, properties, pieces, options] of [
      ["50 -10, 50 0, 50 10", { layer: 1 }, 2],
      ["50 -10, 50 0, 50 10", { bridge: "T" }, 2],
      ["50 -10, 50 0, 50 10", { layer: "merged_roads" }, 1],
      ["20 0.2, 20 10", { other_tags: '"layer"=>"-1"' }, 2],
      ["50 0, 50 10", { layer: 1 }, 2],
      ["20 -10, 20 10", { layer: 1 }, 2, { crossings: true }],
      ["100 0, 130 0", { layer: 1 }, 1],
      ["100.2 0, 130 0", { layer: 1 }, 1],
    ]) {
      const lines = [drawn("0 0, 50 0, 100 0"), drawn(text, properties)];
      const { space } = await antWorld(streetsOf(lines, { crs: "EPSG:32633", ...options }));
      assert.equal(space.pieces().length, pieces, `${text} with ${JSON.stringify(properties)}`);
    }
  });

  test("parallel streets are all kept, and the fastest open one is taken from anywhere on them", async () => {
    const lines = [
      drawn("0 0, 1000 0", { maxspeed: 18 }),
      drawn("1000 0, 0 0", { maxspeed: 36 }),
      drawn("0 0, 1000 0", { maxspeed: 72, oneway: "yes" }),
    ];
    for (const seed of [1, 2, 3, 4]) {
      const { space } = await antWorld(streetsOf(lines), undefined, seed);
      const times = () =>
        [
          [0, 1000],
          [200, 1000],
          [0, 800],
          [100, 900],
          [900, 100],
        ].map(([from, to]) => space.route([from, 0], [to, 0], { by: "time" }).seconds);
      near(times(), [50, 40, 40, 40, 80]);
      space.edges()[2].open = false;
      near(times(), [100, 80, 80, 80, 80]);
    }
  });

  test("OSMnx's lists and twins, MARS's directed edges, and files with different columns", async () => {
    const listed = {
      highway: "['residential', 'tertiary']",
      maxspeed: "['50', '40']",
      lanes: "['4', '6']",
      oneway: false,
    };
    const osmnx = collection(
      onMap("0 0, 1 0", { ...listed, u: 1, v: 2, osmid: "[7, 8]", reversed: false }),
      onMap("1 0, 0 0", { ...listed, u: 2, v: 1, osmid: [8, 7], reversed: true }),
      onMap("0 0, 0 1", { osmid: 9, highway: ["residential", "steps"] }),
    );
    const mars = collection(onMap("1 0, 2 0", { from: 0, to: 1, laneCount: 2, maxSpeed: 12.5 }));
    const geofabrik = collection(onMap("2 0, 3 0", { fclass: "primary", oneway: "F", maxspeed: 0 }));
    const esri = collection(onMap("3 0, 4 0", { ONE_WAY: "FT", SPEED_MPH: 25 }));
    const edges = (await spaceOf([osmnx, mars, geofabrik, esri], { mode: "drive" })).edges();
    assert.deepEqual(
      edges.map((it) => [it.oneWay, Math.round(it.speed), it.lanes]),
      [
        [false, 40, 2],
        [true, 45, 2],
        [true, 50, 1],
        [true, 40, 1],
      ],
    );
  });

  test("a position that is far from every street is outside, also amid them", async () => {
    const corner = [drawn("500000 5000000, 560000 5000000, 560000 5060000")];
    const stops = [100, 3000, 30000].map((off) => ({ x: 530000, y: 5000000 + off, off }));
    const placed = (options, skipOutside) =>
      model("stops")
        .space(streetsOf(corner, { crs: "EPSG:32632", ...options }))
        .agents("stops", { off: 0 }, (breed) => breed.place(rows(stops, { skipOutside, crs: "EPSG:32632" })))
        .start();
    const { stops: kept, space } = (await placed({}, true)).world;
    assert.deepEqual(
      [...kept].map((me) => me.off),
      [100, 3000],
    );
    assert.equal(space.contains([530000, 5030000]), false);
    assert.throws(() => [...kept][0].travelTo([530000, 5030000], 10), /outside.*30000 m away/);
    await assert.rejects(placed({}), /row 3.*30000 m away.*`reach`.*skipOutside/);
    assert.equal((await placed({ reach: 500 }, true)).world.stops.size, 1);
    assert.equal((await placed({ reach: Infinity })).world.stops.size, 3);
  });
});
