// The panel of histogram(): how many agents, ticks or runs have each value.
import { unknownName } from "../../core/util/errors.js";
import { inOrder } from "../colors/color-scale.js";
import { NEUTRAL } from "../colors/colors.js";
import type { MarkLayer } from "../mark-layer.js";
import type { LogAxes, PanelMaker } from "../panel.js";
import { checkNames, chosenSeries, historyOfRun } from "../source/history.js";
import { type ChartSource, groupFor, sweepFor } from "../source/source.js";
import type { Keyframe, SpecContext } from "../spec/context.js";
import { tooltipOf } from "../spec/expressions.js";
import { NUMBER_FORMAT, onLogScale, SIDE_AXIS } from "../spec/guides.js";
import { roundStep, ValueRange } from "../spec/numbers.js";
import type { Spec } from "../spec/spec.js";

/** How many agents have each value. Numbers are cut down to fine bins, which nest in whatever bins the run ends up with. */
type ValueCounts = Map<number | string, number>;

const MOST_BINS = 30;

const binOf = (value: number, step: number): number => Math.floor(value / step + 1e-7);

function add<K>(counts: Map<K, number>, key: K, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}

/** What is counted. */
interface Counted {
  readonly name: string;
  values(): readonly unknown[];
  /** Of values that are not numbers. */
  tally(): Record<string, number>;
}

class Histogram implements MarkLayer<ValueCounts> {
  private readonly extent = new ValueRange();
  private readonly categories = new Set<string>();

  /** The tallest bar so far, by the width of the bins. */
  private readonly tallest = new Map<number, number>();

  constructor(
    private readonly group: Counted,
    private readonly field: string,
    private readonly log: LogAxes,
  ) {}

  sample(): ValueCounts {
    const values = this.group.values();
    const counts: ValueCounts = new Map();
    if (values.some((value) => typeof value !== "number" && value != null)) {
      for (const [value, count] of Object.entries(this.group.tally())) counts.set(value, count);
      for (const value of counts.keys()) this.categories.add(value as string);
      return counts;
    }
    // On a log scale, the bins are of the logarithms.
    const numbers = (this.log.includes("x") ? (values as number[]).map(Math.log10) : (values as number[])).filter(
      Number.isFinite,
    );
    this.extent.include(numbers);
    const fine = 10 ** Math.floor(Math.log10((this.extent.max - this.extent.min) / (10 * MOST_BINS)));
    for (const value of numbers) add(counts, fine > 0 ? binOf(value, fine) * fine : value, 1);
    return counts;
  }

