// Each format, in and out. A raster has 40 cells for each feature, and a table 2 rows.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { model, readRaster, readTable, readVector, writeRaster, writeTable, writeVector } from "biotope";
import { from } from "arquero";
import { zipSync } from "fflate";
import { parquetReadObjects } from "hyparquet";
import { parquetWriteFile } from "hyparquet-writer";
import { gdal, literal, networkx } from "../baselines/python.js";
import { feature, geoJsonFile, terrainFile } from "../inputs.js";
import { mapValues, named, run, scratch, shared, times } from "../tools.js";

export const [small, large, unit] = [500, 5000, "features"];

const terrain = (count) => terrainFile(40 * count);
const streets = shared((count) =>
  times(count, (i) =>
    feature(
      "LineString",
      times(10, (j) => [Math.sin(i) + j / 1e3, Math.cos(i + j)]),
      { name: `Street ${i}`, lanes: i % 4, width: i / 7 },
    ),
  ),
);
const streetsFile = shared((count) => geoJsonFile("source", streets(count)));
const osmFile = shared((count) => {
  const nodes = streets(count).flatMap(({ geometry }) => geometry.coordinates);
  const ways = streets(count).map(({ properties }, i) => {
    const tags = Object.entries({ highway: "residential", ...properties }).map(([k, v]) => `<tag k="${k}" v="${v}"/>`);
    return `<way id="${i + 1}">${[...times(10, (j) => `<nd ref="${10 * i + j + 1}"/>`), ...tags].join("")}</way>`;
  });
  const points = nodes.map(([lon, lat], i) => `<node id="${i + 1}" lat="${lat.toFixed(7)}" lon="${lon.toFixed(7)}"/>`);
  writeFileSync(scratch("source.osm"), `<osm version="0.6">${points.concat(ways).join("\n")}</osm>`);
  return scratch("source.osm");
});
const table = shared((count) =>
  from(times(2 * count, (id) => ({ id, name: `Deer ${id}`, weight: 50 + 9 * Math.sin(id), fed: id % 3 === 0 }))),
);

const BYTES = "-ot Byte -scale -a_nodata none";
const RASTERS = {
  GeoTIFF: ["tif", "-co COMPRESS=NONE"],
  "GeoTIFF, deflate": ["tif", "-co COMPRESS=DEFLATE -co TILED=YES"],
  "GeoTIFF, deflate with a predictor": ["tif", "-co COMPRESS=DEFLATE -co PREDICTOR=3"],
  "GeoTIFF, LZW": ["tif", "-co COMPRESS=LZW"],
  "GeoTIFF, Zstandard": ["tif", "-co COMPRESS=ZSTD -co TILED=YES"],
  "GeoTIFF, 16 bits, deflate": ["tif", "-ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2 -co TILED=YES"],
  "GeoTIFF, LERC with alpha": [
    "tif",
    `-ot Byte -scale_1 200 1100 -scale_2 200 1100 -scale_3 200 1100 -a_nodata none -b 1 -b 1 -b 1 -b mask -colorinterp red,green,blue,alpha -co COMPRESS=LERC`,
  ],
  "an ASCII grid": ["asc", "-of AAIGrid -co DECIMAL_PRECISION=2"],
  "NetCDF, classic": ["nc", "-ot Int16"],
  "NetCDF-4, deflate": ["nc", "-co FORMAT=NC4 -co COMPRESS=DEFLATE"],
  "a grey PNG": ["png", BYTES],
  "a PNG in colour": ["png", `${BYTES} -b 1 -b 1 -b 1`],
  "a grey JPEG": ["jpg", BYTES],
  "a JPEG in colour": ["jpg", `${BYTES} -b 1 -b 1 -b 1`],
  "a PGM": ["pgm", `${BYTES} -of PNM`],
  "x, y and value": ["xyz", "-co DECIMAL_PRECISION=2"],
};
/** GDAL's options for 96 hours, each with a tenth of a raster's cells. */
const SERIES = {
  "a NetCDF series, classic": [],
  "a NetCDF-4 series, a day to a chunk": ["COMPRESS=DEFLATE", "BLOCKSIZE=24,40,40"],
};
const VECTORS = {
  GeoJSON: ["geojson"],
  "a shapefile": ["shp"],
  "a GeoPackage": ["gpkg"],
  "a CSV with WKT": ["csv", "-lco", "GEOMETRY=AS_WKT"],
  FlatGeobuf: ["fgb"],
  KML: ["kml", "-f", "KML"],
  GML: ["gml", "-f", "GML"],
  DXF: ["dxf", "-skipfailures"],
};

