// What the files beside a raster say of its place, CRS, no-data and mask.
import { findTagByName, findTagsByName, getAttribute } from "xml-utils";
import type { Projection } from "../../../core/geo/crs/projection.js";
import { projectionFromText } from "../../../core/geo/crs/naming.js";
import { endingOf, type InputFile, sideFile, utf8Of, withContent } from "../../input/input-file.js";
import { projectionBeside } from "../../crs/prj-file.js";
import { openRaster as openGeoTiff } from "../geotiff/geotiff.js";
import { type Coding, numberOf, type Georeference, type StoredRaster } from "./stored.js";

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

export interface Described {
  placement: Georeference | undefined;
  projection(): Projection | undefined;
  coding: Coding;
  readMask: StoredRaster["readMask"];
}

/** In GDAL's order: the .aux.xml, then the file itself, then a world file or .prj. */
export function described(file: InputFile, stored: StoredRaster, band: number): Described {
  const side = sideFile(file, "+.aux.xml");
  const xml = side ? utf8Of(side) : "";
  if (xml.trim() && !/<\/PAMDataset>|<PAMDataset\s*\/>/.test(xml))
    throw new Error(`"${side!.name}" is cut short or damaged. Mend it or remove it.`);
  const bandXml =
    findTagsByName(xml, "PAMRasterBand").find(({ outer }) => getAttribute(outer, "band") === String(band + 1))?.outer ??
    "";
  const [transform, srs] = ["GeoTransform", "SRS"].map((name) => findTagByName(xml, name)?.inner?.trim());
  const [noData, scale, offset] = ["NoDataValue", "Scale", "Offset"].map((name) => {
    const text = findTagByName(bandXml, name)?.inner;
    return text ? numberOf(text) : undefined;
  });
  const mask = sideFile(file, "+.msk");
  const own = stored.coding?.(band) ?? {};
  const [x0, ux, vx, y0, uy, vy] = transform?.split(",").map(Number) ?? [];
  return {
    placement: transform ? { x0, y0, ux, uy, vx, vy } : (stored.placement ?? worldFileOf(file)),
    projection: () =>
      srs
        ? projectionFromText(srs.replace(/&(\w+);/g, (all, name) => ENTITIES[name] ?? all))
        : (stored.projection?.() ?? projectionBeside(file)),
    coding: { noData: noData ?? own.noData, scale: scale ?? own.scale, offset: offset ?? own.offset },
    readMask:
      (band === stored.alphaBand ? undefined : stored.readMask) ??
      (mask && ((area, put) => withContent(mask, (content) => openGeoTiff(content).read(0, area, put)))),
  };
}

function worldFileOf(file: InputFile): Georeference | undefined {
  const ending = endingOf(file.name);
  const side =
    sideFile(file, `.${ending[1]}${ending.at(-1)}w`) ?? sideFile(file, `${ending}w`) ?? sideFile(file, ".wld");
  if (!side) return undefined;
  const numbers = utf8Of(side).trim().split(/\s+/).slice(0, 6).map(numberOf);
  if (numbers.length < 6 || !numbers.every(Number.isFinite))
    throw new Error(`"${side.name}" must have six numbers, one to a line. Mend it.`);
  // It places the first cell's centre.
  const [ux, uy, vx, vy, x, y] = numbers;
  return { x0: x - (ux + vx) / 2, y0: y - (uy + vy) / 2, ux, uy, vx, vy };
}
