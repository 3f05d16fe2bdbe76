// Answers a client's pings on a thread of ZeroMQ's own, so that a busy cell does not pass for a dead kernel.
import { createRequire } from "node:module";
import type { Router } from "zeromq";

/** `bind` gives the socket its address. */
export async function startHeartbeat(bind: (socket: Router) => Promise<void>): Promise<void> {
  const zeromq: typeof import("zeromq") = createRequire(import.meta.url)("zeromq");
  const socket = new zeromq.Router({ linger: 0 });
  await bind(socket);
  // Connected to itself, it gives back all that it gets.
  const mirror = new zeromq.Dealer({ linger: 0 });
  await mirror.bind("inproc://heartbeat");
  mirror.connect("inproc://heartbeat");
  const echo = new zeromq.Proxy(socket, mirror);
  // Node waits for that thread before it ends.
  const stop = (): void => echo.terminate();
  process.on("exit", stop);
  echo.run().catch(() => process.off("exit", stop));
}
