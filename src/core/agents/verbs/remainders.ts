// On cells: how far each agent's steps have taken it from the centre that it stands on, in the space's coordinates.
import { WeakMapById } from "../../util/maps.js";
import type { Position } from "../../geo/place.js";
import { NO_REMAINDER } from "../../space/moves.js";
import type { AnyAgent } from "../agent.js";
import type { AgentStore } from "../agent-store.js";

export class Remainders {
  /** Made when a step first leaves one. */
  private byAgent: WeakMapById<AnyAgent, [x: number, y: number]> | undefined = undefined;

  constructor(private readonly agentStore: AgentStore) {}

  get isUsed(): boolean {
    return this.byAgent !== undefined;
  }

  /** A copy, or undefined for an agent that has never had any. */
  of(agent: AnyAgent): Position | undefined {
    const own = this.byAgent?.get(agent);
    return own && [own[0], own[1]];
  }

  /** It holds until the agent's next move. */
  at(slot: number): Position {
    return this.byAgent?.get(this.agentStore.agents[slot]!) ?? NO_REMAINDER;
  }

  set(agent: AnyAgent, remainder: Position): void {
    (this.byAgent ??= new WeakMapById()).set(agent, [remainder[0], remainder[1]]);
  }

  /** After a move. In simultaneous order it lands only if the move does. */
  keep(slot: number, remainder: Position): void {
    const before = this.at(slot);
    if (remainder[0] === before[0] && remainder[1] === before[1]) return;
    const { agents, journal } = this.agentStore;
    if (before !== NO_REMAINDER && journal === undefined) {
      // In place, which is much quicker than a new entry.
      (before as [number, number])[0] = remainder[0];
      (before as [number, number])[1] = remainder[1];
      return;
    }
    const agent = agents[slot]!;
    const { cell } = agent;
    this.set(agent, remainder);
    journal?.note({
      undo: () => this.set(agent, before),
      redo: () => agent.cell === cell && this.set(agent, remainder),
    });
  }
}
