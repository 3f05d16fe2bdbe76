// Fetches PROJ, which the build has cut into modules of gzip in base 64.
import * as index from "../../proj/index.mjs";
import { ProjLibrary } from "../../formats/crs/proj/library.js";
import { Proj } from "../../formats/crs/proj/proj.js";

async function unpacked(pieces: typeof index.code): Promise<Uint8Array> {
  const parts = pieces.map(async (piece) => {
    const text = atob((await piece()).default);
    return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  });
  const stream = new Blob(await Promise.all(parts)).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

let fetched: Promise<Proj> | undefined;

/** Once, however many layers ask at a time. */
export function fetchProj(): Promise<Proj> {
  return (fetched ??= Promise.all([index.code, index.database].map(unpacked)).then(
    ([code, database]) => new Proj(new ProjLibrary(index.default, code, database)),
    (error) => {
      fetched = undefined;
      throw error;
    },
  ));
}
