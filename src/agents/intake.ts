import { deepCopy } from "../base/copy.js";
import { quoted, unknownName } from "../base/errors.js";
import type { Records } from "../layers/records.js";
import type { Streams } from "../random/random.js";
import type { Fields } from "./agent.js";
import type { Herd } from "./breed.js";
import { amountsIn, type ColumnChoices, fieldsFrom, findName } from "./columns.js";
import { checkCount } from "./mapping.js";
import { drawUniform, type Placement } from "./placement.js";
import { Sites, Spots } from "./sites.js";

export interface IntakeOptions {
  readonly columns?: ColumnChoices;
  readonly skipOutside?: boolean;
}

/** The rows of a table or the features of a vector, ready to become agents of one breed. */
export class Intake {
  readonly values: Fields[];
  private readonly sites: Sites | undefined;

  constructor(
    private readonly records: Records,
    private readonly breed: Herd,
    private readonly options: IntakeOptions,
  ) {
    this.values = fieldsFrom(records, breed, options.columns);
    this.sites = breed.population.hasSpace ? sitesOf(records, breed) : undefined;
  }

  /** Whether the rows give the agents anything at all. */
  get isUsed(): boolean {
    return this.sites !== undefined || this.values.every((values) => Object.keys(values).length > 0);
  }

  /** An agent for each entry of `rows`: at its row's own position or, if `scattered`, anywhere in its geometry. */
  place(rows: Iterable<number>, scattered: boolean): Placement {
    const { space, random, size } = this.breed.population;
    const { sites, options } = this;
    const valuesOf = (row: number): Fields => deepCopy(this.values[row]);
    if (!sites) {
      const values = Array.from(rows, valuesOf);
      const cells = drawUniform(values.length, Infinity, space.room, random, size);
      // They come sorted, which would put the file's first rows in the south.
      random.permute(cells, 0, cells.length);
      return { cells, values };
    }
    const [spots, values] = [new Spots(space), [] as Fields[]];
    for (const row of rows) {
      const fault = sites.place(row, spots, scattered ? random : undefined);
      if (!fault) values.push(valuesOf(row));
      else if (fault === "full" || !options.skipOutside)
        throw sites.refusal(row, fault, ", or leave such rows out with { skipOutside: true }");
    }
    return { cells: Int32Array.from(spots.cells), xs: spots.xs, ys: spots.ys, values };
  }

  /** The rows go round until there are `count`. */
  placeEach(given: number | undefined): Placement {
    const { name, length, columns } = this.records;
    const count = given ?? length;
    if (length === 0 && count > 0) throw new Error(`"${name}" has no rows to make ${count} agents of.`);
    if (!this.isUsed && this.breed.species.fields.length > 0)
      throw new Error(
        `No column of "${name}" (${quoted(columns)}) is a position or a field of "${this.breed.name}" ` +
          `(${quoted(this.breed.species.fields)}). Say which is which with the \`columns\` option.`,
      );
    const rows = [...this.values.keys()];
    const isInside = (row: number): boolean => this.sites?.place(row, new Spots(this.breed.space)) !== "outside";
    const kept = this.options.skipOutside && given !== undefined ? rows.filter(isInside) : rows;
    return this.place(
      Array.from({ length: kept.length && count }, (_, i) => kept[i % kept.length]),
      false,
    );
  }

  /** As many for each row as its `column` says, over `per`. */
  placeCounted(wanted: string, per: number): Placement {
    const { records } = this;
    const column = findName(records.columns, wanted);
    if (!column) throw unknownName(`column of "${records.name}"`, wanted, records.columns);
    const counts = apportion(amountsIn(records, column, {}), per, this.breed.population.random);
    return this.place(repeated(counts.entries()), true);
  }
}

export function sitesOf({ vector, name, where }: Records, { space }: Herd): Sites | undefined {
  const geometries = vector?.featuresIn(space.frame.projection).map(({ geometry }) => geometry);
  return geometries && new Sites(geometries, space, (row) => `In "${name}", ${where(row)}`);
}

export function* repeated(counts: Iterable<[row: number, count: number]>): Iterable<number> {
  for (const [row, count] of counts) for (let i = 0; i < count; i++) yield row;
}

/** Whole numbers that sum to the rounded total. Each is its amount rounded up or down, and is right on average. */
export function apportion(amounts: ArrayLike<number>, per: number, random: Streams): Int32Array {
  let sum = 0;
  for (let i = 0; i < amounts.length; i++) sum += amounts[i];
  const total = checkCount("The number of agents", Math.round(sum / per));
  const counts = new Int32Array(amounts.length);
  // Kept off 0 and 1, so that rounding cannot move an agent between amounts that are whole already.
  const offset = 1e-6 + (1 - 2e-6) * random.unit();
  for (let i = 0, running = 0, given = 0; given < total; i++) {
    running += amounts[i];
    given += counts[i] = Math.floor((running / sum) * total + offset) - given;
  }
  return counts;
}
