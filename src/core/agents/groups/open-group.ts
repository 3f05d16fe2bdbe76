// A group whose members the model chooses.
import { checkSurplus } from "../../util/surplus.js";
import type { Cell } from "../../geo/place.js";
import { SlotSet } from "../../space/index/slot-set.js";
import { type AnyAgent, type AnyBreed, BREED, isAgent, refuseDead, SLOT } from "../agent.js";
import type { AgentStore } from "../agent-store.js";
import { AgentSet, checkBreed, isGiven } from "./group.js";

export class OpenGroupImpl extends AgentSet {
  constructor(name: string, agentStore: AgentStore, breeds: readonly (AnyBreed & { openGroups: OpenGroupImpl[] })[]) {
    const slotSet = new SlotSet(agentStore.space.slots, agentStore.space.cellGeometry);
    super(name, agentStore, slotSet, breeds, undefined);
    const follow = (slot: number, from: Cell, to: Cell): void => {
      if (!slotSet.has(slot)) return;
      if (to < 0) slotSet.remove(slot);
      else slotSet.follow(slot, from, to);
    };
    for (const breed of breeds) breed.slotSet.listen({ follow });
    for (const { openGroups } of [agentStore, ...breeds]) openGroups.push(this);
    Object.preventExtensions(this);
  }

  add(agent: AnyAgent, surplus?: never): void {
    checkSurplus("add(agent) for each", surplus);
    checkBreed(this, isAgent(agent) ? agent[BREED] : undefined, agent, "group");
    if (!agent.alive) refuseDead(agent, `join "${this.name}"`);
    this.change(agent, true);
  }

  remove(agent: AnyAgent, surplus?: never): void {
    checkSurplus("remove(agent) for each", surplus);
    if (isGiven("remove", agent) && this.breeds.includes(agent[BREED]) && agent.alive) this.change(agent, false);
  }

  private change(agent: AnyAgent, joins: boolean): void {
    const slot = agent[SLOT];
    const was = this.slotSet.has(slot);
    this.put(slot, joins);
    this.agentStore.journal?.note({
      undo: () => this.put(slot, was),
      redo: () => agent.alive && this.put(slot, joins),
    });
  }

  put(slot: number, isMember: boolean): void {
    const { slotSet, agentStore } = this;
    if (slotSet.has(slot) === isMember) return;
    if (isMember) slotSet.add(slot);
    else slotSet.remove(slot);
    const cell = agentStore.space.slots.cell[slot];
    agentStore.policy?.moves(slot, isMember ? -1 : cell, isMember ? cell : -1);
  }
}
