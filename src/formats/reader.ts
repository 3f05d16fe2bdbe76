// Reads rasters, vectors, tables and series of them from a file system. Each part loads when it is first needed.
import type { ColumnTable } from "arquero";
import { host } from "#host";
import type { RasterFileOptions } from "../core/layers/raster/file-options.js";
import type { CellGeometry } from "../core/geo/cells/cell-geometry.js";
import type { RasterLayer } from "../core/layers/raster/raster.js";
import { vectorOf } from "../core/layers/vector/located.js";
import type { Records } from "../core/layers/vector/records.js";
import type { GeoFeature, VectorLayer } from "../core/layers/vector/vector.js";
import { checkOptions, mustBe } from "../core/util/errors.js";
import { tableOf } from "../core/util/table.js";
import { reading } from "./input/input-file.js";
import { type FileSystem, locate, locateOrMatch } from "./input/locate.js";
import { openRecords, withGeometry } from "./records.js";
import { dataFiles, formatOf, formatWithSignature, RASTER_FORMATS, RECORD_FORMATS } from "./registry.js";
import type { SeriesOptions } from "./series/raster-series.js";
import type { Series } from "./series/series.js";
import { FILE_OPTIONS, type FileOptions, TEXT_OPTIONS, type TextOptions } from "../core/layers/vector/file-options.js";

/** A path, or a path for each date. */
type SeriesSource = string | Record<string, string>;

export class FileReader {
  /** Of a reader that hashes what it reads: what then stands for its source among a run's paths. */
  readonly inputs?: string[];

  protected constructor(private readonly fileSystem: FileSystem) {}

  static async over(fileSystem: FileSystem): Promise<FileReader> {
    // Any file may name a CRS or hold WKT, and a tick cannot wait for these.
    await host.load("betterknown", "crs");
    return new FileReader(fileSystem);
  }

  /** With no `window`, it may leave out cells that are not needed to resample onto `cover`. */
  async raster(
    path: string,
    options: RasterFileOptions & { window?: readonly number[] } = {},
    cover?: CellGeometry,
  ): Promise<RasterLayer> {
    checkOptions("readRaster", options, ["band", "crs", "window", "variable", "select"]);
    const { window } = options;
    if (window !== undefined && !(Array.isArray(window) && window.length === 4 && window.every(Number.isFinite)))
      throw mustBe("`window`", "four numbers, [west, south, east, north]", window);
    const { readFirst } = await import("./series/raster-series.js");
    return readFirst(this.fileSystem, path, { ...options, window: window as never, cover });
  }

  async vector(path: string, options: FileOptions = {}): Promise<VectorLayer<GeoFeature>> {
    checkOptions("readVector", options, FILE_OPTIONS);
    const records = await this.records(path, options);
    return reading(path, async () => vectorOf(records));
  }

  async table(path: string, options: TextOptions & { table?: string } = {}): Promise<ColumnTable> {
    checkOptions("readTable", options, ["table", ...TEXT_OPTIONS]);
    const records = await reading(path, async () =>
      (
        await openRecords(
          await locate(this.fileSystem, path),
          { ...options, layer: options.table, crs: "none" },
          "table",
        )
      ).read(),
    );
    await host.load("arquero");
    return tableOf(records.columns.map((name) => [name, records.values(name)]));
  }

  /** The rows of any table or vector file. */
  records(path: string, options: FileOptions = {}): Promise<Records> {
    return reading(path, async () => {
      const { file, read } = await openRecords(await locate(this.fileSystem, path), options, "layer");
      return withGeometry(await read(), file, options.crs);
    });
  }

  /** Undefined for a plain raster. */
  async rasterSeries(source: SeriesSource, options: SeriesOptions = {}): Promise<Series<RasterLayer> | undefined> {
    return (await import("./series/raster-series.js")).openRasterSeries(this.fileSystem, source, options);
  }

  async rasterAsSeries(path: string, options: SeriesOptions): Promise<Series<RasterLayer> | undefined> {
    return (await import("./series/raster-series.js")).openAsSeries(this.fileSystem, path, options);
  }

  /** Undefined for a plain vector. */
  async vectorSeries(source: SeriesSource, options: FileOptions): Promise<Series<VectorLayer<GeoFeature>> | undefined> {
    return (await import("./series/vector-series.js")).openVectorSeries(this.fileSystem, source, options);
  }

  /** Whether `raster` is the one to read it, rather than `vector`. */
  isRaster(path: string): Promise<boolean> {
    return reading(path, async () => {
      const { kind, files } = await locateOrMatch(this.fileSystem, path);
      if (kind === "pattern") return true;
      const file = dataFiles(files).find(({ name }) => formatOf(name, RASTER_FORMATS));
      if (!file || !formatOf(file.name, RECORD_FORMATS)) return file !== undefined;
      // Tables have its ending too, so only its text can tell.
      const text = (await import("./input/text.js")).textOf(file);
      if ((await import("./series/dated.js")).isList(file) || formatWithSignature(text.slice(0, 1024))) return true;
      return (await formatOf(file.name, RASTER_FORMATS)!.load()).isRaster!(text);
    });
  }
}
