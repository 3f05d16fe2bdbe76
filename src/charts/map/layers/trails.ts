// Lines through where agents have been.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import type { Position } from "../../../core/geo/place.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { AgentPositions } from "../layout/agent-positions.js";
import { LineSegments, strokes } from "../marks/strokes.js";
import { MOST_MARKS } from "../marks/switched.js";

/** From the newest part of a trail to the oldest. */
const FADING = [0.75, 0.45, 0.2];

/** Where a group's agents have been. It belongs to the chart and not to a drawing, so it outlasts a `play`. */
export class Trails {
  /** A position for each tick, the newest last. */
  private paths = new Map<number, Position[]>();
  private noted = NaN;

  constructor(
    private readonly group: AgentSet,
    private readonly ticks: number,
    private readonly tick: () => number,
  ) {}

  private note({ layout }: AgentPositions): void {
    const { group, paths } = this;
    const tick = this.tick();
    if (tick === this.noted) return;
    this.paths = new Map();
    for (const agent of group.size > MOST_MARKS ? [] : group.members()) {
      // Where it went in ticks that were not played is not known.
      const path = (tick === this.noted + 1 && paths.get(agent.id)) || [];
      if (path.push(layout.positionOf(agent)) > this.ticks + 1) path.shift();
      this.paths.set(agent.id, path);
    }
    this.noted = tick;
  }

  markLayers(agentPositions: AgentPositions, color: string): MarkLayer[] {
    const bands = FADING.map((opacity, band) => {
      const [newest, oldest] = [band, band + 1].map((it) => Math.ceil((it * this.ticks) / FADING.length));
      return strokes(
        agentPositions.view,
        () => ({ color, width: 1.1, opacity }),
        () => {
          this.note(agentPositions);
          const lines = new LineSegments(agentPositions.view);
          for (const path of this.paths.values())
            for (let i = Math.max(1, path.length - oldest); i < path.length - newest; i++)
              lines.add(path[i - 1], path[i]);
          return lines;
        },
      );
    });
    bands[0].follow = () => this.note(agentPositions);
    return bands;
  }
}
