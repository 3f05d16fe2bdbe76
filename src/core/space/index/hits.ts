// The stack on which queries leave what they have found.
import { grown } from "../../util/arrays.js";

const FIRST_LENGTH = 2 ** 15;

class Hits {
  slot: Int32Array = new Int32Array(FIRST_LENGTH);
  dx: Float64Array = new Float64Array(FIRST_LENGTH);
  dy: Float64Array = new Float64Array(FIRST_LENGTH);
  top = 0;

  grow(): void {
    const length = 4 * this.slot.length;
    this.slot = grown(this.slot, length);
    this.dx = grown(this.dx, length);
    this.dy = grown(this.dy, length);
  }
}

/**
 * What queries have found, as a stack, so that a query's callback can make queries of its own. All simulations share
 * one, which seldom grows: V8 reads arrays that it knows to be constant without first checking them.
 */
export const hits = new Hits();
