// The crowds that stand round points, since not all can stand on one.
import type { Walker } from "./walker.js";

/** The share of the ground that bodies cover where people stand at ease. */
const COVER = 0.3;

const keyOf = ({ end }: Walker): number => end!.x + Math.PI * 1e4 * end!.y;

export class Gatherings {
  /** By point: the sum of the squares of the radii of those who are there. */
  private readonly areas = new Map<number, number>();

  clear(): void {
    if (this.areas.size > 0) this.areas.clear();
  }

  add(walker: Walker): void {
    if (!walker.end?.isPoint) return;
    this.areas.set(keyOf(walker), (this.areas.get(keyOf(walker)) ?? 0) + walker.radius * walker.radius);
  }

  /** Of the circle that those at a walker's point would fill, without itself. */
  radiusFor(walker: Walker): number {
    const own = walker.hasArrived ? walker.radius * walker.radius : 0;
    return Math.sqrt(Math.max(0, (this.areas.get(keyOf(walker)) ?? 0) - own) / COVER);
  }
}
