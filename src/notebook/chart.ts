import type { ColumnTable } from "arquero";
import { AgentSet } from "../core/agents/groups/group.js";
import { checkFunction, checkOptions, mustBe } from "../core/util/errors.js";
import { attended } from "../core/util/interrupt.js";
import { checkSteps, SimulationImpl, type Simulation } from "../core/engine/simulation.js";
import { type Raster, RasterLayer } from "../core/layers/raster/raster.js";
import { type Vector, VectorLayer } from "../core/layers/vector/vector.js";
import { mapPanels } from "../charts/panels/map-panel.js";
import { openOutput } from "./display.js";
import type { Panel, Spec } from "../charts/drawing.js";
import { bandPanels } from "../charts/experiments/bands.js";
import { barPanels } from "../charts/experiments/bars.js";
import { bestFitPanels, posteriorPanels } from "../charts/experiments/calibration.js";
import { type Experiment, experimentOf, tableFor, usualPanels } from "../charts/experiments/experiment.js";
import { explorerPanels } from "../charts/experiments/explorer.js";
import { heatmapPanels } from "../charts/experiments/heatmap.js";
import { Runs } from "../charts/experiments/runs.js";
import { FrameStore } from "../charts/frame-store.js";
import { histogramPanel } from "../charts/panels/histogram.js";
import { COLOR_OPTIONS } from "../charts/colors/color-scale.js";
import { linePanels, type Maker, phasePanel, sharePanels } from "../charts/panels/lines.js";
import { MapPlan, mapsOfEverything } from "../charts/map/map.js";
import { bundleOf, save, show } from "./outputs.js";
import { assignmentsFor, Palette } from "../charts/colors/palette.js";
import { play } from "./play.js";
import { scatterPanel } from "../charts/panels/scatter.js";
import { emptyScene, memberNamed, type Scene, sceneOfLayer, sceneOfRun } from "../charts/scene.js";
import { type History, historyOfRun, historyOfRuns, lastTickOf } from "../charts/series.js";
import { checkSettings, merged, TOP_LEVEL, tunedPanel } from "../charts/settings.js";
import type { Chart, ColorStyle, RasterStyle } from "../charts/types.js";

/** A run's table, or what `model.run()` gives. */
type Finished = ColumnTable | { table: ColumnTable; digest: string };
type AnyRun = Finished | Pick<Simulation<unknown>, "table" | "digest">;

/** Draws a simulation. It only reads, so watching a run never changes it. */
export function chart<S extends Pick<Simulation<unknown>, "world" | "step">>(simulation: S): Chart<S["world"]>;
/** A map of a raster on its own. With `relief`, its values are heights in metres, and shade it. */
export function chart(raster: Raster, style?: RasterStyle<boolean>): Chart<object>;
/** A map of a vector on its own. With a property as its `color`, it is a choropleth. */
export function chart(vector: Pick<Vector<unknown>, "features">, style?: ColorStyle): Chart<object>;
/** The table of an experiment, or the measures of finished runs; given several, a colour for each. */
export function chart(runs: Finished | Record<string, AnyRun> | readonly AnyRun[]): Chart<object>;
export function chart(source: unknown, style?: RasterStyle<boolean> | ColorStyle): unknown {
  if (source instanceof RasterLayer || source instanceof VectorLayer) {
    const scene = sceneOfLayer(source);
    const { relief, ...rest } = (style ?? {}) as RasterStyle<boolean>;
    const empty = new MapPlan(scene);
    const map =
      source instanceof RasterLayer
        ? empty.raster(scene.title, { ...rest, relief: relief ? scene.title : undefined })
        : empty.vector(scene.title, style);
    return new ChartBuilder({ scene, history: historyOfRuns({}), everything: () => [map] });
  }
  if (style !== undefined)
    throw new Error("chart() takes a style only with a raster or a vector. Style others in map().");
  if (source instanceof SimulationImpl) {
    const scene = sceneOfRun(source);
    return new ChartBuilder({
      simulation: source,
      scene,
      history: historyOfRun(source),
      everything: () => mapsOfEverything(scene),
    });
  }
  const experiment = experimentOf(source);
  if (experiment) {
    const scene = emptyScene(`Chart of a ${experiment.kind}`, experiment.lastTick);
    return new ChartBuilder({ experiment, scene, history: historyOfRuns({}), everything: () => [] });
  }
  const history = historyOfRuns(source);
  return new ChartBuilder({ scene: emptyScene("Measures", lastTickOf(history)), history, everything: () => [] });
}

