// The compiler's findings in the terms of the notebook: cells and their lines.
import type { CompiledCell } from "./compile.js";

export interface RanCell {
  source: string;
  /** Its execution count. */
  count: number;
  compiled?: CompiledCell;
}

/** One finding. It has a file's name only if it is about an imported file. */
export interface Diagnostic {
  messageText: string;
  fileName?: string;
  start: { offset: number; line: number; character: number };
}

const LINE_BREAK = /\r\n?|\n/;

/** A line of a traceback. `line` counts from 0. */
export function place({ count, source }: RanCell, line: number, caller?: string): string {
  const text = source.split(LINE_BREAK)[line]?.trim();
  return `    at cell ${count}, line ${line + 1}${caller ? `, in ${caller}` : ""}${text ? `\n      ${text}` : ""}`;
}

/** What the compiler found wrong with a cell, or with a file that the cell imports. */
export class CompileError extends Error {
  override name = "CompileError";

  constructor(diagnostics: Diagnostic[], cell: RanCell) {
    const lines = diagnostics.flatMap(({ messageText, fileName, start }, index) => {
      // The parts of one long explanation share their start.
      if (diagnostics[index + 1]?.start === start) return [messageText];
      if (fileName) return [messageText, `    at ${fileName}, line ${start.line + 1}`];
      // tslab omits the file of a long explanation, and also reports on a line that it adds after the cell.
      const before = cell.source.slice(0, start.offset).split(LINE_BREAK);
      if (before.length === start.line + 1 && before[start.line].length === start.character) {
        return [messageText, place(cell, start.line)];
      }
      const long = diagnostics[index - 1]?.start === start;
      return long ? [messageText, `    at line ${start.line + 1} of an imported file`] : [messageText];
    });
    super(lines.join("\n"));
    this.stack = "";
  }
}
