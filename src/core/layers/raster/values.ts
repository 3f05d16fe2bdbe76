import { integers } from "../../util/arrays.js";
import type { Change } from "../../util/change.js";
import { checkFunction, checkLength, mustBe } from "../../util/errors.js";
import { cellValues } from "../../util/memory.js";
import { combined, type Stats, statsOf } from "../../util/stats.js";
import { checkSurplus } from "../../util/surplus.js";
import { positionFor } from "../../geo/crs/crs.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import { type Cell, type Place, refuseTwoNumbers, showPosition } from "../../geo/place.js";
import type { AccessPolicy } from "../../space/access-policy.js";
import type { Spans } from "../../space/tiling/tile-partition.js";
import type { CellMapping } from "./cell-mapping.js";
import { areBytes, isByte, type LookUp, lookUpFor, wordsOver } from "./lookup.js";
import { fillLoop, updateLoop } from "./loops.js";
import { PendingValues } from "./pending-values.js";
import type { CellTiles } from "./raster-access.js";
import { type StudyArea, studyAreaOf } from "./study-area.js";

type Write = "set" | "increase" | "reduce";

/** The part of a raster that holds its values, and reads and changes them. */
export class CellValues {
  /** The cells and CRS in which it is spoken to: the model's, even where it keeps its own. */
  space: CellGeometry;
  /** Where it keeps its own cells. */
  cellMapping: CellMapping | undefined = undefined;
  protected spare: Float64Array | undefined = undefined;
  protected updating = false;
  /** The text of the last callback of `update`. */
  private lastUpdate = "";
  private lookUp: LookUp | undefined = undefined;
  tiles: CellTiles | undefined = undefined;
  private ownPolicy: AccessPolicy | undefined = undefined;
  private ownJournal: ((change: Change) => void) | undefined = undefined;
  /** During a simultaneous behaviour. */
  outcomes: PendingValues | undefined = undefined;
  /** The same memory as `cells`, while those are bytes. */
  private words: Int32Array | undefined = undefined;
  /** From `first` up to these, `get` and `set` may go straight to `cells`. On one worker, that is all or none. */
  private readable = 0;
  private writable = 0;
  private first = 0;

  constructor(
    /** The layer's name, or the file's. */
    readonly name: string,
    public cellGeometry: CellGeometry,
    /** Bytes from its first update by a table that keeps to them, until anything else is needed. */
    private cells: Float64Array | Uint8Array,
    /** The layer's entry in its model, with which compiled loops are kept from run to run. */
    private readonly owner: object = CellValues,
  ) {
    this.space = cellGeometry;
    this.refresh();
  }

  refresh(): void {
    const policy = this.ownPolicy;
    this.first = policy?.open.first ?? 0;
    this.readable = this.cellMapping === undefined ? (policy?.open.end ?? this.cells.length) : 0;
    this.writable =
      this.ownJournal === undefined && !this.updating && policy?.isWritten(this) !== false ? this.readable : 0;
  }

  /** On several workers, right only where the policy says so. */
  get held(): Float64Array {
    if (this.words !== undefined) this.held = new Float64Array(this.cells);
    return this.cells as Float64Array;
  }

  protected set held(values: Float64Array) {
    this.cells = values;
    this.words = undefined;
  }

  /** The same, left as bytes if they are. */
  get stored(): Float64Array | Uint8Array {
    return this.cells;
  }

  /** The same, with room for these values. */
  storeFor(values: ArrayLike<number>): Float64Array | Uint8Array {
    return this.words !== undefined && areBytes(values) ? this.cells : this.held;
  }

  get policy(): AccessPolicy | undefined {
    return this.ownPolicy;
  }

  set policy(policy: AccessPolicy) {
    this.ownPolicy = policy;
    this.refresh();
  }

  /** During a simultaneous behaviour. */
  set journal(note: ((change: Change) => void) | undefined) {
    this.ownJournal = note;
    this.outcomes = note && new PendingValues();
    this.refresh();
  }

  /** Undefined where all its cells count. */
  get area(): StudyArea | undefined {
    return this.cellMapping?.area ?? studyAreaOf(this.space);
  }

  get values(): Float64Array {
    this.policy?.reads(this);
    return this.held;
  }

  overwrite(values: Float64Array): void {
    this.policy?.replaces(this);
    this.held.set(values);
  }

  get(cell: Cell, surplus?: never): number {
    // Small enough to be inlined, and with no undefined among its results, which would make V8 box the number.
    if (surplus === undefined && (cell | 0) === cell && cell >= this.first && cell < this.readable)
      return this.cells[cell];
    return this.getChecked(cell, surplus);
  }

  private getChecked(cell: Cell, surplus: undefined): number {
    if (surplus !== undefined) refuseTwoNumbers("get");
    return this.read(this.ownCell(cell));
  }

  private read(own: number): number {
    if (own < 0) return NaN;
    this.policy?.reads(this, own);
    return this.cells[own];
  }

  set(cell: Cell, value: number, surplus?: never): void {
    if (
      surplus === undefined &&
      typeof value === "number" &&
      (cell | 0) === cell &&
      cell >= this.first &&
      cell < this.writable &&
      (this.words === undefined || isByte(value))
    )
      this.cells[cell] = value;
    else this.setChecked(cell, value, surplus);
  }

  private setChecked(cell: Cell, value: number, surplus: undefined): void {
    if (surplus !== undefined) refuseTwoNumbers("set");
    const own = this.ownCell(cell);
    if (typeof value !== "number") this.refuseValue(value, cell);
    if (this.updating) this.refuseWrite();
    if (own < 0) this.refuseEmpty(cell);
    this.beforeWrite(own, "set", value);
    (isByte(value) ? this.cells : this.held)[own] = value;
  }

