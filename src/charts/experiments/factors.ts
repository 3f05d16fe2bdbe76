// The values of a param, as things to sort runs by.
import { labelOf } from "../colors/color-scale.js";
import { roundStep, tidy } from "../spec/numbers.js";

export interface ParamFactor {
  readonly name: string;
  readonly labels: readonly string[];
  /** For each label, if all are numbers. They rise. */
  readonly numbers?: readonly number[];
  /** If each label is a range, the ends of them all. */
  readonly edges?: readonly number[];
  /** Each case's label, by number. */
  readonly codes: readonly number[];
}

/** Numbers are sorted, and other values stay in the order in which they were run. */
export function factorOf(name: string, column: readonly unknown[]): ParamFactor {
  const keys = column.map((it) => (it instanceof Date ? labelOf(it) : typeof it === "bigint" ? Number(it) : it));
  const values = [...new Set(keys)];
  const numbers = values.every(Number.isFinite) ? (values as number[]).sort((a, b) => a - b) : undefined;
  const texts = values.map((it) => clipped(labelOf(typeof it === "number" ? tidy(it, 6) : it)));
  const labels = new Set(texts).size < texts.length ? texts.map((text, i) => `${text} (${i + 1})`) : texts;
  const codes = new Map(values.map((value, i) => [value, i]));
  return { name, labels, numbers, codes: keys.map((key) => codes.get(key)!) };
}

const clipped = (text: string): string => (text.length > 40 ? `${text.slice(0, 39)}…` : text);

/** Numbers with more than `most` values, in that many even ranges. */
export function binned(factor: ParamFactor, most: number): ParamFactor {
  const { name, numbers, codes } = factor;
  if (!numbers || numbers.length <= most) return factor;
  // Round edges would reach far past the values, and leave the outer ranges nearly empty.
  const unit = roundStep((numbers.at(-1)! - numbers[0]) / most / 50);
  const [low, high] = [Math.floor(numbers[0] / unit + 1e-9), Math.ceil(numbers.at(-1)! / unit - 1e-9)];
  const edges = Array.from({ length: most + 1 }, (_, i) =>
    tidy(Math.round(low + (i * (high - low)) / most) * unit, 14),
  );
  const ranges = numbers.map((value) => edges.slice(1, -1).filter((edge) => edge <= value).length);
  return {
    name,
    edges,
    labels: edges.slice(1).map((end, i) => `${edges[i]} to ${i < most - 1 ? "under " : ""}${end}`),
    numbers: edges.slice(1).map((end, i) => tidy((edges[i] + end) / 2, 14)),
    codes: codes.map((code) => ranges[code]),
  };
}

/** In rising order of their keys. */
export function groupedBy<T>(items: Iterable<T>, keyOf: (item: T) => number): [key: number, items: T[]][] {
  const groups = new Map<number, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

/** The items of each combination of the factors, in the order of their labels. */
export function groupsOf<T>(
  items: readonly T[],
  factors: readonly ParamFactor[],
  caseOf = (it: T) => it as number,
): T[][] {
  return factors.reduce(
    (groups, { codes }) =>
      groups.flatMap((group) => groupedBy(group, (item) => codes[caseOf(item)]).map(([, own]) => own)),
    [[...items]],
  );
}

/** As in "rate = 0.1". */
export function settingOf({ name, labels, codes }: ParamFactor, of: number): string {
  return `${name} = ${labels[codes[of]]}`;
}
