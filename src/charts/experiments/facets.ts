// Which params get panels of their own.
import { type ParamFactor, settingOf } from "./factors.js";
import type { SweepRun, SweepRuns } from "./runs.js";

/** For one measure, and for one call. */
const [MOST_FACETS, MOST_PANELS] = [12, 24];

/** Numbers first, and those with the most values first among them. */
export function longest(params: readonly ParamFactor[]): ParamFactor[] {
  return params.toSorted((a, b) => Number(!a.numbers) - Number(!b.numbers) || b.labels.length - a.labels.length);
}

/** As many of the params that a panel does not show as there is room for, if each panel comes in so many `copies`. */
export function facetsOf(sweep: SweepRuns, shown: readonly ParamFactor[], copies: number): ParamFactor[] {
  const room = Math.min(MOST_FACETS, MOST_PANELS / copies);
  const facets: ParamFactor[] = [];
  for (const param of sweep.params) {
    const known = [...shown, ...facets];
    if (shown.some(({ name }) => name === param.name) || sweep.count([...facets, param]) > room) continue;
    if (sweep.count([...known, param]) > sweep.count(known)) facets.push(param);
  }
  return facets;
}

export function titleOf(measure: string, facets: readonly ParamFactor[], [{ of }]: readonly SweepRun[]): string {
  return facets.length > 0 ? `${measure}, with ${facets.map((it) => settingOf(it, of)).join(", ")}` : measure;
}
