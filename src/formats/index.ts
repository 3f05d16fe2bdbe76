export { readRaster, readTable, readVector } from "./read.js";
export { writeRaster, writeTable, writeVector } from "../node/files/save.js";
