import { BREED } from "../../../core/agents/agent.js";
import type { Population } from "../../../core/agents/agent-store.js";
import { putValues, valuesIn } from "../../../core/engine/state/packed-tile.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import { Crowd } from "../../../core/space/index/slot-set.js";
import type { Spans } from "../../../core/space/tiling/tile-partition.js";
import type { Crew } from "../transport/communicator.js";
import type { Delivery, Freight, Shipment } from "./agent-codec.js";
import { listIn, type Territory } from "./tile-ownership.js";

/** Which agents and cells this worker has, and how they get to another. Every worker calls these at the same points. */
export class Custody {
  territory!: Territory;
  /** By cell: 0 off the border, and else a number that it shares with the cells that are lent or borrowed with it. */
  private marks: Int32Array;
  /** For each list of cells that is lent or borrowed: 1 at each of their numbers. */
  private readonly marked = new Map<Spans, Uint8Array>();
  /** All who are on a cell that is ever lent or borrowed, and some who no longer are. */
  private border: Crowd;
  /** By worker, in the present colour. */
  private readonly lent: number[][] = [];
  private readonly borrowed: Delivery[] = [];

  constructor(
    private readonly population: Population,
    private readonly crew: Crew,
    private readonly freight: Freight,
  ) {
    this.marks = new Int32Array(population.space.size);
    this.border = new Crowd(population.space.slots, population.space.frame);
  }

  notice(slot: number, cell: Cell): void {
    if (this.marks[cell] !== 0 && !this.border.has(slot)) this.border.add(slot);
  }

  renumber(newSlotOf: Int32Array): void {
    this.findBorder(this.border.packed.map((slot) => newSlotOf[slot]));
  }

  private findBorder(among: Int32Array): void {
    const { space } = this.population;
    this.border = new Crowd(space.slots, space.frame);
    for (const slot of among) if (slot > 0) this.notice(slot, space.slots.cell[slot]);
  }

  private markBorder({ shifts }: Territory): void {
    const { marks, marked } = this;
    for (const cells of marked.keys()) for (let i = 0; i < cells.length; i += 2) marks.fill(0, cells[i], cells[i + 1]);
    marked.clear();
    const lists = [...shifts.values()].flatMap(({ lent, borrowed }) => [...lent.values(), ...borrowed.values()]);
    const count = lists.reduce((count, cells) => mark(marks, cells, count), 1);
    for (const cells of lists) marked.set(cells, numbersOn(marks, cells, count));
  }

