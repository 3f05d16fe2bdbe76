import { workerData } from "node:worker_threads";
import { Crew } from "./communicator.js";
import { serve } from "../serve.js";
import { ThreadPost } from "./threads.js";

await new Crew(new ThreadPost(workerData)).work(serve);
