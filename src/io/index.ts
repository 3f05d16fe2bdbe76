export { readRaster, readTable, readVector } from "./read.js";
export { writeRaster, writeTable, writeVector } from "./save.js";
