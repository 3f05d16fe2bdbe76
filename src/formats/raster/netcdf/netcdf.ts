// NetCDF, classic and 4, as the CF conventions describe it. A variable is a raster, and its times are the bands.
import { type FileContent, headOf } from "../../input/input-file.js";
import type { CellArea, PutCells, RasterChoice, StoredRaster } from "../common/stored.js";
import { boxReader, type TakeRow, rowTaker } from "./cells.js";
import { chooseSteps, chooseVariable } from "./choose.js";
import { placeOf } from "./place.js";
import { timesOf } from "./times.js";
import { type NetCdfFile, numbersIn, textIn } from "./variable.js";

/** A large grid is read in strips of about so many cells, or of its chunks' height. */
const CELLS_AT_ONCE = 2 ** 24;

const openers: Partial<Record<"classic" | "hdf5", (content: FileContent) => NetCdfFile>> = {};
const formOf = (content: FileContent): keyof typeof openers => (headOf(content, 3) === "CDF" ? "classic" : "hdf5");

export async function prepare(content?: FileContent): Promise<void> {
  const form = content && formOf(content);
  if (form !== "hdf5") openers.classic = (await import("./classic.js")).openClassic;
  if (form === "classic") return;
  const hdf5 = await import("./hdf5.js");
  await hdf5.load();
  openers.hdf5 = hdf5.openHdf5;
}

export function openRaster(content: FileContent, choice: RasterChoice = {}): StoredRaster {
  const file = openers[formOf(content)]!(content);
  const [variable, x, y] = chooseVariable(file, choice.variable);
  const { shape, chunks } = variable;
  const { start, along, time, merged } = chooseSteps(file, variable, [x, y], choice);
  const { width, firstColumn, isSouthFirst, placement, projection } = placeOf(file, variable, x, y);
  const height = shape[y.index];
  const readBox = boxReader(variable, along);
  let takeRow: TakeRow | undefined;

  /** The area is in the file's own columns and rows. `shift` takes its columns to the raster's. */
  function readStrip(band: number, [left, top, right, bottom]: CellArea, shift: number, put: PutCells): void {
    const [from, count] = [[...start], shape.map(() => 1)];
    if (along !== undefined) from[along] = band;
    if (merged !== undefined) count[merged] = shape[merged];
    [from[x.index], from[y.index], count[x.index], count[y.index]] = [left, top, right - left, bottom - top];
    const { values, offset, strides } = readBox(from, count);
    takeRow ??= rowTaker(variable, values);
    const [room, joined] = [new Float64Array(right - left), new Float64Array(right - left)];
    for (let row = top; row < bottom; row++) {
      const at = offset + (row - top) * strides[y.index];
      let cells = takeRow(values, at, strides[x.index], room);
      for (let step = 1; merged !== undefined && step < shape[merged]; step++) {
        joined.set(cells);
        const others = takeRow(values, at + step * strides[merged], strides[x.index], room);
        for (let i = 0; i < joined.length; i++) if (joined[i] !== joined[i]) joined[i] = others[i];
        cells = joined;
      }
      put(isSouthFirst ? height - 1 - row : row, left + shift, cells);
    }
  }

  return {
    width,
    height,
    bands: along === undefined ? 1 : shape[along],
    times: time && (() => timesOf(file, time)),
    units: textIn(variable, "units"),
    placement,
    projection,
    coding: () => ({ scale: numbersIn(variable, "scale_factor")[0], offset: numbersIn(variable, "add_offset")[0] }),
    read(band, [left, top, right, bottom], put) {
      const [first, end] = isSouthFirst ? [height - bottom, height - top] : [top, bottom];
      const chunkRows = chunks?.[y.index] ?? 1;
      const rows = chunkRows * Math.ceil(CELLS_AT_ONCE / (right - left) / chunkRows);
      for (const shift of [-firstColumn, width - firstColumn]) {
        const [from, to] = [Math.max(0, left - shift), Math.min(width, right - shift)];
        for (let row = first - (first % rows); from < to && row < end; row += rows)
          readStrip(band, [from, Math.max(row, first), to, Math.min(row + rows, end)], shift, put);
      }
    },
  };
}
