import { mustBe } from "../../util/errors.js";
import { cellValues } from "../../util/memory.js";
import { parseTimes } from "../../util/time.js";
import type { Series } from "../../../formats/series/series.js";
import { layerOn } from "../../layers/raster/resampling/onto.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { type GeoFeature, VectorLayer } from "../../layers/vector/vector.js";
import { calendarOf, checkDated, timeAt } from "../clock.js";
import { datedFeatures, datedFiles, type FeatureSeries, Slices } from "../schedule/dated.js";
import type { RasterPlan, VectorPlan } from "../plan/plan.js";
import { onFrame, type Sources } from "./sources.js";
import type { Role, Stage } from "../run-context.js";
import { following, type Outside, Timeline } from "../schedule/timeline.js";
import { join } from "../world.js";

// Brings a plan's rasters and vectors into the world, and has those that are time series follow the clock.

const isDatedPaths = (source: unknown): source is Record<string, string> =>
  typeof source === "object" &&
  source !== null &&
  Object.getPrototypeOf(source) === Object.prototype &&
  !("type" in source);

export async function loadRaster(
  plan: RasterPlan,
  source: unknown,
  role: Role,
  stage: Stage,
  sources: Sources,
): Promise<void> {
  const { name, fill, options = {} } = plan;
  const { frame } = sources;
  const fillGaps = (raster: RasterLayer): void => {
    if (typeof fill === "function") return stage.perform(role, (world) => raster.fill(fill, world, !plan.source));
    if (fill === undefined) return;
    if (raster.keeper && !plan.source) return raster.fill(() => fill, undefined, true);
    const { values } = raster;
    for (let cell = 0; cell < values.length; cell++)
      if (!plan.source || values[cell] !== values[cell]) values[cell] = fill;
  };
  const enter = (raster: RasterLayer, isOnSpace: boolean): void => {
    join(stage.world, name, raster);
    if (frame && isOnSpace) stage.tiling?.adopt(raster);
    fillGaps(raster);
  };
  if (plan.source === undefined) {
    if (!frame) throw new Error("It has no cells. Give the model a .space(), or the raster a .from().");
    return enter(new RasterLayer(name, frame, cellValues(frame.size), plan), true);
  }

  // A raster that keeps its own cells keeps all of them.
  const cover = options.resample === "none" ? undefined : frame;
  const series = await rasterSeries(source, plan, cover, sources);
  if (!series) {
    checkNoSeries(options.outside ?? options.bands);
    const raster = await sources.raster(source, options, cover);
    const layer = layerOn(name, raster, frame ?? raster.frame, options.resample, plan, sources.takeScrap());
    return enter(layer, !layer.link);
  }
  const timeline = timelineOf(series, options.outside, stage);
  // Where rows share a file, it is decoded once for as long as they last.
  let held: { key: string; raster: RasterLayer } | undefined;
  const slice = (index: number): RasterLayer => {
    const key = series.keys[index];
    const raster = held?.key === key ? held.raster : sources.placed(series.slice(index), options.crs);
    held = series.keys[index + 1] === key ? { key, raster } : undefined;
    return raster;
  };
  const first = slice(timeline.at(+stage.clock.time).index);
  const layer = layerOn(name, first, frame ?? first.frame, options.resample, plan, sources.takeScrap());
  enter(layer, options.resample !== "none");
  stage.followers.push(
    following(timeline, (index) => {
      stage.attempt(role.name, () => layer.replace(slice(index)));
      fillGaps(layer);
    }),
  );
}

async function rasterSeries(
  source: unknown,
  { options = {} }: RasterPlan,
  cover: Sources["frame"],
  sources: Sources,
): Promise<Series<RasterLayer> | undefined> {
  if (typeof source !== "string" && !isDatedPaths(source)) return undefined;
  const { crs, band, bands } = options;
  const dates = Array.isArray(bands) ? parseTimes(bands, (i) => `The date of band ${i + 1}`) : undefined;
  const calendar = bands && !dates ? calendarOf(bands as never) : undefined;
  const bandTime = bands && ((index: number): number => (dates ? dates[index] : timeAt(calendar!, index)));
  const series = await sources.series(source, ["raster", crs, band, bands, cover], async () =>
    (await import("../../../formats/series/series.js")).openSeries(source, { crs, band, cover, bandTime }),
  );
  if (dates && series!.times.length !== dates.length)
    throw mustBe("`bands`", `a date for each of the ${series!.times.length} bands`, bands);
  return series;
}

export async function loadVector(
  plan: VectorPlan,
  source: unknown,
  role: Role,
  stage: Stage,
  sources: Sources,
): Promise<void> {
  const { name, make, options = {} } = plan;
  const { crs, layer: part, time, id, outside } = options;
  const { frame } = sources;
  const mayBeDated = time === undefined && (typeof source === "string" || isDatedPaths(source));
  const files = mayBeDated
    ? await sources.series(source, ["vector", crs, part], async () =>
        (await import("../../../formats/series/vector-series.js")).openVectorSeries(source, { crs, layer: part }),
      )
    : undefined;
  const all = files ? files.slice(0) : await sources.vector(name, source, options);
  if (!files && time === undefined) {
    checkNoSeries(outside ?? id);
    return join(
      stage.world,
      name,
      stage.perform(role, () => onFrame(name, all, frame, make)),
    );
  }

  const placed = onFrame<GeoFeature>(all.name, all, frame);
  const series = files ? datedFiles(files, options) : datedFeatures(placed, options, outside === "hold");
  const timeline = timelineOf(series, outside, stage);
  const layer = new VectorLayer(name, [], placed.projection, make ?? ((it) => it), frame);
  const slices = new Slices(layer, make);
  const show = (index: number): void => stage.perform(role, () => slices.show(series.slice(index)));
  show(timeline.at(+stage.clock.time).index);
  join(stage.world, name, layer);
  stage.slices.set(name, slices);
  stage.followers.push(following(timeline, show));
}

function timelineOf(
  { name, times, end }: Omit<FeatureSeries, "slice">,
  outside: Outside | undefined,
  stage: Stage,
): Timeline {
  checkDated(`"${name}" is a time series`, stage.calendar);
  return new Timeline(name, times, outside, end);
}

function checkNoSeries(option: unknown): void {
  if (option !== undefined)
    throw new Error(
      "Its source has no dates, but its options are those of a time series. Give it dates, or leave them out.",
    );
}
