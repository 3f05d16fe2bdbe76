import assert from "node:assert/strict";
import { createContext, runInContext } from "node:vm";
import { deflateSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { asciiText, box, feature, rowsIn, tiffBytes, zipBytes } from "../support/files.js";
import { shapefile } from "../support/shapefile.js";

const bundled = (contents) =>
  build({
    stdin: { contents, resolveDir: "." },
    ...{ bundle: true, platform: "browser", globalName: "page", write: false, metafile: true, logLevel: "error" },
  });

/** Runs a bundle with a few of the web's globals, and none of Node's. */
function pageOf({ outputFiles }) {
  const context = createContext({
    TextDecoder,
    TextEncoder,
    structuredClone,
    performance,
    atob,
    Response,
    Blob,
    DecompressionStream,
  });
  assert.equal(
    runInContext("[typeof Buffer, typeof process, typeof require].join()", context),
    "undefined,undefined,undefined",
  );
  return runInContext(`var self = globalThis; ${outputFiles[0].text}; page`, context);
}

const READERS = `
  import { gunzipped, inMemory } from "./dist/formats/input/input-file.js";
  import { FileReader } from "./dist/formats/reader.js";
  export function readerOf(contents) {
    const fileAt = (name) =>
      contents[name] && { name, open: () => gunzipped(inMemory(Uint8Array.from(contents[name]))), sibling: fileAt };
    return FileReader.over({ at: fileAt, matching() {} });
  }`;

const ROWS = [
  [1, 2, 3],
  [4, 5.5, 6],
];
/** As this realm's own lists and objects. */
const plain = (value) => JSON.parse(JSON.stringify(value));

/** With a deflated strip in place of the plain one, which ends the file. */
function deflatedTiff(options) {
  const cells = Float32Array.from(ROWS.flat());
  const strip = deflateSync(cells);
  const tiff = tiffBytes(ROWS, { ...options, tags: { 259: [3, [8]], 279: [4, [strip.length]] } });
  return Buffer.concat([tiff.subarray(0, -cells.byteLength), strip]);
}

suite("formats in a browser's bundle", () => {
  let page;
  suiteSetup(async () => (page = pageOf(await bundled(READERS))));
  const readerOf = (contents) =>
    page.readerOf(Object.fromEntries(Object.entries(contents).map(([name, it]) => [name, Buffer.from(it)])));

  test("rasters are read from bytes, with their place and CRS", async () => {
    const utm = { corner: [500000, 20], cell: 10, epsg: 32633 };
    const contents = {
      "a.asc.gz": gzipSync(asciiText(ROWS, { corner: [500000, 0], cell: 10 })),
      "big-endian.tif": tiffBytes(ROWS, { ...utm, big: true }),
      "deflated.tif": deflatedTiff(utm),
    };
    const reader = await readerOf({ ...contents, "a.prj": "EPSG:32633" });
    for (const name in contents) {
      const raster = await reader.raster(name);
      assert.deepEqual([rowsIn(raster), raster.at([500015, 5]), raster.crs.name], [ROWS, 5.5, "EPSG:32633"], name);
    }
  });

  test("vectors and tables are read from bytes, loose or zipped", async () => {
    const park = feature("Polygon", [box(0, 0, 1, 1)], { name: "Мир" });
    const parts = shapefile([[box(0, 0, 1, 1)]], [Buffer.from("8ca8e0", "hex")], 101);
    const reader = await readerOf({
      ...parts,
      "a.zip": zipBytes(parts),
      "a.geojson": JSON.stringify(park),
      "a.csv": "name;WKT\nМир;POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))",
      "b.csv": "name;mass\nZoë;1,5\nAl;2",
    });
    for (const name of ["a.shp", "a.zip", "a.geojson", "a.csv"])
      assert.deepEqual(plain((await reader.vector(name)).features), [park], name);
    assert.deepEqual(plain((await reader.table("b.csv")).array("mass")), [1.5, 2]);
    await assert.rejects(
      (await readerOf({ "a.gpkg": "x" })).vector("a.gpkg"),
      /a.gpkg.*GeoPackage need a disk.*GeoJSON/,
    );
  });

  test("the public functions refuse a path by name, and bring no format into the bundle", async () => {
    const bundle = await bundled(`export * from "./dist/formats/index.js";`);
    const [{ inputs }] = Object.values(bundle.metafile.outputs);
    const isFormat = (path) => /dist\/formats\/(?!index)|fflate|geotiff|papaparse/.test(path);
    assert.deepEqual(
      Object.keys(inputs).filter((path) => isFormat(path) && inputs[path].bytesInOutput > 0),
      [],
    );
    const { readRaster, writeTable } = pageOf(bundle);
    await assert.rejects(readRaster("dem.tif"), /Cannot read "dem.tif", since a browser has no disk. Fetch/);
    await assert.rejects(writeTable("deer.csv"), /Cannot write "deer.csv", since a browser has no disk. Take/);
  });
});
