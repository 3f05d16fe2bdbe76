// The entry of a worker's thread.
import { workerData } from "node:worker_threads";
import { Communicator } from "./communicator.js";
import { serve } from "../serve.js";
import { ThreadTransport } from "./threads.js";

await new Communicator(new ThreadTransport(workerData)).work(serve);
