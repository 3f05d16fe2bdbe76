// The entry `biotope/notebook`.
export { chart } from "./chart.js";
export type { AgentStyle, Chart, ColorStyle, MapBuilder, RasterStyle, Shading } from "../charts/types.js";
