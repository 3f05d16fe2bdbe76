import type { Population } from "../agents/population.js";
import type { Streams } from "../random/random.js";
import { type Cut, UNCUT } from "../space/cut.js";
import type { Slots } from "../space/slots.js";

/** Deals agents out to the tiles of the space's cut, which depends on the model alone. */
export class Tiling {
  readonly count: number;
  readonly cut: Cut;
  private readonly slots: Slots;
  private readonly starts: Int32Array;
  private tileOf: Int32Array = new Int32Array(0);
  private dealt: Int32Array = new Int32Array(0);

  /** Where it is not `tiled`, the whole space is one tile. An undeclared `moves` counts 0. */
  constructor(
    { space, breeds }: Population,
    readonly tiled: boolean,
  ) {
    this.cut = tiled
      ? space.cut(
          breeds.flatMap(({ mover }) => mover.range ?? []),
          breeds.map(({ sight }) => sight.range),
        )
      : UNCUT;
    this.count = this.cut.count;
    this.slots = space.slots;
    this.starts = new Int32Array(this.count + 1);
  }

  /** The first `size` slots, by tile and otherwise as given. Tile t has those from `starts[t]` to `starts[t + 1]`. */
  deal(given: Int32Array, size: number): { roster: Int32Array; starts: Int32Array } {
    const { starts, cut, count } = this;
    if (count > 1) starts.fill(0);
    starts[count] = size;
    if (count === 1) return { roster: given, starts };
    if (this.dealt.length < size)
      [this.dealt, this.tileOf] = [new Int32Array(given.length), new Int32Array(given.length)];
    const { dealt, tileOf } = this;
    const { cell } = this.slots;
    for (let i = 0; i < size; i++) starts[(tileOf[i] = cut.tileOf(cell[given[i]]))]++;
    for (let tile = 1; tile < count; tile++) starts[tile] += starts[tile - 1];
    for (let i = size - 1; i >= 0; i--) dealt[--starts[tileOf[i]]] = given[i];
    return { roster: dealt, starts };
  }

  /** Every tile, colour by colour. The colours come in a random order, so that none is always first at a seam. */
  order(random: Streams): readonly number[] {
    return this.count === 1 ? UNCUT.colours[0] : random.shuffle(this.cut.colours).flat();
  }
}