interface Source {
  readonly simulation?: SimulationImpl;
  readonly experiment?: Experiment;
  readonly scene: Scene;
  readonly history: History;
  everything(): MapPlan[];
}

/** What one call has added, with the user's settings for it. */
type Part = ({ readonly maps: readonly MapPlan[] } | { readonly make: Maker }) & { readonly settings?: Spec };

class ChartBuilder implements Record<keyof Chart<object>, unknown> {
  private played: FrameStore | undefined = undefined;

  constructor(
    private readonly source: Source,
    private readonly parts: readonly Part[] = [],
    private readonly settings: Spec = {},
  ) {}

  private with(part: Part): ChartBuilder {
    return new ChartBuilder(this.source, [...this.parts, part], this.settings);
  }

  private runFor(verb: string): SimulationImpl {
    if (this.source.simulation) return this.source.simulation;
    throw new Error(`${verb}() needs a simulation, and this chart has none. Use chart(await model.start()).`);
  }

  /** The rows of one run of a sweep are a history too. */
  private historyFor(verb: string): History {
    const { experiment, history } = this.source;
    if (!experiment) return history;
    const sweep = experiment.kind === "sweep" ? new Runs(experiment.table) : undefined;
    if (sweep?.runs.length === 1 && sweep.hasTicks)
      return historyOfRuns(experiment.table.select("tick", sweep.measures));
    const remedy = sweep ? "Use bands(), or filter it to one run." : "Name no panel.";
    throw new Error(`${verb}() draws the ticks of a run, and this table is of a ${experiment.kind}. ${remedy}`);
  }

  private sweepFor(verb: string): Runs {
    return new Runs(tableFor(verb, "sweep", this.source.experiment));
  }

  private groupWith(verb: string, name: string, fields: readonly string[]): AgentSet {
    this.runFor(verb);
    const group = memberNamed(this.source.scene, name, "breed or group", AgentSet);
    for (const field of fields) if (field !== "x" && field !== "y") group.checkField(field);
    return group;
  }

  map(define?: (map: MapPlan) => MapPlan): ChartBuilder {
    const { scene, everything } = this.source;
    if (scene.members.size === 0) this.runFor("map");
    const maps =
      define === undefined ? everything() : [checkFunction("What map() is given", define)(new MapPlan(scene))];
    if (!maps.every((map) => map instanceof MapPlan))
      throw new Error("The function given to map() must return its builder, as in (map) => map.raster(...).");
    return this.with({ maps });
  }

  lines(...names: string[]): ChartBuilder {
    return this.with({ make: linePanels(this.historyFor("lines"), names) });
  }

  shares(...names: string[]): ChartBuilder {
    return this.with({ make: sharePanels(this.historyFor("shares"), names) });
  }

  phase(x: string, y: string): ChartBuilder {
    return this.with({ make: phasePanel(this.historyFor("phase"), x, y) });
  }

  histogram(name: string, field: string): ChartBuilder {
    const group = this.groupWith("histogram", name, [field]);
    return this.with({ make: () => [histogramPanel(group, field)] });
  }

  scatter(name: string, x: string, y: string, style: ColorStyle = {}): ChartBuilder {
    checkOptions("scatter", style, COLOR_OPTIONS);
    const group = this.groupWith("scatter", name, [x, y]);
    return this.with({ make: (palette) => [scatterPanel(group, { x, y }, style, palette)] });
  }

  bands(measures?: string | string[], options?: object): ChartBuilder {
    return this.with({ make: bandPanels(this.sweepFor("bands"), measures, options) });
  }

  heatmap(measures?: string | string[], options?: object): ChartBuilder {
    return this.with({ make: heatmapPanels(this.sweepFor("heatmap"), measures, options) });
  }

  explorer(...measures: string[]): ChartBuilder {
    return this.with({ make: explorerPanels(this.sweepFor("explorer"), measures.length > 0 ? measures : undefined) });
  }

  bars(): ChartBuilder {
    return this.with({ make: barPanels(tableFor("bars", "sensitivity analysis", this.source.experiment)) });
  }

  posterior(...params: string[]): ChartBuilder {
    return this.with({ make: posteriorPanels(tableFor("posterior", "posterior", this.source.experiment), params) });
  }

  bestFit(...params: string[]): ChartBuilder {
    return this.with({ make: bestFitPanels(tableFor("bestFit", "best fit", this.source.experiment), params) });
  }

