import { projectionFromText } from "../../core/geo/crs/naming.js";
import type { Projection } from "../../core/geo/crs/projection.js";
import { bytesOf, type InputFile, sideFile } from "../input-file.js";

/** From the file's .prj. */
export function projectionBeside(file: InputFile): Projection | undefined {
  const side = sideFile(file, ".prj");
  const text = side && new TextDecoder().decode(bytesOf(side)).trim();
  try {
    return text ? projectionFromText(text) : undefined;
  } catch (cause) {
    throw new Error(`Biotope cannot compute the CRS in "${side!.name}". Say what it is in with the \`crs\` option.`, {
      cause,
    });
  }
}
