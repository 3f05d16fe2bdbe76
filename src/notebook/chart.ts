import type { ColumnTable } from "arquero";
import { Selection } from "../agents/group.js";
import type { Group } from "../agents/types.js";
import { Run, type Simulation } from "../engine/simulation.js";
import { type Raster, RasterLayer } from "../layers/raster.js";
import { type Vector, VectorLayer } from "../layers/vector.js";
import type { Panel } from "./drawing.js";
import { Film } from "./film.js";
import { histogramPanel } from "./histogram.js";
import { linePanels, type Series, seriesOfRun, seriesOfTable } from "./lines.js";
import { MapPlan, mapPanels, mapsOfEverything } from "./map.js";
import type { AgentStyle } from "./markers.js";
import { bundleOf, play, save, show } from "./outputs.js";
import { Palette } from "./palette.js";
import { memberNamed, type Scene, sceneOfLayer, sceneOfRun } from "./scene.js";

type NameOf<W, T> = { [K in keyof W]: W[K] extends T ? K : never }[keyof W] & string;
type GroupName<W> = NameOf<W, Pick<Group<unknown>, "size" | "table">>;
type FieldOf<G> = G extends Group<infer S> ? keyof S & string : never;

/** Each call returns a new chart. With no panel named, it has a map of everything and the measures over time. */
export interface Chart<W> {
  /** With no layer named: a map for each raster, with every vector and breed on it. */
  map(define?: (map: MapBuilder<W>) => MapBuilder<W>): this;
  /** A line of straight segments for each measure. Those named share a panel; by default each has its own. */
  lines(...measures: string[]): this;
  /** How many agents have each value of a field. */
  histogram<N extends GroupName<W>>(group: N, field: FieldOf<W[N]> | "x" | "y"): this;
  /** Steps the simulation, redrawing after each step, and leaves a chart with a slider over the run. */
  play(steps: number): Promise<void>;
  show(): Promise<void>;
  /** The present state as plain Vega-Lite JSON. */
  spec(): Promise<object>;
  /** .svg, .png, .html or .json. Straight after `play`, the HTML has its slider. */
  save(path: string): Promise<void>;
}

/** Layers are drawn in the order given, the last on top. */
export interface MapBuilder<W> {
  /** `scheme` is one of Vega's. `relief` names a raster of heights in metres, whose hills then shade this one. */
  raster(name: NameOf<W, Raster>, style?: { scheme?: string; relief?: NameOf<W, Raster> }): this;
  vector(name: NameOf<W, Pick<Vector<unknown>, "features">>, style?: { color?: string }): this;
  agents(name: GroupName<W>, style?: AgentStyle): this;
  /** Agents per cell. */
  density(name: GroupName<W>, style?: { scheme?: string }): this;
}

/** Draws a simulation. It only reads, so watching a run never changes it. */
export function chart<W>(simulation: Simulation<W>): Chart<W>;
/** A map of a layer on its own. */
export function chart(layer: Raster | Vector<unknown>): Chart<object>;
/** The measures of finished runs; given several, a colour for each. */
export function chart(
  runs: ColumnTable | { table: ColumnTable; digest: string } | Record<string, ColumnTable>,
): Chart<object>;
export function chart(source: unknown): unknown {
  if (source instanceof Run) return new ChartBuilder(source, sceneOfRun(source), [], []);
  if (source instanceof RasterLayer || source instanceof VectorLayer)
    return new ChartBuilder([], sceneOfLayer(source), [], []).map();
  if (typeof (source as { digest?: unknown })?.digest === "string") source = (source as { table: unknown }).table;
  const isRecord = typeof source === "object" && source !== null && Object.getPrototypeOf(source) === Object.prototype;
  const series = isRecord
    ? Object.entries(source as Record<string, ColumnTable>).flatMap(([run, table]) => seriesOfTable(table, run))
    : seriesOfTable(source as ColumnTable);
  return new ChartBuilder(series, { title: "Measures", space: undefined, members: new Map() }, [], []);
}

class ChartBuilder implements Record<keyof Chart<object>, unknown> {
  private played: Film | undefined = undefined;

  constructor(
    private readonly source: Run | readonly Series[],
    private readonly scene: Scene,
    private readonly maps: readonly MapPlan[],
    private readonly others: readonly (() => Panel[])[],
  ) {}

  private get run(): Run {
    if (this.source instanceof Run) return this.source;
    throw new Error("A chart of tables has only lines, and nothing to play. For more, chart a simulation.");
  }

  private get title(): string {
    return this.scene.title;
  }

  map(define?: (map: MapPlan) => MapPlan): ChartBuilder {
    const maps = define ? [define(new MapPlan(this.scene))] : mapsOfEverything(this.scene);
    if (!maps.every((map) => map instanceof MapPlan))
      throw new Error("The function given to map() must return its builder, as in (map) => map.raster(...).");
    return new ChartBuilder(this.source, this.scene, [...this.maps, ...maps], this.others);
  }

  lines(...names: string[]): ChartBuilder {
    const { source } = this;
    const measures =
      source instanceof Run ? Object.keys(source.plan.measures) : [...new Set(source.map(({ measure }) => measure))];
    const panels = linePanels(() => (source instanceof Run ? seriesOfRun(source) : source), names, measures);
    return new ChartBuilder(source, this.scene, this.maps, [...this.others, () => panels]);
  }

  histogram(name: string, field: string): ChartBuilder {
    const group = memberNamed(this.scene, name, "breed or group", Selection);
    if (field !== "x" && field !== "y") group.checkField(field);
    return new ChartBuilder(this.source, this.scene, this.maps, [...this.others, () => [histogramPanel(group, field)]]);
  }

  async play(steps: number): Promise<void> {
    const { run } = this;
    run.checkIdle("play");
    const film = (this.played = this.newFilm());
    await play(run, steps, film);
  }

  async show(): Promise<void> {
    await show(this.present("show"), this.title);
  }

  async spec(): Promise<object> {
    return this.present("spec").still();
  }

  async save(path: string): Promise<void> {
    const replay = /\.html$/i.test(path) && this.played && this.played.lastTick === this.tick;
    await save(path, replay ? this.played! : this.present("save"), this.title);
  }

  /** Shows a chart that is the last value of a cell. */
  [Symbol.for("Jupyter.display")](): Promise<object> {
    return bundleOf(this.present("show"), this.title).then(({ data }) => data);
  }

  private get tick(): number {
    const { source } = this;
    return source instanceof Run
      ? source.world.clock.tick
      : Math.max(0, ...source.map(({ ticks }) => ticks.at(-1) ?? 0));
  }

  private newFilm(): Film {
    const { source } = this;
    const { maps, others } =
      this.maps.length + this.others.length > 0 ? this : (source instanceof Run ? this.map() : this).lines();
    const palette = new Palette();
    const panels = [
      ...(maps.length > 0 ? mapPanels(this.scene, maps, palette) : []),
      ...others.flatMap((make) => make()),
    ];
    if (panels.length === 0)
      throw new Error("There is nothing to draw. Give the model a layer, agents in a space, or a measure.");
    return new Film(source instanceof Run ? this.title : undefined, panels, palette);
  }

  private present(verb: string): Film {
    if (this.source instanceof Run) this.source.checkIdle(verb);
    const film = this.newFilm();
    film.capture(this.tick);
    return film;
  }
}
