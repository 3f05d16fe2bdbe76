import { messageOf } from "../base/errors.js";
import { Kernel, type Message } from "./client.js";
import { type CodeCell, type Failure, type Notebook, type Output, textOf } from "./ipynb.js";
import { OutputRecorder } from "./outputs.js";
import { showInTerminal } from "./progress.js";

export interface FailedCell extends Failure {
  /** Its execution count: its place among the code cells that are not empty. */
  count: number;
}

/** Fills in the outputs of a notebook, up to the first cell that fails. */
export async function runNotebook(
  notebook: Notebook,
  folder: string,
  signal: AbortSignal,
): Promise<FailedCell | undefined> {
  const cells = notebook.cells.filter(
    (cell): cell is CodeCell => cell.cell_type === "code" && /\S/.test(textOf(cell.source)),
  );
  if (cells.length === 0) return undefined;
  const recorder = new OutputRecorder();
  let running = cells[0];
  const kernel = new Kernel((message) => recorder.record(running.outputs, message));
  try {
    running.execution_count = 1;
    await kernel.start(folder, signal);
    for (const [index, cell] of cells.entries()) {
      running = cell;
      cell.execution_count = index + 1;
      const record = (message: Message): void => recorder.record(cell.outputs, message);
      if (await kernel.execute(textOf(cell.source), record, showInTerminal)) continue;
      const failure = cell.outputs.find((output): output is Output & Failure => output.output_type === "error");
      if (!failure) throw new Error("The kernel refused the cell without giving a reason.");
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
