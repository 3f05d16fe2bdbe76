// The part of a raster that goes over all its cells, tile by tile where the model has tiles.
import { checkFunction } from "../../../util/errors.js";
import { cellValues } from "../../../util/memory.js";
import { combined, type Stats, statsOf } from "../../../util/stats.js";
import { checkSurplus } from "../../../util/surplus.js";
import type { Cell } from "../../../geo/place.js";
import type { Spans } from "../../../space/tiling/tile-partition.js";
import { type LookUp, lookUpFor, wordsOver } from "./lookup.js";
import { fillLoop, updateLoop } from "./loops.js";
import { CellValues } from "./values.js";

/** What a raster on the space asks of a `tiled()` model. */
export interface CellTiles {
  /** Gives `part` each tile's cells, and lists its results. With `code`, the user's that it calls, it rewrites them. */
  overCells<T>(raster: CellValues, part: (cells: Spans) => T, code?: object): T[];
}

export class UpdatableValues extends CellValues {
  tiles: CellTiles | undefined = undefined;
  protected spare: Float64Array | undefined = undefined;
  /** The text of the last callback of `update`. */
  private lastUpdate = "";
  private lookUp: LookUp | undefined = undefined;

  update(next: (value: number, cell: Cell) => number, surplus?: never): void {
    checkSurplus("update(next), and read other rasters in it with get(cell)", surplus);
    const text = Function.prototype.toString.call(checkFunction("The argument of update", next));
    if (text !== this.lastUpdate) {
      this.lookUp = lookUpFor(text, next);
      if (this.lastUpdate === "" && this.lookUp?.bytes) this.storeAsBytes();
      this.lastUpdate = text;
    }
    this.checkRewrite();
    if (this.lookUp) this.updateByTable(this.lookUp);
    else this.updateByCalls(next);
  }

  /** It draws nothing and reads no other cell, so it needs neither tiles nor the other workers. */
  private updateByTable({ bytes, span }: LookUp): void {
    const spans = this.policy?.updates(this);
    if (bytes && this.words) return bytes(spans ? wordsOver(this.words, spans) : this.words);
    const { held } = this;
    if (!spans) return span(held, 0, held.length);
    for (let i = 0; i < spans.length; i += 2) span(held, spans[i], spans[i + 1]);
  }

  private updateByCalls(next: (value: number, cell: Cell) => number): void {
    const [named, loop] = [this.cellMapping?.names, updateLoop(this.owner)];
    const each = named ? (value: number, own: Cell): number => next(value, named[own]) : next;
    this.rewrite((from, to) => this.eachSpan((start, end) => loop(from, to, start, end, each, this.refuseValue), next));
  }

  /** Gives a value to each cell that has none: if it `isBlank`, to all. */
  fill<W>(valueAt: (cell: Cell, world: W) => number, world: W, isBlank: boolean): void {
    const named = this.cellMapping?.names;
    const each = named ? (own: Cell): number => valueAt(named[own], world) : valueAt;
    const loop = fillLoop(valueAt);
    const write = (from: Float64Array, to: Float64Array): void =>
      this.eachSpan(
        (start, end) => loop(from, to, start, end, each, world as never, isBlank, this.refuseValue),
        valueAt,
      );
    if (!this.tiles) return write(this.held, this.held);
    // No tile may read what another has filled.
    this.rewrite(write);
    this.spare = undefined;
  }

  protected eachSpan(write: (start: Cell, end: Cell) => void, code: object): void {
    if (!this.tiles) return write(0, this.held.length);
    const part = (cells: Spans): void => {
      for (let i = 0; i < cells.length; i += 2) write(cells[i], cells[i + 1]);
    };
    this.tiles.overCells(this, part, code);
  }

  stats(surplus?: never): Stats {
    checkSurplus("stats(), after mask() to leave cells out", surplus);
    const { area } = this;
    const statsIn = (cells: Spans): Stats => statsOf(this.held, area?.clip(cells) ?? cells);
    return this.tiles ? combined(this.tiles.overCells(this, statsIn)) : statsIn([0, this.held.length]);
  }

  private checkRewrite(): void {
    if (this.outcomes)
      throw new Error(
        `"${this.name}" cannot be changed as a whole in a simultaneous behaviour. Do that in a hook or an event.`,
      );
    if (this.updating) this.refuseWrite();
  }

  /** Nothing changes unless `write` finishes. */
  protected rewrite(write: (from: Float64Array, to: Float64Array) => void): void {
    this.checkRewrite();
    const before = this.held;
    const after = (this.spare ??= cellValues(before.length));
    this.updating = true;
    this.refresh();
    try {
      write(before, after);
    } finally {
      this.updating = false;
      this.refresh();
    }
    this.held = after;
    this.spare = before;
  }
}
