// Tells a percentage that is given to `random.chance` from a chance that is worked out, which may rightly pass 1.
import { referencesOf } from "./outer/defaults.js";
import type { Plan } from "./plan/plan.js";

/** A call whose argument is only a number or a name. It keeps the number, or the name's last part. */
const BARE_CHANCE = /\.chance\(\s*(?:(\d+(?:\.\d+)?)|(?:[\w$]+\.)*([\w$]+))\s*,?\s*\)/g;
const COMMENT = /\s\/\/.*|\/\*[^]*?\*\//g;
/** Keeps the name that gets the result of a sum or a call. */
const WORKED_OUT = /([\w$]+)\s*(?:[-+*/]=|=(?![=>])(?=[^;]*[-+*/(]))/g;

interface Suspect {
  readonly what: string;
  valueIn(params: Record<string, unknown>): unknown;
}

const suspectsByPlan = new WeakMap<Plan, Suspect[]>();

/** The numbers, params and outer variables that the model's code gives to `chance` as they are. */
function suspectsIn(plan: Plan): Suspect[] {
  const { objects, variables } = referencesOf(plan);
  const calls = [...objects].flatMap(([code]) => {
    const text = typeof code === "function" ? Function.prototype.toString.call(code).replace(COMMENT, "") : "";
    const workedOut = [...text.matchAll(WORKED_OUT)].map(([, name]) => name);
    return [...text.matchAll(BARE_CHANCE)].filter(
      ([call, , name]) => call.includes("params.") || !workedOut.includes(name),
    );
  });
  return calls.flatMap(([, number, name]): Suspect[] => {
    if (number) return [{ what: "", valueIn: () => Number(number) }];
    if (Object.hasOwn(plan.params, name))
      return [{ what: ` by the param "${name}"`, valueIn: (params) => params[name] }];
    return variables
      .filter((it) => it.name === name)
      .map(({ value }) => ({ what: ` by "${name}"`, valueIn: () => value }));
  });
}

/** For a chance above 1. The code is read only when the first comes, so other models pay nothing. */
export function refusePercentage(plan: Plan, params: object, chance: number): void {
  const suspects = suspectsByPlan.get(plan) ?? suspectsByPlan.set(plan, suspectsIn(plan)).get(plan)!;
  for (const { what, valueIn } of suspects)
    if (valueIn(params as Record<string, unknown>) === chance)
      throw new Error(
        `random.chance was given ${chance}${what}, and would always be true. ` +
          "A probability is from 0 to 1, so divide a percentage by 100.",
      );
}
