// Checks that parsing a JSON text will fit in memory.
import { checkMemory, hasRoom } from "./memory.js";

/** `JSON.parse` cannot stop halfway, so what it will make is reckoned first from the text's brackets and commas. */
export function checkRoomToParse(text: string, remedy: string, besides = 0): void {
  if (hasRoom(32 * text.length)) return;
  let heap = besides;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 44) heap += 8;
    else if (code === 91) heap += 56;
    else if (code === 123) heap += text.charCodeAt(at + 1) === 125 ? 56 : 32;
    // A number in an object may need room of its own.
    else if (code === 58) heap += /[-\d]/.test(text[at + 1] === " " ? text[at + 2] : text[at + 1]) ? 16 : 0;
    else if (code === 34) {
      const start = at;
      while (++at < text.length && text.charCodeAt(at) !== 34) if (text.charCodeAt(at) === 92) at++;
      // Keys and short texts are kept once, and few of them differ.
      if (text.charCodeAt(at + 1) !== 58) heap += at - start > 11 ? 24 + at - start : 8;
    }
  }
  checkMemory("Parsing it", { heap }, remedy);
}
