// Tells from the address of a script whose code it is.
import { existsSync, readFileSync } from "node:fs";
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

const extensions = new Map<string, boolean>();

/** Its closures become parts of models, so they are read and sent to workers as Biotope's own are. */
function extendsBiotope(folder: string): boolean {
  if (!extensions.has(folder)) {
    const manifest = new URL("package.json", folder);
    const text = existsSync(manifest) ? readFileSync(manifest, "utf8") : "";
    extensions.set(folder, text.includes('"biotope"') && JSON.parse(text).peerDependencies?.biotope !== undefined);
  }
  return extensions.get(folder)!;
}

export function originOf(script: string | undefined): Closure["origin"] {
  if (script === undefined || script.startsWith("node:")) return "foreign";
  const folder = packageOf(script);
  return folder === undefined ? "user" : folder === OWN_FOLDER || extendsBiotope(folder) ? "biotope" : "foreign";
}
