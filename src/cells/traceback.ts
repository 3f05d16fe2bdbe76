// Errors in the terms of the notebook: cells and their lines.
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import type { CompiledCell } from "./compile.js";
import { inNotebookTerms } from "./hints.js";
import type { Failure } from "../runner/ipynb.js";
import type { converters } from "./tslab.js";

export interface RanCell {
  source: string;
  /** Its execution count. */
  count: number;
  compiled?: CompiledCell;
}

/** The name that a cell's code has in a raw stack. Cells are numbered from 1, whether they have a count or not. */
export function scriptName(number: number): string {
  return `cell-${number}`;
}

const LINE_BREAK = /\r\n?|\n/;
const CELL_FRAME = /^ {4}at (?:async )?(?:(.*) \()?cell-(\d+):(\d+):(\d+)\)?$/;
const INTERNAL_FRAME =
  /[ (]node:|\((<anonymous>|index \d+)\)$|at <anonymous>|[\\/]node_modules[\\/](@?tslab|biotope)[\\/]/;
const OWN_FOLDER = new URL("..", import.meta.url);
const OWN_CODE = [OWN_FOLDER.href, fileURLToPath(OWN_FOLDER), "biotope-compiled-"];

function place({ count, source }: RanCell, line: number, caller?: string): string {
  const text = source.split(LINE_BREAK)[line]?.trim();
  return `    at cell ${count}, line ${line + 1}${caller ? `, in ${caller}` : ""}${text ? `\n      ${text}` : ""}`;
}

function outerFrames(error: Error): string[] {
  const frames = [...new Set(String(error.stack).match(/^ {4}at .*/gm))];
  return frames.filter((frame) => !INTERNAL_FRAME.test(frame) && !OWN_CODE.some((own) => frame.includes(own)));
}

/** Whether a cell, or a file of the user's, was running where the error was made, and not just waiting. */
export function isInUserCode(error: Error): boolean {
  return outerFrames(error).some((frame) => !/^ +at async |node_modules|wasm:/.test(frame));
}

function userFrames(error: Error, cells: RanCell[]): string[] {
  const shown = outerFrames(error).flatMap((frame, index, frames) => {
    // Of a package's own calls, only the one that was called from outside it.
    if (frame.includes("node_modules") && frames[index + 1]?.includes("node_modules")) return [];
    const [, caller, number, row, column] = CELL_FRAME.exec(frame) ?? [];
    const cell = cells[+number - 1];
    if (!cell) return [frame];
    // The wrapper has the first row to itself.
    const line = cell.compiled?.sourceLine(+row - 2, +column - 1);
    return line === undefined ? [] : [place(cell, line, caller?.replace(/^(Object|exports)\./, ""))];
  });
  // A recursion shows each of its lines once.
  return [...new Set(shown)];
}

export function failureOf(thrown: unknown, cells: RanCell[]): Failure {
  if (!(thrown instanceof Error)) {
    const evalue = typeof thrown === "string" ? thrown : inspect(thrown);
    return { ename: "Thrown", evalue, traceback: [`Thrown: ${evalue}`] };
  }
  const [ename, evalue] = [String(thrown.name), inNotebookTerms(String(thrown.message))];
  const traceback = [evalue.startsWith(`${ename} `) ? evalue : `${ename}: ${evalue}`, ...userFrames(thrown, cells)];
  const chain = new Set([thrown]);
  for (const { cause } of chain) if (cause instanceof Error) chain.add(cause);
  for (const cause of chain) {
    if (!String(thrown.message).includes(cause.message))
      traceback.push(`Caused by ${cause}`, ...userFrames(cause, cells));
  }
  return { ename, evalue, traceback };
}

/** What the compiler found wrong with a cell, or with a file that the cell imports. */
export class CompileError extends Error {
  override name = "CompileError";

  constructor(diagnostics: converters.Diagnostic[], cell: RanCell) {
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
