// Whether so many agents fit in memory.
import { counted } from "../../util/errors.js";
import { checkMemory, isInBrowser, MemoryWatch } from "../../util/memory.js";
import type { BreedContext } from "../agent-store.js";

/** V8's lists end not far above this. */
const MOST_ON_A_WORKER = 100_000_000;
/** Fewer than this are not worth checking for. */
const FEW = 1024;
export const FEWER = "Make fewer agents";
/** An agent with no fields, and its place in the lists of agents. */
const [AGENT_BYTES, LIST_BYTES] = [48, 20];

export function making(breed: BreedContext, count: number): string {
  return `Making ${counted(count, "agent")} of "${breed.name}"`;
}

function bytesOfAgent(breed: BreedContext): number {
  const isFraction = (value: unknown): boolean => typeof value === "number" && value !== (value | 0);
  const fields = Object.values(breed.schema.defaults).reduce((sum: number, it) => sum + (isFraction(it) ? 24 : 8), 0);
  return AGENT_BYTES + LIST_BYTES + fields;
}

/** Refuses at once what cannot fit, whatever their fields come to hold. */
export function checkRoomFor(breed: BreedContext, count: number): void {
  if (count < FEW) return;
  checkTotal(breed.agentStore.size + count);
  const heap = count * bytesOfAgent(breed);
  checkMemory(making(breed, count), { heap, buffers: count * 48 }, FEWER);
}

/** For what their fields hold. */
export function watchOver(breed: BreedContext, count: number): MemoryWatch | undefined {
  return count < FEW ? undefined : new MemoryWatch(making(breed, count), count, FEWER);
}

/** Now and then, for a population that grows by births. */
export function checkRoomToGrow(breed: BreedContext): void {
  const { size } = breed.agentStore;
  checkTotal(size);
  const heap = 2 ** 22 + size * (12 + (isInBrowser() ? bytesOfAgent(breed) : 0));
  checkMemory(`Adding "${breed.name}" to a population of ${counted(size, "agent")}`, { heap }, FEWER);
}

function checkTotal(total: number): void {
  if (total > MOST_ON_A_WORKER)
    throw new Error(
      `${total} agents are more than one worker's limit of ${MOST_ON_A_WORKER}. ${FEWER}, or use more workers.`,
    );
}
