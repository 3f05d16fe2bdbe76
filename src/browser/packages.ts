// The large packages and tables, which a bundler puts in files of their own, and a page fetches only if it needs them.
import type { Packages } from "../core/host.js";

const FOR_MAPS = "It comes with a model that has a vector layer or a `crs`, so start one first.";
const FOR_CODE = "Start a model before this call.";

/** How each is fetched, and what a user must do who comes to need it too early. */
const SOURCES: { [Name in keyof Packages]: [fetch: () => Promise<Packages[Name]>, remedy: string] } = {
  "@turf/turf": [() => import("./parts/turf.js"), FOR_MAPS],
  acorn: [() => import("acorn"), FOR_CODE],
  arquero: [
    () => import("./parts/arquero.js"),
    "It comes with a model that has a measure or a map, so give this one a measure.",
  ],
  betterknown: [() => import("betterknown"), FOR_MAPS],
  crs: [() => import("../formats/crs/resolve.js"), FOR_MAPS],
  "eslint-scope": [() => import("eslint-scope"), FOR_CODE],
  proj: [
    async () => (await import("./parts/proj.js")).fetchProj(),
    "It comes with a layer whose CRS needs it. Give the model one, or give this shape in longitude and latitude.",
  ],
  sobol: [async () => (await import("./parts/sobol.js")).default, FOR_CODE],
};

const loaded: Partial<Packages> = {};

export const hasPackage = (name: keyof Packages): boolean => name in loaded;

export async function loadPackages(...names: (keyof Packages)[]): Promise<void> {
  const missing = names.filter((name) => !hasPackage(name));
  Object.assign(loaded, ...(await Promise.all(missing.map(async (name) => ({ [name]: await SOURCES[name][0]() })))));
}

export function requirePackage<Name extends keyof Packages>(name: Name): Packages[Name] {
  const it = loaded[name];
  if (it) return it;
  throw new Error(`This needs "${name}", which the page has not fetched yet. ${SOURCES[name][1]}`);
}
