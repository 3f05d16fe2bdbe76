// The tick and the date under a chart's title.
import { type Calendar, timeAt } from "../../core/engine/clock.js";
import { literal } from "../spec/expressions.js";

/** How much of an ISO date tells a calendar's ticks apart. */
function dateLength({ start, milliseconds, months }: Calendar): number {
  const isWhole = (unit: number): boolean => start % unit === 0 && milliseconds % unit === 0;
  return months > 0 ? 7 : isWhole(86_400_000) ? 10 : isWhole(60_000) ? 16 : 19;
}

export function caption(calendar: Calendar, tick: number): string {
  if (!calendar.dated) return `Tick ${tick}`;
  const date = new Date(timeAt(calendar, tick)).toJSON()?.slice(0, dateLength(calendar)).replace("T", " ");
  return `Tick ${tick}  ·  ${date}`;
}

/** `caption` as an expression of the slider's tick. */
export function sliderCaption(calendar: Calendar, ticks: readonly number[], thinned: boolean): string {
  const { start, milliseconds, months } = calendar;
  const time =
    months > 0
      ? `utc(utcyear(${start}), utcmonth(${start}) + ${months} * tick, 1)`
      : `${start} + ${milliseconds} * tick`;
  const date = ` + '  ·  ' + slice(utcFormat(${time}, '%Y-%m-%d %H:%M:%S'), 0, ${dateLength(calendar)})`;
  const shown = ticks.map((tick, i) => (i + 1 < ticks.length ? `tick < ${ticks[i + 1]} ? ${tick} : ` : tick)).join("");
  const note = ` + ${literal(`  ·  thinned to ${ticks.length} frames; this one is of tick `)} + (${shown})`;
  return `'Tick ' + tick${!calendar.dated ? "" : date}${thinned ? note : ""}`;
}
