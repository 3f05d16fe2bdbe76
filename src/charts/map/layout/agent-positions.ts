// Where each agent is drawn.
import type { AnyAgent } from "../../../core/agents/agent.js";
import { BreedImpl } from "../../../core/agents/breed.js";
import type { AgentSet } from "../../../core/agents/groups/group.js";
import type { CellGeometry } from "../../../core/geo/cells/cell-geometry.js";
import type { Cell, Position } from "../../../core/geo/place.js";
import type { BaseSpace } from "../../../core/space/base-space.js";
import { drawingOf, type SpaceDrawing } from "../../../core/space/drawing.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { Spec } from "../../spec/spec.js";
import { arePixels, tileWidth } from "../cells.js";
import { MOST_MARKS } from "../marks/switched.js";
import type { MapView } from "../view.js";
import { GOLDEN_ANGLE } from "./forces.js";
import { type MapLayout, nodeRadius } from "./layout.js";

/** Where an agent is drawn, and how many pixels wide it may be there; 0 for any. */
export type DrawnPosition = readonly [x: number, y: number, room: number];

/** In pixels: as large as leaves the map visible under so many agents. */
export function looseDiameter({ width, height }: MapView, agents: number): number {
  return Math.min(7, Math.max(2.5, 0.45 * Math.sqrt((width * height) / (agents + 1))));
}

/** In pixels, of the circle in a cell or about a node. */
function cellRadius(cellGeometry: CellGeometry, view: MapView): number {
  const { nodes, tiles } = drawingOf(cellGeometry);
  const { scaleX, scaleY } = view;
  if (!arePixels(cellGeometry)) return nodes ? nodeRadius(nodes, view) : (tileWidth(tiles!) * scaleX) / 2;
  const { ux, uy, vx, vy } = cellGeometry.layout;
  return Math.min(Math.hypot(ux * scaleX, uy * scaleY), Math.hypot(vx * scaleX, vy * scaleY)) / 2;
}

/** Spreads the agents who share a cell or a node over it, whatever their groups. It is sampled before them. */
export class AgentPositions implements MarkLayer<null> {
  readonly groups = new Set<AgentSet>();
  /** On a plane agents have places of their own, and are drawn at them. */
  readonly spreads: boolean;
  /** The `cellRadius`, which changes as nodes move. */
  radius: number;
  private readonly positions = new Map<AnyAgent, DrawnPosition>();
  private readonly radii = new Map<Cell, number>();
  private readonly cellGeometry: CellGeometry | undefined;
  private readonly drawing: SpaceDrawing | undefined;

  constructor(
    readonly view: MapView,
    readonly layout: MapLayout,
    space: BaseSpace | undefined,
  ) {
    this.cellGeometry = space?.cellGeometry;
    this.drawing = space && drawingOf(space.cellGeometry);
    this.spreads = this.drawing !== undefined && this.drawing.agents !== "anywhere";
    this.radius = space && this.spreads ? cellRadius(space.cellGeometry, view) : 0;
  }

  of(agent: AnyAgent): DrawnPosition {
    const spread = this.positions.get(agent);
    if (spread) return spread;
    const position = this.layout.positionOf(agent);
    return [position[0], position[1], 0];
  }

  sample(): null {
    this.positions.clear();
    const { view, layout, drawing } = this;
    const { places } = layout;
    layout.update?.();
    if (drawing?.nodes && layout.places !== places) this.radius = nodeRadius(drawing.nodes, view);
    if (!this.spreads) return null;
    const drawn = [...this.groups].flatMap((group) => (group.size > MOST_MARKS ? [] : group.members()));
    const alongEdges = drawing?.agents === "along edges";
    const byPlace = new Map<Cell | string, AnyAgent[]>();
    // An agent may be in several groups, but only in one breed.
    for (const agent of [...this.groups].every((group) => group instanceof BreedImpl) ? drawn : new Set(drawn)) {
      const key = alongEdges ? `${agent.x} ${agent.y}` : agent.cell;
      (byPlace.get(key) ?? byPlace.set(key, []).get(key)!).push(agent);
    }
    for (const together of byPlace.values()) {
      const { length } = together;
      if (length === 1) continue;
      const [x, y] = layout.positionOf(together[0]);
      const radius = this.radiusAt(together[0].cell, [x, y], length, looseDiameter(view, drawn.length));
      const room = Math.max(2.5, ((length <= 6 ? 1.5 : 1.35) * radius) / Math.sqrt(length));
      together.forEach((agent, i) => {
        // A few stand in a ring, and more like the seeds of a sunflower.
        const [angle, share] =
          length <= 6 ? [(2 * Math.PI * i) / length, 1] : [i * GOLDEN_ANGLE, Math.sqrt((i + 0.5) / (length - 0.5))];
        const out = share * (radius - room / 2);
        this.positions.set(agent, [
          x - (out * Math.cos(angle)) / view.scaleX,
          y + (out * Math.sin(angle)) / view.scaleY,
          Math.round(2 * room) / 2,
        ]);
      });
    }
    return null;
  }

  draw(): Spec[] {
    return [];
  }

  private radiusAt(cell: Cell, centre: Position, agents: number, diameter: number): number {
    const nodes = this.drawing?.nodes;
    // In a cell of a few pixels they would be specks, so there they spill over.
    if (!nodes)
      return this.radius < 4 ? Math.max(this.radius, diameter) : Math.min(this.radius, 12 * Math.sqrt(agents));
    if (!nodes.polygons) return Math.max(0.85 * this.radius, Math.min(12, 3 * Math.sqrt(agents)));
    if (!this.radii.has(cell)) this.radii.set(cell, this.roomInPolygon(cell, centre));
    return Math.min(this.radii.get(cell)!, 6 * Math.sqrt(agents));
  }

  private roomInPolygon(cell: Cell, [x, y]: Position): number {
    const { cellGeometry, view } = this;
    const fits = (radius: number): boolean => {
      for (let angle = 0; angle < 2 * Math.PI; angle += Math.PI / 12)
        if (
          cellGeometry!.cellAt(
            x + (radius * Math.cos(angle)) / view.scaleX,
            y + (radius * Math.sin(angle)) / view.scaleY,
          ) !== cell
        )
          return false;
      return true;
    };
    let radius = 2.5;
    while (radius < 200 && fits(1.1 * radius)) radius *= 1.1;
    return radius;
  }
}
