// Turns a file's bytes into text, within the memory that there is.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { binary } from "#host";
import { mustBe } from "../../core/util/errors.js";
import { checkMemory, MemoryWatch, SPLIT } from "../../core/util/memory.js";
import { checkBytes, type FileContent, type InputFile, withContent } from "./input-file.js";

/** Near the longest text that Node can hold. */
const MAX_TEXT = 500_000_000;

let iconv: typeof import("iconv-lite").default;

/** After this, `decode` takes the encoding. */
export async function loadEncoding(encoding: string): Promise<void> {
  iconv = (await import("iconv-lite")).default;
  if (typeof encoding !== "string" || !iconv.encodingExists(encoding))
    throw mustBe("`encoding`", `a code page, such as "windows-1252", "cp850" or "shift_jis"`, encoding);
}

/** With no `encoding`, UTF-8 or what a byte-order mark says. */
export function decode(content: FileContent, encoding?: string): string {
  checkBytes("Its text", content.size, MAX_TEXT);
  const bytes = content.read(0, content.size);
  checkMemory("Its text", { heap: (binary.isAscii(bytes) ? 1 : 2) * bytes.length }, SPLIT);
  return checked(encoding ? iconv.decode(bytes, encoding) : legacyHookDecode(bytes, "utf-8"), encoding);
}

export function textOf(file: InputFile, encoding?: string): string {
  return withContent(file, (content) => decode(content, encoding));
}

function checked(text: string, encoding = "UTF-8"): string {
  const odd = [text.indexOf("\ufffd"), text.indexOf("\0")].find((at) => at >= 0);
  if (odd === undefined) return text;
  let line = 1;
  for (const end = /\r\n?|\n/g; end.test(text) && end.lastIndex <= odd;) line++;
  throw new Error(
    `Line ${line} is not ${encoding} text. Save the file as UTF-8 ("CSV UTF-8" in a spreadsheet). For a table or a vector, ` +
      'you can instead name its code page with the `encoding` option, such as "windows-1252" in western Europe and the Americas.',
  );
}

/** As `replace`, which would hold every match in memory at once. */
export function replaced(text: string, pattern: RegExp, replace: (match: RegExpExecArray) => string): string {
  const watch = new MemoryWatch("Its text", text.length, SPLIT);
  const joined: string[] = [];
  const parts: string[] = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const part = replace(match);
    if (part === match[0]) continue;
    if (parts.push(text.slice(end, match.index), part) > 4096) joined.push(parts.splice(0).join(""));
    end = match.index + match[0].length;
    watch.step(end);
  }
  if (end === 0) return text;
  checkMemory("Its text", { heap: (/[^\0-\xff]/.test(text) ? 2 : 1) * text.length }, SPLIT);
  return [...joined, ...parts, text.slice(end)].join("");
}
