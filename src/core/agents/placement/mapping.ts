// The mappings that say where agents start, as plans.
import type { ColumnTable } from "arquero";
import { checkChoice, checkOptions, checkWhole, mustBe } from "../../util/errors.js";
import { checkSurplus } from "../../util/surplus.js";
import { type Cell, type Place, type Position, toPosition } from "../../geo/place.js";
import { type Raster, RasterLayer } from "../../layers/raster/raster.js";
import type { Vector } from "../../layers/vector/vector.js";
import { FILE_OPTIONS, type FileOptions } from "../../layers/vector/file-options.js";

/** How many agents each cell gets: your own `countAt`, or a plan made by `uniform`, `weighted`, `at`, `inside`, `rows` or `census`. */
export type Mapping = { countAt(cell: Cell): number } | { readonly kind: "mapping" };

/** A path can be given to `place` and `arrivals`, which read it when the model starts. */
export type RowSource = string | Vector<unknown> | ColumnTable | readonly object[];

/** How rows or features become agents. */
export interface RowOptions extends FileOptions {
  /** The column for a field, where it has another name; null to leave a field at its default. */
  columns?: Record<string, string | null>;
  /** The columns of x and y, or one of WKT, where they have other names than the usual; false for none. */
  position?: readonly [x: string, y: string] | string | false;
  /** Leave out the rows that are on no-data, outside the space or without a position. By default each is an error. */
  skipOutside?: boolean;
}

export interface Placement {
  /** A cell for each agent. */
  readonly cells: Int32Array;
  /** Where they stand, if the mapping gave positions. */
  readonly xs?: ArrayLike<number>;
  readonly ys?: ArrayLike<number>;
  /** Gives the nth agent the values of its fields. */
  fill?(agent: Record<string, unknown>, nth: number): void;
}

export type MappingPlan = { readonly kind: "mapping" } & PlacingRule;

type PlacingRule =
  | { readonly by: "uniform"; readonly count: number; readonly maxPerCell: number }
  | { readonly by: "weighted"; readonly count: number; readonly source: unknown; readonly options: RowOptions }
  | { readonly by: "at"; readonly count: number; readonly place: Cell | Position }
  | { readonly by: "inside"; readonly count: number; readonly source: unknown; readonly options: RowOptions }
  | { readonly by: "rows"; readonly count?: number; readonly source: unknown; readonly options: RowOptions }
  | {
      readonly by: "census";
      readonly column?: string;
      readonly per: number;
      readonly source: unknown;
      readonly options: RowOptions;
    }
  | { readonly by: "placed"; readonly placement: Placement };

/** More than the memory of one machine holds. */
const MAX_AGENTS = 200_000_000;

export function checkCount(what: string, count: number): number {
  if (checkWhole(what, count) > MAX_AGENTS) throw mustBe(what, `at most ${MAX_AGENTS}`, count);
  return count;
}

export function checkRowOptions(method: string, options: RowOptions, more: readonly string[] = []): RowOptions {
  checkOptions(method, options, ["columns", "position", "skipOutside", ...FILE_OPTIONS, ...more]);
  checkChoice("skipOutside", options.skipOutside ?? false, [true, false]);
  const { columns = {} } = options;
  if (
    typeof columns !== "object" ||
    !columns ||
    Array.isArray(columns) ||
    !Object.values(columns).every((it) => it === null || typeof it === "string")
  )
    throw mustBe("`columns`", `a column's name for each field, such as { energy: "InitEnergy" }`, columns);
  return { ...options, columns: { ...columns } };
}

const planned = (plan: PlacingRule): Mapping => ({ kind: "mapping", ...plan });

/** Exactly `count` agents, each on a random cell with room or, on streets, evenly by length. Too many are an error. */
export function uniform(count: number, options: { maxPerCell?: number } = {}): Mapping {
  checkOptions("uniform", options, ["maxPerCell"]);
  const { maxPerCell = Infinity } = options;
  if (maxPerCell !== Infinity) checkWhole("maxPerCell", maxPerCell, 1);
  return planned({ by: "uniform", count: checkCount("The count of uniform", count), maxPerCell });
}

/** Exactly `count` agents, each on a cell drawn in proportion to its weight. No-data weighs nothing. */
export function weighted(count: number, weights: Raster | string, options: { crs?: string } = {}): Mapping {
  checkOptions("weighted", options, ["crs"]);
  if (typeof weights !== "string" && !(weights instanceof RasterLayer))
    throw mustBe("The weights of weighted", "a raster or its path", weights);
  return planned({ by: "weighted", count: checkCount("The count of weighted", count), source: weights, options });
}

/** `count` agents on one cell or position. */
export function at(place: Place, count = 1, ...surplus: never[]): Mapping {
  checkSurplus("at([x, y], count)", surplus[0]);
  const fixed = typeof place === "number" ? place : ([...toPosition(place, undefined)] as unknown as Position);
  return planned({ by: "at", count: checkCount("The count of at", count), place: fixed });
}

/** Exactly `count` agents, spread evenly over the area of a vector, of one feature or of several; or along lines. */
export function inside(count: number, features: object | string, options: FileOptions = {}): Mapping {
  checkOptions("inside", options, FILE_OPTIONS);
  return planned({ by: "inside", count: checkCount("The count of inside", count), source: features, options });
}

/**
 * An agent for each row or feature, at its own position or else at a random one. Columns fill the fields of their names.
 * With `count`, the rows go round until there are so many.
 */
export function rows(source: RowSource, options: RowOptions & { count?: number } = {}): Mapping {
  const { count, ...rest } = checkRowOptions("rows", options, ["count"]) as typeof options;
  if (count !== undefined) checkCount("The count of rows", count);
  return planned({ by: "rows", count, source, options: rest });
}

/**
 * As many agents as a raster counts over the space, or as the `column` of each zone does, in exactly the right total.
 * One agent stands for `per` of what is counted. A zone's other columns fill fields, as in `rows`.
 */
export function census(
  source: Raster | RowSource,
  options: RowOptions & { column?: string; per?: number } = {},
): Mapping {
  const { column, per = 1, ...rest } = checkRowOptions("census", options, ["column", "per"]) as typeof options;
  if (!(Number.isFinite(per) && per > 0)) throw mustBe("The `per` of census", "a number above 0", per);
  return planned({ by: "census", column, per, source, options: rest });
}
