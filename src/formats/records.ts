// Opens a table or a vector in any format: picks its file and its layer, and finds the geometry in a table's columns.
import { located } from "../core/layers/vector/located.js";
import type { Records } from "../core/layers/vector/records.js";
import { checkChoice, checkWhole, quoted } from "../core/util/errors.js";
import { projectionBeside } from "./crs/prj-file.js";
import { baseName, COPY_AGAIN, endingOf, type InputFile, withoutEnding } from "./input/input-file.js";
import type { Located } from "./input/locate.js";
import { dataFiles, type Format, formatOf, RECORD_FORMATS, titlesOf } from "./registry.js";
import type { FileOptions } from "../core/layers/vector/file-options.js";

export interface OpenRecords {
  readonly file: InputFile;
  readonly format: Format;
  /** Reads it afresh, and without waiting unless the format `isAsync`. */
  read(): Records | Promise<Records>;
}

/** `option` is the caller's name for `layer`. */
export async function openRecords(
  { kind, path, files }: Located,
  { crs, layer, encoding, decimal, skipRows, headerRows }: FileOptions,
  option: "layer" | "table",
): Promise<OpenRecords> {
  if (encoding !== undefined) await (await import("./input/text.js")).loadEncoding(encoding);
  if (decimal !== undefined) checkChoice("`decimal`", decimal, [".", ","]);
  if (skipRows !== undefined) checkWhole("`skipRows`", skipRows, 0);
  if (headerRows !== undefined) checkWhole("`headerRows`", headerRows, 1);
  // By its whole name, a file can be chosen whatever lies beside it.
  const named = kind === "file" ? [] : files.filter(({ name }) => baseName(name) === layer);
  const choices = kind === "file" ? files : named.length === 1 ? named : dataFiles(files, RECORD_FORMATS);
  if (choices.length === 0)
    throw new Error("It holds no shapefile, GeoPackage, GeoJSON or table. Give the path of one.");
  const stems = choices.map(({ name }) => withoutEnding(baseName(name)));
  const names = new Set(stems).size === stems.length ? stems : choices.map(({ name }) => name);
  const index = choices.length > 1 ? chooseOne(names, layer, option) : 0;
  const file = choices[index];
  // Where `layer` has not chosen the file, it chooses within it.
  const hasChosen = named.length === 1 || choices.length > 1;
  const choose = (layers = [names[index]], main = layers.length): number => {
    const wanted = named.length === 1 || (hasChosen && (main === 1 || layers.length === 1)) ? undefined : layer;
    return chooseOne(wanted === undefined && main > 0 ? layers.slice(0, main) : layers, wanted, option);
  };
  const format = recordFormatOf(file.name);
  if (!format.hasLayers) choose();
  const code = await format.load();
  await code.prepare?.();
  const request = {
    name: path,
    crs,
    encoding,
    decimal,
    skipRows,
    headerRows,
    layer: hasChosen ? undefined : layer,
    choose,
  };
  return { file, format, read: () => code.readRecords!(file, request) };
}

/** A table's rows become features where its columns say where they lie. */
export function withGeometry(records: Records, file: InputFile, crs: string | undefined): Records {
  return records.vector ? records : located(records, crs, () => projectionBeside(file));
}

function recordFormatOf(name: string): Format {
  // Such a file is taken for CSV only where it is asked for by name.
  const format = formatOf(/^(\.dat)?$/.test(endingOf(name)) ? `${name}.csv` : name, RECORD_FORMATS);
  if (format) return format;
  const remedy = formatOf(name) ? "Read it as a raster." : "Save it as one of those.";
  throw new Error(`By its ending, it is not ${titlesOf(RECORD_FORMATS)}. ${remedy}`);
}

/** The only one of `choices`, or the one that `wanted` names. `option` is the option that does so. */
function chooseOne(choices: string[], wanted: string | undefined, option: string): number {
  if (wanted === undefined && choices.length === 1) return 0;
  const exact = choices.indexOf(wanted!);
  const index = exact >= 0 ? exact : choices.findIndex((name) => name.toLowerCase() === String(wanted).toLowerCase());
  if (index >= 0) return index;
  if (choices.length === 0) throw new Error(`It has no ${option}s. ${COPY_AGAIN}`);
  const cause = wanted === undefined ? `It has ${choices.length} ${option}s` : `It has no ${option} "${wanted}"`;
  throw new Error(`${cause}. Choose from ${quoted(choices.filter(Boolean))}, with the \`${option}\` option.`);
}
