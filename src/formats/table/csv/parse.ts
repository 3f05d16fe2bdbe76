// Makes a table of a CSV's text: finds its delimiter, its header and each column's decimal mark.
import { grown } from "../../../core/util/arrays.js";
import {
  type ColumnTexts,
  findRow,
  isMissing,
  isNumber,
  type DecimalMark,
  markOf,
  toNumber,
  TOTAL,
  typed,
  unguarded,
} from "../../../core/util/csv-values.js";
import { counted } from "../../../core/util/errors.js";
import { checkMemory, SPLIT } from "../../../core/util/memory.js";
import type { Records } from "../../../core/layers/vector/records.js";
import { eachRow, type Row, sampleOf } from "./rows.js";
import { checkValueCount } from "../../input/input-file.js";
import { TextList } from "./text-list.js";

/** In order of preference: a file with semicolons may be full of commas, but seldom the reverse. */
const DELIMITERS = ["\t", ";", ",", "|", " "];
/** No text has this, so each line is one cell. */
const NO_DELIMITER = "\ufffd";
/** What a column takes before it has any rows. */
const COLUMN_BYTES = 800;

/** The commonest; of equals, the greatest. */
function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** The one that splits most lines, and most of them alike. Papa's own guess is misled by titles and decimal commas. */
export function delimiterOf(text: string): string {
  const lines = sampleOf(text, NO_DELIMITER).map(({ cells }) => cells[0]);
  const isOneColumn =
    lines.length > 1 && !/[\t;,|]/.test(lines[0]) && !isNumber(lines[0]) && lines.slice(1).every(isNumber);
  let best = NO_DELIMITER;
  let bestScore = 0;
  for (const delimiter of isOneColumn ? [] : DELIMITERS) {
    const rows = sampleOf(text, delimiter);
    const split = rows.filter(({ width }) => width > 1);
    const width = commonest(split.map((row) => row.width));
    const alike = split.filter((row) => row.width === width);
    // Titles may be many, but below them most lines must split.
    const below = rows.length - rows.indexOf(alike[0]);
    if (alike.length === 0 || 2 * split.length <= below || (below === 1 && rows.length > 1)) continue;
    if (delimiter === " " && !isSpaced(alike, below, alike[0] === rows[0])) continue;
    if (split.length + alike.length > bestScore) [best, bestScore] = [delimiter, split.length + alike.length];
  }
  return best;
}

/** Spaces also part the words of one value, so they must give even rows with numbers in them. */
function isSpaced(rows: Row[], below: number, fromTop: boolean): boolean {
  const [{ cells: first }, ...rest] = rows;
  if (rows.length < 0.8 * below || rows.some(({ cells }) => cells.some((cell) => /[,;|]$/.test(cell)))) return false;
  return (
    first.every(isNumber) || ((fromTop || !first.some(isNumber)) && rest.some(({ cells }) => cells.some(isNumber)))
  );
}

/** The header is the first row as wide as most, below any titles and notes. */
function headerOf(rows: Row[], delimiter: string): Row {
  const widths = rows.map(({ cells }) => cells.length);
  const usual = delimiter === NO_DELIMITER ? 1 : Math.max(2, commonest(widths.filter((width) => width > 1)));
  const hasNumber = (row: Row | undefined): boolean => row?.cells.some(isNumber) ?? false;
  const isTitle = (row: Row, i: number): boolean => {
    if (row.cells.length < usual) return true;
    // A title can be as wide as the table. Then it is set off from the names, and numbers follow those.
    const setOff = rows[i + 1]?.line > row.line + 1 && rows[i + 2]?.line === rows[i + 1].line + 1;
    return (setOff || row.cells[0][0] === "#") && !hasNumber(rows[i + 1]) && hasNumber(rows[i + 2]);
  };
  const index = Math.max(
    0,
    rows.findIndex((row, i) => !isTitle(row, i)),
  );
  const [above, header] = [rows[index - 1], rows[index]];
  if (!header) throw new Error("It has only blank lines. Export it again.");
  const isYear = (cell: string): boolean => /^\d{4}$/.test(cell);
  const hasData = header.cells.some((cell) => isNumber(cell) && !isYear(cell));
  if (hasData && above?.cells.length > 1 && above.line === header.line - 1) return above;
  if (header.cells.every(isNumber) && hasData)
    throw new Error(`Line ${header.line} holds numbers, not names. Add a header that names the columns.`);
  return header;
}

/** The decimal mark of each column: its own if it shows one, or else the file's. */
export function marksOf(columns: ColumnTexts[], delimiter: string, where: (row: number) => string): DecimalMark[] {
  const own = columns.map((cells) => {
    const row = findRow(cells, (cell) => /[.,]/.test(cell) && markOf(cell));
    return row < 0 ? undefined : markOf(cells.at(row)!);
  });
  const shown = new Set<DecimalMark>();
  own.forEach((mark, i) => mark && !shown.has(mark) && isMostlyNumbers(columns[i]) && shown.add(mark));
  return columns.map((cells, i) => {
    if (own[i]) return own[i];
    if (shown.size === 1) return [...shown][0];
    const row = findRow(cells, (cell) => cell.includes(",") && isNumber(cell));
    // A file is parted by commas where they are not the decimal mark, and by semicolons where they are.
    if (row < 0 || delimiter === ",") return ".";
    if (delimiter === ";") return ",";
    throw new Error(
      `The comma of "${cells.at(row)}", in ${where(row)}, could mark decimals or thousands. Write the numbers with a decimal point and no other mark.`,
    );
  });
}