  at(place: Place, surplus?: never): number {
    if (surplus !== undefined) refuseTwoNumbers("at");
    return this.read(this.ownCellAt(place));
  }

  increase(place: Place, amount: number, surplus?: never): number {
    if (surplus !== undefined) refuseTwoNumbers("increase");
    const own = this.ownCellAt(place);
    if (typeof amount !== "number" || amount !== amount) throw mustBe("The amount of increase", "a number", amount);
    if (this.updating) this.refuseWrite();
    if (Number.isNaN(this.read(own))) this.refuseEmpty(place);
    this.beforeWrite(own, "increase", amount);
    return (this.held[own] += amount);
  }

  reduce(place: Place, amount: number, surplus?: never): number {
    if (surplus !== undefined) refuseTwoNumbers("reduce");
    const own = this.ownCellAt(place);
    checkLength("The amount of reduce", amount);
    if (this.updating) this.refuseWrite();
    if (!(this.read(own) > 0)) return 0;
    const left = this.outcomes?.of(own) ?? Infinity;
    const taken = Math.min(amount, this.held[own], left > 0 ? left : 0);
    this.beforeWrite(own, "reduce", taken);
    this.held[own] -= taken;
    return taken;
  }

  update(next: (value: number, cell: Cell) => number, surplus?: never): void {
    checkSurplus("update(next), and read other rasters in it with get(cell)", surplus);
    const text = Function.prototype.toString.call(checkFunction("The argument of update", next));
    if (text !== this.lastUpdate) this.prepareUpdate(text, next);
    this.checkRewrite();
    if (this.lookUp) this.updateByTable(this.lookUp);
    else this.updateByCalls(next);
  }

  private prepareUpdate(text: string, next: (value: number, cell: Cell) => number): void {
    const { cells, lastUpdate } = this;
    this.lastUpdate = text;
    this.lookUp = lookUpFor(text, next);
    if (
      lastUpdate !== "" ||
      !this.lookUp?.bytes ||
      this.cellMapping ||
      this.ownJournal ||
      this.updating ||
      !areBytes(cells)
    )
      return;
    const words = (this.words = integers(Math.ceil(cells.length / 4)));
    (this.cells = new Uint8Array(words.buffer, words.byteOffset, cells.length)).set(cells);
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
    const refuse = (value: unknown, cell: Cell): never => this.refuseValue(value, cell);
    this.rewrite((from, to) => this.eachSpan((start, end) => loop(from, to, start, end, each, refuse), next));
  }

  /** Gives a value to each cell that has none: if it `isBlank`, to all. */
  fill<W>(valueAt: (cell: Cell, world: W) => number, world: W, isBlank: boolean): void {
    const named = this.cellMapping?.names;
    const each = named ? (own: Cell): number => valueAt(named[own], world) : valueAt;
    const [loop, refuse] = [fillLoop(valueAt), (value: unknown, cell: Cell): never => this.refuseValue(value, cell)];
    const write = (from: Float64Array, to: Float64Array): void =>
      this.eachSpan((start, end) => loop(from, to, start, end, each, world as never, isBlank, refuse), valueAt);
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

  private beforeWrite(own: number, verb: Write, amount: number): void {
    this.policy?.writes(this, own);
    if (this.ownJournal !== undefined) this.note(own, verb, amount);
  }

  /** Amounts land one after another, so that two agents who each add 1 add 2. */
  private note(own: number, verb: Write, amount: number): void {
    const before = this.held[own];
    const after = (now: number): number =>
      verb === "set" ? amount : verb === "increase" ? now + amount : now - amount;
    this.outcomes!.set(own, after(this.outcomes!.of(own) ?? before));
    const redo = (): void => {
      this.policy?.writes(this, own);
      this.held[own] = after(this.held[own]);
    };
    this.ownJournal!({ undo: () => (this.held[own] = before), redo });
  }

  private checkRewrite(): void {
    if (this.ownJournal)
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

  /** Where a cell's value is in `values`; -1 if a raster with its own cells does not reach it. */
  private ownCell(cell: Cell): number {
    if (typeof cell !== "number" || (cell | 0) !== cell || cell < 0 || cell >= this.space.size) this.refuseCell(cell);
    return this.cellMapping === undefined ? cell : this.cellMapping.under[cell];
  }

  /** Where a place's value is in `values`; -1 outside. */
  ownCellAt(place: Place): number {
    if (typeof place === "number") return this.ownCell(place);
    const position = positionFor(this.name, this.space.projection, place, this.space);
    return (this.cellMapping ?? this.cellGeometry).cellAt(position[0], position[1]);
  }

  private refuseEmpty(place: Place): never {
    const where = showPosition(...positionFor(this.name, this.space.projection, place, this.space));
    throw new Error(
      `"${this.name}" has no data at ${where} to change. Test the place with .at(place), or .fill() the raster.`,
    );
  }

  private refuseCell(cell: unknown): never {
    const { message } = mustBe(`A cell of "${this.name}"`, `a whole number from 0 to ${this.space.size - 1}`, cell);
    throw new Error(`${message} For a position, use .at(position) or space.cellAt(position).`);
  }

  protected refuseValue(value: unknown, cell: Cell): never {
    throw mustBe(`The value for cell ${cell} of "${this.name}"`, "a number, or NaN for no-data", value);
  }

  protected refuseWrite(): never {
    throw new Error(`"${this.name}" cannot be changed during its own update(). Return each cell's new value instead.`);
  }
}
