// Builds a batch of agents from a mapping.
import { integers, leaveUncounted } from "../../util/arrays.js";
import { checkFunction, mustBe } from "../../util/errors.js";
import { watchedList } from "../../util/memory.js";
import type { Cell } from "../../geo/place.js";
import { ownCopy } from "../../layers/copy.js";
import { type AnyAgent, assign, checkFields, type Fields } from "../agent.js";
import type { AgentSchema } from "../agent-schema.js";
import { type AgentSet, checkBreed } from "../groups/group.js";
import { OpenGroupImpl } from "../groups/open-group.js";
import type { Mapping, Placement } from "../placement/mapping.js";
import { place } from "../placement/placement.js";
import type { BreedParts } from "../verbs/agent-class.js";
import { checkRoomFor, FEWER, making, watchOver } from "./memory-use.js";

/** About what the arrays for an agent's links and messages come to take. */
const LINKED_BYTES = 256;

export type AgentFactory = ((cell: Cell) => Fields) | { build(cell: Cell): Fields };

export class BatchBuilder {
  /** This simulation's copy. */
  private defaults: Fields | undefined = undefined;

  constructor(
    private readonly breed: BreedParts & AgentSet,
    private readonly schema: AgentSchema,
  ) {}

  build(
    mapping: Mapping,
    factory: AgentFactory | undefined,
    groups: readonly OpenGroupImpl[],
    init: (batch: Int32Array) => void,
  ): AnyAgent[] {
    const { breed } = this;
    const { agentStore, space } = breed;
    for (const group of groups) {
      if (!(group instanceof OpenGroupImpl)) throw mustBe("Each group of build", "one made by .group()", group);
      checkBreed(group, breed, breed, "group");
    }
    const make =
      typeof factory === "object" && typeof factory?.build === "function" ? factory.build.bind(factory) : factory;
    if (make !== undefined) checkFunction("The factory of build, or its `build`,", make);
    const placement = place(mapping, breed);
    const { cells } = placement;
    // Before anyone is placed, so that a factory that throws leaves nothing half built.
    const before = agentStore.nextId;
    const values =
      typeof make !== "function"
        ? undefined
        : watchedList(making(breed, cells.length), cells.length, FEWER, (i) =>
            checkFields(breed, make(cells[i]), "the factory"),
          );

    if (space.occupancy.limited && agentStore.nextId !== before)
      throw new Error(
        "Where cells have a capacity, a factory cannot make agents itself. Make them in the breed's init.",
      );

    const isOwn = agentStore.policy?.builds();
    const places = space.slots.tile ? agentStore.tiles!.changes!.tilesFor(cells.length) : cells;
    const count = isOwn ? places.reduce((sum, place) => sum + +isOwn(place), 0) : cells.length;
    checkRoomFor(breed, count);
    // With room for those in a worker's halo, the first of whom would else double its storage.
    breed.lifecycle.reserve(isOwn ? count + (count >> 3) : count);
    if (isOwn && space.slots.tile) {
      // And for the far ends of links. Workers leave no core idle for the collections that their arrays would set off.
      space.slots.reserve(2 * count);
      leaveUncounted(LINKED_BYTES * count);
    }
    const [batch, firstId] = [integers(count), agentStore.nextId];
    this.make(placement, places, values, isOwn, batch);
    for (const group of groups) for (const slot of batch) group.add(agentStore.agents[slot]!);
    const built = isOwn ? this.fetchedOnUse(firstId, cells.length) : agentStore.agentsIn(batch);
    if (isOwn) for (const group of new Set([breed, ...groups])) group.elsewhere += cells.length - count;
    init(batch);
    return built;
  }

  /** Every worker draws each position, and the one that has the cell makes the agent. */
  private make(
    { cells, xs, ys, fill }: Placement,
    places: Int32Array,
    values: Fields[] | undefined,
    isOwn: ((cell: Cell) => boolean) | undefined,
    batch: Int32Array,
  ): void {
    const { breed, schema } = this;
    const { agentStore, space, random, lifecycle } = breed;
    const { to, agents } = agentStore;
    const { Agent } = schema;
    const defaults = (this.defaults ??= schema.isFlat
      ? schema.defaults
      : ownCopy(schema.defaults, `A default of "${breed.name}"`));
    const watch = watchOver(breed, batch.length);
    for (let i = 0, made = 0; i < cells.length; i++) {
      if (xs === undefined) space.scatter(cells[i], random, to);
      else {
        to.cell = cells[i];
        to.x = xs[i];
        to.y = ys![i];
      }
      if (isOwn !== undefined && !isOwn(places[i])) {
        agentStore.nextId++;
        continue;
      }
      to.tile = places[i];
      const slot = (batch[made++] = lifecycle.admit(to));
      const agent = (agents[slot] = new Agent(breed, slot, to.cell, defaults));
      if (fill !== undefined) fill(agent, i);
      if (values !== undefined) assign(agent, values[i]);
      watch?.step(made);
    }
  }

  /** A batch that is spread over several workers. Few models use what `build` returns, and only those fetch it. */
  private fetchedOnUse(firstId: number, count: number): AnyAgent[] {
    const fetched = (list: AnyAgent[]): AnyAgent[] => {
      if (list.length > 0) return list;
      for (const agent of this.breed) if (agent.id >= firstId && agent.id < firstId + count) list.push(agent);
      if (list.length === count) return list;
      throw new Error(
        "Some of the agents that build() gave have died. On several workers, use its list before any do.",
      );
    };
    return new Proxy([], {
      get: (list, key) => Reflect.get(fetched(list), key),
      ownKeys: (list) => Reflect.ownKeys(fetched(list)),
    });
  }
}
