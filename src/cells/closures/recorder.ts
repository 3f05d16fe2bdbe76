// Keeps the free variables of a cell's functions, for a host that has no inspector. instrument.ts inserts the calls.
import { host } from "#host";
import { currentEnvironment } from "../../core/util/portable/environment.js";

/** Where the host looks for a map from each function to a reader of its free variables. */
const CLOSURES = Symbol.for("biotope.closures");

/** The global name by which compiled code reaches the recorder. */
export const RECORDER = "__tslab_closures";

const MARK = "/*recorder+";

/** By the name of each free variable. */
type Getters = Record<string, () => unknown>;

const closures = new WeakMap<object, () => Record<string, unknown>>();

const recorder = {
  /** A model's callbacks may make closures in every turn, and none of those is a part of the model. */
  isOn(): boolean {
    return currentEnvironment() === undefined;
  },

  add(code: object, getters: Getters): void {
    closures.set(code, () => Object.fromEntries(Object.entries(getters).map(([name, get]) => [name, valueOf(get)])));
  },

  /** Methods are told by their text, since a key may be computed, or be taken by a function from elsewhere. */
  addMembers(owner: object, byText: Record<string, Getters>): void {
    for (const key of Reflect.ownKeys(owner)) {
      const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key)!;
      for (const code of [value, get, set]) {
        const getters = typeof code === "function" && byText[Function.prototype.toString.call(code)];
        if (getters && !closures.has(code)) recorder.add(code, getters);
      }
    }
  },
};

/** A name that has no value yet throws, though the function may never read it. */
function valueOf(get: () => unknown): unknown {
  try {
    return get();
  } catch {
    return undefined;
  }
}

/** Node's inspector reads any closure, so its cells need nothing. */
export function needsRecorder(): boolean {
  return RECORDER in globalThis || !host.readsClosures;
}

export function startRecorder(): void {
  if (RECORDER in globalThis) return;
  Object.defineProperty(globalThis, RECORDER, { value: recorder, configurable: true });
  Object.defineProperty(globalThis, CLOSURES, { value: closures, configurable: true });
  // A function's text is hashed, analysed and sent to workers, so it must read as it was written.
  Function.prototype.toString = new Proxy(Function.prototype.toString, {
    apply: (toString, code) => withoutHidden(toString.call(code)),
  });
}

/** Inserted code, with a mark before it that gives its length. No function's text shows it. */
export function hidden(code: string): string {
  return `${MARK}${code.length}*/${code}`;
}

function withoutHidden(text: string): string {
  const [first, ...marked] = text.split(MARK);
  return first + marked.map((part) => part.slice(part.indexOf("*/") + 2 + parseInt(part))).join("");
}
