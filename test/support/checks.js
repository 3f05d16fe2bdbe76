import assert from "node:assert/strict";
import { inspect } from "node:util";
import fc from "fast-check";
import { model } from "biotope";

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/** Numbers, or lists of them with the same shape. Nothing else passes for a number, as null would for 0. */
export function near(actual, expected, tolerance = 1e-9) {
  if (isList(expected)) {
    assert.ok(isList(actual), `${inspect(actual)} is not a list`);
    assert.equal(actual.length, expected.length, `${inspect(actual)} is not as long as ${inspect(expected)}`);
    for (const [i, value] of expected.entries()) near(actual[i], value, tolerance);
    return;
  }
  for (const value of [actual, expected]) assert.equal(typeof value, "number", `${inspect(value)} is not a number`);
  assert.ok(Number.isFinite(tolerance), `${inspect(tolerance)} is no tolerance`);
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Fails where counts stray from their expectations by more than five deviations of chi-squared. */
export function assertFits(counts, expected) {
  assert.equal(counts.length, expected.length);
  const chiSquared = counts.reduce((sum, count, i) => sum + (count - expected[i]) ** 2 / expected[i], 0);
  const freedom = counts.length - 1;
  assert.ok(chiSquared < freedom + 5 * Math.sqrt(2 * freedom) + 5, `${counts} do not fit ${expected}`);
}

export function assertEven(items, kinds) {
  const counts = new Map();
  for (const item of items) counts.set(String(item), (counts.get(String(item)) ?? 0) + 1);
  assertFits([...counts.values()], new Array(kinds).fill(items.length / kinds));
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
export const randomOf = async (seed) => (await model("random").start({ seed })).world.random;

export const forAll = (arbitraries, check, numRuns = 60) =>
  fc.assert(fc.asyncProperty(fc.record(arbitraries), check), { seed: 1, numRuns });

/** A world with one breed, `ants`, and nobody in it yet. */
export async function antWorld(space, define, seed = 1) {
  return (await model("ants").space(space).agents("ants", { load: 0 }, define).start({ seed })).world;
}
