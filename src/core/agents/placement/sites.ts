// Places for agents at or inside geometries.
import type { Geometry } from "geojson";
import { hypot } from "../../util/portable/math.js";
import { grown, integers } from "../../util/arrays.js";
import { LargeMap } from "../../util/maps.js";
import { partsOf } from "../../geo/geometry/parts.js";
import { type Cell, type Position, showBox, showPosition } from "../../geo/place.js";
import { type Scatter, scatterIn } from "../../geo/geometry/random-points.js";
import { ShapeIndex } from "../../geo/geometry/shape-index.js";
import type { Streams } from "../../random/random.js";
import type { BaseSpace } from "../../space/base-space.js";
import { pointInside } from "../../geo/geometry/point-inside.js";
import { Spot } from "../../space/index/slots.js";
import type { Placement } from "./mapping.js";

/** Random points tried in a geometry before its cells are listed. */
const TRIES = 100;
const NONE: Float64Array = new Float64Array(0);
const HALF_WAY = { float: () => 0.5 };

/** Where each of a batch of agents will stand. */
export class StartPlaces {
  size = 0;
  private cells: Int32Array = integers(0);
  private xs = NONE;
  private ys = NONE;
  private readonly taken = new LargeMap<Cell, number>();

  constructor(private readonly space: BaseSpace) {}

  hasRoom(cell: Cell): boolean {
    return !this.space.occupancy.limited || this.space.occupancy.left(cell) > (this.taken.get(cell) ?? 0);
  }

  add({ cell, x, y }: Spot): void {
    if (this.space.occupancy.limited) this.taken.set(cell, (this.taken.get(cell) ?? 0) + 1);
    if (this.size === this.cells.length) {
      const length = 2 * this.size + 4;
      [this.cells, this.xs, this.ys] = [grown(this.cells, length), grown(this.xs, length), grown(this.ys, length)];
    }
    this.cells[this.size] = cell;
    this.xs[this.size] = x;
    this.ys[this.size++] = y;
  }

  get placement(): Placement {
    return { cells: this.cells.subarray(0, this.size), xs: this.xs, ys: this.ys };
  }
}

/** Geometries in a space's CRS, as places to put agents. */
export class Sites {
  private readonly scatters: (Scatter | undefined)[] = [];
  private readonly listed: Cell[][] = [];
  private index: ShapeIndex | undefined = undefined;
  private readonly spot = new Spot();

  /** `nameOf` names a geometry in errors. */
  constructor(
    private readonly geometries: readonly (Geometry | null)[],
    private readonly space: BaseSpace,
    private readonly nameOf: (site: number) => string,
  ) {}

  private scatterOf(site: number): Scatter | undefined {
    return (this.scatters[site] ??= scatterIn(this.geometries[site], this.space.cellGeometry.metric));
  }

  /** A point itself, half-way along a line, or well inside a polygon. With `random`, anywhere in it. */
  pointOf(site: number, random?: Streams): Position | undefined {
    const geometry = this.geometries[site];
    if (geometry?.type === "Point")
      return geometry.coordinates.length ? [geometry.coordinates[0], geometry.coordinates[1]] : undefined;
    if (random) return this.scatterOf(site)?.(random);
    const { polygons, lines } = partsOf(geometry);
    if (polygons.length > 0) return pointInside(polygons);
    return lines.length > 0 ? halfWay(lines) : this.scatterOf(site)?.(HALF_WAY);
  }

  /** Adds a spot at the site, or with `random` anywhere in it. Returns why it cannot, if it cannot. */
  place(site: number, spots: StartPlaces, random?: Streams): "outside" | "full" | undefined {
    const { space, spot } = this;
    const isArea = this.geometries[site]?.type !== "Point" && partsOf(this.geometries[site]).polygons.length > 0;
    const drawn = random !== undefined && this.geometries[site]?.type !== "Point";
    let fault: "outside" | "full" = "outside";
    let fallback: Position | undefined;
    for (let tries = this.listed[site]?.length > 0 ? 0 : drawn ? TRIES : 1; tries > 0; tries--) {
      const point = this.pointOf(site, random);
      if (!point) return fault;
      space.aimAtPoint(point[0], point[1], spot);
      if (!space.admits(spot)) continue;
      if (!spots.hasRoom(spot.cell)) fault = "full";
      // An agent that sits on a cell's centre should be inside too, wherever the area has such a cell.
      else if (space.exact || !drawn || !isArea || this.holds(site, spot.x, spot.y)) return void spots.add(spot);
      else fallback ??= point;
    }
    if (!random || !isArea) return fault;
    const cells = (this.listed[site] ??= this.cellsIn(site));
    const hasCells = cells.length > 0;
    while (cells.length > 0) {
      const rank = random.below(cells.length);
      space.aim(cells[rank], spot);
      if (spots.hasRoom(spot.cell)) return void spots.add(spot);
      cells[rank] = cells.at(-1)!;
      cells.pop();
    }
    // They may have room again for the next batch.
    if (hasCells) return (delete this.listed[site], "full");
    if (!fallback) return fault;
    space.aimAtPoint(fallback[0], fallback[1], spot);
    return void spots.add(spot);
  }

  private holds(site: number, x: number, y: number): boolean {
    return (this.index ??= new ShapeIndex(this.geometries))
      .holding(x, y, this.space.cellGeometry.metric)
      .includes(site);
  }

  private cellsIn(site: number): Cell[] {
    const { cellGeometry, occupancy } = this.space;
    const [west, south, east, north] = new ShapeIndex([this.geometries[site]]).box;
    const [x, y] = [(west + east) / 2, (south + north) / 2];
    const radius = 1.5 * Math.max(cellGeometry.distance(x, y, west, south), cellGeometry.distance(x, y, west, north));
    const cells: Cell[] = [];
    cellGeometry.eachCellNear(
      x,
      y,
      radius,
      (cell) =>
        occupancy.isOpen(cell) &&
        this.holds(site, cellGeometry.centreX(cell), cellGeometry.centreY(cell)) &&
        cells.push(cell),
    );
    return cells;
  }

  refusal(site: number, fault: "outside" | "full", remedy: string): Error {
    const point = this.pointOf(site);
    if (!point) return new Error(`${this.nameOf(site)} has no position. Give it one${remedy}.`);
    const where = `${this.nameOf(site)}, at ${showPosition(...point)},`;
    if (fault === "full")
      return new Error(`${where} has no room for its agents. Place fewer, or allow more in a cell.`);
    const { cellGeometry } = this.space;
    const why = cellGeometry.whyOutside?.(...point) ?? "";
    return new Error(
      `${where} is on no-data or outside the space, which runs from ${showBox(cellGeometry.box)}.${why} Check its CRS${remedy}.`,
    );
  }
}

/** Of the longest line. */
function halfWay(lines: number[][][]): Position {
  const lengthsOf = (line: number[][]): number[] =>
    line.slice(1).map(([x, y], i) => hypot(x - line[i][0], y - line[i][1]));
  const total = (line: number[][]): number => lengthsOf(line).reduce((sum, length) => sum + length, 0);
  const line = lines.reduce((longest, other) => (total(other) > total(longest) ? other : longest));
  let left = total(line) / 2;
  for (const [i, length] of lengthsOf(line).entries()) {
    const along = (axis: number): number => line[i][axis] + (line[i + 1][axis] - line[i][axis]) * (left / length || 0);
    if (left <= length) return [along(0), along(1)];
    left -= length;
  }
  return [line[0][0], line[0][1]];
}
