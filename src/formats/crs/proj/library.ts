// Calls PROJ's C functions, in WebAssembly.
import type { Position } from "../../../core/geo/place.js";

/** An address in PROJ's memory; 0 for none. */
export type Pointer = number;
type Argument = number | string | (string | number)[];

/** Emscripten's loader, as scripts/copy-proj.js leaves it. */
export type Loader = (settings: { instantiate(imports: object): object; printErr(text: string): void }) => Runtime;

interface Runtime {
  FS: { writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void };
  HEAPF64: Float64Array;
  getValue(address: Pointer, type: "i32"): number;
  setValue(address: Pointer, value: number, type: "i32"): void;
  stringToNewUTF8(text: string): Pointer;
  UTF8ToString(address: Pointer): string;
}

declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Record<string, (...values: number[]) => number> };
};

export class ProjLibrary {
  private readonly runtime: Runtime;
  private exports!: Record<string, (...values: number[]) => number>;
  private context: Pointer = 0;
  private readonly stackTop: Pointer;
  /** Room for a point, or for what a function gives through its arguments. */
  private readonly scratch: Pointer;
  private cleanUps: (() => void)[] = [];
  /** The first that PROJ reported in this `scope`. */
  complaint: string | undefined;

  constructor(load: Loader, code: Uint8Array, database: Uint8Array) {
    this.runtime = load({
      instantiate: (imports) => {
        const instance = new WebAssembly.Instance(new WebAssembly.Module(code), imports);
        this.exports = instance.exports;
        return instance;
      },
      printErr: (text) => void (this.complaint ??= text.replace(/^(\w+: )+/, "")),
    });
    this.runtime.FS.writeFile("/proj.db", database, { canOwn: true });
    this.scratch = this.exports.malloc(32);
    this.stackTop = this.exports.emscripten_stack_get_current();
    this.newContext();
  }

  private newContext(): void {
    this.context = this.exports.proj_context_create();
    this.call("context_set_database_path", "/proj.db", 0, 0);
  }

  /** This build of PROJ catches none of its exceptions, so they come here, with its stack not unwound. */
  private recover(error: unknown): void {
    this.exports._emscripten_stack_restore(this.stackTop);
    if (!(error instanceof Error && "excPtr" in error)) throw error;
    this.complaint ??= error.message.replace(/^Error \d+ \(.*?\): /, "");
  }

  /** Frees the objects that `work` makes with `make` and `list`. */
  scope<T>(work: () => T): T {
    const outer = this.cleanUps;
    this.cleanUps = [];
    this.complaint = undefined;
    try {
      return work();
    } finally {
      for (const cleanUp of this.cleanUps) cleanUp();
      this.cleanUps = outer;
    }
  }

  /** proj_`name`, of the functions that take no context. 0 where it fails. */
  ask(name: string, ...values: Argument[]): number {
    const { runtime, exports } = this;
    const taken: Pointer[] = [];
    const passed = (value: Argument): number => {
      if (typeof value === "number") return value;
      const address = typeof value === "string" ? runtime.stringToNewUTF8(value) : exports.malloc(4 * value.length + 4);
      if (Array.isArray(value)) [...value, 0].forEach((it, i) => runtime.setValue(address + 4 * i, passed(it), "i32"));
      taken.push(address);
      return address;
    };
    try {
      return exports[`proj_${name}`](...values.map(passed));
    } catch (error) {
      this.recover(error);
      // A context counts how deep it is in the database, and would stay there.
      if (name.startsWith("create")) this.newContext();
      return 0;
    } finally {
      for (const address of taken) exports.free(address);
    }
  }

  /** proj_`name`, with the context as its first argument. */
  call(name: string, ...values: Argument[]): number {
    return this.ask(name, this.context, ...values);
  }

  /** As `call`, for a function that gives an object. */
  make(name: string, ...values: Argument[]): Pointer {
    const object = this.call(name, ...values);
    this.cleanUps.push(() => this.ask("destroy", object));
    return object;
  }

  /** As `call`, for a function that gives a list of objects. */
  list(name: string, ...values: Argument[]): Pointer[] {
    const list = this.call(name, ...values);
    if (!list) return [];
    this.cleanUps.push(() => this.ask("list_destroy", list));
    return Array.from({ length: this.ask("list_get_count", list) }, (_, i) => this.make("list_get", list, i));
  }

  text(address: Pointer): string {
    return this.runtime.UTF8ToString(address);
  }

  /** What a function writes to `count` addresses, at most four. Undefined if it fails. */
  numbers(count: number, write: (...addresses: Pointer[]) => number): number[] | undefined {
    const addresses = Array.from({ length: count }, (_, i) => this.scratch + 8 * i);
    return write(...addresses) ? addresses.map((address) => this.runtime.HEAPF64[address / 8]) : undefined;
  }

  /** Forwards with 1 and backwards with -1. NaN where the operation cannot place the point. */
  transform(operation: Pointer, direction: 1 | -1, x: number, y: number): Position {
    if (!Number.isFinite(x + y)) return [NaN, NaN];
    const at = this.scratch >>> 3;
    let memory = this.runtime.HEAPF64;
    memory[at] = x;
    memory[at + 1] = y;
    memory[at + 2] = 0;
    memory[at + 3] = Infinity;
    try {
      this.exports.proj_trans_array(operation, direction, 1, this.scratch);
    } catch (error) {
      this.recover(error);
      return [NaN, NaN];
    }
    // It is replaced when it grows.
    memory = this.runtime.HEAPF64;
    return Number.isFinite(memory[at] + memory[at + 1]) ? [memory[at], memory[at + 1]] : [NaN, NaN];
  }
}