const fresh = (name) => (rmSync(scratch(name), { force: true }), scratch(name));
const reading = (read, path, outcome, beside) => ({
  async ours() {
    const result = await read(path);
    return () => outcome(result);
  },
  beside,
});
const readingRaster = (path, beside) => reading(readRaster, path, (it) => it.stats().mean, beside);
const readingVector = (path, beside) => reading(readVector, path, (it) => it.features.length, beside);
const ogrReading = (path) => ({ GDAL: gdal(`made = vector(${literal(path)})`, "made.GetLayer().GetFeatureCount()") });
const ogrWriting = async (source, ending, options = "") => {
  await gdal(`source = vector(${literal(source)})`)();
  return { GDAL: gdal(`gdal.VectorTranslate(fresh(${literal(scratch(`theirs.${ending}`))}), source${options})`) };
};

const columnsOf = (count) =>
  table(count)
    .columnNames()
    .map((name) => ({ name, data: table(count).array(name) }));

async function tableFile(count, ending) {
  await writeTable(scratch(`deer.${ending}`), table(count));
  return scratch(`deer.${ending}`);
}

const READ = {
  ...mapValues(RASTERS, ([ending, options]) => (count) => {
    const path = scratch(`in.${ending}`);
    run("gdal_translate", ...options.split(" "), terrain(count), path);
    return readingRaster(path, { GDAL: gdal(`made = raster(${literal(path)})`, "mean(made)") });
  }),
  ...mapValues(SERIES, (options) => async (count) => {
    const path = scratch("hours.nc");
    await gdal(`hourly(${literal(terrainFile(4 * count))}, 96, ${literal(path)}, ${literal(options)})`)();
    return {
      async ours() {
        const sim = await model("weather")
          .clock({ start: "2020-01-01", step: 1, unit: "hours" })
          .raster("heat", (raster) => raster.from(path))
          .start();
        await sim.run(95);
        return () => sim.world.heat.stats().mean;
      },
      beside: { GDAL: gdal(`made = each_band(${literal(path)})`, "made.mean()") },
    };
  }),
  async "a CSV grid"(count) {
    const path = scratch("grid.csv");
    await writeRaster(path, await readRaster(terrain(count)));
    return readingRaster(path, { NumPy: gdal(`made = numpy.loadtxt(${literal(path)}, delimiter=",")`, "made.mean()") });
  },
  ...mapValues(VECTORS, ([ending, ...options]) => async (count) => {
    const path = scratch(`streets-${count}.${ending}`);
    run("ogr2ogr", ...options, path, streetsFile(count));
    // A call that lasts long is not made again, and the first would count the loading of a library.
    await readVector(path);
    return readingVector(path, ogrReading(path));
  }),
  // GDAL's own writer of KMZ takes many minutes over so many features.
  KMZ(count) {
    const [text, path] = [fresh("doc.kml"), scratch("streets.kmz")];
    run("ogr2ogr", "-f", "KML", text, streetsFile(count));
    writeFileSync(path, zipSync({ "doc.kml": readFileSync(text) }, { level: 1 }));
    return readingVector(path, ogrReading(path));
  },
  GPX(count) {
    const path = scratch(`streets-${count}.gpx`);
    run("ogr2ogr", "-dsco", "GPX_USE_EXTENSIONS=YES", path, streetsFile(count));
    return readingVector(path, {
      GDAL: gdal(`made = vector(${literal(path)}, layers=["routes"])`, "made.GetLayer().GetFeatureCount()"),
    });
  },
  // Debian's GDAL reads no Parquet, so it has the same data as a GeoPackage or in SQLite.
  GeoParquet(count) {
    const [path, twin] = [scratch("streets.parquet"), scratch(`twin-${count}.gpkg`)];
    const columnOf = (name) => ({ name, data: streets(count).map(({ properties }) => properties[name]) });
    const shapes = { name: "geometry", type: "GEOMETRY", data: streets(count).map(({ geometry }) => geometry) };
    parquetWriteFile({ filename: path, columnData: [...["name", "lanes", "width"].map(columnOf), shapes] });
    run("ogr2ogr", twin, streetsFile(count));
    return readingVector(path, ogrReading(twin));
  },
  async "Parquet, Zstandard"(count) {
    const filename = scratch("packed.parquet");
    const ZSTD = (bytes) => execFileSync("zstd", ["-c"], { input: bytes, maxBuffer: 1e9 });
    parquetWriteFile({ filename, columnData: columnsOf(count), codec: "ZSTD", compressors: { ZSTD } });
    return reading(readTable, filename, (it) => it.numRows(), ogrReading(await tableFile(count, "sqlite")));
  },
  async "a workbook"(count) {
    const path = scratch(`deer-${count}.xlsx`);
    run("ogr2ogr", path, await tableFile(count, "sqlite"));
    return reading(readTable, path, (it) => it.numRows(), ogrReading(path));
  },
  ...mapValues({ "OpenStreetMap's XML": "osm", "OpenStreetMap's PBF": "osm.pbf" }, (ending) => (count) => {
    const path = scratch(`streets-${count}.${ending}`);
    run("osmium", "cat", osmFile(count), "-O", "-o", path);
    return reading(
      (it) => readVector(it, { layer: "highway" }),
      path,
      (it) => it.features.length,
      {
        GDAL: gdal(`made = vector(${literal(path)}, layers=["lines"])`, "made.GetLayer().GetFeatureCount()"),
      },
    );
  }),
  TopoJSON(count) {
    const geometries = streets(count).map(({ properties }, i) => ({ type: "LineString", arcs: [i], properties }));
    const arcs = streets(count).map(({ geometry }) => geometry.coordinates);
    const path = scratch("streets.topojson");
    writeFileSync(
      path,
      JSON.stringify({ type: "Topology", objects: { streets: { type: "GeometryCollection", geometries } }, arcs }),
    );
    return readingVector(path, ogrReading(path));
  },
  async GraphML(count) {
    const path = scratch("streets.graphml");
    await networkx(`
graph = nx.path_graph(${count + 1})
for node, data in graph.nodes.items(): data.update(x=node / ${count}, y=node % 7 / 9)
for (start, _), data in graph.edges.items(): data.update(name=f"Street {start}", lanes=start % 4)
nx.write_graphml(graph, ${literal(path)})`)();
    return readingVector(path, { networkx: networkx(`made = nx.read_graphml(${literal(path)})`, "made.size()") });
  },
  ...mapValues({ "a CSV table": "csv", "an SQLite table": "sqlite" }, (ending) => async (count) => {
    const path = await tableFile(count, ending);
    return reading(readTable, path, (it) => it.numRows(), ogrReading(path));
  }),
  async Parquet(count) {
    const path = await tableFile(count, "parquet");
    return reading(readTable, path, (it) => it.numRows(), {
      "hyparquet alone": () => parquetReadObjects({ file: new Uint8Array(readFileSync(path)).buffer }),
    });
  },
};

