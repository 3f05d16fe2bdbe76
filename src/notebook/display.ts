// Outputs of the running cell, which can be replaced.
import { randomUUID } from "node:crypto";
import { displayWriter } from "../node/tslab.js";

/** Jupyter's forms of one output, by MIME type. */
export interface DisplayData {
  data: Record<string, unknown>;
  metadata: Record<string, unknown>;
}

/** A function that shows a bundle in the running cell, in place of the one before. Undefined outside a notebook. */
export function openOutput(): ((bundle: DisplayData) => void) | undefined {
  const write = displayWriter();
  if (!write) return undefined;
  const transient = { display_id: randomUUID() };
  let shown = false;
  return (bundle) => {
    write({ ...bundle, transient }, shown);
    shown = true;
  };
}
