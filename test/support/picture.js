import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import * as vega from "vega";
import { compile } from "vega-lite";
import { folder } from "./files.js";

/** Renders a chart of one map, finds the map by its grey outline, and gives the colour at shares of its width and height. */
export async function mapPixels(drawn) {
  const path = join(folder, "map.png");
  await drawn.save(path);
  const { width, height, data } = decode(readFileSync(path));
  const at = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  const isGrey = (i) =>
    data[i] > 140 && data[i] < 210 && data[i + 1] > 140 && data[i + 1] < 210 && data[i + 2] > 140 && data[i + 2] < 210;
  const lines = (count, length, apart, step) =>
    [...Array(count).keys()].filter((line) => {
      for (let i = 0, run = 0; i < length; i++)
        if ((run = isGrey(4 * (line * apart + i * step)) ? run + 1 : 0) > 200) return true;
      return false;
    });
  const [columns, rows] = [lines(width, height, 1, width), lines(height, width, width, 1)];
  const [left, right, top, bottom] = [columns[0], columns.at(-1), rows[0], rows.at(-1)];
  return {
    aspect: (right - left) / (bottom - top),
    colorAt: (east, north) => at(Math.round(left + east * (right - left)), Math.round(bottom - north * (bottom - top))),
  };
}

/** Plays a chart, and gives the spec with a slider that this leaves. */
export async function played(drawn, steps) {
  await drawn.play(steps);
  const path = join(folder, "played.html");
  await drawn.save(path);
  return JSON.parse(/<script type="application\/json">(.*?)<\/script>/.exec(readFileSync(path, "utf8"))[1]);
}

/** Runs a spec as a viewer does. Warnings are errors. */
export async function viewOf(spec, tick, viewer = { ...vega, compile }) {
  const complaints = [];
  const fail = (...words) => (complaints.push(words.join(" ")), logger);
  const logger = { level: () => logger, warn: fail, error: fail, info: () => logger, debug: () => logger };
  const runtime = viewer.parse(viewer.compile(structuredClone(spec), { logger }).spec);
  const view = new viewer.View(runtime, { renderer: "none", logger });
  if (tick !== undefined) view.signal("tick", tick);
  await view.runAsync();
  assert.deepEqual(complaints, []);
  return view;
}

/** The marks of a type. Those that are only there for their tooltips are left out, unless `clear` asks for them alone. */
export async function marksOf(spec, type, tick, clear = false) {
  return marksIn(await viewOf(spec, tick), type).filter(
    (item) => (item.tooltip !== undefined && [item.fill, item.stroke].includes("transparent")) === clear,
  );
}

export function marksIn(view, type) {
  const within = (mark) =>
    mark.marktype === "group"
      ? mark.items.flatMap(({ items }) => items.flatMap(within))
      : mark.marktype === type
        ? mark.items
        : [];
  return within(view.scenegraph().root);
}

export const textsOf = async (spec, tick) => (await marksOf(spec, "text", tick)).flatMap(({ text }) => text);
export const dataOf = async (spec, type, tick) =>
  (await marksOf(spec, type, tick)).filter(({ mark }) => mark.role === "mark").map(({ datum }) => datum);

/** The markers of agents, without the symbols of legends. */
export const agentMarks = async (spec, tick) =>
  (await marksOf(spec, "symbol", tick)).filter(({ datum, mark }) => mark.role === "mark" && datum.id);
