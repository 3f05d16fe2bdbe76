import { BREED } from "../../../core/agents/agent.js";
import type { AgentStore } from "../../../core/agents/agent-store.js";
import { putValues, valuesIn } from "../../../core/engine/state/packed-tile.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import { SlotSet } from "../../../core/space/index/slot-set.js";
import type { Spans } from "../../../core/space/tiling/tile-partition.js";
import type { Communicator } from "../transport/communicator.js";
import type { DecodedAgents, AgentCodec, EncodedAgents } from "./agent-codec.js";
import { listIn, type TileOwnership } from "./tile-ownership.js";

/** Which agents and cells this worker has, and how they get to another. Every worker calls these at the same points. */
export class HaloExchange {
  ownership!: TileOwnership;
  /** By cell: 0 off the border, and else a number that it shares with the cells that are lent or borrowed with it. */
  private marks: Int32Array;
  /** For each list of cells that is lent or borrowed: 1 at each of their numbers. */
  private readonly marked = new Map<Spans, Uint8Array>();
  /** All who are on a cell that is ever lent or borrowed, and some who no longer are. */
  private border: SlotSet;
  /** By worker, in the present colour. */
  private readonly lent: number[][] = [];
  private readonly borrowed: DecodedAgents[] = [];

  constructor(
    private readonly agentStore: AgentStore,
    private readonly communicator: Communicator,
    private readonly codec: AgentCodec,
  ) {
    this.marks = new Int32Array(agentStore.space.size);
    this.border = new SlotSet(agentStore.space.slots, agentStore.space.cellGeometry);
  }

  notice(slot: number, cell: Cell): void {
    if (this.marks[cell] !== 0 && !this.border.has(slot)) this.border.add(slot);
  }

  renumber(newSlotOf: Int32Array): void {
    this.findBorder(this.border.packed.map((slot) => newSlotOf[slot]));
  }

  private findBorder(among: Int32Array): void {
    const { space } = this.agentStore;
    this.border = new SlotSet(space.slots, space.cellGeometry);
    for (const slot of among) if (slot > 0) this.notice(slot, space.slots.cell[slot]);
  }

  private markBorder({ shifts }: TileOwnership): void {
    const { marks, marked } = this;
    for (const cells of marked.keys()) for (let i = 0; i < cells.length; i += 2) marks.fill(0, cells[i], cells[i + 1]);
    marked.clear();
    const lists = [...shifts.values()].flatMap(({ lent, borrowed }) => [...lent.values(), ...borrowed.values()]);
    const count = lists.reduce((count, cells) => mark(marks, cells, count), 1);
    for (const cells of lists) marked.set(cells, numbersOn(marks, cells, count));
  }

  private agentsOn(cells: Spans): number[] {
    const { border, marks } = this;
    const { agents, space } = this.agentStore;
    const [wanted, slots, { cell }] = [this.marked.get(cells)!, border.packed, space.slots];
    const found = [];
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      const number = marks[cell[slot]];
      if (number !== 0 && wanted[number] === 0) continue;
      // One who is born in simultaneous order is in no group until the turns land.
      if (number !== 0 && agents[slot]?.[BREED].slotSet.has(slot)) found.push(slot);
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
    for (const [from, spans] of cells) this.borrowed[from] = this.codec.unload(this.receive(from, spans)[0]);
  }

  /** Of the agents it sends only those who have changed or come, since most are only looked at. */
  giveBack(cells: ReadonlyMap<number, Spans>, rasters: readonly RasterLayer[]): void {
    const { codec, borrowed } = this;
    for (const [to, spans] of cells) {
      const unchanged = codec.unchanged(borrowed[to]);
      codec.drop(borrowed[to].slots.filter((_, i) => unchanged[i] === 1));
      const rest = this.agentsOn(spans);
      this.send(to, rest, rasters, spans, unchanged);
      codec.drop(rest);
    }
  }

