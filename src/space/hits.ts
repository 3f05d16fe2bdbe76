import { grown } from "../base/arrays.js";

/** What queries have found, as a stack, so that a query's callback can make queries of its own. */
export class Hits {
  slot: Int32Array = new Int32Array(64);
  dx: Float64Array = new Float64Array(64);
  dy: Float64Array = new Float64Array(64);
  top = 0;

  grow(): void {
    const length = 4 * this.slot.length;
    this.slot = grown(this.slot, length);
    this.dx = grown(this.dx, length);
    this.dy = grown(this.dy, length);
  }
}
