// Classic NetCDF. netcdfjs reads the header. It gives only whole variables, so a box of cells is read here.
import { NetCDFReader } from "netcdfjs";
import { checkBytes, checkRange, damaged, type FileContent } from "../../input/input-file.js";
import { type Samples, swapBytes } from "../common/samples.js";
import { type NetcdfAttributes, type NetCdfFile, utf8, type NetcdfVariable } from "./variable.js";

const TYPES = {
  byte: Int8Array,
  char: Uint8Array,
  short: Int16Array,
  int: Int32Array,
  float: Float32Array,
  double: Float64Array,
};
type TypeName = keyof typeof TYPES;
const MAX_HEADER = 2 ** 26;
/** The number of records in a file that was written as a stream. */
const UNCOUNTED = 0xffffffff;
const CONVERT = "Convert it: nccopy -k nc4 old.nc new.nc.";

export function openClassic(content: FileContent): NetCdfFile {
  const { dimensions = [], variables = [], globalAttributes, recordDimension } = headerOf(content);
  const lengthOf = (id: number): number => {
    if (!dimensions[id]) throw damaged("a variable has a dimension that the file lacks");
    return dimensions[id].size;
  };
  const sized = variables.map((variable) => {
    const Type = TYPES[variable.type as TypeName];
    if (!Type) throw damaged("a variable has no type");
    const bytes = variable.dimensions.reduce((size, id) => size * (lengthOf(id) || 1), Type.BYTES_PER_ELEMENT);
    return { ...variable, Type, bytes };
  });
  // A record holds one step of each variable that can grow, padded unless there is only one.
  const growing = sized.filter(({ record }) => record);
  const recordBytes = growing.reduce((sum, { bytes }) => sum + (growing[1] ? 4 * Math.ceil(bytes / 4) : bytes), 0);
  const records =
    recordDimension.length === UNCOUNTED && growing[0]
      ? Math.floor((content.size - growing[0].offset) / recordBytes)
      : recordDimension.length;
  for (const { offset, bytes, record } of sized)
    if (!record || records > 0) checkRange(offset + (record ? (records - 1) * recordBytes : 0), bytes, content.size);

  return {
    attributes: attributesOf(globalAttributes),
    variables: sized.map(({ name, dimensions: ids, attributes, type, Type, offset, record }): NetcdfVariable => {
      const shape = ids.map((id) => lengthOf(id) || records);
      const strides = shape.map((_, i) => shape.slice(i + 1).reduce((a, b) => a * b, Type.BYTES_PER_ELEMENT));
      if (record) strides[0] = recordBytes;
      return {
        name: utf8(name),
        dimensions: ids.map((id) => utf8(dimensions[id].name)),
        shape,
        attributes: attributesOf(attributes),
        isNumeric: type !== "char",
        read(start, count) {
          const first = start.reduce((at, index, i) => at + index * strides[i], offset);
          return new Type(readBox(content, first, count, strides, Type.BYTES_PER_ELEMENT).buffer as ArrayBuffer);
        },
      };
    }),
  };
}

/** The header does not say how long it is, so more of the file is tried until it fits. */
function headerOf(content: FileContent): NetCDFReader["header"] {
  for (let length = 2 ** 16; ; length *= 32) {
    const bytes = content.read(0, Math.min(length, content.size));
    if (bytes[3] === 5) throw new Error(`It is in NetCDF's form CDF-5, which is not read. ${CONVERT}`);
    try {
      // A copy, since the library would read on into the rest of a shared buffer.
      return new NetCDFReader(bytes.slice()).header;
    } catch (cause) {
      if (/4GB/.test(String(cause))) throw new Error(`A variable starts past the limit of 4 GB. ${CONVERT}`);
      if (length >= Math.min(content.size, MAX_HEADER)) throw damaged(cause);
    }
  }
}

function attributesOf(list: unknown = []): NetcdfAttributes {
  return new Map(
    (list as { name: string; type: TypeName; value: string | number | number[] }[]).map(({ name, type, value }) => [
      name,
      typeof value === "string" ? utf8(value).replace(/\0+$/, "") : (new TYPES[type]([value].flat()) as Samples),
    ]),
  );
}

/** As little-endian samples of `size` bytes. */
function readBox(content: FileContent, first: number, count: number[], strides: number[], size: number): Uint8Array {
  const total = count.reduce((a, b) => a * b, size);
  checkBytes("One slice of it", total);
  const bytes = new Uint8Array(total);
  let length = 0;
  // The inner dimensions that are read whole lie in one run.
  let [outer, run]: number[] = [count.length, size];
  while (outer > 0 && strides[outer - 1] === run) run *= count[--outer];
  const visit = (depth: number, at: number): void => {
    if (depth === outer) {
      const part = content.read(at, run, bytes.subarray(length));
      if (part.buffer !== bytes.buffer) bytes.set(part, length);
      length += run;
    } else for (let i = 0; i < count[depth]; i++) visit(depth + 1, at + i * strides[depth]);
  };
  visit(0, first);
  if (size > 1) swapBytes(bytes, size);
  return bytes;
}
