// Words on a map, of which none hides another.
import { labelOf } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import { tidy } from "../../spec/numbers.js";
import type { DataColumns, Spec } from "../../spec/spec.js";
import type { MapView } from "../view.js";
import { tenths } from "./strokes.js";

/** Its middle, in the view's pixels, and what it says. */
export type Label = readonly [x: number, y: number, value: unknown];

const LONGEST = 40;
/** In pixels: a line's height, about a letter's width, and the side of the squares that labels take. */
const [HEIGHT, LETTER, SQUARE] = [10, 6, 3];

/** Dark on a white edge, which reads on any ground. */
export function outlinedText(mark: Spec): Spec[] {
  const text = { type: "text", aria: false, fontSize: HEIGHT, ...mark };
  return [
    { ...text, fill: "white", stroke: "white", strokeWidth: 2.5, strokeJoin: "round", opacity: 0.85 },
    { ...text, fill: "#222" },
  ];
}

/** An SVG cannot hold control characters. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ").trim();

function textOf(value: unknown): string {
  if (value == null || value !== value) return "";
  const letters = [...printable(labelOf(typeof value === "number" ? tidy(value, 4) : value))];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : letters.join("");
}

/** Where two would overlap, the first is drawn. */
export function labelMarks(view: MapView, read: () => Iterable<Label>): MarkLayer<DataColumns> {
  const across = Math.ceil(view.width / SQUARE) + 1;
  return {
    sample() {
      const columns: DataColumns = { x: [], y: [], text: [] };
      const taken = new Set<number>();
      const squareOf = (x: number, y: number): number => Math.floor(y / SQUARE) * across + Math.floor(x / SQUARE);
      for (const [east, south, value] of read()) {
        const inView = east >= 0 && east <= view.width && south >= -2 * HEIGHT && south <= view.height;
        const text = inView && !taken.has(squareOf(east, south)) && textOf(value);
        if (!text) continue;
        const half = Math.min(view.width, LETTER * text.length) / 2;
        const x = Math.max(half, Math.min(view.width - half, east));
        const y = Math.max(HEIGHT / 2 + 1, Math.min(view.height - HEIGHT / 2, south));
        const squares = [];
        for (let down = -HEIGHT / 2; down <= HEIGHT / 2; down += SQUARE)
          for (let right = -half; right <= half; right += SQUARE) squares.push(squareOf(x + right, y + down));
        if (squares.some((square) => taken.has(square))) continue;
        for (const square of squares) taken.add(square);
        columns.x.push(tenths(x));
        columns.y.push(tenths(y));
        columns.text.push(text);
      }
      return columns;
    },
    draw(keyframes, context) {
      const data = context.columns(this, keyframes);
      const [x, y, text] = ["x", "y", "text"].map((column) => ({ expr: `datum.${column}` }));
      return outlinedText({ x, y, text, baseline: "middle" }).map((mark) => ({ ...data, mark }));
    },
  };
}