function isMostlyNumbers(cells: ColumnTexts): boolean {
  let lead = 0;
  for (let row = 0; row < cells.length && lead < cells.length - row; row++) {
    const cell = cells.at(row)!;
    if (cell !== "") lead += isNumber(cell) ? 1 : -1;
  }
  return lead >= 0;
}

/** One such cell may be a slip in the first row, which the column's user will name. */
function hasUnits(columns: ColumnTexts[]): boolean {
  const isText = (cell: string): boolean => !isNumber(cell) && !isMissing(cell);
  const isOdd = (cells: ColumnTexts): boolean => isText(cells.at(0)!);
  if (columns[0].length < 3 || columns.filter(isOdd).length < 2) return false;
  const numeric = columns.filter(
    (cells) => isNumber(cells.at(1)!) && findRow(cells, (cell, row) => row > 0 && isText(cell)) < 0,
  );
  return numeric.filter(isOdd).length > 1 && !numeric.some((cells) => isNumber(cells.at(0)!));
}

/** A spreadsheet's last row, which says that it is a total and is one. */
function endsInTotals(columns: ColumnTexts[], marks: DecimalMark[]): boolean {
  const last = columns[0].length - 1;
  if (last < 2 || !columns.some((cells) => TOTAL.test(cells.at(last)!))) return false;
  return columns.some((cells, i) => {
    const numberAt = (row: number): number => toNumber(cells.at(row)!, marks[i]) ?? 0;
    let sum = 0;
    for (let row = 0; row < last; row++) sum += numberAt(row);
    return Math.abs(numberAt(last) - sum) < 1e-9 * Math.abs(numberAt(last));
  });
}

/** The cells below the header, row by row, and each row's line. */
function bodyOf(text: string, delimiter: string, header: Row): { texts: TextList; lines: Int32Array } {
  const texts = new TextList();
  let lines = new Int32Array(16);
  let length = 0;
  let short: Row | undefined;
  eachRow(text, delimiter, (row) => {
    if (row.line <= header.line || row.cells.length === 0) return;
    const isShort = row.width < header.cells.length;
    if (isShort && row.cells[0][0] === "#") return;
    if (isShort) short ??= row;
    if (row.cells.length > header.width)
      throw new Error(
        `Line ${row.line} has ${row.cells.length} values, but the header in line ${header.line} has ${header.width} names. ` +
          `Put quotes round any value that holds the separator, ${JSON.stringify(delimiter)}.`,
      );
    for (let i = 0; i < header.width; i++) texts.push(row.cells[i] ?? "");
    if (length === lines.length) lines = grown(lines, 2 * length);
    lines[length++] = row.line;
    // Rows that stop early are filled up, so a small file can claim many.
    checkValueCount(length * header.width);
  });
  texts.finish();
  // Hand-typed rows may stop early, but only the last doing so is a sign of damage, and spaces hide which value is left out.
  if (short && (delimiter === " " || (short.line === lines[length - 1] && length > 1)))
    throw new Error(
      `Line ${short.line} has ${short.width} of the ${header.cells.length} values. The file is cut short, or that line is a note. Complete it or remove it.`,
    );
  return { texts, lines: lines.subarray(0, length) };
}

export function parseCsv(name: string, text: string): Records {
  const delimiter = delimiterOf(text);
  // A copy, since a slice of the text would keep all of it in memory.
  const header = structuredClone(headerOf(sampleOf(text, delimiter), delimiter));
  const { width } = header;
  checkMemory(`A table of ${counted(width, "column")}`, { heap: COLUMN_BYTES * width }, SPLIT);
  const { texts, lines } = bodyOf(text, delimiter, header);
  const cells = Array.from({ length: width }, (_, column) => ({
    length: lines.length,
    at: (row: number) => texts.at(row * width + column),
  }));
  const where = (row: number): string => `line ${lines[row]}`;
  const marks = marksOf(cells, delimiter, where);
  if (hasUnits(cells))
    throw new Error(`Line ${lines[0]} has text wherever the rows below have numbers. If it gives units, remove it.`);
  if (endsInTotals(cells, marks)) for (const column of cells) column.length--;
  const columns = new Map<string, { cells: ColumnTexts; mark: DecimalMark; values?: unknown[] }>();
  cells.forEach((column, i) => {
    if (!header.cells[i] && findRow(column, Boolean) < 0) return;
    const given = unguarded(header.cells[i] || `column${i + 1}`);
    let unique = given;
    for (let copy = i + 1; columns.has(unique); copy++) unique = `${given}_${copy}`;
    columns.set(unique, { cells: column, mark: marks[i] });
  });
  const values = (title: string): unknown[] => {
    const column = columns.get(title)!;
    return (column.values ??= typed(`The column "${title}" of "${name}"`, column.cells, column.mark));
  };
  return {
    name,
    columns: [...columns.keys()],
    length: cells[0].length,
    where,
    text: (row, column) => unguarded(columns.get(column)!.cells.at(row)!),
    number: (row, column) => toNumber(columns.get(column)!.cells.at(row)!, columns.get(column)!.mark),
    value: (row, column) => values(column)[row],
    values,
  };
}
