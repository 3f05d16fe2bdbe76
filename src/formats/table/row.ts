// A row of a CSV or a sheet, before it is known to be a title, a header, a record or a note.

/** The header is among so many first rows, and notes are among so many last. */
export const SAMPLE_ROWS = 200;

/** What an editor or a spreadsheet calls what it numbers. */
export type LineNoun = "line" | "row";

export interface Row {
  /** Without the empty ones at the end. */
  cells: string[];
  /** How many there were with them. */
  width: number;
  line: number;
  isAfterBlank: boolean;
}

export const wordsIn = (text: string): number => text.split(/\s+/).length;
