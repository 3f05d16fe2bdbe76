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

/** Where an offset of the result of `insert` lay in the code. */
export function offsetBefore(offset: number, insertions: Insertion[]): number {
  for (const { at, text } of inOrder(insertions)) if (at < offset) offset = Math.max(at, offset - text.length);
  return offset;
}
