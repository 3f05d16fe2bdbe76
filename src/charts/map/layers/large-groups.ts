// Groups that are too large for a mark each.
import { rgb } from "d3-color";
import type { AgentSet } from "../../../core/agents/groups/group.js";
import { drawingOf } from "../../../core/space/drawing.js";
import type { Coloring } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import { areDiscs, arePixels } from "../cells.js";
import type { AgentPositions } from "../layout/agent-positions.js";
import { GOLDEN_ANGLE } from "../layout/forces.js";
import { BitmapPainter } from "../pictures/painter.js";
import { Picture } from "../pictures/picture.js";
import { densityMarks } from "./density.js";

/** Its density, from nearly clear to nearly solid, so that what lies under it still shows. */
function translucentDensity(group: AgentSet, { view }: AgentPositions, color: string): MarkLayer {
  const isDiscs = areDiscs(group.agentStore.space.cellGeometry);
  const scheme = (isDiscs ? [0.5, 1] : [0.04, 0.85]).map((opacity) => rgb(color).copy({ opacity }).formatRgb());
  return densityMarks(group, view, { scheme });
}

/** Together, the rare values of a field may take this share of the dots beyond their own. */
const RARE_SHARE = 0.01;

/** As `% 1`, which is several times slower. */
const fraction = (value: number): number => value - Math.floor(value);

/** How many agents have each value, unless they are amounts with too many values for any to be rare. */
function countsOf(values: readonly unknown[]): Map<unknown, number> | undefined {
  const tallies = new Map<unknown, { count: number }>();
  for (const value of values) {
    const tally = tallies.get(value);
    if (tally) tally.count++;
    else if (tallies.set(value, { count: 1 }).size > 255) return undefined;
  }
  return new Map([...tallies].map(([value, { count }]) => [value, count]));
}

/** Each dot shows one of the agents on it, picked evenly by id, so that the colours keep their shares. Rare ones win. */
function dots(group: AgentSet, agentPositions: AgentPositions, { field, colorScale }: Coloring): MarkLayer {
  const { cellGeometry } = group.agentStore.space;
  const { view, layout } = agentPositions;
  const onPixels = arePixels(cellGeometry);
  const size: [number, number] =
    !onPixels || drawingOf(cellGeometry).agents !== "at centres" || view.abstract
      ? [view.width >> 1, view.height >> 1]
      : view.sizeFor(cellGeometry);
  return new Picture(view, colorScale, () => {
    const spread = onPixels ? 0 : agentPositions.radius;
    const painter = new BitmapPainter(view, size);
    const { values } = painter.bitmap;
    const best = new Float32Array(values.length);
    const shown = new Int32Array(values.length);
    const members = group.members();
    const own = members.map((agent) => (field === undefined ? 0 : agent[field]));
    const counts = countsOf(own);
    const winners = counts ? (RARE_SHARE * Math.min(members.length, values.length)) / counts.size : 0;
    // The cheap test comes first, since few pass it.
    const mostRare = winners / Math.min(...(counts?.values() ?? []));
    for (let i = 0; i < members.length; i++) {
      const { id } = members[i];
      const position = layout.positionOf(members[i]);
      const lot = fraction(id * Math.LN2);
      const count = lot < mostRare ? counts!.get(own[i])! : Infinity;
      const priority = lot < winners / count ? 2 + 1 / count : 1 - fraction(id * Math.SQRT2);
      const angle = id * GOLDEN_ANGLE;
      const out = spread && spread * Math.sqrt(fraction(id * Math.E));
      const pixel = painter.pixelAt(
        view.pixelX(position[0]) + (out && out * Math.cos(angle)),
        view.pixelY(position[1]) + (out && out * Math.sin(angle)),
      );
      if (pixel < 0 || priority < best[pixel]) continue;
      best[pixel] = priority;
      shown[pixel] = i;
    }
    const codes = new Map<unknown, number>();
    for (let pixel = 0; pixel < values.length; pixel++) if (best[pixel] > 0) codes.set(own[shown[pixel]], NaN);
    colorScale.column([...codes.keys()]);
    for (const value of codes.keys()) codes.set(value, colorScale.code(value));
    for (let pixel = 0; pixel < values.length; pixel++)
      if (best[pixel] > 0) values[pixel] = codes.get(own[shown[pixel]])!;
    return painter.bitmap;
  });
}

export function largeGroupMarks(group: AgentSet, agentPositions: AgentPositions, coloring: Coloring): MarkLayer {
  const { nodes, agents } = drawingOf(group.agentStore.space.cellGeometry);
  const hasCells = nodes ? agents !== "along edges" : !agentPositions.view.abstract;
  return hasCells && coloring.color
    ? translucentDensity(group, agentPositions, coloring.color)
    : dots(group, agentPositions, coloring);
}
