// Reads the .dbf file that holds a shapefile's properties.
import iconv from "iconv-lite";
import { binary } from "#host";
import { SPLIT, watchedList } from "../../../core/util/memory.js";
import { objectMaker } from "../../../core/geo/geometry/properties.js";
import { COPY_AGAIN, viewOf } from "../../input/input-file.js";

/** Code pages, and the language bytes that stand for each. */
const LANGUAGES: Record<string, number[]> = {
  437: [1, 9, 11, 13, 15, 17, 21, 24, 25, 27],
  737: [106, 134],
  850: [2, 10, 14, 16, 18, 20, 22, 26, 29, 37, 55],
  852: [31, 34, 35, 64, 100, 135],
  857: [107, 136],
  860: [36],
  861: [103],
  863: [28, 108],
  865: [8, 23, 102],
  866: [38, 101],
  874: [80, 124],
  932: [19, 123],
  936: [77, 122],
  949: [78, 121],
  950: [79, 120],
  1250: [200],
  1251: [201],
  1252: [3, 88, 89],
  1253: [203],
  1254: [202],
  1255: [125],
  1256: [126],
  1257: [204],
  macroman: [4],
  maccyrillic: [150],
};
const DELETED = 0x2a;

/** A shapefile's properties, with undefined for a deleted row. `codePage` is the text of its .cpg. */
export function readDbf(bytes: Uint8Array, codePage: string | undefined): (Record<string, unknown> | undefined)[] {
  const view = viewOf(bytes);
  const [count, start, width] =
    bytes.length < 32 ? [1, 32, 1] : [view.getUint32(4, true), view.getUint16(8, true), view.getUint16(10, true)];
  const cutShort = new Error(`Its .dbf file is cut short or damaged. ${COPY_AGAIN}`);
  if (start + count * width > bytes.length || width === 0) throw cutShort;
  const body = bytes.subarray(start, start + count * width);
  const encoding = encodingOf(codePage?.trim(), bytes[29], body);
  // A list for each length of text, since a view of the bytes for each value would take longer than decoding it.
  const lists: number[][] = [];
  const asciiAt = (from: number, to: number): string => {
    const codes = (lists[to - from] ??= new Array(to - from).fill(0));
    for (let at = from; at < to; at++) codes[at - from] = bytes[at];
    return String.fromCharCode(...codes);
  };
  const textAt = (from: number, to: number): string => {
    while (from < to && bytes[from] === 32) from++;
    let end = from;
    let bits = 0;
    for (let at = from; at < to && bytes[at] !== 0; at++) {
      bits |= bytes[at];
      if (bytes[at] !== 32) end = at + 1;
    }
    return (bits < 128 ? asciiAt(from, end) : iconv.decode(bytes.subarray(from, end), encoding)).trimStart();
  };

  const fields: { name: string; type: string; from: number; to: number }[] = [];
  for (let at = 32, from = 1; at + 32 <= start && bytes[at] !== 0x0d; at += 32, from = fields.at(-1)!.to) {
    const given = textAt(at, at + 11);
    // Names are cut to ten letters, so two can be the same.
    const name = fields.some((field) => field.name === given) ? `${given}_${fields.length + 1}` : given;
    fields.push({ name, type: String.fromCharCode(bytes[at + 11]), from, to: from + bytes[at + 16] });
  }
  if (fields.some(({ to }) => to > width)) throw cutShort;
  const objectOf = objectMaker(fields.map(({ name }) => name));
  return watchedList("Its .dbf file", count, SPLIT, (row) => {
    const at = start + row * width;
    if (bytes[at] === DELETED) return undefined;
    return objectOf((i) => valueOf(fields[i].type, textAt(at + fields[i].from, at + fields[i].to)));
  });
}

function encodingOf(codePage: string | undefined, language: number, body: Uint8Array): string {
  const named = codePage
    ? codePage
        .replace(/^(ANSI|OEM) ?/i, "")
        .replace(/^8859-?/, "ISO-8859-")
        .replace(/^65001$/, "UTF-8")
    : Object.keys(LANGUAGES).find((page) => LANGUAGES[page].includes(language));
  if (named && iconv.encodingExists(named)) return named;
  if (named && !/^(system|LDID\/87)$/i.test(named) && !binary.isAscii(body))
    throw new Error(
      `Its .cpg file names the code page "${codePage}", which is unknown. Write one such as UTF-8 or 1252 there.`,
    );
  // The format's default is the writer's own code page, and text in one is hardly ever valid UTF-8.
  return binary.isUtf8(body) ? "UTF-8" : "1252";
}

function valueOf(type: string, text: string): unknown {
  if (text === "") return null;
  if (type === "L") return /[ty]/i.test(text) ? true : /[fn]/i.test(text) ? false : null;
  if (type === "D") return /^(?!0{8})\d{8}$/.test(text) ? text.replace(/(....)(..)/, "$1-$2-") : null;
  if (type !== "N" && type !== "F") return text;
  const number = +text || +text.replace(",", ".");
  // A long identifier would lose its last digits.
  return Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(text) ? text : number === number ? number : null;
}
