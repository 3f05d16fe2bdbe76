// Collects the records of a cell's runs, in the kernel of `biotope report` or `biotope verify`.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../core/util/errors.js";
import { inspector } from "../../node/closures/inspector.js";
import { asUrl, packageOf } from "../../node/closures/packages.js";
import { hashOfFile } from "../../node/files/input-hashes.js";
import type { CellRecords } from "../messages.js";

/** So many simulations are held until their cell ends. A loop that starts more lets go of the earlier ones. */
const HELD = 4;

const MANIFEST = new URL("../../../package.json", import.meta.url).href;

type Take = () => Promise<object>;

export class RecordCollector {
  /** The paths of TypeScript modules, which run under other names. */
  readonly compiled = new Set<string>();
  private records: Promise<object>[] = [];
  private places = new WeakMap<object, number>();
  /** By place in `records`: simulations whose records are yet to be taken. */
  private readonly waiting = new Map<number, Take>();

  noteResult(result: object, take: Take, isFinal?: boolean): Promise<unknown> | void {
    if (isFinal) return (this.records[this.records.length] = take());
    const place = this.places.get(result);
    if (place !== undefined) return void this.waiting.set(place, take);
    if (this.waiting.size >= HELD) this.takeWaiting();
    this.places.set(result, this.records.length);
    this.waiting.set(this.records.length++, take);
  }

  /** Gives what a cell has run, if anything, and begins anew. */
  async close(): Promise<CellRecords | undefined> {
    await Promise.allSettled(this.records);
    this.takeWaiting();
    const taken = await Promise.allSettled(this.records);
    [this.records, this.places] = [[], new WeakMap()];
    this.waiting.clear();
    for (const it of taken) if (it.status === "rejected") console.error(`A run has no record. ${messageOf(it.reason)}`);
    const records = taken.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
    return records.length > 0 ? { records, modules: await this.modules() } : undefined;
  }

  private takeWaiting(): void {
    const { waiting, records } = this;
    for (const [place, take] of waiting)
      // One that is running cannot be asked yet.
      (records[place] = take()).catch(() => records === this.records && waiting.set(place, take));
    waiting.clear();
  }

  private async modules(): Promise<CellRecords["modules"]> {
    // A CommonJS module that has no function may be gone from the inspector's list.
    const scripts = [
      ...inspector.listScripts(),
      ...Object.keys(createRequire(import.meta.url).cache),
      ...this.compiled,
    ];
    const urls = scripts.map(asUrl).filter((url) => url.startsWith("file:") && !packageOf(url) && url !== MANIFEST);
    const hashes: CellRecords["modules"] = {};
    for (const path of [...new Set(urls.map((url) => fileURLToPath(url)))].filter(existsSync).sort())
      hashes[relative(".", path).replaceAll("\\", "/")] = await hashOfFile(path);
    return hashes;
  }
}
