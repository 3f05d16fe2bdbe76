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
