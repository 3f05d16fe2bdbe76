// Starts a simulation's threads, and tells the leader if one ends. The leader cannot hear of that itself while it waits.
import { Worker, workerData } from "node:worker_threads";
import { messageOf } from "../../../core/util/errors.js";
import { failureLetter } from "./communicator.js";
import { portsOf, ThreadTransport, type ThreadPorts } from "./threads.js";

const wirings = workerData as ThreadPorts[];
const post = new ThreadTransport(wirings.pop()!);
for (const wiring of wirings) {
  const report = (why: string): void =>
    post.send(0, failureLetter(new Error(`Worker ${wiring.rank} has stopped: ${why}`)));
  new Worker(new URL("thread.js", import.meta.url), { workerData: wiring, transferList: portsOf([wiring]) })
    .on("error", (error) => report(messageOf(error)))
    .on("exit", (code) => report(`it exited with the code ${code}.`));
}
