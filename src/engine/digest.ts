import { createHash } from "node:crypto";
import { types } from "node:util";
import { isAgent } from "../agents/agent.js";
import { identityOf } from "../base/identity.js";
import { partsOf } from "../base/parts.js";
import { RasterLayer } from "../layers/raster.js";
import { VectorLayer } from "../layers/vector.js";
import type { Run } from "./simulation.js";
import { Contents, isGeometry, shapeOf, stateOf, vectorState } from "./state.js";

/** Hashes values so that no two that differ are written alike. */
class Hasher {
  private readonly hash = createHash("sha256");
  private readonly buffer = new Float64Array(1024);
  private used = 0;
  private readonly texts = new Map<string, number>();
  /** In the order met. They wait their turn, since a chain of them may be longer than the stack. */
  private readonly objects = new Map<object, number>();

  /** `members` are hashed in their own place, and elsewhere only named. */
  constructor(private readonly members: ReadonlySet<unknown>) {}

  private number(value: number): void {
    if (this.used === this.buffer.length) this.flush();
    // NaN has many bit patterns, and machines differ in the one that they make.
    this.buffer[this.used++] = value === value ? value : NaN;
  }

  private text(text: string): void {
    const known = this.texts.get(text);
    this.number(known ?? -1 - text.length);
    if (known !== undefined) return;
    this.texts.set(text, this.texts.size);
    this.flush();
    this.hash.update(text, "utf16le");
  }

  private value(value: unknown): void {
    this.text(typeof value);
    if (typeof value === "number") return this.number(value);
    if (typeof value === "function") return this.text(value.name);
    if (typeof value !== "object" || value === null) return this.text(String(value));
    if (isAgent(value) && value.alive) return this.number(value.id + 0.5);
    const identity = identityOf(value);
    this.text(identity ?? "");
    if (identity !== undefined && (this.members.has(value) || /^(group|edge) /.test(identity))) return;
    const object = value instanceof Contents ? value.of : value;
    this.number(this.objects.get(object) ?? this.objects.set(object, this.objects.size).size - 1);
  }

  private contents(object: object): void {
    if (object instanceof RasterLayer) return this.contents(object.values);
    if (object instanceof VectorLayer) return this.contents(vectorState(object));
    if (isGeometry(object)) return this.text(JSON.stringify(object));
    this.text(Object.prototype.toString.call(object));
    if (types.isDate(object) || types.isRegExp(object))
      return this.value(types.isDate(object) ? object.getTime() : String(object));
    if (types.isTypedArray(object)) {
      this.number(object.length);
      for (let i = 0; i < object.length; i++) this.number(Number(object[i]));
      return;
    }
    const items = partsOf(object);
    this.number(items.length);
    for (const item of items) this.value(item);
  }

  of(root: object): string {
    this.value(root);
    for (const object of this.objects.keys()) this.contents(object);
    this.flush();
    return this.hash.digest("hex");
  }

  private flush(): void {
    this.hash.update(this.buffer.subarray(0, this.used));
    this.used = 0;
  }
}

export function hashOf(value: object, world: object): string {
  return new Hasher(new Set(Object.values(world))).of(value);
}

/** Measures only watch, so they are left out. */
export function digestOf(run: Run): string {
  const { tiling } = run.stage;
  return hashOf([shapeOf(run), stateOf(run, !tiling), tiling?.hash()], run.world);
}
