import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { checkBytes, type Content, type InputFile, withContent } from "./file.js";

/** Near the longest text that Node can hold. */
const MAX_TEXT = 500_000_000;

/** UTF-8, or what a byte-order mark says. */
export function decode(content: Content, length = content.size): string {
  checkBytes("Its text", length, MAX_TEXT);
  return legacyHookDecode(content.read(0, Math.min(length, content.size)), "utf-8");
}

export function textOf(file: InputFile): string {
  return withContent(file, (content) => checked(decode(content)));
}

export function checked(text: string): string {
  const odd = [text.indexOf("\ufffd"), text.indexOf("\0")].find((at) => at >= 0);
  if (odd === undefined) return text;
  const line = text.slice(0, odd).split(/\r\n?|\n/).length;
  throw new Error(`Line ${line} is not UTF-8 text. Save the file as UTF-8 ("CSV UTF-8" in a spreadsheet).`);
}
