import { createHash } from "node:crypto";
import { appendFileSync, closeSync, createReadStream, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { LargeMap } from "../../core/util/maps.js";
import { MemoryWatch } from "../../core/util/memory.js";
import { hashesOf } from "../../node/files/input-hashes.js";
import { writing } from "../../node/files/write.js";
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
  private index: LargeMap<string, [start: number, length: number][]> | undefined = undefined;
  private handle: number | undefined = undefined;

  constructor(readonly path: string) {}

  open(): void {
    this.handle ??= writing(
      this.path,
      () => (mkdirSync(dirname(this.path), { recursive: true }), openSync(this.path, "a+")),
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
    const key = `${readAt} ${path}`;
    return this.hashes.get(key) ?? this.hashes.set(key, hash()).get(key)!;
  }

  async put(key: string, outcome: Outcome, paths: ReadonlySet<string>, readAt: number): Promise<void> {
    const inputs: Entry["inputs"] = [];
    for (const path of paths) inputs.push([path, await this.hashOf(path, readAt)]);
    const entry: Entry = { format: FORMAT, key, inputs, ...outcome };
    const line = JSON.stringify(entry, (_, it) =>
      typeof it === "number" && (!Number.isFinite(it) || Object.is(it, -0))
        ? { number: it === 0 ? "-0" : String(it) }
        : it,
    );
    // It begins a line, in case the last was cut short.
    writing(this.path, () => appendFileSync(this.handle!, `\n${line}`));
  }

  /** Where each key's lines were when it was first asked, so that an experiment of many batches reads the file once. */
  private async indexed(): Promise<NonNullable<Store["index"]>> {
    const index: Store["index"] = new LargeMap();
    const watch = new MemoryWatch(`The store "${this.path}"`, fstatSync(this.handle!).size, "Use a new store");
    let start = 0;
    // In Latin-1 a character is a byte.
    for await (const line of createInterface({ input: createReadStream(this.path, "latin1") })) {
      const [, format, key] = /^\{"format":(\d+),(?:"key":("\w+"))?/.exec(line) ?? [];
      if (+format > FORMAT)
        throw new Error(
          `"${this.path}" has format ${format}, and this Biotope reads up to ${FORMAT}. Upgrade Biotope.`,
        );
      // Parsing copies the key, where a part of the line would keep all of it in memory.
      if (key) index.set(JSON.parse(key), (index.get(JSON.parse(key)) ?? []).concat([[start, line.length]]));
      watch.step((start += line.length + 1));
    }
    return index;
  }

  private entryAt(start: number, length: number): Entry | undefined {
    const bytes = Buffer.allocUnsafe(length);
    const line = bytes.toString("utf8", 0, readSync(this.handle!, bytes, 0, length, start));
    const revive = (_: string, it?: { number?: string }): unknown =>
      it?.number === undefined ? it : Number(it.number);
    try {
      return JSON.parse(line, line.includes('{"number":') ? revive : undefined);
    } catch {
      return undefined;
    }
  }

  /** The run, if it has it and its files are still the same. It adds their paths to `paths`. */
  async find(key: string, paths: Set<string>): Promise<Outcome | undefined> {
    for (const place of (this.index ??= await this.indexed()).get(key) ?? []) {
      const entry = this.entryAt(...place);
      if (entry?.key !== key) continue;
      let isFresh = true;
      for (const [path, hash] of entry.inputs) isFresh &&= hash === (await this.hashOf(path));
      if (!isFresh) continue;
      for (const [path] of entry.inputs) paths.add(path);
      return { names: entry.names, columns: entry.columns };
    }
  }
}
