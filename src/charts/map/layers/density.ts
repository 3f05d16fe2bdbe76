// The layer that shows how many agents are in each cell.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import type { Cell } from "../../../core/geo/place.js";
import { drawingOf } from "../../../core/space/drawing.js";
import { ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { Shading } from "../../types.js";
import { Picture } from "../pictures/picture.js";
import { atPixels } from "../pictures/shrink.js";
import type { MapView } from "../view.js";
import { nodeValues } from "./nodes.js";

/** Agents per cell. Where cells are small and agents are sparse, single cells would be specks, so it averages blocks. */
export function densityMarks(group: AgentSet, view: MapView, shading: Shading): MarkLayer {
  const { cellGeometry, slots, occupancy } = group.agentStore.space;
  const { width, height } = cellGeometry;
  const { nodes } = drawingOf(cellGeometry);
  const longer = nodes ? 1 : Math.max(width, height);
  const side = longer <= 128 ? 1 : Math.ceil(longer / Math.min(256, Math.max(40, Math.sqrt(group.size / 4))));
  const columns = Math.ceil(width / side);
  const blockOf = (cell: Cell): number => {
    const row = (cell / width) | 0;
    return ((row / side) | 0) * columns + (((cell - row * width) / side) | 0);
  };
  const open = new Float64Array(columns * Math.ceil(height / side));
  for (let cell = 0; cell < cellGeometry.size; cell++) if (occupancy.isOpen(cell)) open[blockOf(cell)]++;
  const colorScale = new ColorScale({
    ...shading,
    title: shading.title ?? `${group.name} per cell${side > 1 ? `, over ${side} × ${side}` : ""}`,
  });
  colorScale.extent.include([0]);
  const densities = (): Float64Array => {
    const counts = new Float64Array(open.length);
    const list = group.filter ? [] : group.slotsOfAll();
    for (let i = 0; i < list.length; i++) counts[blockOf(slots.cell[list[i]])]++;
    if (group.filter) for (const { cell } of group.members()) counts[blockOf(cell)]++;
    return counts.map((count, block) => count / (open[block] || 1) || NaN);
  };
  if (nodes) return nodeValues(nodes, view, colorScale, () => [...densities()]);
  const blocks = atPixels(view, cellGeometry, (cell) => (side === 1 || occupancy.isOpen(cell) ? blockOf(cell) : NaN));
  return new Picture(view, colorScale, () => {
    const byBlock = densities();
    colorScale.extent.include(byBlock);
    const values = blocks.values.slice();
    for (let i = 0; i < values.length; i++) if (values[i] >= 0) values[i] = byBlock[values[i] | 0];
    return { ...blocks, values };
  });
}
