// Runs the cells of a notebook in a kernel of their own.
import { messageOf } from "../core/util/errors.js";
import type { Failure, CellRecords } from "../kernel/messages.js";
import { showInTerminal } from "../node/progress.js";
import { Kernel, type Message } from "./client.js";
import { codeCells, type Notebook, type CellOutput, textOf } from "./ipynb.js";
import { OutputRecorder } from "./outputs.js";
import { passwordHider } from "./passwords.js";
import { addTo, type RunLog } from "./run-log.js";

export interface FailedCell extends Failure {
  /** Its execution count: its place among the code cells that are not empty. */
  count: number;
}

/** Fills in the outputs of a notebook, up to the first cell that fails, and adds its runs to `log`. */
export async function runNotebook(
  notebook: Notebook,
  folder: string,
  signal: AbortSignal,
  log: RunLog,
  purpose: "report" | "verify",
): Promise<FailedCell | undefined> {
  const cells = codeCells(notebook);
  if (cells.length === 0) return undefined;
  const recorder = new OutputRecorder();
  let running = cells[0];
  const kernel = new Kernel((message) => recorder.record(running.outputs, message), purpose);
  try {
    running.execution_count = 1;
    await kernel.start(folder, signal);
    for (const [index, cell] of cells.entries()) {
      running = cell;
      cell.execution_count = index + 1;
      const record = (message: Message): void =>
        message.type === "biotope_records"
          ? addTo(log, cell.id, message.content as unknown as CellRecords)
          : recorder.record(cell.outputs, message);
      if (await kernel.execute(textOf(cell.source), record, showInTerminal)) continue;
      const failure = cell.outputs.find((output): output is CellOutput & Failure => output.output_type === "error");
      if (!failure) throw new Error("The kernel refused the cell without giving a reason.");
      // It may quote the cell.
      const hidden = passwordHider(cells);
      Object.assign(failure, { evalue: hidden(failure.evalue), traceback: failure.traceback.map(hidden) });
      return { ...failure, count: index + 1 };
    }
  } catch (error) {
    const [ename, evalue] = signal.aborted
      ? ["Interrupted", messageOf(signal.reason)]
      : ["KernelDied", messageOf(error)];
    const failure = { ename, evalue, traceback: [`${ename}: ${evalue}`] };
    running.outputs.push({ output_type: "error", ...failure });
    return { ...failure, count: running.execution_count! };
  } finally {
    showInTerminal([]);
    await kernel.stop();
  }
}

/** The listeners stay to the end, so that a second Ctrl-C cannot cut any writing short. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => stop.abort(`The run was stopped by ${signal === "SIGINT" ? "Ctrl-C" : signal}.`));
  }
  return stop.signal;
}
