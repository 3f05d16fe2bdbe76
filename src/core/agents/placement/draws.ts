// Random draws of cells with room, and of whole numbers of agents.
import { firstAbove, integers } from "../../util/arrays.js";
import type { Cell } from "../../geo/place.js";
import type { RasterLayer } from "../../layers/raster/raster.js";
import type { Streams } from "../../random/random.js";
import type { BaseSpace } from "../../space/base-space.js";
import { Spot } from "../../space/index/slots.js";
import type { Occupancy } from "../../space/occupancy.js";
import type { AgentStore } from "../agent-store.js";
import { checkCount, type Placement } from "./mapping.js";
import { weightsOn } from "./weights.js";

export function checkFits(count: number, room: number, where: string): void {
  if (count > room)
    throw new Error(
      `${count} agents do not fit${where}: there is room for ${room}. Place fewer, or allow more in a cell.`,
    );
}

/** The cells drawn so far. It counts by cell only where a limit asks for it or that is the quicker way to sort. */
class DrawnCells {
  private readonly counts: Int32Array | undefined;
  private readonly cells: Int32Array;
  size = 0;

  constructor(
    private readonly occupancy: Occupancy,
    private readonly cap: number,
    private readonly wanted: number,
  ) {
    const dense = occupancy.size < 16 * wanted;
    this.counts = dense || occupancy.limited || cap < Infinity ? integers(occupancy.size) : undefined;
    this.cells = integers(dense ? 0 : wanted);
  }

  left(cell: Cell): number {
    if (!this.occupancy.isOpen(cell)) return 0;
    return Math.min(this.occupancy.left(cell), this.cap) - (this.counts?.[cell] ?? 0);
  }

  add(cell: Cell): boolean {
    if (this.left(cell) <= 0) return false;
    if (this.counts) this.counts[cell]++;
    if (this.cells.length > 0) this.cells[this.size] = cell;
    this.size++;
    return true;
  }

  sorted(): Int32Array {
    return this.cells.length < this.wanted ? repeated(this.counts!, this.wanted) : this.cells.sort();
  }
}

/** On cells they come in order, and on streets as drawn. */
export function placeUniform(count: number, maxPerCell: number, agentStore: AgentStore): Placement {
  const { space, random, breeds } = agentStore;
  const { occupancy } = space;
  const batch = new DrawnCells(occupancy, maxPerCell, count);
  if (breeds.reduce((sum, { slotSet, elsewhere }) => sum + slotSet.size + elsewhere, count) > occupancy.open) {
    let left = 0;
    for (let cell = 0; cell < occupancy.size && left < count; cell++) left += batch.left(cell);
    checkFits(count, left, "");
  }
  if (space.randomSpot) return betweenCells(count, batch, space, random);
  while (batch.size < count) batch.add(occupancy.randomOpen(random));
  return { cells: batch.sorted() };
}

function betweenCells(count: number, batch: DrawnCells, space: BaseSpace, random: Streams): Placement {
  const [cells, xs, ys] = [integers(count), new Float64Array(count), new Float64Array(count)];
  const spot = new Spot();
  for (let i = 0, misses = 0; i < count; misses++) {
    // The last cells with room may have next to no street.
    if (misses < 1000) space.randomSpot!(random, spot);
    else space.aim(space.occupancy.randomOpen(random), spot);
    if (batch.add(spot.cell)) [cells[i], xs[i], ys[i++], misses] = [spot.cell, spot.x, spot.y, 0];
  }
  return { cells, xs, ys };
}

export function drawWeighted(count: number, raster: RasterLayer, space: BaseSpace, random: Streams): Int32Array {
  const weights = weightsOn(raster, space);
  const batch = new DrawnCells(space.occupancy, Infinity, count);
  const running = new Float64Array(space.size);
  while (batch.size < count) {
    let total = 0;
    let left = 0;
    for (let cell = 0; cell < space.size; cell++) {
      const weight = weights[cell];
      if (weight > 0 && batch.left(cell) > 0) {
        total += weight;
        left += batch.left(cell);
      }
      running[cell] = total;
    }
    checkFits(count, batch.size + left, ` where "${raster.name}" is above 0`);
    // Full cells are drawn in vain. Once that has cost as much as summing again, they are left out.
    for (let misses = 0; batch.size < count && misses * 16 < space.size;)
      if (!batch.add(firstAbove(running, random.unit() * total))) misses++;
  }
  return batch.sorted();
}

/** Each index, as often as its count says. */
export function repeated(counts: Int32Array, total = counts.reduce((sum, count) => sum + count, 0)): Int32Array {
  const indexes = integers(total);
  for (let index = 0, next = 0; next < total; index++) for (let i = counts[index]; i > 0; i--) indexes[next++] = index;
  return indexes;
}

/** Whole numbers that sum to the rounded total. Each is its amount rounded up or down, and is right on average. */
export function apportion(amounts: ArrayLike<number>, per: number, random: Streams): Int32Array {
  let sum = 0;
  for (let i = 0; i < amounts.length; i++) sum += amounts[i];
  const total = checkCount("The number of agents", Math.round(sum / per));
  const counts = new Int32Array(amounts.length);
  // Kept off 0 and 1, so that rounding cannot move an agent between amounts that are whole already.
  const offset = 1e-6 + (1 - 2e-6) * random.unit();
  for (let i = 0, running = 0, given = 0; given < total; i++) {
    running += amounts[i];
    given += counts[i] = Math.floor((running / sum) * total + offset) - given;
  }
  return counts;
}
