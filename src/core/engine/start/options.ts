// What a run is given: its seed, its params and its length.
import { ownCopy } from "../../layers/copy.js";
import { describe, mustBe, unknownName } from "../../util/errors.js";
import { giveIdentity } from "../../util/values/identity.js";
import { stepsIn, type Ticks } from "../clock.js";
import type { Limits, Plan } from "../plan/plan.js";
import { emptyParams } from "../world.js";

export const DEFAULT_SEED = 1;

export type ParamsOf<W> = W extends { params: infer P } ? Partial<P> : never;

/** For `start`, `run`, `load` and `branch`. */
export interface StartOptions<W> {
  /** Default: 1. */
  seed?: number;
  /** These take the place of the model's defaults. */
  params?: ParamsOf<W>;
  /** How many threads share the run. Default: 1; more need `tiled()`. The result is the same for any number. */
  workers?: number;
}

export type AnyStartOptions = Omit<StartOptions<unknown>, "params"> & { params?: object };

export function checkSeed(seed: number): void {
  if (!Number.isSafeInteger(seed)) throw mustBe("The seed", "a whole number", seed);
}

export function checkSteps({ stops, calendar }: Plan, verb: string, steps: Ticks | undefined, from = 0): number {
  if (stops.length > 0 && (steps === undefined || steps === Infinity)) return Infinity;
  return stepsIn(calendar, `The number of steps to ${verb}`, steps!, from);
}

export function checkParam(plan: Plan, name: string, value: unknown): void {
  const { params: defaults } = plan;
  if (!Object.hasOwn(defaults, name)) throw unknownName("param", name, Object.keys(defaults));
  const usual = defaults[name];
  if (
    value !== undefined &&
    (typeof usual === "number" || typeof usual === "boolean") &&
    (typeof value !== typeof usual || (Number.isNaN(value) && !Number.isNaN(usual)))
  )
    throw mustBe(`The param "${name}"`, `a ${typeof usual}, like its default ${describe(usual)}`, value);
  if (value !== undefined) checkLimits(plan, name, value as number);
}

export function limitsOf({ limits }: Plan, name: string): Limits | undefined {
  return limits && Object.hasOwn(limits, name) ? limits[name] : undefined;
}

function checkLimits(plan: Plan, name: string, value: number): void {
  const limits = limitsOf(plan, name);
  if (!limits) return;
  const [low, high, step] = limits;
  const steps = step ? (value - (low > -Infinity ? low : 0)) / step : 0;
  const slack = Number.isInteger(step) ? 0 : 1e-9;
  if (typeof value === "number" && value >= low && value <= high && Math.abs(steps - Math.round(steps)) <= slack)
    return;
  const isWhole = step === 1 && !(low % 1);
  const span = high < Infinity ? ` from ${low} to ${high}` : low > -Infinity ? `, ${low} or more` : "";
  const expected = isWhole ? `a whole number${span}` : `a number${span}${step ? `, in steps of ${step}` : ""}`;
  const error = mustBe(`The param "${name}"`, expected, value);
  const isPercentage = high <= 1 && !step && value >= 2 && value <= 100;
  throw isPercentage ? new Error(`${error.message} For ${value}%, write ${+(value / 100).toPrecision(12)}.`) : error;
}

export function paramsOf(plan: Plan, given: object): object {
  const params = { ...plan.params };
  for (const name of Object.keys(given)) {
    const value = (given as typeof params)[name];
    checkParam(plan, name, value);
    if (value !== undefined) params[name] = value;
  }
  // A default may have been replaced since the limits were set.
  for (const name in plan.limits) checkLimits(plan, name, params[name] as number);
  // Key by key, since a spread copy has a new hidden class each time, which slows every callback that reads it. Each
  // starts undefined, or V8 would keep a float in a form that it must allocate again for each call that is given it.
  const copy = emptyParams();
  for (const name in params) Object.defineProperty(copy, name, { enumerable: true, configurable: true });
  for (const name in params) setParam(copy, name, ownCopy(params[name], `The param "${name}"`));
  giveIdentity(copy, "params");
  return Object.preventExtensions(copy);
}

/** In place, since callbacks may hold the params. Nobody can assign to one. */
export function setParam(params: unknown, name: string, value: unknown): void {
  Object.defineProperty(params, name, { value });
}
