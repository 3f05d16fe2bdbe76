// Tells from the address of a script whose code it is.
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Closure } from "../../core/host.js";

export const OWN_FOLDER = new URL("../../", import.meta.url).href;
/** In a bundle, nothing tells Biotope's code from the user's. */
export const IS_BUNDLED = !import.meta.url.includes("/node/closures/packages.");

export const asUrl = (script: string): string => (isAbsolute(script) ? pathToFileURL(script).href : script);

/** The folder of the package that a script is in; undefined for the user's own code. */
export function packageOf(script: string): string | undefined {
  const url = asUrl(script);
  return url.startsWith(OWN_FOLDER) ? OWN_FOLDER : /^file:.*\/node_modules\/(@[^/]+\/)?[^/]+\//.exec(url)?.[0];
}

export function originOf(script: string | undefined): Closure["origin"] {
  if (script === undefined || script.startsWith("node:")) return "foreign";
  const folder = packageOf(script);
  return folder === undefined ? "user" : folder === OWN_FOLDER ? "biotope" : "foreign";
}
