import { Console } from "node:console";
import { Writable } from "node:stream";
import { Copy } from "../../serialize/deserialize.js";
import type { Plan } from "../../core/engine/plan/plan.js";
import { start } from "../../core/engine/start/start.js";
import type { Crew } from "./transport/communicator.js";
import type { Brief } from "./lead.js";
import { Spread } from "./parallel-tiling.js";

/** A worker other than the leader: it starts its own copy of the model, and then does as it is told. */
export async function serve(crew: Crew): Promise<never> {
  let spread: Spread | undefined;
  const stream = (name: "stdout" | "stderr"): Writable =>
    new Writable({ write: (text, _, done) => (spread?.print(name, String(text)), done()) });
  globalThis.console = new Console(stream("stdout"), stream("stderr"));
  const { parcel, seed } = crew.broadcast<Brief>("brief");
  const copy = await Copy.of(parcel);
  const [plan, params] = copy.value as [Plan, object];
  await start(plan, { seed, params }, { tiling: (...parts) => (spread = new Spread(...parts, crew, copy.numbered)) });
  for (;;) spread!.orders.obey();
}
