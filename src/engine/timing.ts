import { checkWhole } from "../base/errors.js";
import { type Calendar, lengthOf, momentOf, periodOf, stepsUntil, timeAt } from "./clock.js";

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
  if (typeof every !== "string") {
    checkWhole(`\`every\` of ${name}`, every, 1);
    return (tick) => tick >= first && tick < end && (tick - first) % every === 0;
  }

  const start =
    typeof from === "string" ? momentOf(name, from, calendar) : timeAt(calendar, from === Infinity ? 0 : (from ?? 0));
  const moments = periodOf(`\`every\` of ${name}`, every, start);
  if (lengthOf(moments) < lengthOf(calendar) * (moments.months && calendar.months ? 1 : 0.98))
    throw new Error(`${name} cannot run every ${every}, which is less than a tick. Give the clock a shorter step.`);
  const passed = (tick: number): number =>
    stepsUntil(moments, timeAt(calendar, tick) + (tick === 0 && from !== undefined ? 0 : 1));
  return (tick) => tick >= first && tick < end && passed(tick) > passed(tick - 1);
}
