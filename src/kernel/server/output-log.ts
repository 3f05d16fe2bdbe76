// Jupyter cannot take one output out of a cell. To be rid of a finished progress bar, the others are sent again.
import type { Send } from "./publisher.js";

/** With more outputs or characters of printed text than these, the bar's empty output stays. */
const [MOST_OUTPUTS, MOST_TEXT] = [100, 200_000];

type Content = { text?: string; name?: string; transient?: { display_id?: string }; metadata?: { progress?: unknown } };

export class OutputLog {
  /** Undefined once there are too many, or the cell has ended. */
  private outputs: [type: string, content: Content][] | undefined = [];
  private characters = 0;
  private hadBar = false;

  constructor(private readonly publish: Send) {}

  readonly send: Send = (type, content) => {
    this.publish(type, content);
    this.note(type, content);
  };

  /** At the end of the cell. */
  removeBars(): void {
    const { outputs } = this;
    this.outputs = undefined;
    if (!outputs || !this.hadBar) return;
    this.publish("clear_output", { wait: outputs.length > 0 });
    for (const output of outputs) this.publish(...output);
  }

  private note(type: string, content: Content): void {
    const { outputs } = this;
    if (!outputs) return;
    const last = outputs.at(-1)?.[1];
    if (content.metadata?.progress) this.hadBar = true;
    else if (type === "stream" && last?.name === content.name) last!.text += content.text!;
    else if (type === "stream" || type === "display_data") outputs.push([type, { ...content }]);
    else if (type === "update_display_data")
      for (const output of outputs)
        if (output[1].transient?.display_id === content.transient?.display_id) output[1] = content;
    this.characters += content.text?.length ?? 0;
    if (outputs.length > MOST_OUTPUTS || this.characters > MOST_TEXT) this.outputs = undefined;
  }
}
