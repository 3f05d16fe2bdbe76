// Keeps lists of slots in order of id, and without gaps.
import { integers } from "../../util/arrays.js";
import type { Ids } from "./slots.js";

/** Moves the members from `start` to `end` down to `to`, and gives the place after the last. */
export function closeGaps(list: Int32Array, start: number, end: number, to: number): number {
  for (let i = start; i < end; i++) {
    const slot = list[i];
    list[to] = slot;
    // Without a branch, which deaths at random would mispredict.
    to += (slot | -slot) >>> 31;
  }
  return to;
}

/** How many of the first `end` slots, which are in order of id, have a lower id than `wanted`. */
export function placeOf(wanted: number, slots: Int32Array, end: number, id: Ids): number {
  for (let low = 0; low < end;) {
    const middle = (low + end) >>> 1;
    if (id[slots[middle]] > wanted) end = middle;
    else low = middle + 1;
  }
  return end;
}

/** The highest ids, which for a tick's newborns lie close together, are put in place without comparing them. */
export function sortedById(slots: Int32Array, id: Ids): Int32Array {
  let highest = 0;
  for (let i = 0; i < slots.length; i++) highest = Math.max(highest, id[slots[i]]);
  let lowest = highest;
  const low = [];
  for (let i = 0; i < slots.length; i++)
    if (highest - id[slots[i]] < 16 * slots.length) lowest = Math.min(lowest, id[slots[i]]);
    else low.push(slots[i]);
  const places = integers(low.length + highest - lowest + 1);
  places.set(low.sort((a, b) => id[a] - id[b]));
  for (let i = 0; i < slots.length; i++)
    if (id[slots[i]] >= lowest) places[low.length + id[slots[i]] - lowest] = slots[i];
  return places.subarray(0, closeGaps(places, 0, places.length, 0));
}
