// The entry `biotope/notebook`.
export { chart } from "./chart.js";
export type {
  AgentStyle,
  BasemapStyle,
  Chart,
  ColorStyle,
  LinkStyle,
  MapBuilder,
  PictureStyle,
  RasterStyle,
  Shading,
  SpaceTimeStyle,
  VectorStyle,
} from "../charts/types.js";
