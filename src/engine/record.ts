import { createRequire } from "node:module";
import { supervisor } from "../base/interrupt.js";
import type { Plan } from "./plan.js";

/** What made a result, so that others can check it. */
export interface RunRecord {
  /** The version of this record's format. */
  readonly format: 1;
  readonly kind: "run" | "sweep" | "sensitivity" | "calibration";
  readonly title: string;
  readonly seed: number;
  /** As JSON. A function, a raster or the like is named, and counts in `model`. */
  readonly params: Record<string, unknown>;
  /** Of a run: how many it has taken. Of an experiment: the most for each of its `runs`. */
  readonly ticks: number | null;
  readonly runs: number;
  /** Of a run's state, or of an experiment's table. */
  readonly digest: string;
  /** A SHA-256 of the model's code, with the helpers, constants and data that it uses. */
  readonly model: string;
  /** The SHA-256 of each input file. */
  readonly files: Record<string, string>;
  readonly versions: { readonly biotope: string; readonly node: string };
  /** Where the model calls `Math.random` or reads the time, so that it may not repeat. */
  readonly impurities: string[];
}

/** All that a record needs. Nothing is hashed until someone asks. */
export interface Provenance extends Pick<RunRecord, "kind" | "seed" | "ticks" | "runs" | "digest"> {
  readonly plan: Plan;
  readonly params: Record<string, unknown>;
  readonly paths: ReadonlySet<string>;
  readonly startedAt: number;
}

export const PROVENANCE: unique symbol = Symbol("provenance");
const results = new WeakMap<object, Provenance>();

export function withProvenance<T extends object>(result: T, provenance: Provenance): T {
  results.set(result, provenance);
  supervisor()?.witness?.(result, () => recordFrom(provenance));
  return result;
}

export function versions(): RunRecord["versions"] {
  return { biotope: createRequire(import.meta.url)("../../package.json").version, node: process.versions.node };
}

/** Of a simulation as it is now, of the result of a model's `run`, or of the table that an experiment gave. */
export async function recordOf(result: object): Promise<RunRecord> {
  const provenance = results.get(result) ?? (result as { [PROVENANCE]?: Provenance } | undefined)?.[PROVENANCE];
  if (!provenance)
    throw new Error(
      "recordOf() takes a simulation, the result of run(), or an experiment's own table, and not one derived from it.",
    );
  return recordFrom(provenance);
}

async function recordFrom({
  plan,
  params,
  paths,
  startedAt,
  kind,
  seed,
  ticks,
  runs,
  digest,
}: Provenance): Promise<RunRecord> {
  const [{ survey }, { hashesOf }] = await Promise.all([import("./code/parcel.js"), import("./inputs.js")]);
  const opaque = Object.entries(params).filter(([, value]) => !isPlain(value));
  const { whole } = await survey(
    plan,
    opaque
      .filter(([name, value]) => value !== plan.params[name])
      .map(([name, value]) => [`the param "${name}"`, value]),
  );
  const named = (value: unknown): unknown =>
    isPlain(value) ? value : `(${(value as { name?: string })?.name || String(value).slice(0, 40)})`;
  return {
    format: 1,
    kind,
    title: plan.title,
    seed,
    params: Object.fromEntries(Object.entries(params).map(([name, value]) => [name, named(value)])),
    ticks,
    runs,
    digest,
    model: whole.hash,
    files: { ...(await hashesOf(whole.layers)), ...(await hashesOf(paths, startedAt)) },
    versions: versions(),
    impurities: whole.impurities,
  };
}

/** Small, and the same in JSON. */
function isPlain(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null)
    return typeof value === "number" ? Number.isFinite(value) : value === null || /string|boolean/.test(typeof value);
  if (depth === 2 || !(Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)) return false;
  const items = Object.values(value);
  return items.length <= 100 && items.every((item) => isPlain(item, depth + 1));
}
