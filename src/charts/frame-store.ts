import { host } from "#host";
import { type Calendar, timeAt } from "../core/engine/clock.js";
import { arrange } from "./arrange.js";
import { literal } from "./vega-expressions.js";
import { type Panel, type Purpose, Sheet, type Shot, type Spec, type MarkLayer } from "./drawing.js";
import type { Palette } from "./colors/palette.js";
import { merged } from "./settings.js";

/** The most that a played chart adds to a notebook, in characters, with its picture. Only its measures can pass it. */
export const BUDGET = 4_600_000;

interface Frame {
  readonly tick: number;
  readonly samples: readonly unknown[];
}

export interface Heading {
  readonly title: string | undefined;
  /** Of a simulation, whose tick is then shown. */
  readonly calendar: Calendar | undefined;
  /** The user's own, for the whole chart. */
  readonly settings: Spec;
}

/** The frames of a chart: what each of its subjects showed at some ticks. */
export class FrameStore {
  private readonly subjects: MarkLayer[];
  private frames: Frame[] = [];

  constructor(
    private readonly heading: Heading,
    private readonly panels: readonly Panel[],
    readonly palette: Palette,
  ) {
    this.subjects = [...new Set(panels.flatMap(({ subjects }) => subjects))];
  }

  get ticks(): number[] {
    return this.frames.map(({ tick }) => tick);
  }

  get lastTick(): number | undefined {
    return this.frames.at(-1)?.tick;
  }

  /** Its frames' size, as a share of what no notebook could take even compressed. */
  get load(): number {
    return [...new Set(this.frames.flatMap(({ samples }) => samples))].reduce((sum: number, it) => sum + loadOf(it), 0);
  }

  follow(): void {
    for (const subject of this.subjects) subject.follow?.();
  }

  /** It replaces a frame of the same tick, whose state may have been changed by hand since. */
  capture(tick: number): void {
    const previous = this.frames.at(-1)?.samples;
    const samples = this.subjects.map((subject, i) => {
      const sample = subject.sample();
      return host.isDeepEqual(sample, previous?.[i]) ? previous![i] : sample;
    });
    if (tick === this.lastTick) this.frames.pop();
    this.frames.push({ tick, samples });
  }

  keep(test: (tick: number) => boolean): void {
    this.frames = this.frames.filter(({ tick }) => test(tick));
  }

  /** The last frame, as a picture shows it, with time axes that run to `endTick`. */
  still(endTick = this.lastTick!): Spec {
    return this.compose(this.frames.slice(-1), { endTick, hovers: false });
  }

  /** The last frame, with tooltips. */
  latest(): Spec {
    return this.compose(this.frames.slice(-1), { endTick: this.lastTick!, hovers: true });
  }

  /** All frames, as pictures show them, under the param `tick`. */
  reel(): Spec {
    return this.compose(this.frames, { endTick: this.lastTick!, hovers: false });
  }

  /** With tooltips, and a slider over as many evenly spaced frames as fit in `room` characters. */
  interactive(room = BUDGET): Spec {
    const { length } = this.frames;
    const every = (stride: number): { spec: Spec; size: number; count: number } => {
      const frames = this.frames.filter((_, i) => i % stride === 0 || i === length - 1);
      const spec = this.compose(frames, { endTick: this.lastTick!, hovers: true }, true);
      return { spec, size: length > 2 ? JSON.stringify(packed(spec), null, 3).length : 0, count: frames.length };
    };
    if (length <= 2) return every(1).spec;
    // Pictures are slow to encode, so a few frames tell how many to try.
    const ends = every(length);
    // Where the measures alone are too large, no thinning would help.
    if (ends.size > room) room = ends.size + BUDGET / 4;
    for (let stride = Math.max(1, Math.floor(length / 4)), tried = every(stride), first = true; ; first = false) {
      if (tried.size <= room && (!first || stride === 1)) return tried.spec;
      const each = Math.max(1, tried.size - ends.size) / (tried.count - 2);
      const fitting = Math.ceil((length - 1) / Math.max(1, 1 + (room - ends.size) / each));
      stride = first ? fitting : Math.max(stride + 1, fitting);
      if (stride >= length - 1) return ends.spec;
      tried = every(stride);
    }
  }

