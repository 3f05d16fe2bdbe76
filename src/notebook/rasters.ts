import type { Selection } from "../agents/group.js";
import type { RasterLayer } from "../layers/raster.js";
import type { Habitat } from "../space/habitat.js";
import { Picture, schemeColors } from "./picture.js";
import type { Pixels, View } from "./view.js";

// The layers of a map that are pictures.

function atPixels({ cells }: Pixels, valueAt: (cell: number) => number): Float32Array {
  const values = new Float32Array(cells.length);
  for (let i = 0; i < cells.length; i++) values[i] = cells[i] < 0 ? NaN : valueAt(cells[i]);
  return values;
}

export function rasterPicture(raster: RasterLayer, view: View, scheme?: string): Picture {
  const pixels = view.pixelsOf(raster.frame);
  return new Picture(view, pixels, { colors: schemeColors(scheme), title: raster.name }, (extent) => {
    const { values } = raster;
    extent.include(values);
    return atPixels(pixels, (cell) => values[cell]);
  });
}

/** Shadow and light from a sun in the north-west, to lay over another picture. */
export function reliefPicture(heights: RasterLayer, view: View): Picture {
  const { frame } = heights;
  const pixels = view.pixelsOf(frame);
  const [across, up] = frame.sides((frame.box[0] + frame.box[2]) / 2, (frame.box[1] + frame.box[3]) / 2);
  const colors = Array.from({ length: 33 }, (_, i) =>
    i < 16 ? `rgba(20,25,45,${(16 - i) / 28})` : `rgba(255,255,255,${(i - 16) / 40})`,
  );
  return new Picture(view, pixels, { colors, domain: [-0.6, 0.6] }, () => {
    const { values, width } = heights;
    return atPixels(pixels, (cell) => {
      const [column, own] = [cell % width, values[cell]];
      const beside = (other: number, exists: boolean): number =>
        exists && values[other] === values[other] ? values[other] : own;
      const east = (beside(cell + 1, column + 1 < width) - beside(cell - 1, column > 0)) / (2 * across);
      const north =
        (beside(cell + width, cell + width < values.length) - beside(cell - width, cell >= width)) / (2 * up);
      return (east - north) / Math.SQRT2 / Math.sqrt(1 + east * east + north * north);
    });
  });
}

/** Fades the cells where agents may not go. */
export function veilPicture({ frame, room }: Habitat, view: View): Picture {
  const pixels = view.pixelsOf(frame);
  const veil = atPixels(pixels, (cell) => (room.isOpen(cell) ? NaN : 1));
  return new Picture(view, pixels, { colors: ["rgba(236,236,236,0.6)"] }, () => veil);
}

/** Agents per cell. Where cells are small and the crowd is thin, single cells would be specks, so it averages blocks. */
export function densityPicture(group: Selection, view: View, colors: readonly string[]): Picture {
  const { frame, slots, room } = group.population.space;
  const pixels = view.pixelsOf(frame);
  const longer = Math.max(frame.width, frame.height);
  const side = longer <= 128 ? 1 : Math.ceil(longer / Math.min(256, Math.max(40, Math.sqrt(group.size / 4))));
  const columns = Math.ceil(frame.width / side);
  const blockOf = (cell: number): number =>
    Math.floor(cell / frame.width / side) * columns + Math.floor((cell % frame.width) / side);
  const open = new Float64Array(columns * Math.ceil(frame.height / side));
  for (let cell = 0; cell < frame.size; cell++) if (room.isOpen(cell)) open[blockOf(cell)]++;
  const title = `${group.name} per cell${side > 1 ? `, over ${side} × ${side}` : ""}`;
  return new Picture(view, pixels, { colors, title }, (extent) => {
    const counts = new Float64Array(open.length);
    const { list, end } = group.crowd;
    for (let i = 0; i < end; i++) if (list[i] !== 0) counts[blockOf(slots.cell[list[i]])]++;
    const densities = counts.map((count, block) => count / (open[block] || 1));
    extent.include([0]);
    return atPixels(pixels, (cell) => ((side === 1 || room.isOpen(cell)) && densities[blockOf(cell)]) || NaN);
  });
}
