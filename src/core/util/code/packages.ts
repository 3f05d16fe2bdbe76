import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";

export const OWN_FOLDER = new URL("../../../", import.meta.url).href;

export const asUrl = (script: string): string => (isAbsolute(script) ? pathToFileURL(script).href : script);

/** The folder of the package that a script is in; undefined for the user's own code. */
export function packageOf(script: string): string | undefined {
  const url = asUrl(script);
  return url.startsWith(OWN_FOLDER) ? OWN_FOLDER : /^file:.*\/node_modules\/(@[^/]+\/)?[^/]+\//.exec(url)?.[0];
}

/** Those that Node makes enumerable, as a user's own are. */
export const NODE_GLOBALS =
  /^(global|(set|clear)(Immediate|Interval|Timeout)|queueMicrotask|structuredClone|atob|btoa|performance|fetch|crypto|navigator)$/;