  private compose(frames: readonly Frame[], use: Pick<Purpose, "endTick" | "hovers">, tellsThinning = false): Spec {
    const [first, tick] = [frames[0].tick, frames.at(-1)!.tick];
    const hasSlider = first < tick;
    const sheet = new Sheet({ ...use, tick, hasSlider }, this.palette);
    const layersOf = (subject: MarkLayer): Spec[] => {
      const number = this.subjects.indexOf(subject);
      const samples = this.frames.map((frame) => frame.samples[number]);
      return subject.draw(shotsOf(frames, number), sheet, samples);
    };
    const [maps, others] = [true, false].map((isMap) =>
      this.panels.filter((panel) => panel.isMap === isMap).map((panel) => panel.draw(layersOf, sheet)),
    );
    const { title, calendar, settings } = this.heading;
    const thinned = tellsThinning && frames.length <= tick - first && this.subjects.some(({ silent }) => !silent);
    const subtitle = calendar && (hasSlider ? { expr: captions(calendar, frames, thinned) } : caption(calendar, tick));
    const spec = arrange(maps, others, title, subtitle, sheet);
    const bind = { input: "range", min: first, max: tick, step: 1, name: "Tick " };
    const own = new Map(this.panels.flatMap(({ params = [] }) => params.map((param) => [param.name, param])));
    const params = [...(hasSlider ? [{ name: "tick", value: tick, bind }] : []), ...own.values()];
    return merged({ ...spec, ...(params.length > 0 && { params }) }, settings);
  }
}

/** With each data set as JSON text, which Vega reads as well. Notebooks are saved with a line for each number of a list. */
export function packed(spec: Spec): Spec {
  const texts = Object.entries(spec.datasets as Spec).map(([name, rows]) => [
    name,
    typeof rows === "string" ? rows : JSON.stringify(rows),
  ]);
  return { ...spec, datasets: Object.fromEntries(texts) };
}

/** How much of an ISO date tells a calendar's ticks apart. */
function dateLength({ start, milliseconds, months }: Calendar): number {
  const isWhole = (unit: number): boolean => start % unit === 0 && milliseconds % unit === 0;
  return months > 0 ? 7 : isWhole(86_400_000) ? 10 : isWhole(60_000) ? 16 : 19;
}

function caption(calendar: Calendar, tick: number): string {
  if (!calendar.dated) return `Tick ${tick}`;
  const date = new Date(timeAt(calendar, tick)).toJSON()?.slice(0, dateLength(calendar)).replace("T", " ");
  return `Tick ${tick}  ·  ${date}`;
}

/** `caption` as an expression of the slider's tick. */
function captions(calendar: Calendar, frames: readonly Frame[], thinned: boolean): string {
  const { start, milliseconds, months } = calendar;
  const time =
    months > 0
      ? `utc(utcyear(${start}), utcmonth(${start}) + ${months} * tick, 1)`
      : `${start} + ${milliseconds} * tick`;
  const date = ` + '  ·  ' + slice(utcFormat(${time}, '%Y-%m-%d %H:%M:%S'), 0, ${dateLength(calendar)})`;
  const shown = frames
    .map(({ tick }, i) => (frames[i + 1] ? `tick < ${frames[i + 1].tick} ? ${tick} : ` : tick))
    .join("");
  const note = ` + ${literal(`  ·  thinned to ${frames.length} frames; this one is of tick `)} + (${shown})`;
  return `'Tick ' + tick${!calendar.dated ? "" : date}${thinned ? note : ""}`;
}

/** A sample that stays the same over several frames is one shot. */
function shotsOf(frames: readonly Frame[], subject: number): Shot<unknown>[] {
  const changes = frames.filter(({ samples }, i) => i === 0 || samples[subject] !== frames[i - 1].samples[subject]);
  const end = frames.at(-1)!.tick + 1;
  return changes.map(({ tick, samples }, i) => ({
    from: tick,
    until: changes[i + 1]?.tick ?? end,
    sample: samples[subject],
  }));
}

function loadOf(sample: unknown): number {
  if (ArrayBuffer.isView(sample)) return sample.byteLength / 150e6;
  if (Array.isArray(sample)) return (2.5 * sample.length) / BUDGET;
  return Object.values(typeof sample === "object" ? (sample ?? {}) : {}).reduce(
    (sum: number, it) => sum + loadOf(it),
    0,
  );
}
