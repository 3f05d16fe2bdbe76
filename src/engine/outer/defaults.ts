// A default is copied unless it is frozen. These refuse the two ways in which that could give a wrong answer.
import { copyDefault, originalsOf } from "../../base/defaults.js";
import { identityOf } from "../../base/identity.js";
import { isConstant, isObject, kindOf } from "../../base/kinds.js";
import { LargeMap } from "../../base/maps.js";
import { partsOf } from "../../base/parts.js";
import type { Plan } from "../plan.js";
import { isPath, Snapshot } from "../snapshot.js";
import { isApart, type Part, References } from "./references.js";
import { Watch } from "./watch.js";

function defaultsOf({ params, members }: Plan): [...Part, isContainer: boolean][] {
  return [
    ...Object.entries(params).map(([name, value]): [...Part, boolean] => [`The param "${name}"`, value, false]),
    ...members.flatMap((member): [...Part, boolean][] => {
      if (member.kind === "layer") return [[`The state of "${member.name}"`, member.state, false]];
      if (member.kind !== "breed") return [];
      const items = member.starters.map(({ items }): [...Part, boolean] => [`An item of initSequence`, items, true]);
      return [[`A default of "${member.name}"`, member.species.defaults, true], ...items];
    }),
  ];
}

const referencesByPlan = new WeakMap<Plan, References>();

/** A copy of an object is not that object, and a change to one is not in the other. */
export function checkUnnamed(plan: Plan, what: string, original: object): void {
  if (isConstant(original)) return;
  if (!referencesByPlan.has(plan)) referencesByPlan.set(plan, new References(plan));
  const { objects, written } = referencesByPlan.get(plan)!;
  const name = objects.get(original) ?? written.get(original);
  if (name === undefined) return;
  throw new Error(
    `${what} is copied from an object that the model's callbacks also reach through ${name}, and the copy would not be that object. ` +
      "If it is a constant, freeze it with Object.freeze(), and it stays itself. Otherwise let callbacks use only the " +
      "copy, or give a copy of your own in its place, as with structuredClone().",
  );
}

const checked = new WeakSet<Plan>();

/** `given` are values for params, by name. */
export function checkDefaults(plan: Plan, given: readonly Part[]): void {
  if (!checked.has(plan))
    for (const [what, value, isContainer] of defaultsOf(plan))
      for (const original of originalsOf(value).slice(+isContainer)) checkUnnamed(plan, what, original);
  checked.add(plan);
  for (const [name, value] of given) {
    if (!isObject(value)) continue;
    const what = `The param "${name}"`;
    for (const original of originalsOf(copyDefault(value, { what }))) checkUnnamed(plan, what, original);
  }
}

/** What can still be changed inside the frozen values among some defaults. */
function insidesOf(defaults: readonly (readonly [...Part, ...unknown[]])[]): [object, string][] {
  const seen = new LargeMap<object, [what: string, isInside: boolean]>();
  const meet = (value: unknown, what: string, isInside: boolean): void => {
    if (isObject(value) && !seen.has(value) && identityOf(value) === undefined && !isApart(value))
      seen.set(value, [what, isInside || isConstant(value)]);
  };
  for (const [what, value] of defaults) meet(value, what, false);
  const insides: [object, string][] = [];
  for (const [object, [what, isInside]] of seen) {
    const kind = kindOf(object);
    // Freezing does not hold a map, a set or a date still.
    if (isInside && (!isConstant(object) || (kind !== "object" && kind !== "array"))) insides.push([object, what]);
    if (kind !== "bytes" && !isPath(object)) for (const part of partsOf(object)) meet(part, what, isInside);
  }
  return insides;
}

const insidesByPlan = new WeakMap<Plan, [object, string][]>();

/** All agents and runs share a constant, so what is inside it must not change either. */
export function watchConstants(plan: Plan, given: object): Watch | undefined {
  if (!insidesByPlan.has(plan)) insidesByPlan.set(plan, insidesOf(defaultsOf(plan)));
  let insides = insidesByPlan.get(plan)!;
  for (const [name, value] of Object.entries(given))
    if (isObject(value)) insides = insides.concat(insidesOf([[`The param "${name}"`, value]]));
  if (insides.length === 0) return undefined;
  const snapshot = new Snapshot(insides.map(([object]) => object));
  return new Watch(snapshot.size, () => {
    const { changed } = snapshot;
    if (!changed) return;
    snapshot.restore();
    throw new Error(
      `${insides.find(([object]) => object === changed)![1]} holds a frozen value, which all agents and runs share, ` +
        "and something inside it has been changed. Do not freeze it, and each has its own copy.",
    );
  });
}
