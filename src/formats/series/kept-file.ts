// A file that many slices are read from, over many ticks.
import type { FileContent, InputFile } from "../input/input-file.js";

/** Its content can be read after `close`, which gives a handle back. What had to be unpacked stays in memory. */
export function keptContent(file: InputFile): FileContent {
  let open: FileContent | undefined = file.open();
  if (open.isInMemory) return open;
  const { size } = open;
  return {
    size,
    read(offset, length, spare) {
      open ??= file.open();
      if (open.size !== size) throw new Error("It has changed during the run. Start the run again.");
      return open.read(offset, length, spare);
    },
    close() {
      open?.close();
      open = undefined;
    },
  };
}
