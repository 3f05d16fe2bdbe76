// Loads a model from its module, for the `biotope` command.
import { existsSync } from "node:fs";
import Module from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { quoted } from "../../core/util/errors.js";
import { host } from "#host";
import { makeProcessPortable } from "../../core/util/portable/environment.js";
import type { Plan } from "../../core/engine/plan/plan.js";
import { planOf } from "../../core/model/model.js";
import * as hooks from "./hooks.js";

/** The one model that a TypeScript or JavaScript module exports, or its default one. Types are not checked. */
export async function readModel(path: string): Promise<Plan> {
  if (!/\.[cm]?js$|\.m?ts$/.test(path) || !existsSync(path))
    throw new Error(`There is no TypeScript or JavaScript file at ${resolve(path)}. Give one that exports a model.`);
  // Node 26 warns of `register`, and Node 20 has nothing else.
  const { registerHooks } = Module as { registerHooks?(hooks: object): void };
  if (registerHooks) registerHooks(hooks);
  else Module.register("./hooks.js", import.meta.url);
  makeProcessPortable(host);
  process.setSourceMapsEnabled(true);
  const exported: Record<string, unknown> = await import(pathToFileURL(path).href);
  const names = Object.keys(exported).filter((name) => planOf(exported[name]));
  if (names.includes("default")) return planOf(exported.default)!;
  if (new Set(names.map((name) => exported[name])).size === 1) return planOf(exported[names[0]])!;
  throw new Error(
    names.length === 0
      ? `"${path}" exports no model. Add one, as in: export const herd = model("Herd")...`
      : `"${path}" exports the models ${quoted(names)}. Export one, or make one the default.`,
  );
}
