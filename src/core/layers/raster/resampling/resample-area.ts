import { square } from "../../../util/portable/math.js";
import type { Frame } from "../../../geo/cells/cell-geometry.js";
import { HexFrame } from "../../../geo/cells/hexagons.js";
import type { Cell, Position } from "../../../geo/place.js";
import { Dealer } from "./area-totals.js";
import { Quads } from "./quads.js";
import type { Cells } from "./resample.js";
import { extentIn, pointMapper, rowMapper, windowOver } from "./warp.js";

// Resampling by area: each cell is dealt out to those that it overlaps.

/** Fills `result`, which starts as NaN, and says whether the two frames meet. */
export function share(source: Cells, target: Frame, method: "mean" | "sum", result: Float64Array): boolean {
  const dealer = new Dealer(result, method === "sum", source.frame.size);
  (!source.frame.square ? dealByCentres : target.square ? dealExactly : dealInParts)(source, target, dealer);
  return dealer.touched;
}

function dealExactly({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  const [west, south, east, north] = windowOver(frame, target);
  const corners = rowMapper(frame, target, west);
  const transform = pointMapper(frame, target);
  let row = south;
  const locate = (u: number, v: number): Position => {
    const [x, y] = transform(frame.x(west + u, row + v), frame.y(west + u, row + v));
    return [target.u(x, y), target.v(x, y)];
  };
  const mayTear = frame.projection !== target.projection && !target.projection!.inDegrees;
  const quads = new Quads(target, dealer, mayTear ? locate : undefined);
  let [below, above] = [0, 1].map(() => new Float64Array(2 * (east - west + 1)));
  corners(south, below);
  for (; row < north; row++) {
    corners(row + 1, above);
    quads.dealRow(below, above, values.subarray(row * frame.width + west, row * frame.width + east));
    [below, above] = [above, below];
  }
}

/** Onto hexagons or a network: in parts much smaller than the target's cells, each to the cell under its centre. */
function dealInParts({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  // A space that was laid over a raster has a ragged rim, which must not lose any of it.
  const whole = isLaidOver(target, frame);
  const [west, south, east, north] = whole ? [0, 0, frame.width, frame.height] : windowOver(frame, target);
  if (west === east || south === north) return;
  const cuts = Math.ceil(12 * Math.sqrt(target.size / ((east - west) * (north - south))));
  const centres = rowMapper(frame, target, west + 0.5 / cuts, 1 / cuts);
  const points = new Float64Array(2 * (east - west) * cuts);
  const { box } = target;
  const onRim = (x: number, y: number): Cell => {
    if (!(target instanceof HexFrame)) return -1;
    const [column, row] = target.nearest(x, y);
    return target.cellIn(
      Math.max(0, Math.min(target.width - 1, column)),
      Math.max(0, Math.min(target.height - 1, row)),
    );
  };
  for (let line = south * cuts; line < north * cuts; line++) {
    centres((line + 0.5) / cuts, points);
    for (let i = 0; 2 * i < points.length; i++) {
      const x = points[2 * i];
      const y = points[2 * i + 1];
      if (x !== x || !(whole || (x >= box[0] && x < box[2] && y >= box[1] && y < box[3]))) continue;
      let cell = target.cellAt(x, y);
      if (cell < 0 && whole) cell = onRim(x, y);
      dealer.value = values[Math.floor(line / cuts) * frame.width + west + Math.floor(i / cuts)];
      if (cell >= 0) dealer.deal(cell, 1 / square(cuts));
    }
  }
}

/** Whether the source reaches at most a cell beyond the target. */
function isLaidOver(target: Frame, source: Frame): boolean {
  const [west, south, east, north] = target.box;
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  const [padX, padY] = target.metric.reach(x, y, Math.max(...target.sides(x, y)));
  const box = extentIn(source, target);
  return box[0] >= west - padX && box[1] >= south - padY && box[2] <= east + padX && box[3] <= north + padY;
}

/** From hexagons or a network: equally to the cells whose centres it holds, or else to the one under its own. */
function dealByCentres({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  const [back, forth] = [pointMapper(target, frame), pointMapper(frame, target)];
  const under = Int32Array.from({ length: target.size }, (_, cell) =>
    frame.cellAt(...back(...target.positionOf(cell))),
  );
  const takers = new Int32Array(frame.size);
  for (const own of under) if (own >= 0) takers[own]++;
  const deal = (own: Cell, cell: Cell): void => {
    if (own < 0 || cell < 0) return;
    dealer.value = values[own];
    dealer.deal(cell, 1 / (takers[own] || 1));
  };
  under.forEach(deal);
  takers.forEach((count, own) => count === 0 && deal(own, target.cellAt(...forth(...frame.positionOf(own)))));
}
