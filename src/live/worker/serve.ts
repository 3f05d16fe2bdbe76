// The Web Worker of a live chart: it answers the player's calls, in order.
import { broughtModules } from "../../browser/modules.js";
import { noteLibrary } from "../../core/util/code/closures.js";
import * as library from "../../index.js";
import type { WorkerReply, WorkerRequest } from "../protocol.js";
import { Session } from "./session.js";

interface WorkerScope {
  onmessage(event: { data: WorkerRequest }): void;
  postMessage(reply: WorkerReply): void;
}

/** As Node shows it, with the frames that are in the model's own code, by their functions' names. */
function textOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const frames = (error.cause as Error | undefined)?.stack?.match(/^.*model-copy-\d+.*$/gm) ?? [];
  const names = frames.flatMap((frame) => /^(?:\s*at )?([\w$.]+)(?: \(|@)/.exec(frame)?.[1] ?? []);
  return [error.message, ...names.filter((name) => name !== "eval").map((name) => `    at ${name}`)].join("\n");
}

/** `modules` are Biotope's inner ones, by address. The build lists them. */
export function serve(modules: Record<string, object>): void {
  noteLibrary(library);
  for (const [url, module] of Object.entries({ ...modules, biotope: library })) broughtModules.set(url, () => module);
  const scope = globalThis as unknown as WorkerScope;
  const session = new Session();
  let last = Promise.resolve();
  const answer = async ({ calls }: WorkerRequest): Promise<void> => {
    try {
      const results = [];
      for (const [name, ...given] of calls) results.push(await Reflect.apply(session[name], session, given));
      scope.postMessage({ results });
    } catch (error) {
      scope.postMessage({ error: textOf(error) });
    }
  };
  scope.onmessage = ({ data }) => void (last = last.then(() => answer(data)));
}
