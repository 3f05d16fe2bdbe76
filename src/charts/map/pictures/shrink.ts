// Cells as the pixels of a picture.
import type { CellGeometry } from "../../../core/geo/cells/cell-geometry.js";
import { transformBetween } from "../../../core/geo/crs/projection.js";
import type { Cell } from "../../../core/geo/place.js";
import type { MapView, Pixels } from "../view.js";
import { BitmapPainter } from "./painter.js";
import type { Bitmap } from "./picture.js";

/** In pixels: the side of a block in which rare values are looked for, and the most of it that they are given. */
const [BLOCK, MOST_RARE] = [16, 24];

/** The columns and rows of cells that a view shows, with the ends left out. */
interface CellWindow {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
  /** How many of its cells there are for each one that a pixel shows. */
  readonly shrinkage: number;
}

const windows = new WeakMap<Pixels, CellWindow>();

function windowOf(view: MapView, cellGeometry: CellGeometry): CellWindow {
  const pixels = view.pixelsOf(cellGeometry);
  if (windows.has(pixels)) return windows.get(pixels)!;
  const cells = pixels.cells.filter((cell) => cell >= 0).sort();
  let left = cellGeometry.width;
  let right = 0;
  let shown = 0;
  cells.forEach((cell, i) => {
    if (cell === cells[i - 1]) return;
    left = Math.min(left, cell % cellGeometry.width);
    right = Math.max(right, (cell % cellGeometry.width) + 1);
    shown++;
  });
  const [bottom, top] = [Math.floor(cells[0] / cellGeometry.width), Math.floor(cells.at(-1)! / cellGeometry.width) + 1];
  const shrinkage = ((right - left) * (top - bottom)) / shown;
  // The outermost pixels show cells half a pixel from the edge.
  const margin = Math.ceil(shrinkage) - 1;
  const window = {
    left: Math.max(0, left - margin),
    right: Math.min(cellGeometry.width, right + margin),
    bottom: Math.max(0, bottom - margin),
    top: Math.min(cellGeometry.height, top + margin),
    shrinkage: shown === cellGeometry.size ? 1 : shrinkage,
  };
  windows.set(pixels, window);
  return window;
}

export function eachCellInView(view: MapView, cellGeometry: CellGeometry, visit: (cell: Cell) => void): void {
  const { left, right, bottom, top } = windowOf(view, cellGeometry);
  for (let row = bottom; row < top; row++)
    for (let column = left; column < right; column++) visit(row * cellGeometry.width + column);
}

/** Each pixel shows the cell at its centre, so values keep their shares of the picture. */
export function atPixels(view: MapView, cellGeometry: CellGeometry, valueAt: (cell: Cell) => number): Bitmap {
  const { width, height, cells } = view.pixelsOf(cellGeometry);
  const values = new Float32Array(cells.length);
  for (let i = 0; i < cells.length; i++) values[i] = cells[i] < 0 ? NaN : valueAt(cells[i]);
  return { width, height, values };
}

/**
 * As `atPixels`, but cells whose colour is rare in their part of the picture get a pixel wherever they lie in it.
 * `colorOf` numbers a value's colour, from 1 to 255, with 0 for no-data.
 */
export function withRareCells(
  view: MapView,
  cellGeometry: CellGeometry,
  valueAt: (cell: Cell) => number,
  colorOf: (value: number) => number,
): Bitmap {
  const bitmap = atPixels(view, cellGeometry, valueAt);
  const { left, right, bottom, top, shrinkage } = windowOf(view, cellGeometry);
  if (!(shrinkage > 1)) return bitmap;
  const { width } = cellGeometry;
  const painter = new BitmapPainter(view, [bitmap.width, bitmap.height]);
  const transform = transformBetween(cellGeometry.projection, view.projection);
  const stride = Math.sqrt(shrinkage);
  const side = Math.round(BLOCK * stride);
  const colors = new Uint8Array(side * side);
  const counts = new Int32Array(256);

  const keepRare = (west: number, south: number, across: number, up: number): void => {
    counts.fill(0);
    for (let row = 0, i = 0, last = NaN, color = 0; row < up; row++)
      for (let cell = (south + row) * width + west, end = cell + across; cell < end; cell++) {
        const value = valueAt(cell);
        if (value !== last) color = colorOf((last = value));
        counts[(colors[i++] = color)]++;
      }
    const commonest = Math.max(...counts);
    if (commonest === across * up) return;
    // On a busy background there is less room, or the tails of noise would speckle it.
    let room = Math.max(2, (MOST_RARE * commonest) / (across * up));
    const byRarity = [...counts.keys()].filter((color) => color > 0 && counts[color] > 0 && counts[color] < commonest);
    const usual = counts.indexOf(commonest);
    const painted: Cell[] = [];
    for (const color of byRarity.sort((a, b) => counts[a] - counts[b] || Math.abs(b - usual) - Math.abs(a - usual))) {
      // The pixels that it has by its share.
      room -= counts[color] / shrinkage;
      if (room < 0.5) break;
      const spots = new Map<number, Cell>();
      for (let i = colors.indexOf(color); i >= 0 && i < across * up; i = colors.indexOf(color, i + 1)) {
        const [column, row] = [west + (i % across), south + Math.floor(i / across)];
        spots.set(Math.floor(row / stride) * width + Math.floor(column / stride), row * width + column);
      }
      const cells = [...spots.values()];
      const count = Math.min(cells.length, Math.round(room));
      for (let i = 0; i < count; i++) painted.push(cells[Math.floor(((i + 0.5) * cells.length) / count)]);
      room -= count * (1 - counts[color] / shrinkage / cells.length);
    }
    // The rarest last, on top.
    for (const cell of painted.reverse()) {
      const [x, y] = transform(...cellGeometry.positionOf(cell));
      const pixel = painter.pixelAt(view.pixelX(view.ownX(x)), view.pixelY(y));
      if (pixel >= 0) bitmap.values[pixel] = valueAt(cell);
    }
  };

  for (let south = bottom; south < top; south += side)
    for (let west = left; west < right; west += side)
      keepRare(west, south, Math.min(side, right - west), Math.min(side, top - south));
  return bitmap;
}
