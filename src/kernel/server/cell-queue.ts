// Runs the cells that a client asks for, one at a time, and publishes what each gives.
import { setTimeout } from "node:timers/promises";
import { messageOf } from "../../core/util/errors.js";
import { setDisplayWriter } from "../../node/tslab.js";
import { withChartsFitted } from "../display/chart-fitting.js";
import type { Failure } from "../messages.js";
import type { CellSupervisor } from "./cell-supervisor.js";
import { OutputLog } from "./output-log.js";
import type { Send } from "./publisher.js";
import type { KernelSession } from "./session.js";
import { failureOf } from "./traceback.js";

export type ExecuteRequest = {
  code: string;
  silent?: boolean;
  store_history?: boolean;
  stop_on_error?: boolean;
  user_expressions?: object;
};

/** A client sends the cells of "Run all" together. Those behind a failure have this long to arrive, in milliseconds. */
const LATE_CELLS = 100;

function unsendable(error: unknown): Failure {
  const [cause] = messageOf(error).split("\n");
  const evalue = `The result cannot be shown, since it cannot be written as JSON (${cause}). Give plain values.`;
  return { ename: "Error", evalue, traceback: [`Error: ${evalue}`] };
}

export class CellQueue {
  private count = 0;
  private failures = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: KernelSession,
    private readonly supervisor: CellSupervisor,
  ) {}

  /** Gives the content of the reply. */
  async run(request: ExecuteRequest, iopub: Send): Promise<object> {
    const { failures } = this;
    const reply = (this.queue = this.queue
      .then(() => (failures === this.failures ? this.execute(request, iopub) : { status: "aborted" }))
      // The client waits for a reply, whatever has gone wrong.
      .catch((error) => ({ status: "error", ...failureOf(error, []) })));
    const content = await reply;
    return { execution_count: this.count, ...content };
  }

  private async execute(request: ExecuteRequest, iopub: Send): Promise<object> {
    const { code, silent, store_history: counted = true, stop_on_error: stops = true } = request;
    const { publisher } = this.supervisor;
    const log = new OutputLog(silent ? () => {} : iopub);
    const { send } = log;
    const publish = withChartsFitted((type, content) => publisher.publish(send, type, content));
    const count = { execution_count: counted && !silent ? ++this.count : this.count };
    // As in Python, what comes after a cell has ended goes to the last one that ran.
    for (const name of ["stdout", "stderr"] as const) publisher.capture(name, send);
    setDisplayWriter((content, update) => publish(update ? "update_display_data" : "display_data", content));

    publish("execute_input", { code, ...count });
    const result = await this.session.run(code, count.execution_count, publish);
    let { failure } = result;
    publisher.endWrites();
    publisher.flush();
    log.removeBars();
    try {
      if (result.data) publish("execute_result", { ...count, data: result.data, metadata: {} });
    } catch (error) {
      failure = unsendable(error);
    }
    const expressions = failure ? {} : await this.valuesOf(request.user_expressions);
    if (failure && stops && !silent) {
      await setTimeout(LATE_CELLS);
      this.failures++;
    }
    // Only now, so that a cell which is run in answer to the error is not turned away.
    if (failure) publish("error", failure);
    const records = await this.supervisor.collector?.close();
    if (records) publish("biotope_records", records);
    publisher.flush();
    return failure
      ? { status: "error", ...count, ...failure }
      : { status: "ok", ...count, user_expressions: expressions };
  }

  /** Of a request's `user_expressions`, each of which fails by itself. */
  private async valuesOf(expressions: object | undefined): Promise<object> {
    const values: [string, object][] = [];
    for (const [name, code] of Object.entries(expressions ?? {})) {
      const { data = { "text/plain": "undefined" }, failure } = await this.session.run(
        `(${code}\n)`,
        this.count,
        () => {},
      );
      try {
        JSON.stringify(data);
        values.push([name, failure ? { status: "error", ...failure } : { status: "ok", data, metadata: {} }]);
      } catch (error) {
        values.push([name, { status: "error", ...unsendable(error) }]);
      }
    }
    return Object.fromEntries(values);
  }
}
