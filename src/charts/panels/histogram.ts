// The panel of histogram(): how many agents have each value of a field.
import type { AgentSet } from "../../core/agents/groups/group.js";
import { inOrder } from "../colors/color-scale.js";
import { NEUTRAL } from "../colors/colors.js";
import type { MarkLayer, PanelMaker } from "../panel.js";
import { type ChartSource, groupFor } from "../source/source.js";
import type { Keyframe, SpecContext } from "../spec/context.js";
import { tooltipOf } from "../spec/expressions.js";
import { NUMBER_FORMAT, SIDE_AXIS } from "../spec/guides.js";
import { roundStep, ValueRange } from "../spec/numbers.js";
import type { Spec } from "../spec/spec.js";

/** How many agents have each value. Numbers are cut down to fine bins, which nest in whatever bins the run ends up with. */
type ValueCounts = Map<number | string, number>;

const MOST_BINS = 30;

const binOf = (value: number, step: number): number => Math.floor(value / step + 1e-7);

function add<K>(counts: Map<K, number>, key: K, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}

class Histogram implements MarkLayer<ValueCounts> {
  private readonly extent = new ValueRange();
  private readonly categories = new Set<string>();

  /** The tallest bar so far, by the width of the bins. */
  private readonly tallest = new Map<number, number>();

  constructor(
    private readonly group: AgentSet,
    private readonly field: string,
  ) {}

  sample(): ValueCounts {
    const values = this.group.members().map((agent) => agent[this.field]);
    const counts: ValueCounts = new Map();
    if (values.some((value) => typeof value !== "number" && value != null)) {
      for (const [value, count] of Object.entries(this.group.tally(this.field))) counts.set(value, count);
      for (const value of counts.keys()) this.categories.add(value as string);
      return counts;
    }
    const numbers = values.filter(Number.isFinite) as number[];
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
    const step = Math.max(this.extent.whole ? 1 : 0, roundStep((high - low) / MOST_BINS));
    const byCategory = this.categories.size > 0;
    // A bar for one whole number stands over it.
    const shift = this.extent.whole && step === 1 ? 0.5 : 0;
    const edge = (bin: number): number => +(bin * step - shift).toPrecision(14);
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
    const data = context.timed(this, binned, (bars) => bars, { flatten: ["start", "end", "count"] });
    return [{ ...data, mark: { type: "bar", aria: false, color, tooltip }, encoding: { ...x, y, ...tint } }];
  }
}

export function histogramPanel(source: ChartSource, name: string, field: string): PanelMaker {
  const group = groupFor("histogram", source, name, [field]);
  return () => {
    const bars = new Histogram(group, field);
    const title = { text: `${group.name} by ${field}` };
    return [{ markLayers: [bars], draw: (layersOf) => ({ title, layer: layersOf(bars) }) }];
  };
}
