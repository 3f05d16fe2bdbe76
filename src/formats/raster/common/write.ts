// What the writers of raster formats share.
import type { SquareGeometry } from "../../../core/geo/cells/squares.js";
import { wktOf } from "../../crs/wkt.js";
import type { ByteOutput, Destination } from "../../format.js";

/** GDAL's six numbers, with the northern row first. */
export function transformOf(cellGeometry: SquareGeometry): number[] {
  const { ux, uy, vx, vy, height } = cellGeometry.layout;
  return [cellGeometry.x(0, height), ux, 0 - vx, cellGeometry.y(0, height), uy, -vy];
}

/** As lines of text, the northern first. */
export function writeRows(
  output: ByteOutput,
  { width, height }: SquareGeometry,
  values: Float64Array,
  separator: string,
  noData: string,
): void {
  for (let row = height - 1; row >= 0; row--)
    output.write(
      `${values
        .subarray(row * width, (row + 1) * width)
        .join(separator)
        .replaceAll("NaN", noData)}\n`,
    );
}

/** Side files that are left from an earlier raster would overrule this one's place, CRS and cells. */
export function replaceSideFiles(to: Destination, cells: SquareGeometry, needsAuxXml: boolean): void {
  const path = to.file.name;
  for (const stale of [".msk", ".ovr"]) to.remove(path + stale);
  if (!needsAuxXml || cells.plain) return to.remove(`${path}.aux.xml`);
  const wkt = cells.projection && wktOf(cells.projection).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const xml = `${wkt ? `<SRS>${wkt}</SRS>` : ""}<GeoTransform>${transformOf(cells)}</GeoTransform>`;
  to.write((output) => output.write(`<PAMDataset>${xml}</PAMDataset>\n`), `${path}.aux.xml`);
}
