// The cells of a layer that count, where those are not all: the ones that agents can stand in.
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import type { Cell } from "../../geo/place.js";
import type { Spans } from "../../space/tiling/tile-partition.js";
import { OPEN } from "../../space/boundary.js";
import { topologyOf } from "../../space/topology.js";

export class StudyArea {
  private madeInner: Uint8Array | undefined = undefined;

  /** `mask` is 1 for each cell inside, and else 0. `open` leaves out those whose centres no agent can go to. */
  constructor(
    private readonly cells: CellGeometry,
    readonly mask: Uint8Array,
    readonly open: Uint8Array,
  ) {}

  /** 1 for each square cell that is inside, with all eight around it, and is not on the rim. */
  get inner(): Uint8Array {
    const { mask } = this;
    const { width } = this.cells;
    const three = (cell: Cell): number => mask[cell - 1] & mask[cell] & mask[cell + 1];
    return (this.madeInner ??= mask.map((_, cell) =>
      (cell + 1) % width < 2 ? 0 : three(cell - width) & three(cell) & three(cell + width),
    ));
  }

  /** Those parts of the spans that are inside. */
  clip(spans: Spans): Spans {
    const inside = [];
    for (let i = 0; i < spans.length; i += 2) {
      const part = this.mask.subarray(0, spans[i + 1]);
      for (let first = part.indexOf(1, spans[i]); first >= 0;) {
        const end = part.indexOf(0, first);
        inside.push(first, end < 0 ? part.length : end);
        first = end < 0 ? -1 : part.indexOf(1, end);
      }
    }
    return inside;
  }

  /** A copy, with no data outside. */
  masked(values: Float64Array): Float64Array {
    return values.map((value, cell) => (this.mask[cell] ? value : NaN));
  }
}

const areas = new WeakMap<CellGeometry, StudyArea>();

/** Undefined unless the cells are those of a space with closed cells. */
export function studyAreaOf(cells: CellGeometry): StudyArea | undefined {
  const { boundary, usesCutCells } = topologyOf.get(cells) ?? {};
  if (boundary && !areas.has(cells)) {
    const open = boundary.mask.map((flags) => flags & OPEN);
    areas.set(cells, new StudyArea(cells, usesCutCells ? boundary.cellsWithGround() : open, open));
  }
  return areas.get(cells);
}
