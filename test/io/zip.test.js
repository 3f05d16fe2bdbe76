import assert from "node:assert/strict";
import { readTable } from "biotope";
import { writeFile, zipBytes } from "../support/files.js";

const TABLE = "a,b\n1,2\n3,4\n";
const read = async (bytes) => (await readTable(writeFile(".zip", bytes))).array("b");

/** The same zip of one file, with its sizes and offsets in Zip64's fields, as section 4.3 of PKWARE's APPNOTE lays out. */
function asZip64(zip) {
  const longs = (...numbers) => Buffer.from(BigUint64Array.from(numbers, BigInt).buffer);
  const start = zip.indexOf("PK\x01\x02");
  const entry = Buffer.from(zip.subarray(start, -22));
  const [packedSize, size] = [entry.readUInt32LE(20), entry.readUInt32LE(24)];
  for (const at of [20, 24, 42]) entry.writeUInt32LE(0xffffffff, at);
  const fields = Buffer.concat([Buffer.of(9, 9, 1, 0, 0), Buffer.of(1, 0, 24, 0), longs(size, packedSize, 0)]);
  entry.writeUInt16LE(fields.length, 30);
  const length = entry.length + fields.length;
  return Buffer.concat([
    ...[zip.subarray(0, start), entry, fields],
    ...[Buffer.from("PK\x06\x06"), longs(44), Buffer.alloc(12), longs(1, 1, length, start)],
    ...[Buffer.from("PK\x06\x07"), Buffer.alloc(4), longs(start + length), Buffer.of(1, 0, 0, 0)],
    ...[Buffer.from("PK\x05\x06"), Buffer.alloc(16, 255), Buffer.alloc(2)],
  ]);
}

suite("zips", () => {
  test("a file is found stored or deflated, in Zip64, under Windows' slashes and before a comment", async () => {
    for (const level of [0, 6]) {
      const zip = zipBytes({ "data\\é.csv": TABLE, "empty/": "" }, { level });
      const commented = Buffer.concat([zip.subarray(0, -2), Buffer.from("\x05\0Hello")]);
      for (const bytes of [zip, commented, asZip64(zipBytes({ "a.csv": TABLE }, { level }))])
        assert.deepEqual(await read(bytes), [2, 4]);
    }
  });

  test("a changed byte, a password and another method of packing are named", async () => {
    const changed = (mark, offset, byte) => {
      const zip = zipBytes({ "a.csv": TABLE }, { level: 0 });
      zip[zip.indexOf(mark) + offset] = byte;
      return read(zip);
    };
    await assert.rejects(changed("3,4", 2, 0x35), /damaged \("a.csv" has a wrong checksum\)/);
    await assert.rejects(changed("PK\x01\x02", 8, 1), /"a.csv" has a password/);
    await assert.rejects(changed("PK\x01\x02", 10, 14), /method 14, which is not read. Unpack the zip first/);
  });

  test("a zip that is cut short anywhere is refused", async () => {
    const zip = zipBytes({ "a.csv": TABLE });
    for (let length = 1; length < zip.length; length += 3)
      await assert.rejects(read(zip.subarray(0, length)), /cut short or damaged/);
  });
});
