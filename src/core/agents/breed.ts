// A breed in one simulation, which joins its moves, queries, births and deaths to its group of agents.
import { checkSurplus } from "../util/surplus.js";
import type { Streams } from "../random/random.js";
import type { BaseSpace } from "../space/base-space.js";
import { SlotSet } from "../space/index/slot-set.js";
import type { Slots } from "../space/index/slots.js";
import type { Range } from "../space/range.js";
import { type AnyAgent, type AnyBreed, BREED } from "./agent.js";
import type { AgentSchema } from "./agent-schema.js";
import type { AgentStore, SlotTimer } from "./agent-store.js";
import { AgentSet } from "./groups/group.js";
import type { OpenGroupImpl } from "./groups/open-group.js";
import { adopt } from "./lifecycle/adoption.js";
import { type AgentFactory, BatchBuilder } from "./lifecycle/batch-builder.js";
import { Lifecycle } from "./lifecycle/lifecycle.js";
import type { Mapping } from "./placement/mapping.js";
import type { BreedParts } from "./verbs/agent-class.js";
import { Extras } from "./verbs/extras.js";
import { Mover } from "./verbs/mover.js";
import { NeighborQueries } from "./verbs/neighbor-queries.js";

/** What a breed takes from the model, which it asks for before its first agent is built. */
export interface BreedSettings {
  readonly moves: Range | undefined;
  readonly sees: Range | undefined;
  init(slots: Int32Array): void;
}

export class BreedImpl extends AgentSet implements BreedParts {
  readonly space: BaseSpace;
  readonly slots: Slots;
  readonly random: Streams;
  readonly mover: Mover;
  readonly queries: NeighborQueries;
  readonly extras: Extras;
  readonly lifecycle: Lifecycle;
  /** The open groups that its agents may join. */
  readonly openGroups: OpenGroupImpl[] = [];
  readonly timers: SlotTimer[] = [];
  readonly deathListeners: AnyBreed["deathListeners"] = [];
  private readonly builder: BatchBuilder;
  private settings: BreedSettings | undefined = undefined;

  constructor(
    name: string,
    agentStore: AgentStore,
    readonly schema: AgentSchema,
    private readonly readSettings: () => BreedSettings,
  ) {
    super(name, agentStore, new SlotSet(agentStore.space.slots, agentStore.space.cellGeometry), [], undefined);
    (this.breeds as AnyBreed[]).push(this);
    agentStore.breeds.push(this);
    this.space = agentStore.space;
    this.slots = agentStore.space.slots;
    this.random = agentStore.random;
    this.mover = new Mover(this, schema.Agent.afterMove);
    this.queries = new NeighborQueries(this);
    this.extras = new Extras(agentStore, this.mover, this.queries);
    this.lifecycle = new Lifecycle(this, this.openGroups, this.extras);
    this.builder = new BatchBuilder(this, schema);
    // Or `sheep.energy = 0` would change no sheep, in silence.
    Object.preventExtensions(this);
  }

  prepare(): BreedSettings {
    if (this.settings) return this.settings;
    const { moves, sees } = (this.settings = this.readSettings());
    this.mover.limit(moves);
    this.queries.limit(sees);
    return this.settings;
  }

  /** After a change of the params that they read. */
  renewSettings(): void {
    this.settings = undefined;
    this.prepare();
  }

  /** Chooses the verbs' short ways again, as a journal comes or goes. */
  refresh(): void {
    this.mover.refresh();
    this.queries.refresh();
  }

  build(mapping: Mapping, factory?: AgentFactory, groups: readonly OpenGroupImpl[] = []): AnyAgent[] {
    return this.builder.build(mapping, factory, groups, this.prepare().init);
  }

  adopt(agent: AnyAgent, mapping?: Mapping, surplus?: never): AnyAgent {
    checkSurplus("adopt(agent, mapping)", surplus);
    this.prepare();
    return adopt(this, this.builder, agent, mapping);
  }
}

// Agents and the store know their breeds only in part, so that nothing which a breed is made of depends on it.
export const breedOf = (agent: AnyAgent): BreedImpl => agent[BREED] as BreedImpl;
export const breedsIn = (agentStore: AgentStore): BreedImpl[] => agentStore.breeds as BreedImpl[];
