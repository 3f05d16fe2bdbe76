// The weights and fields of one kind's links, by row. Row 0 has the defaults, and serves all links that keep to them.
import type { LinksPlan } from "../core/engine/plan/plan.js";
import { mustBe, unknownName } from "../core/util/errors.js";
import { checkMemory } from "../core/util/memory.js";
import { notPlain, type PlainValue } from "../core/agents/fields/plain-value.js";
import { FEWER } from "./slot-lists.js";

export type LinkFields = Record<string, PlainValue>;

/** New values for a link, with the old ones that they may have been worked out from. An assignment `makes` no link. */
export type LinkEdit = [values: LinkFields, makes: boolean, read: [field: string, before: PlainValue | undefined][]];

export const UNWEIGHTED: LinkFields = { weight: 1 };
/** Memory is checked each time that so many more rows are in use. */
const CHECKED_EVERY = 2 ** 16;

export class LinkValues {
  /** The weight first. */
  readonly columns: ReadonlyMap<string, PlainValue[]>;
  private readonly spare: number[] = [];
  private length = 1;

  constructor(
    private readonly name: string,
    fields: LinksPlan["fields"],
  ) {
    this.columns = new Map(Object.entries({ ...UNWEIGHTED, ...fields }).map(([field, value]) => [field, [value]]));
  }

  /** What a user gave for a link, which is a weight or some fields. */
  check(given: unknown): LinkFields {
    if (given === undefined) return UNWEIGHTED;
    if (typeof given === "number" || Object.prototype.toString.call(given) !== "[object Object]")
      return { weight: checkWeight(given) };
    const checked: LinkFields = {};
    for (const [field, value] of Object.entries(given as LinkFields)) {
      const column = this.columns.get(field);
      if (!column) throw unknownName(`field of a link of "${this.name}"`, field, [...this.columns.keys()]);
      if (field === "weight") checkWeight(value);
      else if (typeof value !== typeof column[0])
        throw notPlain(`The field "${field}" of a link of "${this.name}"`, typeof column[0], value);
      checked[field] = value;
    }
    return checked;
  }

  read(row: number): LinkFields {
    const values: LinkFields = {};
    for (const [field, column] of this.columns) values[field] = column[row];
    return values;
  }

  /** Of what `read` gave. A link may have a row of its own for them, or not. */
  areDefaults(values: unknown): boolean {
    if (typeof values !== "object") return false;
    for (const [field, column] of this.columns) if (!Object.is((values as LinkFields)[field], column[0])) return false;
    return true;
  }

  /** Gives the link's row from now on. */
  write(row: number, values: LinkFields): number {
    if (row === 0 && values === UNWEIGHTED) return 0;
    for (const field in values) {
      const column = this.columns.get(field)!;
      if (Object.is(column[row], values[field])) continue;
      row ||= this.newRow();
      column[row] = values[field];
    }
    return row;
  }

  release(row: number): void {
    if (row > 0) this.spare.push(row);
  }

  private newRow(): number {
    const row = this.spare.pop() ?? this.length++;
    if (row % CHECKED_EVERY === 0)
      checkMemory(`Adding to the links of "${this.name}"`, { heap: 12 * row * this.columns.size }, FEWER);
    for (const column of this.columns.values()) column[row] = column[0];
    return row;
  }
}

function checkWeight(weight: unknown): number {
  if (!Number.isFinite(weight)) throw mustBe("A link's weight", "a finite number", weight);
  return weight as number;
}
