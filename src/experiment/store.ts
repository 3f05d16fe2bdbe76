import { createHash } from "node:crypto";
import { appendFileSync, closeSync, createReadStream, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { hashesOf } from "../engine/inputs.js";
import { writing } from "../io/write.js";
import type { Outcome } from "./trial.js";

const FORMAT = 1;

interface Entry extends Outcome {
  readonly format: number;
  readonly key: string;
  /** Each path that the run read, with a hash of all that it leads to. */
  readonly inputs: [path: string, hash: string][];
}

/**
 * The finished runs of one model, a line of JSON each. Every worker appends its own as it finishes them, so one that is
 * killed loses only the run that it was on. A line that was cut short does not parse, and is passed over.
 */
export class Store {
  private readonly hashes = new Map<string, Promise<string>>();
  private handle: number | undefined = undefined;

  constructor(readonly path: string) {}

  open(): void {
    this.handle ??= writing(
      this.path,
      () => (mkdirSync(dirname(this.path), { recursive: true }), openSync(this.path, "a")),
    );
  }

  close(): void {
    if (this.handle !== undefined) closeSync(this.handle);
    this.handle = undefined;
  }

  private hashOf(path: string, readAt?: number): Promise<string> {
    const hash = async (): Promise<string> =>
      createHash("sha256")
        .update(JSON.stringify(await hashesOf([path], readAt)))
        .digest("hex")
        .slice(0, 32);
    return this.hashes.get(path) ?? this.hashes.set(path, hash()).get(path)!;
  }

  async put(
    key: string,
    outcome: Outcome,
    { paths, startedAt }: { paths: ReadonlySet<string>; startedAt: number },
  ): Promise<void> {
    const inputs: Entry["inputs"] = [];
    for (const path of paths) inputs.push([path, await this.hashOf(path, startedAt)]);
    const entry: Entry = { format: FORMAT, key, inputs, ...outcome };
    const line = JSON.stringify(entry, (_, it) =>
      typeof it === "number" && (!Number.isFinite(it) || Object.is(it, -0))
        ? { number: it === 0 ? "-0" : String(it) }
        : it,
    );
    // It begins a line, in case the last was cut short.
    writing(this.path, () => appendFileSync(this.handle!, `\n${line}`));
  }

  /** Those of the runs that it has, and whose files are still the same. It adds their paths to `paths`. */
  async find(keys: ReadonlySet<string>, paths: Set<string>): Promise<Map<string, Outcome>> {
    const found = new Map<string, Outcome>();
    if (!existsSync(this.path)) return found;
    for await (const line of createInterface({ input: createReadStream(this.path) })) {
      let entry: Entry;
      try {
        entry = JSON.parse(
          line,
          line.includes('{"number":') ? (_, it) => (it?.number === undefined ? it : Number(it.number)) : undefined,
        );
      } catch {
        continue;
      }
      if (entry.format > FORMAT)
        throw new Error(
          `"${this.path}" has format ${entry.format}, and this Biotope reads up to ${FORMAT}. Upgrade Biotope.`,
        );
      let isFresh = keys.has(entry.key);
      for (const [path, hash] of isFresh ? entry.inputs : []) isFresh &&= hash === (await this.hashOf(path));
      if (!isFresh) continue;
      found.set(entry.key, { names: entry.names, columns: entry.columns });
      for (const [path] of entry.inputs) paths.add(path);
    }
    return found;
  }
}
