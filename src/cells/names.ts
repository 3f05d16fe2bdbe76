// The top-level names of a notebook. Each is one variable, which cells reach as `exports.name`.
import { compile } from "../core/util/specialise.js";
import { noteReplaced } from "../core/util/values/defaults.js";

type Read = () => unknown;

/**
 * It lives in two hidden globals, because V8 compiles a global that has never changed as a constant, as it does a
 * module's `const`, and forgets the changes of one that is deleted. While `source` is set, reading calls that.
 */
class SharedVariable {
  readonly accessors: PropertyDescriptor;
  private readonly keys: [value: string, source: string];

  constructor(number: number) {
    const [value, source] = (this.keys = [`__tslab_value${number}`, `__tslab_source${number}`]);
    const make = compile(`(renew) => ({
      get: () => (${source} === undefined ? ${value} : ${source}()),
      set: (next) => { if (${source} === undefined) ${value} = next; else renew(next); },
    })`) as (renew: (value: unknown) => void) => PropertyDescriptor;
    this.accessors = make((next) => this.renew(next, undefined));
  }

  renew(value: unknown, source: Read | undefined): void {
    this.keys.forEach((key, index) => {
      Reflect.deleteProperty(globalThis, key);
      Object.defineProperty(globalThis, key, { value: index ? source : value, writable: true, configurable: true });
    });
  }

  /** Keeps what it reads as, but takes the next value as its first. */
  reopen(name: string): void {
    const [value, source] = this.keys.map((key) => Reflect.get(globalThis, key));
    noteReplaced(name, value);
    this.renew(undefined, source ?? (() => value));
  }
}

export class TopLevelNames {
  private readonly variables = new Map<string, SharedVariable>();

  has(name: string): boolean {
    return this.variables.has(name);
  }

  /** A name keeps any earlier value until cell `count` reaches it, and a new one must not pass for undefined. */
  declare(name: string, count: number): void {
    if (this.has(name)) return this.variables.get(name)!.reopen(name);
    this.variables.set(name, new SharedVariable(this.variables.size));
    this.link(name, () => {
      throw new ReferenceError(`${name} has no value, since cell ${count} stopped before it. Run that cell again.`);
    });
  }

  link(name: string, read: Read): void {
    this.variables.get(name)!.renew(undefined, read);
  }

  /**
   * The `exports` of one cell. Its shape never changes, so V8 inlines its accessors. One object for all cells would
   * slow a callback down once a few names had been added between its runs, and tslab's Proxy is far slower still.
   */
  viewOf(names: Iterable<string>): object {
    const view = {};
    for (const name of names) {
      const variable = this.variables.get(name);
      if (variable) Object.defineProperty(view, name, { ...variable.accessors, enumerable: true });
    }
    // Accessors make a hash table of an object. V8 gives fixed offsets again to a prototype that is in use.
    for (const name in Object.create(view)) if (name) break;
    return view;
  }
}
