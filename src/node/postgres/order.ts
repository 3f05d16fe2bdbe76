// Puts rows in an order that does not depend on the server's plan, since one seed must give one result.
import type { TextRow } from "./connection.js";
import type { ColumnType } from "./types.js";

/** Comments, the four kinds of quotes, words and single signs. */
const TOKEN =
  /--.*|\/\*|e'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|(\$(?:[\p{L}_][\p{L}\d_]*)?\$)[^]*?\1|[\p{L}_][\p{L}\d_$]*|\S/giu;

interface Token {
  /** In lower case. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** How many brackets it is in. */
  readonly depth: number;
}

function tokensOf(sql: string): Token[] {
  const tokens: Token[] = [];
  const [pattern, marks] = [new RegExp(TOKEN), /\/\*|\*\/|$/g];
  for (let match, depth = 0; (match = pattern.exec(sql));) {
    const text = match[0].toLowerCase();
    if (text === "/*") {
      marks.lastIndex = pattern.lastIndex;
      for (let open = 1; open > 0;) open += marks.exec(sql)![0] === "/*" ? 1 : -1;
      pattern.lastIndex = marks.lastIndex;
    } else if (!text.startsWith("--")) {
      if (text === ")") depth--;
      tokens.push({ text, start: match.index, end: pattern.lastIndex, depth });
      if (text === "(") depth++;
    }
  }
  return tokens;
}

/**
 * The query with its columns as the last keys of its ORDER BY, so that ties, and the rows that a LIMIT keeps, are
 * settled too. Undefined for a query that has neither.
 */
export function withWholeOrder(sql: string, columns: ColumnType[]): { sql: string; isOrdered: boolean } | undefined {
  let tokens = tokensOf(sql).filter(({ text }) => text !== ";");
  const isWrapped = ([first, ...rest]: Token[]): boolean =>
    first.text === "(" && rest.findIndex(({ depth }) => depth === first.depth) === rest.length - 1;
  while (isWrapped(tokens)) tokens = tokens.slice(1, -1);
  const outer = tokens.filter(({ depth }) => depth === tokens[0].depth);
  const find = (word: RegExp): number =>
    outer.findIndex(({ text }, i) => word.test(text) && !/^(as|\.)$/.test(outer[i - 1]?.text));
  const [isOrdered, limit] = [find(/^order$/) >= 0, outer[find(/^(limit|offset|fetch)$/)]];
  // DISTINCT ON takes no order but one that starts with its own keys.
  const isDistinctOn = outer.some(({ text }, i) => text === "distinct" && outer[i + 1]?.text === "on");
  if (!isOrdered && (!limit || isDistinctOn)) return undefined;
  const keys = columns.flatMap(({ hasOrder }, i) => (hasOrder ? i + 1 : []));
  // With ties, more keys would keep fewer rows.
  const keepsTies = outer.at(-2)?.text === "with" && outer.at(-1)!.text === "ties";
  if (keys.length === 0 || keepsTies) return { sql, isOrdered };
  const at = limit?.start ?? outer.at(-1)!.end;
  return { sql: `${sql.slice(0, at)} ${isOrdered ? "," : "order by"} ${keys} ${sql.slice(at)}`, isOrdered };
}

/** By the columns in `keys`: numbers by size, the rest by their text's code units, and nulls last. */
export function sortRows(rows: TextRow[], columns: ColumnType[], keys: number[]): void {
  rows.sort((a, b) => {
    for (const key of keys) {
      const x = a[key];
      const y = b[key];
      if (x === y) continue;
      if (x === null || y === null) return x === null ? 1 : -1;
      // NaN is then compared as text, which puts it after every number.
      return (columns[key].isNumber && +x - +y) || (x < y ? -1 : 1);
    }
    return 0;
  });
}
