// Lines that agents leave for good.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import type { Position } from "../../../core/geo/place.js";
import type { Coloring } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { AgentPositions } from "../layout/agent-positions.js";
import { LineSegments } from "../marks/strokes.js";
import { BitmapPainter } from "../pictures/painter.js";
import { type Bitmap, Picture } from "../pictures/picture.js";

/** So many of the latest steps are kept, to paint a new drawing with. One that is under way loses none. */
const MOST_STEPS = 1_000_000;

/** The steps of one tick: x0, y0, x1, y1 for each, and the value that colours it. */
interface PenSteps {
  readonly number: number;
  readonly ends: number[];
  readonly values: unknown[];
}

/** What a group's agents have drawn. It belongs to the chart and not to a drawing, so it outlasts a `play`. */
export class Pen {
  private positions = new Map<number, Position>();
  private noted = NaN;
  private readonly ticks: PenSteps[] = [];
  private steps = 0;

  /** `downField` says whose pen is down. Default: everyone's. */
  constructor(
    private readonly group: AgentSet,
    private readonly downField: string | undefined,
    private readonly tick: () => number,
  ) {}

  private note({ layout }: AgentPositions, field: string | undefined): void {
    const { positions, ticks, downField } = this;
    const tick = this.tick();
    if (tick === this.noted) return;
    const steps: PenSteps = { number: (ticks.at(-1)?.number ?? 0) + 1, ends: [], values: [] };
    this.positions = new Map();
    for (const agent of this.group.members()) {
      // Where it went in ticks that were not played is not known.
      const [from, to] = [tick === this.noted + 1 && positions.get(agent.id), layout.positionOf(agent)];
      this.positions.set(agent.id, to);
      if (!from || (from[0] === to[0] && from[1] === to[1]) || (downField !== undefined && !agent[downField])) continue;
      steps.ends.push(from[0], from[1], to[0], to[1]);
      steps.values.push(field === undefined ? 0 : agent[field]);
    }
    this.noted = tick;
    if (steps.values.length > 0) ticks.push(steps);
    this.steps += steps.values.length;
    while (this.steps > MOST_STEPS && ticks.length > 1) this.steps -= ticks.shift()!.values.length;
  }

  markLayer(agentPositions: AgentPositions, { field, colorScale }: Coloring): MarkLayer<Bitmap> {
    const { view } = agentPositions;
    const painter = new BitmapPainter(view);
    let painted = 0;
    const follow = (): void => {
      this.note(agentPositions, field);
      const first = this.ticks.findLastIndex(({ number }) => number <= painted) + 1;
      for (const { number, ends, values } of this.ticks.slice(first)) {
        colorScale.column(values).forEach((value, i) => {
          const lines = new LineSegments(view);
          lines.add(ends.slice(4 * i, 4 * i + 2), ends.slice(4 * i + 2, 4 * i + 4));
          for (let at = 0, it = lines.ends; at < it.length; at += 4)
            painter.line(it[at], it[at + 1], it[at + 2], it[at + 3], colorScale.code(value));
        });
        painted = number;
      }
    };
    const sample = (): Bitmap => (follow(), { ...painter.bitmap, values: painter.bitmap.values.slice() });
    const picture = new Picture(view, colorScale, sample);
    // The agents have the legend.
    return { follow, sample, draw: (keyframes, context) => [picture.image(keyframes, context)] };
  }
}
