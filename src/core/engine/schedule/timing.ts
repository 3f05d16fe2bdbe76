// In which ticks a behaviour, an event or an output is due.
import { checkWhole } from "../../util/errors.js";
import { type Calendar, lengthOf, momentOf, periodOf, stepsUntil, timeAt } from "../clock.js";

/** Each is a number of ticks, or clock time. */
export interface When {
  readonly from: number | string | undefined;
  readonly every: number | string | undefined;
  readonly until: number | string | undefined;
}

/** Makes the test of whether `name` runs in a tick. A moment between two ticks falls to the later. */
export function dueTest(
  name: string,
  { from, every = 1, until = Infinity }: When,
  calendar: Calendar,
): (tick: number) => boolean {
  const tickOf = (key: string, value: number | string, least: number): number => {
    const what = `\`${key}\` of ${name}`;
    if (typeof value === "string") return Math.max(least, stepsUntil(calendar, momentOf(what, value, calendar)));
    return value === Infinity ? value : checkWhole(what, value, least);
  };
  const [first, end] = [tickOf("from", from ?? 1, 1), tickOf("until", until, 0)];
  if (end < first && first < Infinity && typeof until === "string")
    throw new Error(`${name} never runs, since its \`until\` is before its \`from\`. Swap them.`);
  if (typeof every !== "string") {
    // A date before the start still says which ticks.
    const early =
      typeof from === "string"
        ? Math.ceil((momentOf(name, from, calendar) - calendar.start) / lengthOf(calendar))
        : first;
    const phase = first === 1 ? Math.min(1, early) : first;
    checkWhole(`\`every\` of ${name}`, every, 1);
    return (tick) => tick >= first && tick < end && (tick - phase) % every === 0;
  }

  const start =
    typeof from === "string" ? momentOf(name, from, calendar) : timeAt(calendar, from === Infinity ? 0 : (from ?? 0));
  const moments = periodOf(`\`every\` of ${name}`, every, { ...calendar, start });
  if (lengthOf(moments) < lengthOf(calendar) * (moments.months && calendar.months ? 1 : 0.98))
    throw new Error(`${name} cannot run every ${every}, which is less than a tick. Give the clock a shorter step.`);
  const passed = (tick: number): number =>
    stepsUntil(moments, timeAt(calendar, tick) + (tick === 0 && from !== undefined ? 0 : 1));
  return (tick) => tick >= first && tick < end && passed(tick) > passed(tick - 1);
}
