// Many straight lines in one style.
import { rgb } from "d3-color";
import { shortest } from "../../../core/geo/crs/metric.js";
import { type Path, shiftsOnto } from "../../../core/geo/geometry/parts.js";
import type { Box, Position } from "../../../core/geo/place.js";
import { ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { Keyframe, SpecContext } from "../../spec/context.js";
import type { Spec } from "../../spec/spec.js";
import { BitmapPainter } from "../pictures/painter.js";
import { Picture } from "../pictures/picture.js";
import type { MapView } from "../view.js";
import { MOST_MARKS, SwitchedMarks } from "./switched.js";

/** Geometry is drawn in pixels, where no way of winding a ring can flood the globe. */
export const IN_PIXELS = { type: "identity", scale: 1, translate: [0, 0] };

export const tenths = (pixel: number): number => Math.round(pixel * 10) / 10 + 0;

/** Straight lines in a view's pixels. */
export class LineSegments {
  /** x0, y0, x1, y1 for each. */
  readonly ends: number[] = [];

  constructor(private readonly view: MapView) {}

  get size(): number {
    return this.ends.length / 4;
  }

  /** By the shorter way round a globe or a wrapped space, which may be out at one edge and in at the other. */
  add(from: readonly number[], to: readonly number[]): void {
    const { view } = this;
    const x0 = from[0];
    const y0 = from[1];
    const x1 = x0 + shortest(to[0] - x0, view.metric.periodX);
    const y1 = y0 + shortest(to[1] - y0, view.metric.periodY);
    if (x0 === x1 && y0 === y1) return;
    const box: Box = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
    for (const [east, north] of shiftsOnto(box, view.box, view.metric))
      this.ends.push(
        tenths(view.pixelX(x0 + east)),
        tenths(view.pixelY(y0 + north)),
        tenths(view.pixelX(x1 + east)),
        tenths(view.pixelY(y1 + north)),
      );
  }
}

export interface StrokeStyle {
  readonly color: string;
  readonly width: number;
  readonly opacity?: number;
  readonly dash?: readonly number[];
  /** Lines have a direction. */
  readonly arrows?: boolean;
}

/** One mark for all the lines or, for very many, a picture. `styleOf` is asked at each drawing, as lines may multiply. */
export function strokes(view: MapView, styleOf: () => StrokeStyle, read: () => LineSegments): MarkLayer {
  let lines: LineSegments;
  const picture = (): MarkLayer => {
    const style = styleOf();
    const painters = new WeakMap<LineSegments, BitmapPainter>();
    return new Picture(
      view,
      ColorScale.plain(
        rgb(style.color)
          .copy({ opacity: 0.6 * (style.opacity ?? 1) })
          .formatRgb(),
      ),
      () => {
        if (!painters.has(lines)) {
          const [painter, { ends }] = [new BitmapPainter(view), lines];
          for (let i = 0; i < ends.length; i += 4) painter.line(ends[i], ends[i + 1], ends[i + 2], ends[i + 3], 0);
          painters.set(lines, painter);
        }
        return painters.get(lines)!.bitmap;
      },
    );
  };
  return new SwitchedMarks(
    new Strokes(styleOf, () => lines.ends),
    () => (lines = read()).size > 2 * MOST_MARKS,
    picture,
  );
}

class Strokes implements MarkLayer<number[]> {
  constructor(
    private readonly styleOf: () => StrokeStyle,
    readonly sample: () => number[],
  ) {}

  draw(keyframes: readonly Keyframe<number[]>[], context: SpecContext): Spec[] {
    const { color, width, opacity = 1, dash, arrows } = this.styleOf();
    const drawn = keyframes.filter(({ sample }) => sample.length > 0);
    const feature = (ends: number[]): object => ({
      type: "Feature",
      geometry: { type: "MultiLineString", coordinates: [...pathsOf(ends), ...(arrows ? arrowheads(ends) : [])] },
    });
    const mark = {
      type: "geoshape",
      clip: true,
      aria: false,
      // Even a clear fill would take the pointer from what is under it.
      fill: null,
      stroke: color,
      strokeWidth: width,
      opacity,
    };
    const line = { strokeJoin: "round", ...(dash ? { strokeDash: dash } : { strokeCap: "round" }) };
    return drawn.length > 0
      ? [{ ...context.timed(this, drawn, feature), projection: IN_PIXELS, mark: { ...mark, ...line } }]
      : [];
  }
}

/** Joins each line that starts where the one before ends. */
function pathsOf(ends: readonly number[]): Path[] {
  const paths: Path[] = [];
  for (let i = 0; i < ends.length; i += 4) {
    if (ends[i] !== ends[i - 2] || ends[i + 1] !== ends[i - 1]) paths.push([[ends[i], ends[i + 1]]]);
    paths.at(-1)!.push([ends[i + 2], ends[i + 3]]);
  }
  return paths;
}

/** On every long line, and on short ones, such as the pieces of a street, where there is none near. */
export function arrowheads(ends: readonly number[]): Path[] {
  const heads: Path[] = [];
  const taken = new Set<number>();
  for (let i = 0; i < ends.length; i += 4) {
    const [dx, dy] = [ends[i + 2] - ends[i], ends[i + 3] - ends[i + 1]];
    const length = Math.hypot(dx, dy);
    const [x, y] = [ends[i] + 0.62 * dx, ends[i + 1] + 0.62 * dy];
    const spot = Math.floor(x / 14) * 1000 + Math.floor(y / 14);
    if (length < 3 || (length < 20 && taken.has(spot))) continue;
    taken.add(spot);
    const point = (back: number, side: number): Position => [
      tenths(x - (back * dx + side * dy) / length),
      tenths(y - (back * dy - side * dx) / length),
    ];
    heads.push([point(3, 2.6), point(-1.5, 0), point(3, -2.6)] as unknown as Path);
  }
  return heads;
}
