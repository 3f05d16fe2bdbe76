// One panel of a live chart, drawn by Vega.
import { parse, type Spec as VegaSpec, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Sprites } from "../../charts/map/marks/sprites.js";
import type { RgbaImage } from "../../charts/map/pictures/picture.js";
import type { PanelFrame } from "../protocol.js";
import { box, element } from "./dom.js";
import { SpritePainter } from "./sprite-painter.js";

/** The field that holds a picture. */
const CANVAS = "pixels";

/** Vega can draw a canvas as an image, but Vega-Lite has no word for that. */
function withCanvasImages(spec: VegaSpec): VegaSpec {
  for (const { type, encode } of spec.marks ?? []) {
    const update = encode?.update as Record<string, unknown>;
    if (type !== "image" || !JSON.stringify(update.url).includes(CANVAS)) continue;
    delete update.url;
    update.image = { field: CANVAS };
  }
  return spec;
}

export class PanelView {
  private readonly holder = box("");
  readonly element = box("panel", this.holder);
  private view: View | undefined = undefined;
  private readonly pictures = new Map<string, [HTMLCanvasElement, SpritePainter]>();

  /** `overlay` is kept over the area within the axes. */
  constructor(private readonly overlay?: HTMLElement) {
    if (overlay) this.element.append(overlay);
  }

  async draw({ spec, domains, datasets }: PanelFrame): Promise<void> {
    const container = spec && box("");
    const view = spec
      ? new View(parse(withCanvasImages(compile(spec as unknown as TopLevelSpec).spec)), {
          renderer: "canvas",
          container,
        })
      : this.view!;
    for (const [name, domain] of Object.entries(domains))
      if (String(view.signal(name)) !== String(domain)) view.signal(name, domain);
    for (const [name, rows] of Object.entries(datasets))
      view.data(
        name,
        rows.map((row) => this.withCanvas(name, row)),
      );
    await view.runAsync();
    if (!container) return;
    // Only now, so that nothing flickers.
    this.view?.finalize();
    this.view = view;
    this.holder.replaceChildren(container);
    this.placeOverlay(view, container.querySelector("canvas")!);
  }

  /** The picture stays. */
  release(): void {
    this.view?.finalize();
    this.view = undefined;
    this.pictures.clear();
  }

  private withCanvas(name: string, row: { [CANVAS]?: RgbaImage | Sprites }): object {
    const given = row[CANVAS];
    if (!given) return row;
    if (!this.pictures.has(name)) this.pictures.set(name, [element("canvas"), new SpritePainter()]);
    const [canvas, painter] = this.pictures.get(name)!;
    const image = "rgba" in given ? new ImageData(given.rgba, given.width, given.height) : painter.paint(given);
    const { width, height } = image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d")!.putImageData(image, 0, 0);
    return { [CANVAS]: canvas };
  }

  /** In shares, since a canvas that is too wide for the page is scaled down. */
  private placeOverlay(view: View, canvas: HTMLCanvasElement): void {
    if (!this.overlay) return;
    const [across, down] = [canvas.width, canvas.height].map((pixels) => pixels / devicePixelRatio / 100);
    const { left, top } = view.padding() as { left: number; top: number };
    const [x, y] = view.origin();
    Object.assign(this.overlay.style, {
      left: `${(left + x) / across}%`,
      top: `${(top + y) / down}%`,
      width: `${view.width() / across}%`,
      height: `${view.height() / down}%`,
    });
  }
}
