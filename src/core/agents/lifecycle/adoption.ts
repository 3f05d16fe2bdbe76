// A change of breed: one agent dies, and another takes its place with what both breeds can have.
import { mustBe } from "../../util/errors.js";
import { WeakMapById } from "../../util/maps.js";
import { copyState } from "../../util/values/copy.js";
import { Spot } from "../../space/index/slots.js";
import { type AnyAgent, BREED, CELL, isAgent, SLOT } from "../agent.js";
import type { SlotTimer } from "../agent-store.js";
import type { OpenGroupImpl } from "../groups/open-group.js";
import { at, type Mapping } from "../placement/mapping.js";
import type { BreedParts } from "../verbs/agent-class.js";
import type { BatchBuilder } from "./batch-builder.js";

type Breed = BreedParts & { readonly openGroups: OpenGroupImpl[]; readonly timers: SlotTimer[] };

export const wasAdopted = new WeakMapById<AnyAgent, boolean>();

export function adopt(breed: Breed, builder: BatchBuilder, agent: AnyAgent, mapping: Mapping | undefined): AnyAgent {
  const { agentStore } = breed;
  const old = (isAgent(agent) ? agent[BREED] : undefined) as Breed | undefined;
  if (old?.agentStore !== agentStore) throw mustBe("What a breed adopts", "an agent of this simulation", agent);
  if (mapping !== undefined && (mapping as { count?: number })?.count !== 1)
    throw mustBe("The mapping of adopt", "for one agent, such as uniform(1) or at(place)", mapping);
  if (wasAdopted.get(agent))
    throw new Error(
      `Agent ${agent.id} of "${old.name}" has been adopted already, and would now become two. ` +
        "Return after adopt(), or take the agent off the list that it waited in.",
    );
  const shared = breed.schema.fields.filter((field) => old.schema.fields.includes(field));
  const values = copyState(Object.fromEntries(shared.map((field) => [field, agent[field]])), { what: "A field" });
  const passOn = agent.alive ? belongingsOf(agent, old, breed, mapping === undefined) : undefined;
  const landing = agentStore.journal && new Landing(breed, agent, mapping === undefined);
  // In its own place it needs its own room. Elsewhere it lives on if the mapping does not fit.
  if (mapping === undefined && agent.alive) agent.die();
  const [heir] = builder.build(
    mapping ?? at(agent),
    () => values,
    [],
    () => {},
  );
  if (agent.alive) agent.die();
  wasAdopted.set(agent, true);
  landing?.bring(heir);
  passOn?.(heir);
  return heir;
}

/** Read while the agent lives, and given to the one that takes its place. */
function belongingsOf(agent: AnyAgent, old: Breed, breed: Breed, staysPut: boolean): (heir: AnyAgent) => void {
  const groups = breed.openGroups.filter(({ slotSet }) => slotSet.has(agent[SLOT]));
  const timers = breed.timers.filter((timer) => old.timers.includes(timer));
  const moments = timers.map((timer) => timer.momentOf(agent[SLOT]));
  const links = breed.agentStore.links.map((kind) => kind.handOver(agent, breed));
  const remainder = staysPut ? old.mover.remainders.of(agent) : undefined;
  const spot = new Spot();
  breed.slots.read(agent[SLOT], spot);
  return (heir) => {
    // A mapping puts nobody part-way along a street.
    if (staysPut && breed.slots.free) breed.mover.put(heir[SLOT], spot);
    for (const group of groups) group.add(heir);
    timers.forEach((timer, i) => timer.put(heir[SLOT], moments[i]));
    for (const relink of links) relink?.(heir);
    if (remainder) breed.mover.remainders.set(heir, remainder);
  };
}

/** In simultaneous order the death and the birth land together or not at all, whatever earlier turns have done. */
class Landing {
  private readonly wasAlive: boolean;
  private heir: AnyAgent | undefined = undefined;
  private isLate = false;

  constructor(
    private readonly breed: Breed,
    private readonly agent: AnyAgent,
    private readonly staysPut: boolean,
  ) {
    this.wasAlive = agent.alive;
    breed.agentStore.journal!.note({ undo: () => wasAdopted.delete(agent), redo: () => this.makeWay() });
  }

  bring(heir: AnyAgent): void {
    this.heir = heir;
    this.breed.agentStore.journal!.note({ undo: () => {}, redo: () => this.isLate && heir.alive && heir.die() });
  }

  /** Its own move may have been dropped, or the cell that it was given may have filled. */
  private makeWay(): void {
    const { agent, heir } = this;
    const { slots, space } = this.breed;
    this.isLate = this.wasAlive ? !agent.alive : wasAdopted.get(agent) === true;
    if (!heir || this.isLate) return;
    wasAdopted.set(agent, true);
    if (!this.wasAlive) return;
    const spot = new Spot();
    slots.read(agent[SLOT], spot);
    agent.die();
    if (!this.staysPut && !space.occupancy.isFull(slots.cell[heir[SLOT]])) return;
    slots.put(heir[SLOT], spot);
    heir[CELL] = spot.cell;
  }
}
