// The entry in Node. A page's has no list of all the exports, which would keep a bundler from dropping the unused ones.
import { noteLibrary } from "../core/util/code/closures.js";
import * as library from "../index.js";

export * from "../index.js";

noteLibrary(library);
