import assert from "node:assert/strict";
import { readTable, readVector } from "biotope";
import { box, feature, writeFile, writeZip, zipBytes } from "../support/files.js";

const kml = (body, encoding = "UTF-8") =>
  `<?xml version="1.0" encoding="${encoding}"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>${body}</Document></kml>`;
const read = async (content, options) => (await readVector(writeFile(".kml", content), options)).features;
const point = (name, more = "") =>
  `<Placemark><name>${name}</name>${more}<Point><coordinates>8,50</coordinates></Point></Placemark>`;
const ring = (side, points) =>
  `<${side}BoundaryIs><LinearRing><coordinates>\n${points.join("\n\t")}\n</coordinates></LinearRing></${side}BoundaryIs>`;

suite("KML", () => {
  test("a field that the schema calls bool is true or false", async () => {
    const data = (value) =>
      `<ExtendedData><SchemaData><SimpleData name="wet">${value}</SimpleData></SchemaData></ExtendedData>`;
    const points = [1, 0, "true", ""].map((value) => point("a", data(value))).join("");
    const features = await read(kml(`<Schema><SimpleField name="wet" type="bool"/></Schema>${points}`));
    assert.deepEqual(
      features.map(({ properties }) => properties.wet),
      [true, false, true, null],
    );
  });

  test("each kind of shape is read", async () => {
    const [outer, hole] = [box(0, 0, 3, 3), box(1, 1, 2, 2)];
    const polygon = `<Polygon>${ring("inner", hole)}${ring("outer", outer)}</Polygon>`;
    const line = "<LineString><coordinates>1, 2, 3 4, 5, 6</coordinates></LineString>";
    const path = [
      [1, 2, 3],
      [4, 5, 6],
    ];
    const shapes = [
      [polygon, { type: "Polygon", coordinates: [outer, hole] }],
      [`<MultiGeometry>${line}${line}</MultiGeometry>`, { type: "MultiLineString", coordinates: [path, path] }],
      [
        "<gx:Track><when>2024</when><gx:coord>1 2 3</gx:coord><gx:coord>4 5 6</gx:coord></gx:Track>",
        { type: "LineString", coordinates: path },
      ],
      [
        "<Model><Location><latitude>2</latitude><longitude>1</longitude></Location></Model>",
        { type: "Point", coordinates: [1, 2] },
      ],
      ["<LookAt><longitude>1</longitude></LookAt>", null],
    ];
    const features = await read(kml(shapes.map(([xml]) => `<Placemark>${xml}</Placemark>`).join("")));
    assert.deepEqual(
      features.map(({ geometry }) => geometry),
      shapes.map(([, geometry]) => geometry),
    );
  });

  test("a placemark's data are its properties, however the file is packed or encoded", async () => {
    const data = `<description><![CDATA[<b>deep</b>]]></description><TimeStamp><when>2024-03-01</when></TimeStamp>
      <ExtendedData><Data name="depth"><value>1.5</value></Data>
      <SchemaData><SimpleData name="code">12</SimpleData></SchemaData></ExtendedData>`;
    const body = `<Schema><SimpleField name="code" type="string"/></Schema>${point("Kö &amp; &#x1F600;", data)}`;
    const properties = {
      Name: "Kö & 😀",
      description: "<b>deep</b>",
      timestamp: new Date("2024-03-01"),
      depth: 1.5,
      code: "12",
    };
    const link = kml("<NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink>");
    for (const path of [
      writeFile(".kml", `\n${kml(body)}`),
      writeFile(".kml", Buffer.from(kml(body, "ISO-8859-1"), "latin1")),
      writeFile(".kmz", zipBytes({ "doc.kml": link, "layers/a.kml": kml(body) })),
      writeZip({ "a.kmz": zipBytes({ "doc.kml": kml(body) }) }),
    ])
      assert.deepEqual((await readVector(path)).features, [feature("Point", [8, 50], properties)]);
    const beside = writeZip({ "a.kml": kml(body), "a.csv": "n\n1" });
    assert.deepEqual((await readTable(beside, { table: "a.kml" })).objects(), [properties]);
    await assert.rejects(read(link), /only links/);
  });

  test("all folders are read, unless `layer` names one", async () => {
    const text = kml(
      `<Folder><name>Water</name>${point("a")}<Folder><name>Wells</name>${point("b")}</Folder></Folder><Folder>${point("c")}<name>Farms</name></Folder>`,
    );
    const found = async (layer) =>
      (await read(text, { layer })).map(({ properties }) => Object.values(properties).join());
    assert.deepEqual(
      [await found(), await found("Water"), await found("Farms")],
      [["a,Water", "b,Wells", "c,Farms"], ["a,Water", "b,Wells"], ["c"]],
    );
    await assert.rejects(found("Roads"), /Choose from .*"Water", "Wells", "Farms"/);
  });

  test("damage is refused, and an entity opens no file", async () => {
    const whole = kml(point("a"));
    await assert.rejects(read(whole.slice(0, -9)), /\.kml.*cut short/);
    await assert.rejects(read(whole.replace("8,50", "8,north")), /Feature 1 has .*north/);
    await assert.rejects(read(kml("<Folder>".repeat(300))), /nests more than 256/);
    const entity = `<!DOCTYPE kml [<!ENTITY x SYSTEM "${writeFile(".txt", "mine")}">]><kml>${point("&x;")}</kml>`;
    await assert.rejects(read(entity), /undefined entity/);
  });
});
