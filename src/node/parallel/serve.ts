import { Console } from "node:console";
import { Writable } from "node:stream";
import { DeserializedModel } from "../../serialize/deserialize.js";
import type { Plan } from "../../core/engine/plan/plan.js";
import { start } from "../../core/engine/start/start.js";
import type { Communicator } from "./transport/communicator.js";
import type { Brief } from "./lead.js";
import { ParallelTiling } from "./parallel-tiling.js";

/** A worker other than the leader: it starts its own copy of the model, and then does as it is told. */
export async function serve(communicator: Communicator): Promise<never> {
  let spread: ParallelTiling | undefined;
  const stream = (name: "stdout" | "stderr"): Writable =>
    new Writable({ write: (text, _, done) => (spread?.print(name, String(text)), done()) });
  globalThis.console = new Console(stream("stdout"), stream("stderr"));
  const { serialized, seed } = communicator.broadcast<Brief>("brief");
  const copy = await DeserializedModel.of(serialized);
  const [plan, params] = copy.value as [Plan, object];
  await start(
    plan,
    { seed, params },
    { tiling: (...parts) => (spread = new ParallelTiling(...parts, communicator, copy.numbered)) },
  );
  for (;;) spread!.commands.obey();
}