  /** Gives the names of the rasters that came. */
  takeBack(cells: ReadonlyMap<number, Spans>): string[] {
    return [...cells].flatMap(([from, spans]) => {
      const [shipment, unchanged] = this.receive(from, spans);
      this.codec.unload(
        shipment,
        this.lent[from].filter((_, i) => unchanged[i] === 0),
      );
      return shipment.rasters;
    });
  }

  /** In place of `giveBack` and `takeBack`, where nothing has changed. */
  forget(cells: ReadonlyMap<number, Spans>): void {
    for (const from of cells.keys()) this.codec.drop(this.borrowed[from].slots);
  }

  private send(to: number, slots: number[], rasters: readonly RasterLayer[], cells: Spans, flags?: Uint8Array): void {
    // The other knows which cells they are.
    this.communicator.send(to, "border", [{ ...this.codec.load(slots, rasters, cells), cells: [] }, flags]);
  }

  private receive(from: number, cells: Spans): [EncodedAgents, flags: Uint8Array] {
    const [shipment, flags] = this.communicator.receive<[EncodedAgents, Uint8Array]>(from, "border");
    return [{ ...shipment, cells }, flags];
  }

  /** By worker: the agents that are here, and on its cells. */
  private strays(): Map<number, number[]> {
    const { agentStore, ownership, communicator } = this;
    const { cell } = agentStore.space.slots;
    const strays = new Map<number, number[]>();
    for (const { slotSet } of agentStore.breeds)
      for (const slot of slotSet.packed) {
        const owner = ownership.ownerOf(cell[slot]);
        if (owner !== communicator.rank) listIn(strays, owner).push(slot);
      }
    return strays;
  }

  dropStrays(): void {
    for (const slots of this.strays().values()) this.codec.drop(slots);
    this.agentStore.tidy();
  }

  /** Sends every agent to the worker that has its cell in `ownership`, and `rasters` on the `ceded` cells. */
  settle(
    ownership: TileOwnership,
    rasters: readonly RasterLayer[],
    ceded: ReadonlyMap<number, Spans>,
    withAgents: boolean,
  ): void {
    const { communicator, codec } = this;
    if (ownership !== this.ownership) this.markBorder((this.ownership = ownership));
    const strays = withAgents ? this.strays() : new Map<number, number[]>();
    const takers = [...new Set([...strays.keys(), ...ceded.keys()])];
    const everyones = communicator.share("takers", takers);
    for (const to of takers) {
      communicator.send(to, "tiles", codec.load(strays.get(to) ?? [], rasters, ceded.get(to) ?? []));
      codec.drop(strays.get(to) ?? []);
    }
    everyones.forEach(
      (its, from) => its.includes(communicator.rank) && codec.unload(communicator.receive(from, "tiles")),
    );
    this.sortGroups();
    this.findBorder(this.agentStore.livingSlots());
  }

  /** Gives copies of all agents to every worker, or the agents themselves to the leader. */
  gatherAgents(toAll: boolean): void {
    const { communicator, codec, agentStore } = this;
    const sends = toAll || communicator.rank > 0;
    const slots = sends ? agentStore.breeds.flatMap(({ slotSet }) => Array.from(slotSet.packed)) : [];
    const shipments = communicator[toAll ? "share" : "gather"]("agents", codec.load(slots, [], []));
    if (!toAll) codec.drop(slots);
    shipments.forEach((shipment, from) => from !== communicator.rank && codec.unload(shipment));
    for (const group of agentStore.groups) group.elsewhere = 0;
    this.sortGroups();
  }

  /** Fills in the cells that the others have, on every worker or on the leader. */
  gatherCells(values: Float64Array | Int32Array, toAll: boolean): void {
    const { communicator, ownership } = this;
    const parts = communicator[toAll ? "share" : "gather"](
      "cells",
      valuesIn(values, ownership.cellsOf(communicator.rank)),
    );
    parts.forEach((part, from) => from !== communicator.rank && putValues(values, ownership.cellsOf(from), part));
  }

  private sortGroups(): void {
    for (const { slotSet } of this.agentStore.groups) slotSet.settle();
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
