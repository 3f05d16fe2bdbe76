// Turns a kernel's messages into the outputs that a notebook stores.
import type { Message } from "./client.js";
import type { Display, CellOutput } from "./ipynb.js";

export class OutputRecorder {
  /** By display id, across cells, since a cell can update what an earlier one showed. */
  private readonly displays = new Map<string, Display[]>();
  private readonly toClear = new Set<CellOutput[]>();

  /** Applies a message to the outputs of the cell that caused it. */
  record(outputs: CellOutput[], { type, content }: Message): void {
    const { transient, ...fields } = content;
    const id = (transient as { display_id?: string } | undefined)?.display_id;
    const { data, metadata = {} } = fields;
    if (id) for (const display of this.displays.get(id) ?? []) Object.assign(display, { data, metadata });

    if (type === "clear_output") {
      if (content.wait) this.toClear.add(outputs);
      else outputs.length = 0;
    } else if (type === "display_data" || type === "execute_result") {
      const count = type === "execute_result" && { execution_count: fields.execution_count };
      const display = { output_type: type, ...count, data, metadata } as Display;
      if (id) this.displays.set(id, [...(this.displays.get(id) ?? []), display]);
      this.add(outputs, display);
    } else if (type === "stream" || type === "error") {
      this.add(outputs, { output_type: type, ...fields } as CellOutput);
    }
  }

  private add(outputs: CellOutput[], output: CellOutput): void {
    if (this.toClear.delete(outputs)) outputs.length = 0;
    const last = outputs.at(-1);
    if (output.output_type === "stream" && last?.output_type === "stream" && last.name === output.name) {
      last.text += output.text;
    } else {
      outputs.push(output);
    }
  }
}