  vegaLite(settings: object): ChartBuilder {
    const last = this.parts.at(-1);
    const entries = Object.entries(checkSettings(settings));
    const stray = last
      ? undefined
      : entries.find(([key]) => ["mark", "encoding", "layer", "width", "height"].includes(key));
    if (stray)
      throw new Error(`\`${stray[0]}\` is a setting of one panel. Call vegaLite() after map(), lines() or the like.`);
    const [whole, own] = [true, false].map((top) =>
      Object.fromEntries(entries.filter(([key]) => (!last || TOP_LEVEL.includes(key)) === top)),
    );
    const parts = this.parts.map((part, i) =>
      i === this.parts.length - 1 ? { ...part, settings: merged(part.settings ?? {}, own) } : part,
    );
    return new ChartBuilder(this.source, parts, merged(this.settings, whole));
  }

  play(given?: number, options: { pace?: number } = {}): Promise<void> {
    const start = async (): Promise<void> => {
      const simulation = this.runFor("play");
      simulation.checkIdle("play");
      const steps = checkSteps(simulation.plan, "play", given);
      checkOptions("play", options, ["pace"]);
      const { pace } = options;
      if (pace !== undefined && !(typeof pace === "number" && pace > 0))
        throw mustBe("The pace", "ticks a second, above 0", pace);
      const kept = (this.played = this.newFilm());
      const output = openOutput();
      // Which frames are shown live depends on the machine, so their layouts are not kept.
      const { scene } = this.source;
      const live = output && {
        output,
        frameStore: this.newFilm(kept.palette, { ...scene, layout: { ...scene.layout } }),
      };
      await play(simulation, steps, { kept, pace, live });
    };
    return attended(start());
  }

  show(): Promise<void> {
    return attended((async () => show(this.present("show"), this.source.scene.title))());
  }

  async spec(): Promise<object> {
    return this.present("spec").latest();
  }

  save(path: string): Promise<void> {
    const { scene, simulation } = this.source;
    const start = async (): Promise<void> => {
      simulation?.checkIdle("save");
      await save(path, scene.title, () => this.present("save"), this.played?.lastTick === scene.tick());
    };
    return attended(start());
  }

  /** Shows a chart that is the last value of a cell. */
  [Symbol.for("Jupyter.display")](): Promise<object> {
    return bundleOf(this.present("show"), this.source.scene.title).then(({ data }) => data);
  }

  /** Tables have no title, but those of one model have the same columns. */
  private newPalette(): Palette {
    const { scene, history, experiment } = this.source;
    const columns = experiment?.table.columnNames() ?? (scene.members.size > 0 ? [] : history.measures);
    const earlier = assignmentsFor([scene.title, ...columns].join("\n"));
    // Runs that are all new are another comparison, which can have the best colours again.
    if (history.runs.length > 0 && !history.runs.some((run) => earlier.colors.has(run))) earlier.clear();
    return new Palette(earlier);
  }

  private newFilm(palette = this.newPalette(), scene = this.source.scene): FrameStore {
    const { simulation, history, experiment, everything } = this.source;
    const usual = (): Part[] => [
      { maps: everything() },
      { make: experiment ? usualPanels(experiment) : linePanels(history, []) },
    ];
    const parts = this.parts.length > 0 ? this.parts : usual();
    const count = parts.reduce((sum, part) => sum + ("maps" in part ? part.maps.length : 0), 0);
    const size = count > 1 ? [400, 400] : [simulation ? 560 : 700, 560];
    // Maps come first, so that their breeds and categories get the first colours.
    const maps = parts.flatMap((part) =>
      "maps" in part ? mapPanels(scene, part.maps, size, part.settings ?? {}, palette) : [],
    );
    const others = parts.flatMap((part) =>
      ("make" in part ? part.make(palette) : []).map((panel): Panel => ({
        ...panel,
        draw: (layersOf, sheet) => tunedPanel(panel.draw(layersOf, sheet), part.settings ?? {}),
      })),
    );
    if (maps.length + others.length === 0)
      throw new Error("There is nothing to draw. Give the model a layer, agents in a space, or a measure.");
    return new FrameStore(
      { title: simulation && scene.title, calendar: simulation?.plan.calendar, settings: this.settings },
      [...maps, ...others],
      palette,
    );
  }

  /** Straight after a `play` it is that film, so every format has the scales and the layout of the slider's last frame. */
  private present(verb: string): FrameStore {
    this.source.simulation?.checkIdle(verb);
    const tick = this.source.scene.tick();
    const frameStore = this.played?.lastTick === tick ? this.played : this.newFilm();
    frameStore.capture(tick);
    return frameStore;
  }
}
