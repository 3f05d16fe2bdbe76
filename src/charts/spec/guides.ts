// Axes and legends that several panels have.
import { labelAt } from "./expressions.js";
import type { Spec } from "./spec.js";

/** Whole numbers in full, and others to the digits that tell ticks apart. */
export const NUMBER_FORMAT = ",.10~r";

/** With room for its labels to grow, so that a panel stands still during a run. */
export const SIDE_AXIS = { tickCount: 4, format: NUMBER_FORMAT, minExtent: 38 };

/** A channel of plain numbers. */
export function amountChannel(field: string, title: string | null, domain: readonly number[], axis: Spec = {}): Spec {
  return {
    field,
    type: "quantitative",
    title,
    scale: { domain, nice: false, zero: false },
    axis: { tickCount: 5, format: NUMBER_FORMAT, ...axis },
  };
}

/** The ends of a log scale, and at most `most` values to mark on it, with their format. */
export function logGuide([low, high]: readonly number[], most: number): { values: number[]; format: string } {
  const [first, last] = [Math.ceil(Math.log10(low) - 1e-9), Math.floor(Math.log10(high) + 1e-9)];
  const step = Math.max(1, Math.ceil((last - first) / (most - 1)));
  const powers = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) => +`1e${first + i * step}`);
  return { values: powers.length > 1 ? powers : [low, high], format: high > 1e6 || low < 1e-4 ? "~e" : ",.3~r" };
}

/** The channel on a log scale. Its values must be above 0. */
export function onLogScale(channel: Spec, domain: readonly number[]): Spec {
  const axis = { ...(channel.axis as Spec), tickMinStep: undefined, tickCount: undefined, ...logGuide(domain, 6) };
  return { ...channel, scale: { ...(channel.scale as Spec), type: "log", domain, nice: false, zero: undefined }, axis };
}

/** A channel on which the labels stand at 0, 1, 2 and so on. */
export function labelChannel(field: string, title: string | null, labels: readonly string[], across: boolean): Spec {
  const slanted = across && labels.length * (Math.max(...labels.slice(0, 99).map(({ length }) => length)) + 1) > 60;
  const stride = Math.ceil(labels.length / 16);
  const values = [...labels.keys()].filter((i) => i % stride === 0);
  return {
    field,
    type: "quantitative",
    title,
    scale: { domain: [-0.5, labels.length - 0.5], nice: false, zero: false },
    axis: {
      values,
      labelExpr: labelAt(labels, "datum.value"),
      grid: false,
      labelFlush: false,
      labelOverlap: false,
      ...(slanted && { labelAngle: -40 }),
    },
  };
}

/** How many entries of a legend go side by side in a width. */
export function columnsFor(labels: readonly string[], pixels: number): number {
  const widths = labels.map(({ length }) => 26 + 5.6 * Math.min(length, 40));
  if (widths.reduce((sum, width) => sum + width, 0) <= pixels) return Math.max(1, labels.length);
  return Math.max(1, Math.floor(pixels / widths.reduce((most, width) => Math.max(most, width))));
}
