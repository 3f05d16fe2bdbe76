// Changes code by inserting text, so that a place in the result can be traced back.

/** Text to put at an offset of some code. It holds no line break, so every line keeps its number. */
export interface Insertion {
  at: number;
  text: string;
}

function inOrder(insertions: Insertion[]): Insertion[] {
  return [...insertions].sort((a, b) => a.at - b.at);
}

export function insert(code: string, insertions: Insertion[]): string {
  let result = "";
  let done = 0;
  for (const { at, text } of inOrder(insertions)) {
    result += code.slice(done, at) + text;
    done = at;
  }
  return result + code.slice(done);
}

/** The column of `code` at which a place in the result of `insert` lay. Everything counts from 0. */
export function columnBefore(code: string, insertions: Insertion[], line: number, column: number): number {
  const start = code.split("\n", line).reduce((sum, { length }) => sum + length + 1, 0);
  let offset = start + column;
  for (const { at, text } of inOrder(insertions))
    if (start <= at && at < offset) offset = Math.max(at, offset - text.length);
  return offset - start;
}
