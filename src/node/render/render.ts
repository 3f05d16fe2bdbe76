// A spec as an SVG or a PNG.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import type { View } from "vega";
import type { TopLevelSpec } from "vega-lite";
import { packed, type Spec } from "../../charts/spec/spec.js";

/** Pixels of a PNG for each one of the chart, so that it is sharp on dense screens. */
export const PNG_SCALE = 1.5;

/** These await at their top level, so `require`, with which a notebook loads this module, cannot load them. */
export function loadVega(): Promise<[typeof import("vega"), typeof import("vega-lite")]> {
  return Promise.all([import("vega"), import("vega-lite")]);
}

export async function withView<T>(spec: Spec, use: (view: View) => Promise<T>): Promise<T> {
  const [{ parse, View }, { compile }] = await loadVega();
  // The compiler copies the data that it is given, which is quick only for text.
  const view = new View(parse(compile(packed(spec) as unknown as TopLevelSpec).spec), { renderer: "none" });
  try {
    return await use(view);
  } finally {
    view.finalize();
  }
}

export function toSvg(spec: Spec): Promise<string> {
  return withView(spec, (view) => view.toSVG());
}

let font: Promise<Uint8Array> | undefined;

/** The renderer sees no system fonts, so it gets one that the build copies beside this file. */
async function prepare(): Promise<Uint8Array> {
  const { resolve } = createRequire(import.meta.url);
  await initWasm(await readFile(resolve("@resvg/resvg-wasm/index_bg.wasm")));
  return readFile(new URL("assets/DejaVuSans.ttf", import.meta.url));
}

export interface RenderedImage {
  bytes: Uint8Array;
  /** In the chart's own pixels. */
  width: number;
  height: number;
}

async function rasterise(svg: string, scale: number, as: "png" | "rgba"): Promise<RenderedImage> {
  const fontBuffers = [await (font ??= prepare())];
  // Image rendering 1 keeps a raster's cells sharp.
  const renderer = new Resvg(svg, { font: { fontBuffers }, imageRendering: 1, fitTo: { mode: "zoom", value: scale } });
  const image = renderer.render();
  const result = { bytes: as === "png" ? image.asPng() : image.pixels, width: renderer.width, height: renderer.height };
  image.free();
  renderer.free();
  return result;
}

export const toPng = (svg: string, scale = PNG_SCALE): Promise<RenderedImage> => rasterise(svg, scale, "png");
export const toRgba = (svg: string): Promise<RenderedImage> => rasterise(svg, 1, "rgba");
