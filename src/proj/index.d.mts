// The build makes this module from proj-wasm, with scripts/copy-proj.js.
type Pieces = (() => Promise<{ default: string }>)[];

declare const load: import("../formats/crs/proj/library.js").Loader;
export default load;
export const code: Pieces, database: Pieces;
