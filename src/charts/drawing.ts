import { codeFor, literal } from "./vega-expressions.js";
import type { Palette } from "./colors/palette.js";

/** Vega-Lite JSON. The library's own types stay out of the public declarations, where notebooks cannot resolve them. */
export type Spec = Record<string, unknown>;

export type Value = number | string | null;
/** Lists of one length, with an item for each mark. */
export type Columns = Record<string, Value[]>;

/** A sample that stands for the ticks from `from` to just below `until`. */
export interface Shot<S> {
  readonly from: number;
  readonly until: number;
  readonly sample: S;
}

/** Something that is drawn from the simulation's state: a layer of a map, or a histogram. */
export interface MarkLayer<S = unknown> {
  /** It draws nothing, so thinning its frames loses nothing. */
  readonly silent?: boolean;
  /** Is shown every tick of a `play`, sampled or not. */
  follow?(): void;
  /** Copies what it draws from the present state as plain data, and widens its scales to fit. */
  sample(): S;
  /** Layers that show the shot which holds the tick. `samples` are those of all frames, shown or not. */
  draw(shots: readonly Shot<S>[], sheet: Sheet, samples?: readonly S[]): Spec[];
}

export interface Panel {
  readonly isMap: boolean;
  readonly subjects: readonly MarkLayer[];
  /** Its sliders, which Vega-Lite heeds only at the top. Panels share those of one name. */
  readonly params?: readonly Spec[];
  draw(layersOf: (subject: MarkLayer) => Spec[], sheet: Sheet): Spec;
}

export interface Purpose {
  /** The last tick that is shown. */
  readonly tick: number;
  /** The tick that time axes run to. */
  readonly endTick: number;
  readonly hasSlider: boolean;
  /** Whether a pointer can reach it, which makes it worth adding marks that are only there for their tooltips. */
  readonly hovers: boolean;
}

/** What the panels of one spec share. All data is in `datasets`, once, however many layers show it. */
export class Sheet {
  readonly datasets: Record<string, object[]> = {};
  private readonly names = new Map<object, string>();

  constructor(
    readonly purpose: Purpose,
    readonly palette: Palette,
  ) {}

  /** The `data` of a layer, for which `key` stands. */
  data(key: object, rows: () => object[]): { name: string } {
    if (!this.names.has(key)) {
      this.names.set(key, `table${this.names.size}`);
      this.datasets[this.names.get(key)!] = rows();
    }
    return { name: this.names.get(key)! };
  }

  /** The `data` and `transform` of a layer that has a row for each shot. */
  timed<S>(key: object, shots: readonly Shot<S>[], row: (sample: S) => object, ...more: Spec[]): Spec {
    const data = this.data(key, () => shots.map(({ from, until, sample }) => ({ from, until, ...row(sample) })));
    const filter = this.purpose.hasSlider ? [{ filter: "datum.from <= tick && tick < datum.until" }] : [];
    return { data, transform: [...filter, ...more] };
  }

  /** Likewise, with a row for each item of the columns. Under a slider, they are stored in short forms. */
  columns(key: object, shots: readonly Shot<Columns>[], ...more: Spec[]): Spec {
    const fields = Object.keys(shots[0].sample);
    const codes = fields.map((field) =>
      this.purpose.hasSlider
        ? codeFor(
            field,
            shots.map(({ sample }) => sample[field]),
          )
        : undefined,
    );
    const row = (columns: Columns): object =>
      Object.fromEntries(fields.map((field, i) => [field, codes[i]?.encode(columns[field]) ?? columns[field]]));
    return this.timed(key, shots, row, { flatten: fields }, ...codes.flatMap((code) => code?.decode ?? []), ...more);
  }
}

/** Draws each frame with one of two subjects, such as marks or else, for a crowd, a picture. */
export class Either implements MarkLayer<{ second: boolean; sample: unknown }> {
  private made: MarkLayer | undefined = undefined;

  constructor(
    private readonly first: MarkLayer,
    private readonly needsSecond: () => boolean,
    private readonly makeSecond: () => MarkLayer,
  ) {}

  sample(): { second: boolean; sample: unknown } {
    const second = this.needsSecond();
    return { second, sample: (second ? (this.made ??= this.makeSecond()) : this.first).sample() };
  }

  draw(shots: readonly Shot<{ second: boolean; sample: unknown }>[], sheet: Sheet): Spec[] {
    const [first, second] = [this.first, this.made].map((subject, i) => {
      const own = shots.filter(({ sample }) => Number(sample.second) === i);
      const unwrapped = own.map((shot) => ({ ...shot, sample: shot.sample.sample }));
      return own.length > 0 ? subject!.draw(unwrapped, sheet) : [];
    });
    const legendOf = ({ encoding }: Spec): unknown => (encoding as { color?: Spec } | undefined)?.color?.title;
    return [...second.filter((it) => !legendOf(it) || !first.map(legendOf).includes(legendOf(it))), ...first];
  }
}

/** The least and greatest finite values that have been seen. */
export class ValueRange {
  min = Infinity;
  max = -Infinity;
  /** Whether all are whole numbers. */
  whole = true;

  include(values: ArrayLike<unknown>): void {
    let { min, max } = this;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (typeof value !== "number") continue;
      if (value < min && value > -Infinity) min = value;
      if (value > max && value < Infinity) max = value;
    }
    [this.min, this.max] = [min, max];
    for (let i = 0; this.whole && i < values.length; i++) this.whole = !((values[i] as number) % 1);
  }

  /** Never empty, so that a scale can divide by it. */
  get domain(): [number, number] {
    const { min, max } = this;
    if (min < max) return [min, max];
    return min === max && min !== 0 ? [Math.min(0, min), Math.max(0, min)] : [0, 1];
  }

  /** Out to round numbers, which a little more data seldom moves. */
  get rounded(): [number, number] {
    const [low, high] = this.domain;
    const step = roundStep((high - low) / 12);
    return [tidy(Math.floor(low / step + 1e-6) * step, 14), tidy(Math.ceil(high / step - 1e-6) * step, 14)];
  }
}

/** 1, 2 or 5 times a power of ten: the least such that is `size` or more. */
export function roundStep(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((times) => times * power >= size * (1 - 1e-9)) ?? 10);
}

export function tidy(value: number, digits: number): number {
  return Number.isInteger(value) ? value + 0 : +value.toPrecision(digits);
}

/** A number as a chart stores it, or null for anything else. */
export function numberOf(value: unknown): number | null {
  return typeof value === "boolean" || Number.isFinite(value) ? tidy(Number(value), 7) : null;
}

/**
 * A mark's tooltip, from titles and expressions. Vega-Lite's own puts titles into code unescaped. The space after each
 * keeps a property named "image" or "title" from being taken for an order.
 */
export function tooltipOf(rows: readonly (readonly [title: string, expression: string])[]): Spec {
  const once = [...new Map(rows)];
  return { expr: `{${once.map(([title, it]) => `${literal(`${title} `)}: isValid(${it}) ? ${it} : ''`).join(", ")}}` };
}

/** For lines and bars that stand for no breed or category. */
export const NEUTRAL = "#4f6d7a";
export const SIDE_SIZE = { width: 280, height: 130 };
/** Whole numbers in full, and others to the digits that tell ticks apart. */
export const NUMBER_FORMAT = ",.10~r";
/** With room for its labels to grow, so that a panel stands still during a run. */
export const SIDE_AXIS = { tickCount: 4, format: NUMBER_FORMAT, minExtent: 38 };
/** More than this are drawn as a picture. */
export const MOST_MARKS = 20_000;
