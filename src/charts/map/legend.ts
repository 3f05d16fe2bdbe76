import type { Spec, MarkLayer } from "../drawing.js";
import type { Palette } from "../colors/palette.js";
import type { AgentPositions } from "./agent-positions.js";
import type { View } from "./view.js";

/** How a layer appears in the map's key. */
export interface KeyEntry {
  readonly label: string;
  readonly color: string;
  readonly shape: string;
}

/** What a layer is drawn on. */
export interface Easel {
  readonly view: View;
  readonly palette: Palette;
  readonly seating: () => AgentPositions;
  /** The key so far. */
  readonly earlier: readonly KeyEntry[];
  /** Whether a raster is under it. */
  readonly bare: boolean;
}

/** What one layer adds to a map. */
export interface Drawn {
  /** From the bottom up. */
  readonly subjects: readonly MarkLayer[];
  /** It is asked at each drawing, and so may grow. */
  key?(): KeyEntry[];
}

export const SYMBOLS = {
  line: "M-1.3,-0.2h2.6v0.4h-2.6z",
  dashes: "M-1.3,-0.25h1v0.5h-1zM0.3,-0.25h1v0.5h-1z",
  oneWay: "M-1.3,-0.15h1.5v-0.6l1.1,0.75l-1.1,0.75v-0.6h-1.5z",
  outline: "M-1,-1h2v2h-2zM-0.7,-0.7v1.4h1.4v-1.4z",
  area: "square",
};

/** How many entries of a legend go side by side in a width. */
export function columnsFor(labels: readonly string[], pixels: number): number {
  const widths = labels.map(({ length }) => 26 + 5.6 * Math.min(length, 40));
  if (widths.reduce((sum, width) => sum + width, 0) <= pixels) return Math.max(1, labels.length);
  return Math.max(1, Math.floor(pixels / widths.reduce((most, width) => Math.max(most, width))));
}

export function keyLayers(entries: readonly KeyEntry[], width: number): Spec[] {
  const key = [...new Map(entries.map((entry) => [entry.label, entry])).values()];
  const domain = key.map(({ label }) => label);
  const legend = { columns: columnsFor(domain, 0.6 * width) };
  const channel = (range: string[]): Spec => ({
    field: "label",
    type: "nominal",
    title: null,
    scale: { domain, range },
    legend,
  });
  const encoding = { color: channel(key.map(({ color }) => color)), shape: channel(key.map(({ shape }) => shape)) };
  return key.length > 0 ? [{ data: { values: [] }, mark: { type: "point", filled: true, opacity: 1 }, encoding }] : [];
}
