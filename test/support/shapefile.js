// Writes shapefiles byte by byte, so that the reader is not tested against a library.
export const ints = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer);
export const doubles = (...numbers) => Buffer.from(Float64Array.from(numbers).buffer);

/** The .shp and .dbf of polygons, each a list of rings, with one field of text. A name of null is a deleted row. */
export function shapefile(polygons, names, language = 0) {
  const records = polygons.map((rings, i) => {
    const starts = rings.map((_, ring) => rings.slice(0, ring).flat().length);
    const body = Buffer.concat([
      ints(5),
      doubles(0, 0, 0, 0),
      ints(rings.length, rings.flat().length, ...starts),
      doubles(...rings.flat(2)),
    ]);
    return Buffer.concat([ints(i + 1, body.length / 2).swap32(), body]);
  });
  const header = Buffer.alloc(65);
  header.writeUInt32LE(names.length, 4);
  header.set([65, 0, 21], 8);
  header.write("name\0\0\0\0\0\0\0C", 32);
  [header[29], header[48], header[64]] = [language, 20, 13];
  const rows = names.map((name) =>
    Buffer.concat([Buffer.from(name ? " " : "*"), Buffer.from(name ?? ""), Buffer.alloc(20, " ")], 21),
  );
  return {
    "a.shp": Buffer.concat([ints(9994).swap32(), Buffer.alloc(96), ...records]),
    "a.dbf": Buffer.concat([header, ...rows]),
  };
}
