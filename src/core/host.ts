// All that the core needs of the outside. The package's conditional import "#host" gives Node's or a browser's.

/** The packages that are slow to load, and that are asked for where nothing can wait. */
export interface Packages {
  "@turf/turf": typeof import("@turf/turf");
  acorn: typeof import("acorn");
  arquero: typeof import("arquero");
  betterknown: typeof import("betterknown");
  "eslint-scope": typeof import("eslint-scope");
  proj4: typeof import("proj4");
}

export interface Host {
  /** A package, loaded at its first use. */
  require<Name extends keyof Packages>(name: Name): Packages[Name];
  /** A value as a console shows it. */
  inspect(value: unknown, options: { depth: number; breakLength?: number; maxArrayLength?: number }): string;
  isDeepEqual(a: unknown, b: unknown): boolean;
}

/** The method by which a console asks an object how to show it. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");
