export { readRaster, readVector } from "./read.js";
