// A kernel as JupyterLite sees it. It passes Jupyter's messages to and from a Web Worker, and stops one that runs away.
import { messageOf } from "../../core/util/errors.js";
import type { PageMessage, WorkerMessage } from "../protocol.js";
import { DriveMirror, type DriveWatcher } from "./drive.js";
import type { KernelOptions, Message, SharedModules, Signal } from "./jupyter.js";
import { Printer, type Stream } from "./printer.js";

declare class Worker {
  constructor(url: string);
  onmessage: (event: { data: WorkerMessage }) => void;
  onerror: (event: { message?: string }) => void;
  postMessage(message: PageMessage): void;
  terminate(): void;
}

/** In milliseconds: how long a cell has to hear an interrupt. */
const INTERRUPT_WAIT = 2000;
const UNHEARD =
  "The cell is too busy to hear the interrupt. Interrupt again to stop it now: the kernel then restarts, and forgets its names.\n";
const STOPPED =
  "The kernel was restarted to stop this cell. Your files are kept, but perhaps not the last that this cell wrote. Run the cells above it again.";

const isCell = ({ header }: Message): boolean => header.msg_type === "execute_request";

/** One worker, from its start to its end. */
interface Connection {
  readonly worker: Worker;
  readonly mirror: DriveMirror;
  /** Why it cannot run cells. */
  failure?: string;
}

export class WorkerKernel {
  readonly id: string;
  readonly name: string;
  readonly location: string;
  readonly ready = Promise.resolve();
  readonly disposed: Signal;
  isDisposed = false;
  private connection: Connection;
  /** By their ids, in order. */
  private readonly unanswered = new Map<string, Message>();
  /** It gets what a timer prints after its end. */
  private lastCell: Message | undefined;
  /** Whatever touches the files waits here. */
  private queue: Promise<unknown> = Promise.resolve();
  private interruption: { timer: NodeJS.Timeout; isExplained?: boolean } | undefined;
  private readonly printer = new Printer((cell, stream) => this.send(cell, "iopub", "stream", stream));
  private sent = 0;

  constructor(
    private readonly options: KernelOptions,
    private readonly workerUrl: string,
    private readonly watcher: DriveWatcher,
    Signal: SharedModules["@lumino/signaling"]["Signal"],
  ) {
    [this.id, this.name, this.location] = [options.id, options.name, options.location];
    this.disposed = new Signal(this);
    this.connection = this.start();
  }

  /** It does not wait for the answer, so that the kernel's own queue decides what follows a cell that fails. */
  async handleMessage(request: Message): Promise<void> {
    const { msg_id: id, msg_type: type } = request.header;
    if (!type.endsWith("_request")) return;
    this.unanswered.set(id, request);
    this.send(request, "iopub", "status", { execution_state: "busy" });
    const { connection } = this;
    if (connection.failure) return this.failAll("Error", connection.failure);
    this.enqueue(connection, async () => {
      if (type !== "kernel_info_request")
        connection.worker.postMessage({ kind: "drive", ...(await connection.mirror.changes()) });
      connection.worker.postMessage({ kind: "request", id, type, content: request.content });
    });
  }

  interrupt(): void {
    const cell = [...this.unanswered.values()].find(isCell);
    if (!cell) return;
    if (this.interruption?.isExplained) {
      this.end();
      this.failAll("Interrupted", STOPPED);
      this.connection = this.start();
      return;
    }
    const { connection } = this;
    this.enqueue(connection, async () => connection.worker.postMessage({ kind: "interrupt" }));
    this.interruption ??= {
      timer: setTimeout(() => {
        this.interruption!.isExplained = true;
        this.send(cell, "iopub", "stream", { name: "stderr", text: UNHEARD });
      }, INTERRUPT_WAIT),
    };
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.end();
    this.unanswered.clear();
    this.disposed.emit(undefined);
  }

  private start(): Connection {
    const connection: Connection = { worker: new Worker(this.workerUrl), mirror: new DriveMirror(this.watcher) };
    connection.worker.onmessage = ({ data }) => this.receive(connection, data);
    connection.worker.onerror = ({ message }) => this.fail(connection, message ?? "Its script could not be fetched.");
    connection.worker.postMessage({ kind: "start", folder: this.location });
    return connection;
  }

  private end(): void {
    const { worker, mirror } = this.connection;
    this.forgetInterrupt();
    worker.terminate();
    this.queue = this.queue.then(() => mirror.close());
  }

  private forgetInterrupt(): void {
    clearTimeout(this.interruption?.timer);
    this.interruption = undefined;
  }

  private enqueue(connection: Connection, work: () => Promise<unknown>): void {
    this.queue = this.queue.then(work).catch((error) => this.fail(connection, messageOf(error)));
  }

  private receive(connection: Connection, message: WorkerMessage): void {
    if (message.kind === "heard") this.forgetInterrupt();
    else if (message.kind === "failed") this.fail(connection, message.message);
    else if (message.kind === "drive") {
      const cell = this.lastCell;
      this.enqueue(connection, async () => {
        for (const text of await connection.mirror.save(message))
          if (cell) this.send(cell, "iopub", "stream", { name: "stderr", text: `${text}\n` });
      });
    }
    // A cell has ended once its files are saved.
    else if (message.kind === "reply") this.enqueue(connection, async () => this.reply(message.id, message.content));
    else {
      const request = this.unanswered.get(message.id) ?? this.lastCell!;
      if (message.type === "execute_input") this.lastCell = request;
      if (message.type === "clear_output") this.printer.forget(request);
      if (message.type === "stream") this.printer.print(request, message.content as Stream);
      else this.send(request, "iopub", message.type, message.content);
    }
  }

  private fail(connection: Connection, cause: string): void {
    connection.failure ??= `The kernel has failed. Restart it, or reload the page. ${cause}`;
    if (connection === this.connection) this.failAll("Error", connection.failure);
  }

  private failAll(ename: string, evalue: string): void {
    const failure = { ename, evalue, traceback: [`${ename}: ${evalue}`] };
    const first = [...this.unanswered.values()].find(isCell);
    if (first) this.send(first, "iopub", "error", failure);
    for (const [id, request] of this.unanswered)
      this.reply(
        id,
        isCell(request) && request !== first
          ? { status: "aborted" }
          : { status: "error", execution_count: null, ...failure },
      );
  }

  private reply(id: string, content: object): void {
    const request = this.unanswered.get(id);
    if (!request) return;
    this.unanswered.delete(id);
    this.send(request, "shell", request.header.msg_type.replace(/request$/, "reply"), content);
    this.send(request, "iopub", "status", { execution_state: "idle" });
    const [next] = this.unanswered.values();
    if (next) this.send(next, "iopub", "status", { execution_state: "busy" });
  }

  private send({ header }: Message, channel: string, type: string, content: object): void {
    this.printer.flush();
    const own = {
      ...header,
      msg_id: `${header.msg_id}-${this.sent++}`,
      msg_type: type,
      date: new Date().toISOString(),
    };
    this.options.sendMessage({ channel, header: own, parent_header: header, metadata: {}, content });
  }
}
