// The host in Node.
import { createRequire } from "node:module";
import { inspect, isDeepStrictEqual } from "node:util";
import type { Host, Packages } from "../core/host.js";

const require = createRequire(import.meta.url);
/** Node's own cache is slow for a package that is asked for in each row. */
const packages: Partial<Packages> = {};

export const host: Host = {
  require: (name) => (packages[name] ??= require(name))!,
  inspect,
  isDeepEqual: isDeepStrictEqual,
};

export { files } from "./files/files.js";
