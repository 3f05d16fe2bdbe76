// Starts a kernel and speaks Jupyter's protocol to it.
import { type ChildProcess, spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";
import { KERNEL_ARGUMENTS } from "../kernel/spec.js";
import type { Bar } from "../node/progress.js";

export interface Message {
  type: string;
  content: Record<string, unknown>;
}

type Listener = (message: Message) => void;

const DELIMITER = "<IDS|MSG>";

export class Kernel {
  /** Of its sockets, once it has started. */
  addresses?: Record<"shell" | "iopub" | "heartbeat", string>;
  private readonly key = randomUUID();
  private readonly session = randomUUID();
  private readonly shell = new Dealer({ linger: 0, sendTimeout: 0 });
  private readonly iopub = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  /** By the id of the request. They stay, since a cell can print after it has ended. */
  private readonly listeners = new Map<string, Listener>();
  private child?: ChildProcess;
  private exited?: Promise<unknown>;
  /** Rejects once the kernel is gone. */
  private death?: Promise<never>;

  /** `print` gets what bypasses the protocol: the output of child processes, and Node's last words in a crash. */
  constructor(
    private readonly print: Listener,
    /** With one, each cell that has run a model ends with a message of its records. */
    private readonly purpose?: "report" | "verify",
  ) {}

  /** `signal` kills the kernel at once, whatever it is doing. */
  async start(folder: string, signal: AbortSignal): Promise<void> {
    const secrets = await mkdtemp(join(tmpdir(), "biotope-"));
    try {
      const file = join(secrets, "connection.json");
      // The kernel picks its own ports and reports them, so no other program can take one in between.
      const ports = ["shell", "iopub", "stdin", "control", "hb"].map((socket) => [`${socket}_port`, 0]);
      const connection = { transport: "tcp", ip: "127.0.0.1", signature_scheme: "hmac-sha256", key: this.key };
      await writeFile(file, JSON.stringify({ ...connection, ...Object.fromEntries(ports) }), { mode: 0o600 });
      [this.addresses] = await this.whileAlive(once(this.launch(file, folder, signal), "message"));
      this.shell.connect(this.addresses!.shell);
      this.iopub.connect(this.addresses!.iopub);
      this.iopub.subscribe();
    } finally {
      await rm(secrets, { recursive: true });
    }
    void this.receive(this.shell);
    void this.receive(this.iopub);
    // Whatever is published before the subscription arrives is lost, so ask until the answer is heard.
    let heard = false;
    while (!heard) {
      this.send("kernel_info_request", {}, ({ type }) => (heard ||= type === "status"));
      await this.whileAlive(setTimeout(10));
    }
  }

  /** Runs a cell, and resolves to whether it succeeded. Rejects if the kernel dies. */
  execute(code: string, listener: Listener, showProgress?: (bars: Bar[]) => void): Promise<boolean> {
    const request = { code, silent: false, store_history: true, user_expressions: {}, allow_stdin: false };
    const finished = new Promise<boolean>((resolve) => {
      let [status, idle]: [unknown, boolean] = [undefined, false];
      this.send("execute_request", request, (message) => {
        const { progress } = Object(message.content.metadata);
        if (progress) showProgress?.(progress);
        else if (message.type === "execute_reply") status = message.content.status;
        else if (message.type === "status") idle = message.content.execution_state === "idle";
        else if (message.type !== "execute_input") listener(message);
        if (status && idle) resolve(status === "ok");
      });
    });
    return this.whileAlive(finished);
  }

  /** Any other request, such as "complete", and the content of its reply. */
  ask(verb: string, content: object): Promise<Message["content"]> {
    const replied = new Promise<Message["content"]>((resolve) =>
      this.send(`${verb}_request`, content, (reply) => reply.type === `${verb}_reply` && resolve(reply.content)),
    );
    return this.whileAlive(replied);
  }

  /** Ends the kernel: by asking, or by force if a cell has left it too busy to hear. */
  async stop(): Promise<void> {
    this.shell.close();
    this.iopub.close();
    if (this.child?.connected) this.child.disconnect();
    await Promise.race([this.exited, setTimeout(1000, undefined, { ref: false })]);
    this.child?.kill("SIGKILL");
    await this.exited;
    // A process that a cell started may hold the pipes open.
    this.child?.stdout?.destroy();
    this.child?.stderr?.destroy();
  }

  private launch(connectionFile: string, cwd: string, signal: AbortSignal): ChildProcess {
    const child = spawn(
      process.execPath,
      [...KERNEL_ARGUMENTS, connectionFile, ...(this.purpose ? [this.purpose] : [])],
      {
        cwd,
        signal,
        killSignal: "SIGKILL",
        stdio: ["ignore", "pipe", "pipe", "ipc"],
      },
    );
    for (const name of ["stdout", "stderr"] as const) {
      child[name]!.setEncoding("utf8").on("data", (text) => this.print({ type: "stream", content: { name, text } }));
    }
    // A process that could not be started has no id, and never exits.
    this.exited = child.pid ? new Promise((resolve) => child.on("exit", resolve)) : undefined;
    this.death = once(child, "exit").then(async ([code, killer]) => {
      // Its last messages may still be on their way.
      if (!this.shell.closed) await setTimeout(100);
      const cause = killer
        ? `was ended by ${killer}. It crashed, or ran out of memory: try a smaller run.`
        : `exited with status ${code}. If the code calls process.exit(), take that out.`;
      throw new Error(`The kernel ${cause}`);
    });
    return (this.child = child);
  }

  private whileAlive<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.death!]);
  }

  private sign(parts: (string | Buffer)[]): string {
    return parts.reduce((hmac, part) => hmac.update(part), createHmac("sha256", this.key)).digest("hex");
  }

  private send(type: string, content: object, listener: Listener): void {
    const id = randomUUID();
    const date = new Date().toISOString();
    const header = { msg_id: id, msg_type: type, session: this.session, username: "biotope", version: "5.3", date };
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    this.listeners.set(id, listener);
    void this.shell.send([DELIMITER, this.sign(parts), ...parts]);
  }

  private async receive(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const [signature, ...parts] = frames.slice(frames.findIndex((frame) => String(frame) === DELIMITER) + 1);
      if (String(signature) !== this.sign(parts)) continue;
      const [header, parent, , content] = parts.map((part) => JSON.parse(String(part)));
      this.listeners.get(parent.msg_id)?.({ type: header.msg_type, content });
    }
  }
}
