// The frames of a played chart as a GIF.
import { createRequire } from "node:module";
import { Job } from "../../core/util/interrupt.js";
import type { FrameStore } from "../../charts/frames/frame-store.js";
import { type RenderedImage, toRgba, withView } from "./render.js";

interface Gifenc {
  quantize(rgba: Uint8Array, colors: number): number[][];
  applyPalette(rgba: Uint8Array, palette: number[][]): Uint8Array;
  GIFEncoder(): {
    writeFrame(pixels: Uint8Array, width: number, height: number, options: object): void;
    finish(): void;
    bytes(): Uint8Array;
  };
}

/** In milliseconds: for each frame, and for the last before it starts again. */
const [DELAY, LAST_DELAY] = [100, 1500];
/** The palette's last place, for pixels that are as in the frame before. */
const UNCHANGED = 255;

export function toGif(frameStore: FrameStore, title: string): Promise<Uint8Array> {
  const { quantize, applyPalette, GIFEncoder } = createRequire(import.meta.url)("gifenc") as Gifenc;
  const { ticks } = frameStore;
  return withView(frameStore.animation(), (view) => {
    const job = new Job(title, ticks.length, "frames");
    const render = async (tick: number): Promise<RenderedImage> =>
      toRgba(await (ticks.length > 1 ? view.signal("tick", tick) : view).toSVG());
    return job.run(async () => {
      // One palette for the whole run, or the colours would shimmer.
      const trials = new Map<number, RenderedImage>();
      for (const tick of new Set([ticks.at(-1)!, ticks[ticks.length >> 1], ticks[0]]))
        trials.set(tick, await render(tick));
      const colors = quantize(new Uint8Array(Buffer.concat([...trials.values()].map(({ bytes }) => bytes))), UNCHANGED);
      const palette = Array.from({ length: 256 }, (_, i) => colors[i] ?? [0, 0, 0]);
      const { width, height } = trials.get(ticks.at(-1)!)!;
      const gif = GIFEncoder();
      let before: Uint8Array | undefined;
      for (const tick of ticks) {
        const pixels = applyPalette(fitted(trials.get(tick) ?? (await render(tick)), width, height), colors);
        const changes = pixels.map((color, i) => (color === before?.[i] ? UNCHANGED : color));
        const delay = ++job.done === ticks.length ? LAST_DELAY : DELAY;
        const over = before ? { transparent: true, transparentIndex: UNCHANGED } : { palette };
        gif.writeFrame(changes, width, height, { delay, dispose: 1, ...over });
        before = pixels;
        await job.rest();
        if (job.interrupted)
          throw Object.assign(new Error("Interrupted, so no GIF was saved."), { name: "Interrupted" });
      }
      gif.finish();
      return gif.bytes();
    });
  });
}

/** A mark at the edge can make one frame a little larger than another. */
function fitted(image: RenderedImage, width: number, height: number): Uint8Array {
  const bytes = new Uint8Array(4 * width * height).fill(255);
  for (let row = 0; row < Math.min(height, image.height); row++) {
    const start = 4 * row * image.width;
    bytes.set(image.bytes.subarray(start, start + 4 * Math.min(width, image.width)), 4 * row * width);
  }
  return bytes;
}
