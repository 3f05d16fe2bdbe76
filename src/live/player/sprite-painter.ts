// Paints markers into pixels. Vega draws each look once, and the rest is copying.
import * as vega from "vega";
import type { MarkerLook, Sprites } from "../../charts/map/marks/sprites.js";
import { element } from "./dom.js";

/** The pixels of a look that are not clear, from its centre. */
interface Stamp {
  readonly reach: number;
  readonly across: Int16Array;
  readonly down: Int16Array;
  /** Each is red, green, blue and opacity from the lowest byte up, with the colours times the opacity. */
  readonly colors: Uint32Array;
}

/** Vega exports it, but its types leave it out. */
const { Marks } = vega as unknown as { Marks: { symbol: { draw(context: object, scene: object): void } } };

const MOST_STAMPS = 20_000;
const stamps = new Map<string, Stamp>();
let scratch: CanvasRenderingContext2D | undefined;

function newStamp(look: MarkerLook, ratio: number): Stamp {
  const reach = Math.ceil((0.8 * Math.sqrt(look.size) + 1) * ratio);
  const side = 2 * reach + 1;
  const context = (scratch ??= element("canvas").getContext("2d", { willReadFrequently: true })!);
  Object.assign(context.canvas, { width: side, height: side });
  context.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
  Marks.symbol.draw(context, {
    items: [{ ...look, x: 0, y: 0 }],
  });
  const { data } = context.getImageData(0, 0, side, side);
  const seen = Array.from({ length: side * side }, (_, i) => i).filter((i) => data[4 * i + 3] > 3);
  const color = (i: number): number =>
    [0, 1, 2].reduce(
      (sum, part) => sum | (((data[4 * i + part] * data[4 * i + 3]) / 255) << (8 * part)),
      data[4 * i + 3] << 24,
    );
  return {
    reach,
    across: Int16Array.from(seen, (i) => (i % side) - reach),
    down: Int16Array.from(seen, (i) => Math.floor(i / side) - reach),
    colors: Uint32Array.from(seen, color),
  };
}

function stampOf(look: MarkerLook, ratio: number): Stamp {
  const key = [ratio, ...Object.values(look)].join();
  if (stamps.size > MOST_STAMPS) stamps.clear();
  return stamps.get(key) ?? stamps.set(key, newStamp(look, ratio)).get(key)!;
}

function stampAt(
  pixels: Uint32Array,
  width: number,
  height: number,
  { reach, across, down, colors }: Stamp,
  x: number,
  y: number,
): void {
  if (x < -reach || y < -reach || x >= width + reach || y >= height + reach) return;
  for (let i = 0; i < colors.length; i++) {
    const column = x + across[i];
    const row = y + down[i];
    if (column < 0 || column >= width || row < 0 || row >= height) continue;
    const under = pixels[row * width + column];
    const left = 255 - (colors[i] >>> 24);
    // Two bytes at a time.
    const faded =
      ((Math.imul(under & 0xff00ff, left) >>> 8) & 0xff00ff) | (Math.imul((under >>> 8) & 0xff00ff, left) & 0xff00ff00);
    pixels[row * width + column] = colors[i] + faded;
  }
}

/** A canvas takes colours that are not multiplied by their opacity. */
function divideByOpacity(pixels: Uint32Array): void {
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    const opacity = pixel >>> 24;
    if (opacity === 0 || opacity === 255) continue;
    const factor = 255 / opacity;
    pixels[i] =
      (pixel & 0xff000000) |
      ((((pixel >>> 16) & 255) * factor) << 16) |
      ((((pixel >>> 8) & 255) * factor) << 8) |
      ((pixel & 255) * factor);
  }
}

export class SpritePainter {
  private image: ImageData | undefined = undefined;

  /** It is painted over at the next call. */
  paint(sprites: Sprites): ImageData {
    const ratio = Math.min(2, devicePixelRatio);
    const [width, height] = [sprites.width, sprites.height].map((side) => Math.round(side * ratio));
    if (this.image?.width !== width || this.image.height !== height) this.image = new ImageData(width, height);
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const { looks, places } = sprites;
    const own = looks.map((look) => stampOf(look, ratio));
    for (let i = 0; i < places.length; i += 3)
      stampAt(
        pixels,
        width,
        height,
        own[places[i + 2]],
        Math.floor(places[i] * ratio),
        Math.floor(places[i + 1] * ratio),
      );
    divideByOpacity(pixels);
    return this.image;
  }
}