  draw(
    keyframes: readonly Keyframe<ValueCounts>[],
    context: SpecContext,
    samples: readonly ValueCounts[] = [],
  ): Spec[] {
    const [low, high] = this.extent.domain;
    const isLog = this.log.includes("x");
    const whole = this.extent.whole && !isLog;
    const step = Math.max(whole ? 1 : 0, roundStep((high - low) / MOST_BINS));
    const byCategory = this.categories.size > 0;
    // A bar for one whole number stands over it.
    const shift = whole && step === 1 ? 0.5 : 0;
    const edge = (bin: number): number =>
      isLog ? +(10 ** (bin * step)).toPrecision(5) : +(bin * step - shift).toPrecision(14);
    let most = this.tallest.get(step) ?? 1;
    const binsOf = (sample: ValueCounts): ValueCounts => {
      const bins: ValueCounts = new Map();
      for (const [value, count] of sample) add(bins, byCategory ? String(value) : binOf(value as number, step), count);
      return bins;
    };
    for (const sample of samples) for (const count of binsOf(sample).values()) most = Math.max(most, count);
    const binned = keyframes.map(({ sample, ...ticks }) => {
      const bins = binsOf(sample);
      const keys = [...bins.keys()];
      const ends = (offset: number): unknown[] =>
        keys.map((key) => (byCategory ? key : edge((key as number) + offset)));
      return { ...ticks, sample: { start: ends(0), end: ends(1), count: [...bins.values()] } };
    });
    this.tallest.set(step, most);
    const names = [...this.categories].sort(inOrder);
    const x = byCategory
      ? {
          x: {
            field: "start",
            type: "nominal",
            title: null,
            scale: { domain: names },
            axis: { labelAngle: names.join("  ").length > 36 ? -45 : 0 },
          },
        }
      : {
          x: {
            field: "start",
            type: "quantitative",
            bin: "binned",
            title: null,
            scale: { domain: [edge(binOf(low, step)), edge(binOf(high, step) + 1)], nice: false, zero: false },
            axis: { tickCount: 6, format: NUMBER_FORMAT, ...(this.extent.whole && { tickMinStep: 1 }) },
          },
          x2: { field: "end" },
        };
    const y = {
      field: "count",
      type: "quantitative",
      title: null,
      stack: null,
      scale: { domain: [0, most], nice: true },
      axis: { ...SIDE_AXIS, tickMinStep: 1 },
    };
    const { palette } = context;
    const tint = byCategory &&
      names.every((name) => palette.has(name)) && {
        color: { field: "start", type: "nominal", scale: palette.scale(names), legend: null },
      };
    const range = byCategory ? "datum.start" : shift ? "datum.start + 0.5" : "datum.start + ' to under ' + datum.end";
    const tooltip = tooltipOf([
      [this.field, `(${range})`],
      [this.group.name, "datum.count"],
    ]);
    const color = palette.has(this.group.name) ? palette.visibleColorOf(this.group.name) : NEUTRAL;
    const logs = {
      ...(isLog && !byCategory && { x: onLogScale(x.x, x.x.scale.domain as number[]) }),
      // Bars rise from below 1, so that one of 1 shows.
      ...(this.log.includes("y") && { y: onLogScale(y, [0.5, Math.max(10, most)]), y2: { datum: 0.5 } }),
    };
    const data = context.timed(this, binned, (bars) => bars, { flatten: ["start", "end", "count"] });
    return [{ ...data, mark: { type: "bar", aria: false, color, tooltip }, encoding: { ...x, y, ...logs, ...tint } }];
  }
}

/** Of one run, its value in each tick. Of several, the last value of each. */
function countedOfMeasure(source: ChartSource, name: string): Counted {
  const { simulation, experiment } = source;
  // A live chart's own history is thinned.
  const history = simulation ? historyOfRun(simulation) : source.history;
  const counted = (what: string, values: () => readonly unknown[]): Counted => ({
    name: what,
    values,
    tally() {
      const counts = new Map<string, number>();
      for (const value of values()) if (value != null) add(counts, String(value), 1);
      return Object.fromEntries(counts);
    },
  });
  if (experiment) {
    const { measures, runs } = sweepFor("histogram", source);
    if (!measures.includes(name)) throw unknownName("measure", name, measures);
    const column = [...experiment.table.array(name)];
    return counted("runs", () => runs.map(({ rows, last }) => column[rows.get(last)!]));
  }
  if (source.scene.members.has(name) && !history.measures.includes(name))
    throw new Error(`"${name}" is no measure. For agents, name a field too, as in histogram("${name}", "age").`);
  if (!history.measures.includes(name)) checkNames(history, [name]);
  const series = (): ReturnType<typeof chosenSeries> => {
    const found = chosenSeries(history, [name]);
    const key = found.find(({ column }) => column !== name)?.column;
    if (key !== undefined) throw new Error(`"${name}" is a tally. Name one of its keys, such as "${key}".`);
    return found;
  };
  series();
  return history.runs.length > 0
    ? counted("runs", () => series().map(({ values }) => values.at(-1)))
    : counted("ticks", () => series()[0]?.values ?? []);
}

function countedOfGroup(source: ChartSource, name: string, field: string): Counted {
  const group = groupFor("histogram", source, name, [field]);
  return { name, values: () => group.members().map((agent) => agent[field]), tally: () => group.tally(field) };
}

/** With no `field`, `name` is a measure. */
export function histogramPanel(source: ChartSource, name: string, field?: string): PanelMaker {
  const counted = field === undefined ? countedOfMeasure(source, name) : countedOfGroup(source, name, field);
  return (_, log = []) => {
    const bars = new Histogram(counted, field ?? name, log);
    const title = { text: `${counted.name} by ${field ?? name}` };
    return [{ markLayers: [bars], draw: (layersOf) => ({ title, layer: layersOf(bars) }) }];
  };
}
