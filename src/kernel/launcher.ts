// The Jupyter kernel: `node launcher.js CONNECTION_FILE [report | verify]`, in the notebook's folder.
import { supervise } from "../core/util/interrupt.js";
import { host } from "#host";
import { makeProcessPortable } from "../core/util/portable/environment.js";
import { sleep } from "./server/publisher.js";
import { Server } from "./server/server.js";
import { KernelSession } from "./server/session.js";
import { KernelSupervisor } from "./server/supervisor.js";

// The default of 10 can end a stack inside a library, before it reaches the cell.
Error.stackTraceLimit = 50;

makeProcessPortable(host);

const purpose = process.argv[3];
const keepsRecords = purpose === "report" || purpose === "verify";
const collector = keepsRecords ? new (await import("./server/record-collector.js")).RecordCollector() : undefined;
const supervisor = new KernelSupervisor(collector, purpose === "verify");
supervise(supervisor);
const watching = supervisor.watchdog.start();
const session = new KernelSession(supervisor);
const server = new Server(process.argv[2], session, supervisor);
await watching;
await server.init();

process.on("uncaughtException", (error) => session.reportStray(error));
process.on("unhandledRejection", (reason) => session.reportStray(reason));
process.on("exit", () => {
  supervisor.publisher.flush();
  // ZeroMQ's thread needs time to send the last messages.
  if (process.connected !== false) sleep(100);
});

// A Jupyter that is killed cannot end its kernels.
const parent = process.ppid;
if (process.env.JPY_PARENT_PID) setInterval(() => process.ppid === parent || process.exit(), 1000);

// The rest serves `biotope report`, which starts the kernel with a channel to it. Jupyter opens none.
process.on("disconnect", () => process.exit());
process.send?.({ shell: server.shell.lastEndpoint, iopub: server.iopub.lastEndpoint, heartbeat: server.heartbeat });
