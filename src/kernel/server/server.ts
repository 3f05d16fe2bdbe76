// tslab's server, made to keep to Jupyter's protocol.
import { writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Router } from "zeromq";
import { jsonWithoutPasswords } from "../../core/util/address.js";
import { messageOf } from "../../core/util/errors.js";
import { setDisplayWriter, tslab, type ZmqServer } from "../../node/tslab.js";
import { wellFormed } from "../messages.js";
import { RequestHandler } from "./handler.js";
import type { Send } from "./publisher.js";
import type { Session } from "./session.js";
import type { KernelSupervisor } from "./supervisor.js";
import { failureOf } from "./traceback.js";

type ShellRequest = Parameters<ZmqServer["handleExecute"]>[1];
type Execute = { code: string; silent?: boolean; store_history?: boolean; stop_on_error?: boolean };

/** A client sends the cells of "Run all" together. Those behind a failure have this long to arrive, in milliseconds. */
const LATE_CELLS = 100;

const KNOWN = /^(kernel_info|execute|is_complete|inspect|complete|shutdown)_request$/;
const REPLIES: Record<string, object> = {
  comm_info_request: { status: "ok", comms: {} },
  history_request: { status: "ok", history: [] },
  interrupt_request: { status: "ok" },
};

class UnknownRequest {
  constructor(readonly request: ShellRequest) {}
}

export class Server extends tslab().ZmqServer {
  private count = 0;
  private failures = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    connectionFile: string,
    private readonly session: Session,
    private readonly supervisor: KernelSupervisor,
  ) {
    super(new RequestHandler(session.executor), connectionFile);
    this["bindSocket"] = (socket: Router, port: number) => {
      // By default, quick output is lost after about 500 messages.
      if ((socket as unknown) === this.iopub) Object.assign(this.iopub, { sendTimeout: 0, sendHighWaterMark: 0 });
      const { transport, ip, key, signature_scheme: scheme = "hmac-sha256" } = this.connInfo;
      if (!key || scheme !== "hmac-sha256")
        throw new Error(`The kernel takes only signed messages. Give "${connectionFile}" a key, for "hmac-sha256".`);
      return socket.bind(transport === "ipc" ? `ipc://${ip}-${port}` : `tcp://${ip || "127.0.0.1"}:${port}`);
    };
  }

  override async handleShellMessage(socket: Router, ...frames: Buffer[]): Promise<void> {
    try {
      await super.handleShellMessage(socket, ...frames);
    } catch (error) {
      if (error instanceof UnknownRequest) return this.handleOther(socket, error.request);
      // A bad request must not fail the running cell. tslab's message for a wrong signature gives away the right one.
      writeSync(2, `The kernel dropped a request: ${messageOf(error).replace(/hmac .*/s, "signature")}\n`);
    }
  }

  /** tslab's only hook between checking a request and printing a warning about its type into the last cell. */
  override publishStatus(status: string, request: ShellRequest): void {
    super.publishStatus(status, request);
    if (status === "busy" && !KNOWN.test(request.header.msg_type)) throw new UnknownRequest(request);
  }

  override async handleExecute(socket: Router, request: ShellRequest): Promise<void> {
    const { failures } = this;
    const reply = (this.queue = this.queue
      .then(() => (failures === this.failures ? this.execute(request) : { status: "aborted" }))
      // The client waits for a reply, whatever has gone wrong.
      .catch((error) => ({ status: "error", ...failureOf(error, []) })));
    this.sender(socket, request)("execute_reply", { execution_count: this.count, ...(await reply) });
  }

  override handleShutdown(socket: Router, request: ShellRequest): void {
    this.sender(socket, request)("shutdown_reply", { status: "ok", ...request.content });
  }

  /** Timers that a cell has left must not keep the kernel. */
  override close(): void {
    process.exit();
  }

  private handleOther(socket: Router, request: ShellRequest): void {
    const { msg_type: type } = request.header;
    if (type === "interrupt_request") this.supervisor.watchdog.interrupt();
    const reply = REPLIES[type] ?? { status: "error", ename: "Unsupported", evalue: type, traceback: [] };
    if (type.endsWith("_request")) this.sender(socket, request)(type.replace(/request$/, "reply"), reply);
    this.publishStatus("idle", request);
  }

  private async execute(request: ShellRequest): Promise<object> {
    const { code, silent, store_history: counted = true, stop_on_error: stops = true } = request.content as Execute;
    const { publisher } = this.supervisor;
    const send: Send = silent ? () => {} : this.sender(this.iopub, request);
    const publish: Send = (type, content) => publisher.publish(send, type, content);
    const count = { execution_count: counted && !silent ? ++this.count : this.count };
    // As in Python, what comes after a cell has ended goes to the last one that ran.
    for (const name of ["stdout", "stderr"] as const) publisher.capture(name, send);
    setDisplayWriter((content, update) => publish(update ? "update_display_data" : "display_data", content));

    publish("execute_input", { code, ...count });
    const { data, failure } = await this.session.run(code, count.execution_count, publish);
    publisher.endWrites();
    if (data) publish("execute_result", { ...count, data, metadata: {} });
    if (failure) publish("error", failure);
    if (failure && stops && !silent) {
      await setTimeout(LATE_CELLS);
      this.failures++;
    }
    const records = await this.supervisor.collector?.close();
    if (records) publish("biotope_records", records);
    publisher.flush();
    return failure ? { status: "error", ...count, ...failure } : { status: "ok", ...count, user_expressions: {} };
  }

  private sender(socket: unknown, request: ShellRequest): Send {
    return (type, content) => {
      const message = request.createReply();
      message.header.msg_type = type;
      message.content = JSON.parse(wellFormed(jsonWithoutPasswords(content)));
      message.signAndSend(this.connInfo.key, socket);
    };
  }
}
