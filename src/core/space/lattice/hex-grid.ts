// A grid of hexagons.
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import { type HexGeometry, hexSteps } from "../../geo/cells/hexagons.js";
import type { Cell, Position } from "../../geo/place.js";
import { RIM } from "../../geo/crs/metric.js";
import { Grid, type Line } from "./grid.js";
import { STEP_TRIES, type RandomStepper } from "../base-space.js";
import type { LatticeOptions } from "./lattice.js";
import type { RangeImpl } from "../range.js";

/** Every range of cells is the same here, and goes by the name of the diamond. */
export class HexGrid extends Grid {
  declare readonly cellGeometry: HexGeometry;
  override readonly kind = "hexGrid";

  constructor(cellGeometry: LatticeGeometry, options: LatticeOptions) {
    const [x, y] = [cellGeometry.layout.ux / 2, cellGeometry.layout.vy / 3];
    // prettier-ignore
    const outline: Position[] = [[0, 2 * y], [x, y], [x, -y], [0, -2 * y], [-x, -y], [-x, y]];
    super(cellGeometry, { ...options, adjacency: 4 }, { outline, rowsApart: 2 });
  }

  override fit(range: RangeImpl): RangeImpl {
    return range.shape === "moore" ? range.as("vonNeumann") : super.fit(range);
  }

  protected override inSteps(from: Cell, to: Cell, range: RangeImpl): boolean {
    const row = (to / this.cellGeometry.width) | 0;
    return hexSteps(this.cellGeometry.offsetTo(from, to - row * this.cellGeometry.width, row)) <= range.radius;
  }

  protected override fitsInside(slot: number, inner: RangeImpl, outer: RangeImpl): boolean {
    const [side] = this.cellGeometry.sides(this.x(slot), this.y(slot));
    if (outer.shape === "circle") return inner.radius * side <= outer.radius * RIM;
    // The nearest cell of a ring is in the middle of a side.
    const ring = outer.radius + 1;
    return inner.radius * RIM < side * Math.sqrt(0.75 * ring * ring + (ring % 2) / 4);
  }

  protected override beside(cell: Cell): Cell[] {
    return this.cellGeometry.neighbours(cell).filter((other) => this.occupancy.isOpen(other));
  }

  protected override steps(moves: RangeImpl | undefined): RandomStepper | undefined {
    const { cellGeometry, occupancy } = this;
    const step: RandomStepper["step"] = (from, random) => {
      for (let tries = STEP_TRIES; tries > 0; tries--) {
        const cell = cellGeometry.beside(from, random.below(6));
        if (cell >= 0 && occupancy.takes(cell)) return cell;
      }
      return -1;
    };
    return super.steps(moves) && { step };
  }

  protected override lineTo(slot: number, goal: Position, side: number): Line {
    const { cellGeometry } = this;
    const [column, row] = cellGeometry.nearest(goal[0], goal[1]);
    const fromRow = (this.slots.cell[slot] / cellGeometry.width) | 0;
    const fromColumn = this.slots.cell[slot] - fromRow * cellGeometry.width;
    const offset: Position = [column - fromColumn + ((row & 1) - (fromRow & 1)) / 2, row - fromRow];
    const steps = hexSteps(offset);
    const { ux, vy } = cellGeometry.layout;
    // A hair to one side, since the line may run along a border.
    const hair = 1e-6 * side;
    const x = this.x(slot) + hair * ux;
    const y = this.y(slot) + 2 * hair * vy;
    const cellAfter = (step: number): Cell =>
      cellGeometry.cellAt(x + (offset[0] * ux * step) / steps, y + (offset[1] * vy * step) / steps);
    return { steps, cellAfter };
  }
}
