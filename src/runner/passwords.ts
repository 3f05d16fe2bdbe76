// Takes the passwords of databases out of a notebook's sources, before they are shown, stored or hashed.
import { HIDDEN, withoutPasswords } from "../core/util/address.js";
import { type NotebookCell, textOf } from "./ipynb.js";

/** The name whose value an address takes for its password, in a template or by a plus. */
const SPLICED =
  /(?:postgres(?:ql)?:\/\/(?:[^:/\n]|\$\{[^}\n]*\})*:|[?&]password=)(?:\$\{|["'`]\s*\+)\s*(?:encodeURIComponent\()?(?:[\w$]+\.)*([\w$]+)/g;

/** Hides those in addresses, and those written out for PGPASSWORD or for a name that an address in the cells takes. */
export function passwordHider(cells: NotebookCell[]): (text: string) => string {
  const spliced = cells.flatMap(({ source }) => [...textOf(source).matchAll(SPLICED)].map(([, name]) => name));
  const names = ["PGPASSWORD", ...spliced].join("|").replaceAll("$", "\\$");
  const assigned = new RegExp(
    String.raw`((?<![\w$])(?:${names})["'\]]*\s*(?::\s*\w+\s*=|[=:]|(?:\?\?|\|\|)=?)(?:\s*[\w$.]+\s*(?:\?\?|\|\|))?\s*)(["'\x60])(?:\\.|(?!\2)[^\\\n])+\2`,
    "g",
  );
  return (text) => withoutPasswords(text).replace(assigned, `$1$2${HIDDEN}$2`);
}

export function cellsWithoutPasswords(cells: NotebookCell[]): NotebookCell[] {
  const hidden = passwordHider(cells);
  return cells.map((cell) => {
    const [source, { defaults }] = [textOf(cell.source), cell.metadata];
    const metadata = typeof defaults === "string" ? { ...cell.metadata, defaults: hidden(defaults) } : cell.metadata;
    return { ...cell, metadata, source: hidden(source) === source ? cell.source : hidden(source) };
  });
}
