// Loads a package as the notebook would.
import { createRequire } from "node:module";
import { resolve } from "node:path";

/** From the notebook's own node_modules, which may hold another copy of Biotope than the kernel's. */
export function notebookRequire(name: string): Record<string, unknown> {
  return createRequire(resolve("cell"))(name);
}
