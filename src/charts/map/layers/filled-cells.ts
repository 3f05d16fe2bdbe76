// Agents who fill their cells: squares, hexagons or the polygons of a choropleth.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import type { Cell } from "../../../core/geo/place.js";
import { drawingOf } from "../../../core/space/drawing.js";
import type { Coloring } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { DataValue } from "../../spec/spec.js";
import { Picture } from "../pictures/picture.js";
import { withRareCells } from "../pictures/shrink.js";
import type { MapView } from "../view.js";
import { nodeValues } from "./nodes.js";

/** Of numbers their mean, and of categories the commonest. */
function summaryOf(values: readonly DataValue[]): DataValue {
  if (values.length === 1) return values[0];
  if (typeof values[0] === "number") return (values as number[]).reduce((a, b) => a + b) / values.length;
  const counts = new Map<DataValue, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, it) => (it[1] > best[1] ? it : best))[0];
}

/** A value for each key that has any, from those of the agents there. */
export function summariesBy(keys: readonly number[], values: readonly DataValue[]): Map<number, DataValue> {
  const lists = new Map<number, DataValue[]>();
  keys.forEach((key, i) => values[i] === null || (lists.get(key) ?? lists.set(key, []).get(key)!).push(values[i]));
  return new Map([...lists].map(([key, list]) => [key, summaryOf(list)]));
}

export function filledCells(group: AgentSet, view: MapView, coloring: Coloring): MarkLayer {
  const { cellGeometry } = group.agentStore.space;
  const { field, colorScale } = coloring;
  const read = (): Map<Cell, DataValue> => {
    const members = group.members();
    const values = field === undefined ? members.map(() => 1) : colorScale.column(members.map((it) => it[field]));
    return summariesBy(
      members.map(({ cell }) => cell),
      values,
    );
  };
  const { nodes } = drawingOf(cellGeometry);
  if (nodes) {
    const byNode = (): unknown[] => {
      const values = read();
      return Array.from(nodes.xs, (_, node) => values.get(node));
    };
    return nodeValues(nodes, view, colorScale, byNode, coloring.color);
  }
  return new Picture(view, colorScale, () => {
    const codes = new Float32Array(cellGeometry.size).fill(NaN);
    for (const [cell, value] of read()) codes[cell] = colorScale.code(value);
    return withRareCells(view, cellGeometry, (cell) => codes[cell], colorScale.numbering);
  });
}
