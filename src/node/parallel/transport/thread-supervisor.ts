// Starts a simulation's threads, and tells the leader if one ends. The leader cannot hear of that itself while it waits.
import { Worker, workerData } from "node:worker_threads";
import { messageOf } from "../../../core/util/errors.js";
import { failureMessage } from "./communicator.js";
import { portsOf, ThreadTransport, type ThreadEndpoint } from "./threads.js";

const endpoints = workerData as ThreadEndpoint[];
const transport = new ThreadTransport(endpoints.pop()!);
for (const endpoint of endpoints) {
  const report = (why: string): void =>
    transport.send(0, failureMessage(new Error(`Worker ${endpoint.rank} has stopped: ${why}`)));
  new Worker(new URL("thread.js", import.meta.url), { workerData: endpoint, transferList: portsOf([endpoint]) })
    .on("error", (error) => report(messageOf(error)))
    .on("exit", (code) => report(`it exited with the code ${code}.`));
}
