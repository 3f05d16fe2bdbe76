// The totals or the means so far, in resampling by area.
import type { Cell } from "../../../geo/place.js";

export class AreaTotals {
  touched = false;
  /** What is being shared out: for a sum, the amount in each unit of area. */
  value = 0.5;
  private readonly weights: Float64Array | Float32Array | undefined;

  constructor(
    private readonly result: Float64Array,
    readonly sums: boolean,
    sourceSize: number,
  ) {
    // Where there are many cells and each gets few parts, single floats weigh them well enough in half the memory.
    const lean = result.length > 2 ** 22 && 16 * result.length > sourceSize;
    this.weights = sums ? undefined : new (lean ? Float32Array : Float64Array)(result.length);
  }

  add(cell: Cell, area: number): void {
    const { result, weights, value } = this;
    this.touched = true;
    if (value !== value) return;
    const old = result[cell];
    if (weights === undefined) result[cell] = old === old ? old + value * area : value * area;
    else {
      const weight = weights[cell] + area;
      weights[cell] = weight;
      const step = value - old;
      result[cell] = step - step === 0 ? old + (step * area) / weight : old === old ? old + value : value;
    }
  }
}
