const known = new Map<string, boolean>();

/** Whether it is an arrow function with no call and no assignment in it, as in `(me) => me.energy > 0`. */
export function onlyReadsFields(code: object): boolean {
  const text = String(code);
  return known.get(text) ?? known.set(text, onlyReads(text)).get(text)!;
}

function onlyReads(text: string): boolean {
  const [, body] = /^(?:\([^()=]*\)|[\w$]+) *=>([^`]*)$/.exec(text) ?? [];
  return body !== undefined && !/[\w$)\].]\s*\(|[^=!<>]=(?!=)|<<=|>>=|\+\+|--|delete|new|\.\.\./.test(body);
}
