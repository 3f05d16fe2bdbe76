// Agents from the rows of a table or the features of a vector.
import { integers } from "../../util/arrays.js";
import { deepCopy } from "../../util/values/copy.js";
import { quoted, unknownName } from "../../util/errors.js";
import { LON_LAT } from "../../geo/crs/projection.js";
import { reprojection } from "../../geo/geometry/transform.js";
import { located } from "../../layers/vector/located.js";
import type { Records } from "../../layers/vector/records.js";
import { Streams } from "../../random/random.js";
import type { BreedContext } from "../agent-store.js";
import { amountsIn, type FieldColumn, fieldsFrom, findName } from "./columns.js";
import { checkRoomFor } from "../lifecycle/memory-use.js";
import type { Placement, RowOptions } from "./mapping.js";
import { apportion, placeUniform, repeated } from "./draws.js";
import { Sites, StartPlaces } from "./sites.js";

export class AgentRows {
  private readonly fields: FieldColumn[];
  private readonly sites: Sites | undefined;

  constructor(
    private readonly records: Records,
    private readonly breed: BreedContext,
    private readonly options: RowOptions,
  ) {
    this.fields = fieldsFrom(records, breed, options.columns, breed.agentStore.timeZone);
    this.sites = breed.agentStore.hasSpace ? sitesOf(positioned(records, breed, options), breed) : undefined;
  }

  /** Whether the rows give the agents anything at all. */
  get isUsed(): boolean {
    return this.sites !== undefined || this.fields.length > 0 || this.records.length === 0;
  }

  /** An agent for each entry of `rows`: at its row's own position or, if `scattered`, anywhere in its geometry. */
  place(rows: Int32Array, scattered: boolean): Placement {
    const { space, random, policy } = this.breed.agentStore;
    const { sites, options } = this;
    if (!policy) checkRoomFor(this.breed, rows.length);
    if (!sites) {
      const placement = placeUniform(rows.length, Infinity, this.breed.agentStore);
      // Cells come sorted, which would put the file's first rows in the south.
      if (!placement.xs) random.permute(placement.cells, 0, rows.length);
      return { ...placement, fill: this.fillFrom(rows) };
    }
    const [spots, placed] = [new StartPlaces(space), integers(rows.length)];
    for (const row of rows) {
      const fault = sites.place(row, spots, scattered ? random : undefined);
      if (!fault) placed[spots.size - 1] = row;
      else if (fault === "full" || !options.skipOutside) throw this.refusal(row, fault);
    }
    return { ...spots.placement, fill: this.fillFrom(placed) };
  }

  private fillFrom(rows: Int32Array): Placement["fill"] {
    const { fields } = this;
    return (agent, nth) => {
      for (const { 0: field, 1: values } of fields)
        if (values[rows[nth]] !== undefined) agent[field] = deepCopy(values[rows[nth]]);
    };
  }

  /** The rows go round until there are `count`. */
  placeEach(given: number | undefined): Placement {
    const { name, length, columns } = this.records;
    const count = given ?? length;
    if (length === 0 && count > 0) throw new Error(`"${name}" has no rows to make ${count} agents of.`);
    if (!this.isUsed && this.breed.schema.fields.length > 0)
      throw new Error(
        `No column of "${name}" (${quoted(columns)}) is a position or a field of "${this.breed.name}" ` +
          `(${quoted(this.breed.schema.fields)}). Say which is which with the \`columns\` option.`,
      );
    const rows = new Int32Array(length).map((_, row) => row);
    const kept = this.options.skipOutside ? rows.filter((row) => !this.isOutside(row)) : rows;
    if (kept.length === 0 && length > 0) throw this.sites!.refusal(0, "outside", ": every row is left out");
    return this.place(given === undefined ? kept : new Int32Array(given).map((_, i) => kept[i % kept.length]), false);
  }

  /** For rows that are placed later in a run: finds now whether any cannot be. */
  check(): void {
    const { sites, breed, options } = this;
    for (let row = 0; sites && !options.skipOutside && row < this.records.length; row++)
      if (sites.place(row, new StartPlaces(breed.space), new Streams(0)) === "outside")
        throw this.refusal(row, "outside");
  }

  /** It counts the rows, since to skip a few is not to skip half. */
  private refusal(row: number, fault: "outside" | "full"): Error {
    const { length } = this.records;
    const count = new Uint8Array(length).filter((_, row) => this.isOutside(row)).length;
    return this.sites!.refusal(
      row,
      fault,
      `, or leave such rows out (${count} of ${length}) with { skipOutside: true }`,
    );
  }

  private isOutside(row: number): boolean {
    return this.sites?.place(row, new StartPlaces(this.breed.space)) === "outside";
  }

  /** As many for each row as its `column` says, over `per`. */
  placeCounted(wanted: string, per: number): Placement {
    const { records } = this;
    const column = findName(records.columns, wanted);
    if (!column) throw unknownName(`column of "${records.name}"`, wanted, records.columns);
    const counts = apportion(amountsIn(records, column, {}), per, this.breed.agentStore.random);
    return this.place(repeated(counts), true);
  }
}

/** A table whose positions go unseen would be scattered at random, so columns that look like some must be accounted for. */
function positioned(records: Records, breed: BreedContext, { position, crs }: RowOptions): Records {
  const { name, columns } = records;
  const [isLon, isLat] = [/(^|[^a-z])(lon|long|lng|longitude)$/i, /(^|[^a-z])(lat|latitude)$/i];
  const spaced = (column: string): string => column.replace(/([a-z])([A-Z])/g, "$1 $2");
  if (position === false) return { ...records, vector: undefined };
  if (position !== undefined) {
    const given = [position].flat().map((wanted) => {
      const column = findName(columns, String(wanted));
      if (column === undefined) throw unknownName(`column of "${name}"`, wanted, columns);
      return column;
    });
    return located(
      records,
      crs,
      () => (isLon.test(spaced(given[0])) && crs === undefined ? LON_LAT : undefined),
      given,
    );
  }
  const isPlace = (column: string): boolean =>
    [isLon, isLat, /^(position|coordinates)$|(?<!destination)[^a-z]x$/i].some((it) => it.test(spaced(column))) &&
    !findName(breed.schema.fields, column);
  const unread = records.vector ? [] : columns.filter(isPlace);
  if (unread.length === 0) return records;
  throw new Error(
    `The positions in "${name}" may be in ${quoted(unread)}. Name their two columns with the \`position\` option, or make it false.`,
  );
}

export function sitesOf({ vector, name, where }: Records, { space }: BreedContext): Sites | undefined {
  if (!vector) return undefined;
  const { projection } = space.cellGeometry;
  const reproject = vector.projection !== projection && reprojection(vector.name, vector.projection, projection);
  const geometries = vector.raw.map(({ geometry }) => (reproject ? reproject(geometry) : geometry));
  return new Sites(geometries, space, (row) => `In "${name}", ${where(row)}`);
}
