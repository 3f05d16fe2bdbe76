// The host in a browser, or wherever else there is no Node.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type Closure, type Hash, type Host, UNREADABLE } from "../core/host.js";
import type { Workers } from "../core/workers.js";
import { hasPackage, loadPackages, requirePackage } from "./packages.js";
import { inspect, isDeepEqual, types } from "./values.js";

type Closures = WeakMap<object, () => Record<string, unknown>>;

/** The cell compiler gives each function that it compiles a reader of its free variables. */
const closures = (): Closures | undefined => Reflect.get(globalThis, Symbol.for("biotope.closures"));

function closureOf(code: object): Closure {
  const read = hasPackage("eslint-scope") ? closures()?.get(code) : undefined;
  return read ? { origin: "user", url: "", scopes: [read()] } : UNREADABLE;
}

function createHash(): Hash {
  const state = sha256.create();
  const hash = {
    update(data: string | ArrayBufferView, encoding?: "utf16le") {
      if (typeof data === "string")
        data = encoding ? Uint16Array.from(data.split(""), (unit) => unit.charCodeAt(0)) : utf8ToBytes(data);
      state.update(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      return hash;
    },
    digest: (encoding?: "hex") => (encoding ? bytesToHex(state.digest()) : state.digest()),
  } as Hash;
  return hash;
}

/** With a message, since a timer waits 4 ms, and a whole second in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    (port1 as unknown as EventTarget).addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

export const host: Host = {
  nodeVersion: "none",
  useUtc() {},
  require: requirePackage,
  load: loadPackages,
  has: hasPackage,
  inspect: (value, { depth }) => inspect(value, depth),
  isDeepEqual,
  types,
  sha256: createHash,
  yield: nextTurn,
  onInterrupt: () => ({ stop() {}, passOn() {} }),
  memoryUse: () => ({ heap: 0, young: 0, buffers: 0, resident: 0 }),
  memoryLimits: () => ({ heap: Infinity, machine: Infinity }),
  evaluate: (source, name) => globalThis.eval(`${source}\n//# sourceURL=${name}`),
  get readsClosures() {
    return closures() !== undefined;
  },
  closureOf,
  modules: async () => (await import("./modules.js")).modules,
};

export { files } from "./files.js";

export const workers: Workers = { cores: () => 1 };
export { binary } from "./binary.js";
