// Reads and writes the .prj file that gives the CRS of the file beside it.
import { projectionFromText } from "../../core/geo/crs/naming.js";
import type { Projection } from "../../core/geo/crs/projection.js";
import { messageOf } from "../../core/util/errors.js";
import type { Destination } from "../format.js";
import { baseName, type InputFile, sideFile, utf8Of, withoutEnding } from "../input/input-file.js";
import { wktOf } from "./wkt.js";

/** From the file's .prj. */
export function projectionBeside(file: InputFile): Projection | undefined {
  const side = sideFile(file, ".prj");
  const text = side && utf8Of(side).trim();
  try {
    return text ? projectionFromText(text) : undefined;
  } catch (cause) {
    throw new Error(`Biotope cannot compute the CRS in "${side!.name}". ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Checks that the .prj beside the file is free to take this CRS, and returns the step that writes it. */
export function prjWriter(to: Destination, projection: Projection | undefined): () => void {
  const { file } = to;
  const wkt = projection && wktOf(projection);
  const old = sideFile(file, ".prj");
  const target = old?.name ?? `${withoutEnding(file.name)}.prj`;
  const sharer =
    old &&
    [".shp", ".asc", ".csv"]
      .map((ending) => sideFile(file, ending))
      .find((it) => it && baseName(it.name) !== baseName(file.name));
  if (sharer) {
    if (utf8Of(old) === wkt || projectionBeside(file) === projection) return () => {};
    throw new Error(`It would share "${target}" with "${sharer.name}", which is in another CRS. Give it another name.`);
  }
  return () => (wkt ? to.write((output) => output.write(wkt), target) : to.remove(target));
}
