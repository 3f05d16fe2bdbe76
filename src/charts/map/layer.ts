// What every layer of a map is given, and what it gives back.
import type { Palette } from "../colors/palette.js";
import type { MarkLayer } from "../mark-layer.js";
import type { Spec } from "../spec/spec.js";
import type { KeyEntry } from "./key.js";
import type { AgentPositions } from "./layout/agent-positions.js";
import type { MapView } from "./view.js";

/** What a layer is drawn on. */
export interface MapContext {
  readonly view: MapView;
  readonly palette: Palette;
  readonly agentPositions: () => AgentPositions;
  /** The key so far. */
  readonly earlier: readonly KeyEntry[];
  /** Whether a raster is under it. */
  readonly overRaster: boolean;
  /** Whether the user's own Vega-Lite settings may reach its marks. */
  readonly isTuned: boolean;
}

/** What one layer adds to a map. */
export interface MapLayer {
  /** From the bottom up. */
  readonly markLayers: readonly MarkLayer[];
  /** Over all the layers. */
  readonly onTop?: readonly Spec[];
  /** It is asked at each drawing, and so may grow. */
  key?(): KeyEntry[];
}
