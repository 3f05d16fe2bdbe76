// The moves of one breed in a simultaneous behaviour.
import type { Undoable } from "../../util/undoable.js";
import { Spot } from "../../space/index/slots.js";
import type { AgentStore } from "../agent-store.js";
import type { Journal } from "./journal.js";

const [FROM, TO] = [1, 4];

export class MoveLog implements Undoable {
  /** For each: a slot, and the cell, x and y before and after. */
  private readonly numbers: number[] = [];
  private readonly spot = new Spot();

  constructor(
    readonly journal: Journal,
    private readonly agentStore: AgentStore,
    private readonly mover: { put(slot: number, to: Spot): void },
  ) {}

  note(slot: number, to: Spot): void {
    const { numbers, spot } = this;
    this.journal.note(this, numbers.length);
    this.agentStore.space.slots.read(slot, spot);
    numbers.push(slot, spot.cell, spot.x, spot.y, to.cell, to.x, to.y);
  }

  undo(start: number): void {
    this.put(start, FROM);
  }

  redo(start: number): void {
    const { agents, space } = this.agentStore;
    const slot = this.numbers[start] | 0;
    const cell = this.numbers[start + TO] | 0;
    if (agents[slot]?.alive && (cell === space.slots.cell[slot] || !space.occupancy.isFull(cell))) this.put(start, TO);
  }

  private put(start: number, offset: number): void {
    const { numbers, spot } = this;
    spot.cell = numbers[start + offset] | 0;
    spot.x = numbers[start + offset + 1];
    spot.y = numbers[start + offset + 2];
    this.mover.put(numbers[start] | 0, spot);
  }
}
