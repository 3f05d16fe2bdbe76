import { isDeepStrictEqual } from "node:util";
import { deepCopy } from "../base/copy.js";
import type { Change } from "../base/change.js";
import { type AnyAgent, BREED, SLOT } from "./agent.js";
import type { Population } from "./population.js";

/**
 * Simultaneous order. An agent's turn takes effect as usual, so that it sees its own doings. Then it is undone, so that
 * the next sees the world as it was. At the end, all the turns are done again in order.
 */
export class Journal {
  private readonly changes: Change[] = [];
  private readonly results: [agent: AnyAgent, fields: unknown[]][] = [];
  /** By slot: the fields of those who act or have been seen, to catch a write to another agent. */
  private readonly before: (unknown[] | undefined)[];
  private readonly watched: AnyAgent[] = [];
  private readonly born = new Set<number>();

  constructor(private readonly population: Population) {
    this.before = new Array(population.agents.length);
  }

  readonly note = (change: Change): void => void this.changes.push(change);

  noteBirth(slot: number, change: Change): void {
    this.born.add(slot);
    this.note(change);
  }

  watch(slot: number): void {
    const agent = this.population.agents[slot];
    if (agent === undefined || this.before[slot] !== undefined || this.born.has(slot)) return;
    this.before[slot] = agent[BREED].species.access.read(agent);
    this.watched.push(agent);
  }

  turn(agent: AnyAgent, act: () => void): void {
    const { access } = agent[BREED].species;
    const before = this.checkUnchanged(agent);
    const lent = before.some(isObject) ? before.map((value) => deepCopy(value)) : before;
    const first = this.changes.length;
    if (lent !== before) access.write(agent, lent);
    act();
    const after = access.read(agent);
    // What is left as it was goes on being shared with whoever else holds it.
    for (let i = 0; lent !== before && i < after.length; i++)
      if (after[i] === lent[i] && isDeepStrictEqual(after[i], before[i])) after[i] = before[i];
    this.results.push([agent, after]);
    access.write(agent, before);
    for (let i = this.changes.length - 1; i >= first; i--) this.changes[i].undo();
  }

  private checkUnchanged(agent: AnyAgent): unknown[] {
    const { access, fields } = agent[BREED].species;
    const before = this.before[agent[SLOT]]!;
    const changed = access.read(agent).findIndex((value, i) => !Object.is(value, before[i]));
    if (changed < 0) return before;
    throw new Error(
      `Another agent has changed the field "${fields[changed]}" of agent ${agent.id} of "${agent[BREED].name}". ` +
        "In simultaneous order an agent changes only itself: let it read the others, or use shuffled order.",
    );
  }

  /** Call when the population has let go of the journal. */
  land(): void {
    for (const agent of this.watched) this.checkUnchanged(agent);
    for (const [agent, fields] of this.results) agent[BREED].species.access.write(agent, fields);
    for (const change of this.changes) change.redo();
  }
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}
