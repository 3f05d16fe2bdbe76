import { firstAbove, integers } from "../../util/arrays.js";
import { mustBe } from "../../util/errors.js";
import { type Cell, type Position, showPosition } from "../../geo/place.js";
import { recordsOf } from "../../layers/vector/located.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { featureFrom } from "../../layers/region.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import type { Streams } from "../../random/random.js";
import type { Occupancy } from "../../space/occupancy.js";
import { Spot } from "../../space/index/slots.js";
import type { BaseSpace } from "../../space/base-space.js";
import type { Fields } from "../agent.js";
import type { BreedImpl } from "../breed.js";
import { checkRoomFor } from "../memory-use.js";
import { apportion, AgentRows, repeated } from "./agent-rows.js";
import { checkCount, type Mapping, type MappingPlan } from "./mapping.js";
import type { AgentStore } from "../agent-store.js";
import { Sites, StartPlaces } from "./sites.js";
import { peopleOn, weightsOn } from "./weights.js";

export interface Placement {
  /** A cell for each agent. */
  readonly cells: Int32Array;
  /** Where they stand, if the mapping gave positions. */
  readonly xs?: ArrayLike<number>;
  readonly ys?: ArrayLike<number>;
  /** For their fields. */
  readonly values?: Fields[];
}

/** Changes nothing but the random stream, so a mapping that does not fit places nobody. */
export function place(mapping: Mapping, breed: BreedImpl): Placement {
  const { space, random } = breed.agentStore;
  if (typeof (mapping as { countAt?: unknown })?.countAt === "function")
    return { cells: byCount(mapping as { countAt(cell: Cell): number }, space) };
  const plan = mapping as MappingPlan;
  if (plan?.kind !== "mapping")
    throw mustBe(
      "A mapping",
      "made by uniform(), weighted(), at(), inside(), rows() or census(), or { countAt }",
      mapping,
    );
  if ("source" in plan && typeof plan.source === "string")
    throw new Error(
      `build() cannot wait for "${plan.source}" to be read. Give the path to .place(), or read the file first.`,
    );
  // On several workers, each makes only its share.
  if ("count" in plan && !breed.agentStore.policy) checkRoomFor(breed, plan.count ?? 0);
  switch (plan.by) {
    case "uniform":
      return placeUniform(plan.count, plan.maxPerCell, breed.agentStore);
    case "weighted":
      return { cells: drawWeighted(plan.count, plan.source as RasterLayer, space, random) };
    case "at":
      return placeAt(plan.place, plan.count, space);
    case "inside":
      return placeInside(plan.source as object, plan.count, space, random);
    case "rows":
      return new AgentRows(recordsOf(plan.source, plan.options.crs), breed, plan.options).placeEach(plan.count);
    case "placed":
      return plan.placement;
  }
  const { source, column, per, options } = plan;
  if (source instanceof RasterLayer !== (column === undefined))
    throw new Error("census() takes a raster alone, or zones with the `column` that has their counts.");
  if (column !== undefined)
    return new AgentRows(recordsOf(source, options.crs), breed, options).placeCounted(column, per);
  const counts = apportion(peopleOn(source as RasterLayer, space), per, random);
  return { cells: byCount({ countAt: (cell) => counts[cell] }, space) };
}

function placeAt(where: Cell | Position, count: number, space: BaseSpace): Placement {
  const spot = new Spot();
  space.aim(where, spot);
  if (!space.admits(spot))
    throw new Error(
      `${showPosition(spot.x, spot.y)} is outside the space or on no-data. Choose a place that space.contains().`,
    );
  checkFits(count, space.occupancy.left(spot.cell), ` at ${showPosition(spot.x, spot.y)}`);
  const cells = integers(count).fill(spot.cell);
  if (typeof where === "number" || !space.slots.free) return { cells };
  return { cells, xs: new Float64Array(count).fill(spot.x), ys: new Float64Array(count).fill(spot.y) };
}

function placeInside(source: object, count: number, space: BaseSpace, random: Streams): Placement {
  const { cellGeometry } = space;
  const { projection, metric } = cellGeometry;
  const shapes = Array.isArray(source) && typeof source[0] !== "number" ? source : [source];
  const features =
    source instanceof VectorLayer
      ? source.featuresIn(projection)
      : shapes.map((shape) => featureFrom(shape, { name: "inside", projection, metric, cellGeometry }));
  const geometries = features.flatMap(({ geometry }) => geometry ?? []);
  const sites = new Sites([{ type: "GeometryCollection", geometries }], space, () => "The area of inside()");
  const spots = new StartPlaces(space);
  while (spots.size < count) {
    const fault = sites.place(0, spots, random);
    if (fault === "full") checkFits(count, spots.size, " inside those features");
    if (fault) throw sites.refusal(0, fault, "");
  }
  return spots.placement;
}

function checkFits(count: number, room: number, where: string): void {
  if (count > room)
    throw new Error(
      `${count} agents do not fit${where}: there is room for ${room}. Place fewer, or allow more in a cell.`,
    );
}

function byCount(mapping: { countAt(cell: Cell): number }, space: BaseSpace): Int32Array {
  const counts = new Int32Array(space.size);
  let total = 0;
  for (let cell = 0; cell < space.size; cell++) {
    if (!space.occupancy.isOpen(cell)) continue;
    const count = mapping.countAt(cell);
    if (count === 0) continue;
    if (!(Number.isInteger(count) && count > 0 && count <= space.occupancy.left(cell))) {
      const where = ` at ${showPosition(...space.positionOf(cell))}`;
      checkFits(checkCount(`The result of countAt${where}`, count), space.occupancy.left(cell), where);
    }
    counts[cell] = count;
    total += count;
  }
  return repeated(counts, checkCount("The total of countAt", total));
}

/** The cells drawn so far. It counts by cell only where a limit asks for it or that is the quicker way to sort. */
class Batch {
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
  const batch = new Batch(occupancy, maxPerCell, count);
  if (breeds.reduce((sum, { slotSet, elsewhere }) => sum + slotSet.size + elsewhere, count) > occupancy.open) {
    let left = 0;
    for (let cell = 0; cell < occupancy.size && left < count; cell++) left += batch.left(cell);
    checkFits(count, left, "");
  }
  if (space.randomSpot) return betweenCells(count, batch, space, random);
  while (batch.size < count) batch.add(occupancy.randomOpen(random));
  return { cells: batch.sorted() };
}

function betweenCells(count: number, batch: Batch, space: BaseSpace, random: Streams): Placement {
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

function drawWeighted(count: number, raster: RasterLayer, space: BaseSpace, random: Streams): Int32Array {
  const weights = weightsOn(raster, space);
  const batch = new Batch(space.occupancy, Infinity, count);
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
