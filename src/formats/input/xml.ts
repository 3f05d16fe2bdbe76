// Walks through XML. Nothing that a document refers to is ever opened, and its own entities are not expanded.
import { SaxesParser } from "saxes";
import { MemoryWatch, SPLIT } from "../../core/util/memory.js";
import { COPY_AGAIN, damaged, type FileContent, headOf, type InputFile, withContent } from "./input-file.js";
import { decode, loadEncoding } from "./text.js";

const MAX_DEPTH = 256;
const PIECE = 2 ** 18;

export type Attributes = Record<string, string>;

/** Names come without their prefix. */
export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  /** `text` is what the element holds after its last child. */
  close(name: string, text: string): void;
}

/** After this, `xmlTextOf` can decode whatever a file declares. */
export const prepare = (): Promise<void> => loadEncoding("utf-8");

/** In the encoding that its first line declares, unless one is given. */
export function xmlTextOf(file: InputFile, encoding: string | undefined): string {
  return withContent(file, (content) => {
    const declared = /^\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(headOf(content))?.[1];
    return decode(content, encoding ?? declared).trimStart();
  });
}

/** Takes text, or a file in UTF-8, which it reads a piece at a time. */
export function walkXml(xml: string | FileContent, { open, close }: XmlVisitor): void {
  const parser = new SaxesParser();
  const size = typeof xml === "string" ? xml.length : xml.size;
  const watch = new MemoryWatch("Parsing it", size, SPLIT);
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  let text = "";
  let depth = 0;
  parser.on("error", ({ message }) => {
    throw damaged(message.replace(/^(\d+):\d+/, "line $1").replace(/\.$/, ""));
  });
  parser.on("text", (more) => (text += more));
  parser.on("cdata", (more) => (text += more));
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new Error(`It nests more than ${MAX_DEPTH} deep. ${COPY_AGAIN}`);
    text = "";
    open(local(name), attributes);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    close(local(name), text);
    text = "";
  });
  const decoder = new TextDecoder();
  for (let at = 0; at < size; at += PIECE) {
    if (at > 0) watch.look(at);
    const length = Math.min(PIECE, size - at);
    parser.write(
      typeof xml === "string" ? xml.slice(at, at + length) : decoder.decode(xml.read(at, length), { stream: true }),
    );
  }
  parser.close();
}
