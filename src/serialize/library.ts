import { readFileSync } from "node:fs";
import { builtinModules, createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { inspector } from "../node/closures/inspector.js";
import { asUrl, OWN_FOLDER, packageOf } from "../node/closures/packages.js";
import { NODE_GLOBALS } from "../core/util/code/closures.js";

/** Where a value can be had on another thread: a module, or with none the global object, and the keys that lead to it. */
export interface Export {
  readonly url: string;
  readonly keys: readonly string[];
}

const require = createRequire(import.meta.url);

/** The same on every machine that has the same version. */
export function nameOfExport({ url, keys }: Export): string {
  const folder = packageOf(url);
  if (!folder || folder === OWN_FOLDER) return [url.replace(OWN_FOLDER, "biotope/"), ...keys].join(" ");
  const { name, version } = JSON.parse(readFileSync(new URL("package.json", folder), "utf8"));
  return [`${name}@${version}/${url.slice(folder.length)}`, ...keys].join(" ");
}

export async function valueOfExport({ url, keys }: Export): Promise<object> {
  const root = url === "" ? globalThis : url.startsWith("node:") ? require(url) : await import(url);
  return keys.reduce((value, key) => value[key], root);
}

/** Finds the values that libraries and Node export. */
export class Libraries {
  private readonly found = new Map<unknown, Export>();
  private readonly searched = new Set<string>();
  private scripts = inspector.listScripts();

  constructor() {
    this.note(globalThis, "", [], 0);
    for (const name of ["Math", "JSON", "console", "process", "performance"])
      this.note(Reflect.get(globalThis, name), "", [name], 0);
    // Its functions may be Biotope's portable ones, which a worker has in the same place.
    this.note(Math, "", ["Math"], 1);
    for (const url of this.builtins) this.note(require(url), url, [], 0);
    for (const [path, { exports } = { exports: undefined }] of Object.entries(require.cache))
      if (packageOf(path) && !types.isModuleNamespaceObject(exports)) this.note(exports, asUrl(path), ["default"], 0);
  }

  private get builtins(): string[] {
    const quiet = (url: string): boolean =>
      builtinModules.includes(url.slice(5)) && !/^node:(_|sys|punycode)/.test(url);
    return this.scripts.filter((url) => url.startsWith("node:") && quiet(url));
  }

  /** For a whole module or the like. */
  ofObject(object: object): Export | undefined {
    return this.found.get(object);
  }

  /** `script` is the one that has its text: none for a native function. */
  async ofFunction(code: object, script: string | undefined): Promise<Export | undefined> {
    if (this.found.has(code)) return this.found.get(code);
    const folder = script && packageOf(script);
    if (script && !this.scripts.includes(script)) this.scripts = inspector.listScripts();
    if (!folder && !this.searched.has("")) {
      this.searched.add("");
      this.note(globalThis, "", [], 2);
      for (const name of ["console", "process"]) this.note(Reflect.get(globalThis, name), "", [name], 2);
      for (const url of this.builtins) this.note(require(url), url, [], 2);
    }
    // A package may export from one file what another has made. Biotope's own closures can go as text.
    const others = folder && folder !== OWN_FOLDER ? this.scripts.filter((it) => packageOf(it) === folder) : [];
    for (const url of folder ? [script, ...others].map(asUrl) : []) {
      if (this.found.has(code)) break;
      if (this.searched.has(url) || !/\.[cm]?js$/.test(fileURLToPath(url))) continue;
      this.note(await import(url), url, [], 3);
      this.searched.add(url);
    }
    return this.found.get(code);
  }

  private note(value: unknown, url: string, keys: string[], depth: number): void {
    if ((typeof value !== "object" && typeof value !== "function") || value === null) return;
    if (!this.found.has(value) && (typeof value === "function" || (depth === 0 && keys.length < 2)))
      this.found.set(value, { url, keys });
    if (depth === 0 || Array.isArray(value) || ArrayBuffer.isView(value) || (keys.length > 0 && value === globalThis))
      return;
    for (const key of Object.getOwnPropertyNames(value)) {
      const { value: member, enumerable } = Object.getOwnPropertyDescriptor(value, key)!;
      // A getter may load a module or print a warning, and what the user has put on the global object is not there on a worker.
      // Nor are the hidden globals in which the kernel keeps a notebook's names.
      if (value !== globalThis || (enumerable ? NODE_GLOBALS.test(key) : !key.startsWith("__")))
        this.note(member, url, [...keys, key], depth - 1);
    }
  }
}