const RASTERS_OUT = {
  GeoTIFF: ["tif", `gdal.Translate(path, source, outputType=gdal.GDT_Float32, creationOptions=["COMPRESS=DEFLATE"])`],
  "an ASCII grid": ["asc", `gdal.Translate(path, source, format="AAIGrid")`],
  "a CSV grid": ["csv", `numpy.savetxt(path, source.ReadAsArray(), "%.17g", ",")`, "NumPy"],
};

const WRITE = {
  ...mapValues(RASTERS_OUT, ([ending, theirs, name = "GDAL"]) => async (count) => {
    const raster = await readRaster(terrain(count));
    await gdal(`source, path = raster(${literal(terrain(count))}), ${literal(scratch(`theirs.${ending}`))}`)();
    return { ours: () => writeRaster(scratch(`out.${ending}`), raster), beside: { [name]: gdal(theirs) } };
  }),
  ...mapValues(
    {
      GeoJSON: ["geojson"],
      "a GeoPackage": ["gpkg", `, layerCreationOptions=["SPATIAL_INDEX=NO"]`],
      "a CSV with WKT": ["csv", `, layerCreationOptions=["GEOMETRY=AS_WKT"]`],
    },
    ([ending, options]) =>
      async (count) => {
        const vector = await readVector(streetsFile(count));
        const beside = await ogrWriting(streetsFile(count), ending, options);
        return { ours: () => writeVector(fresh(`lines.${ending}`), vector), beside };
      },
  ),
  ...mapValues({ "a CSV table": "csv", "an SQLite table": "sqlite" }, (ending) => async (count) => ({
    ours: () => tableFile(count, ending),
    beside: await ogrWriting(await tableFile(count, "sqlite"), ending),
  })),
  Parquet(count) {
    const columnData = columnsOf(count);
    return {
      ours: () => tableFile(count, "parquet"),
      beside: { "hyparquet alone": () => parquetWriteFile({ filename: scratch("theirs.parquet"), columnData }) },
    };
  },
};

export const cases = { ...named("read", READ), ...named("write", WRITE) };