  private agentsOn(cells: Spans): number[] {
    const { border, marks } = this;
    const { agents, space } = this.population;
    const [wanted, slots, { cell }] = [this.marked.get(cells)!, border.packed, space.slots];
    const found = [];
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const number = marks[cell[slot]];
      if (number !== 0 && wanted[number] === 0) continue;
      // One who is born in simultaneous order is in no group until the turns land.
      if (number !== 0 && agents[slot]?.[BREED].crowd.has(slot)) found.push(slot);
      else border.remove(slot);
    }
    return found;
  }

  /** Tiles may need the cells around them, and the agents on those, as they are on the workers that have them. */
  lend(cells: ReadonlyMap<number, Spans>, rasters: readonly RasterLayer[], withAgents = true): void {
    for (const [to, spans] of cells) {
      this.lent[to] = withAgents ? this.agentsOn(spans) : [];
      this.send(to, this.lent[to], rasters, spans);
    }
  }

  borrow(cells: ReadonlyMap<number, Spans>): void {
    for (const [from, spans] of cells) this.borrowed[from] = this.freight.unload(this.receive(from, spans)[0]);
  }

  /** Of the agents it sends only those who have changed or come, since most are only looked at. */
  giveBack(cells: ReadonlyMap<number, Spans>, rasters: readonly RasterLayer[]): void {
    const { freight, borrowed } = this;
    for (const [to, spans] of cells) {
      const unchanged = freight.unchanged(borrowed[to]);
      freight.drop(borrowed[to].slots.filter((_, i) => unchanged[i] === 1));
      const rest = this.agentsOn(spans);
      this.send(to, rest, rasters, spans, unchanged);
      freight.drop(rest);
    }
  }

  /** Gives the names of the rasters that came. */
  takeBack(cells: ReadonlyMap<number, Spans>): string[] {
    return [...cells].flatMap(([from, spans]) => {
      const [shipment, unchanged] = this.receive(from, spans);
      this.freight.unload(
        shipment,
        this.lent[from].filter((_, i) => unchanged[i] === 0),
      );
      return shipment.rasters;
    });
  }

  /** In place of `giveBack` and `takeBack`, where nothing has changed. */
  forget(cells: ReadonlyMap<number, Spans>): void {
    for (const from of cells.keys()) this.freight.drop(this.borrowed[from].slots);
  }

  private send(to: number, slots: number[], rasters: readonly RasterLayer[], cells: Spans, flags?: Uint8Array): void {
    // The other knows which cells they are.
    this.crew.send(to, "border", [{ ...this.freight.load(slots, rasters, cells), cells: [] }, flags]);
  }

  private receive(from: number, cells: Spans): [Shipment, flags: Uint8Array] {
    const [shipment, flags] = this.crew.receive<[Shipment, Uint8Array]>(from, "border");
    return [{ ...shipment, cells }, flags];
  }

  /** By worker: the agents that are here, and on its cells. */
  private strays(): Map<number, number[]> {
    const { population, territory, crew } = this;
    const { cell } = population.space.slots;
    const strays = new Map<number, number[]>();
    for (const { crowd } of population.breeds)
      for (const slot of crowd.packed) {
        const owner = territory.ownerOf(cell[slot]);
        if (owner !== crew.rank) listIn(strays, owner).push(slot);
      }
    return strays;
  }

  dropStrays(): void {
    for (const slots of this.strays().values()) this.freight.drop(slots);
    this.population.tidy();
  }

  /** Sends every agent to the worker that has its cell in `territory`, and `rasters` on the `ceded` cells. */
  settle(
    territory: Territory,
    rasters: readonly RasterLayer[],
    ceded: ReadonlyMap<number, Spans>,
    withAgents: boolean,
  ): void {
    const { crew, freight } = this;
    if (territory !== this.territory) this.markBorder((this.territory = territory));
    const strays = withAgents ? this.strays() : new Map<number, number[]>();
    const takers = [...new Set([...strays.keys(), ...ceded.keys()])];
    const everyones = crew.share("takers", takers);
    for (const to of takers) {
      crew.send(to, "tiles", freight.load(strays.get(to) ?? [], rasters, ceded.get(to) ?? []));
      freight.drop(strays.get(to) ?? []);
    }
    everyones.forEach((its, from) => its.includes(crew.rank) && freight.unload(crew.receive(from, "tiles")));
    this.sortGroups();
    this.findBorder(this.population.livingSlots());
  }

  /** Gives copies of all agents to every worker, or the agents themselves to the leader. */
  gatherAgents(toAll: boolean): void {
    const { crew, freight, population } = this;
    const sends = toAll || crew.rank > 0;
    const slots = sends ? population.breeds.flatMap(({ crowd }) => Array.from(crowd.packed)) : [];
    const shipments = crew[toAll ? "share" : "gather"]("agents", freight.load(slots, [], []));
    if (!toAll) freight.drop(slots);
    shipments.forEach((shipment, from) => from !== crew.rank && freight.unload(shipment));
    for (const group of population.groups) group.elsewhere = 0;
    this.sortGroups();
  }

  /** Fills in the cells that the others have, on every worker or on the leader. */
  gatherCells(values: Float64Array | Int32Array, toAll: boolean): void {
    const { crew, territory } = this;
    const parts = crew[toAll ? "share" : "gather"]("cells", valuesIn(values, territory.cellsOf(crew.rank)));
    parts.forEach((part, from) => from !== crew.rank && putValues(values, territory.cellsOf(from), part));
  }

  private sortGroups(): void {
    for (const { crowd } of this.population.groups) crowd.settle();
  }
}

/** Gives the cells new numbers from `count` on, one for each number that they had, and returns the next. */
function mark(marks: Int32Array, cells: Spans, count: number): number {
  const next = new Int32Array(count);
  for (let i = 0; i < cells.length; i += 2)
    for (let cell = cells[i]; cell < cells[i + 1]; cell++) marks[cell] = next[marks[cell]] ||= count++;
  return count;
}

function numbersOn(marks: Int32Array, cells: Spans, count: number): Uint8Array {
  const found = new Uint8Array(count);
  for (let i = 0; i < cells.length; i += 2)
    for (let cell = cells[i]; cell < cells[i + 1]; cell++) found[marks[cell]] = 1;
  return found;
}
