// What the engine knows of a kind of link. The rest is in links/, which loads only for a model that has some.
import type { LargeMap } from "../util/maps.js";
import type { AnyAgent, AnyBreed } from "./agent.js";

export abstract class StoredLinks {
  /** Makes the links that there are at the start. */
  abstract begin(setting: unknown): void;
  /** Before an agent joins another breed: what gives its links to the one that takes its place, if that can have them. */
  abstract handOver(agent: AnyAgent, breed: AnyBreed): ((heir: AnyAgent) => void) | undefined;
  abstract renumber(newSlotOf: Int32Array): void;
  abstract save(): object;
  abstract restore(state: never, agents: LargeMap<number, AnyAgent>): void;
}
