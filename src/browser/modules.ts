// The code around a model in a page, where packages have no addresses: only what the global object leads to is known.
import type { Export, Libraries, Modules } from "../core/host.js";

function libraries(): Libraries {
  const found = new Map<unknown, Export>([[globalThis, { url: "", keys: [] }]]);
  for (const [name, { value, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(globalThis))) {
    // What a user has put there is enumerable, and the kernel's own names begin with two underscores.
    if (enumerable || name.startsWith("__") || Object(value) !== value || value === globalThis) continue;
    found.set(value, { url: "", keys: [name] });
    for (const [key, { value: member }] of Object.entries(Object.getOwnPropertyDescriptors(value)))
      if (typeof member === "function" && !found.has(member)) found.set(member, { url: "", keys: [name, key] });
  }
  return { ofObject: (object) => found.get(object), ofFunction: async (code) => found.get(code) };
}

/** The modules that a page has brought with it, by their addresses in a serialized model. */
export const broughtModules = new Map<string, () => object>();

export const modules: Modules = {
  libraries,
  nameOf: ({ url, keys }) => [url, ...keys].join(" "),
  async import(url) {
    if (broughtModules.has(url)) return broughtModules.get(url)!();
    throw new Error(`The model uses "${url}", which a page cannot load by that name. Run it in Node.`);
  },
  isPackage: () => false,
  sourceOf: () => undefined,
};
