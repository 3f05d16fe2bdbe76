// Many markers of a live map as a few looks and a place for each, since Vega takes too long over a mark each.
import type { DataColumns, DataValue } from "../../spec/spec.js";
import type { MapView } from "../view.js";

/** More markers than this are sprites. */
export const MOST_LIVE_MARKS = 200;

/** As the properties of a symbol in Vega's scene graph. */
export interface MarkerLook {
  readonly shape: string;
  readonly size: number;
  readonly angle: number;
  readonly fill: string;
  readonly stroke: string;
  readonly strokeWidth: number;
}

/** In the view's pixels. */
export interface Sprites {
  readonly width: number;
  readonly height: number;
  readonly looks: readonly MarkerLook[];
  /** For each marker: x, y and the number of its look. */
  readonly places: Float32Array;
}

/** What a marker's row comes to. */
export interface MarkerScales {
  readonly stroke: string;
  fill(color: DataValue | undefined): string;
  shape(shape: DataValue | undefined): string;
  diameter(size: DataValue | undefined, room: DataValue | undefined): number;
  strokeWidth(diameter: number): number;
}

/** In degrees. */
const TURN = 6;

/** Gives each text a number, by the order met. */
function numbering(): (text: string) => number {
  const numbers = new Map<string, number>();
  return (text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
}

export function spritesOf(view: MapView, columns: DataColumns, scales: MarkerScales): Sprites {
  const { x, y, color, shape, size, room, angle } = columns;
  const places = new Float32Array(3 * x.length);
  const looks: MarkerLook[] = [];
  const numbers = new Map<number, number>();
  const [fillNumber, shapeNumber] = [numbering(), numbering()];
  for (let i = 0; i < x.length; i++) {
    const fill = scales.fill(color?.[i]);
    const symbol = scales.shape(shape?.[i]);
    const halves = Math.round(2 * scales.diameter(size?.[i], room?.[i]));
    const turns = angle ? Math.round(((((angle[i] as number) % 360) + 360) % 360) / TURN) : 0;
    const key =
      (((color ? fillNumber(fill) : 0) * 256 + (shape ? shapeNumber(symbol) : 0)) * 64 + turns) * 256 + halves;
    let number = numbers.get(key);
    if (number === undefined) {
      const [diameter, { stroke }] = [halves / 2, scales];
      const strokeWidth = scales.strokeWidth(diameter);
      number = looks.push({ shape: symbol, size: diameter ** 2, angle: turns * TURN, fill, stroke, strokeWidth }) - 1;
      numbers.set(key, number);
    }
    places[3 * i] = view.pixelX(x[i] as number);
    places[3 * i + 1] = view.pixelY(y[i] as number);
    places[3 * i + 2] = number;
  }
  return { width: view.width, height: view.height, looks, places };
}
