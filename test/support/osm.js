// Writes OpenStreetMap's XML.

/** "highway=primary lanes=2" as an object. */
export const tagsOf = (text = "") =>
  Object.fromEntries(
    text
      .split(" ")
      .filter(Boolean)
      .map((tag) => tag.split("=")),
  );

const escaped = (text) => text.replace(/[&<"]/g, (it) => `&#${it.charCodeAt(0)};`);
const tagged = (text) =>
  Object.entries(tagsOf(text))
    .map(([k, v]) => `<tag k="${k}" v="${escaped(v)}"/>`)
    .join("");

/** A unit of x and y is a thousandth of a degree, from 8° east and 50° north. */
export const lonLat = (x, y) => [+(8 + x / 1000).toFixed(7), +(50 + y / 1000).toFixed(7)];
export function node(id, x, y, tags) {
  const [lon, lat] = lonLat(x, y);
  return `<node id="${id}" version="1" lat="${lat}" lon="${lon}">${tagged(tags)}</node>`;
}
export const way = (id, nodes, tags) =>
  `<way id="${id}" version="1">${nodes.map((ref) => `<nd ref="${ref}"/>`).join("")}${tagged(tags)}</way>`;
export function relation(id, { outer, inner = [] }, tags) {
  const members = (role, ways) => ways.map((ref) => `<member type="way" ref="${ref}" role="${role}"/>`).join("");
  return `<relation id="${id}" version="1">${members("outer", outer)}${members("inner", inner)}${tagged(tags)}</relation>`;
}
export const osm = (...objects) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n${objects.flat().join("\n")}\n</osm>\n`;

const STREETS = [
  "highway=residential name=Grüner&Weg",
  "highway=residential oneway=yes maxspeed=30",
  "highway=residential oneway=-1 oneway:bicycle=no maxspeed=20",
  "highway=primary lanes=4 maxspeed=60",
  "highway=primary lanes=3 lanes:forward=1 lanes:backward=2 maxspeed=DE:rural",
  "highway=secondary lanes=2 maxspeed=40 junction=roundabout",
  "highway=tertiary lanes=2 maxspeed=25mph bridge=yes layer=1",
  "highway=motorway lanes=3 maxspeed=100",
  "highway=residential access=no foot=yes",
  "highway=footway",
  "highway=cycleway",
  "highway=construction",
  "waterway=stream",
];

/** Blocks with streets of every kind, signals, a shop and a house in each, and a wood with a glade in some. */
export function town(side, random) {
  const [nodes, ways, relations] = [[], [], []];
  const add = (list, make, ...rest) => list.push(make(list.length + 1, ...rest));
  const corners = (x, y, size) => [0, 1, 3, 2].map((i) => add(nodes, node, x + size * (i & 1), y + size * (i >> 1)));
  const each = (visit) => Array.from({ length: side * side }, (_, i) => visit(i % side, Math.floor(i / side), i + 1));
  each((x, y) => add(nodes, node, x + random() / 9, y + random() / 9, random() < 0.1 ? "highway=traffic_signals" : ""));
  each((x, y, id) => {
    const kind = () => STREETS[Math.floor(random() * STREETS.length)];
    if (x < side - 1) add(ways, way, [id, id + 1], kind());
    if (y < side - 2 && y % 2 === 0) add(ways, way, [id, id + side, id + 2 * side], kind());
    add(nodes, node, x + 0.2, y + 0.8, random() < 0.5 ? "shop=bakery" : "amenity=cafe");
    const house = corners(x + 0.2, y + 0.2, 0.1 + random() / 9);
    add(ways, way, [...house, house[0]], "building=house");
    if (random() > 0.2) return;
    const [[a, b, c, d], glade, grove] = [0.4, 0.2, 0.1].map((size) =>
      corners(x + 0.7 - size / 2, y + 0.7 - size / 2, size),
    );
    const outer = [
      [a, b],
      [d, c, b],
      [d, a],
      [...grove, grove[0]],
    ].map((refs) => add(ways, way, refs));
    add(
      relations,
      relation,
      { outer, inner: [add(ways, way, [...glade, glade[0]])] },
      "type=multipolygon landuse=forest",
    );
  });
  return osm(nodes, ways, relations);
}
