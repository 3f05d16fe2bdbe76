// How large a live chart's panels are, in the room that the page has.
import type { Spec } from "../../charts/spec/spec.js";
import type { Viewport } from "../protocol.js";

/** In pixels: what a panel needs beside its marks for its axis, and to keep it from the next. */
const MARGIN = 84;
const NARROWEST = 170;

/** The most width and height of a map, and the size of the other panels, given the width that the first map has got. */
export function panelSizes(
  { width, height }: Viewport,
  maps: number,
  hasOthers: boolean,
): { map: number[]; small(mapWidth: number | undefined): Spec } {
  const isBeside = maps === 1 && hasOthers && width >= 600;
  const across = maps > 1 && width >= 600 ? 2 : 1;
  const widest = isBeside ? Math.min(0.64 * width, width - NARROWEST - MARGIN) : width / across;
  return {
    map: [Math.max(100, Math.floor(widest) - MARGIN), height],
    small(mapWidth = 0) {
      if (isBeside) return { width: Math.min(420, Math.max(NARROWEST, width - mapWidth - 2 * MARGIN)), height: 105 };
      const columns = Math.max(1, Math.min(maps > 0 ? 3 : 2, Math.floor(width / 300)));
      return { width: Math.floor(width / columns) - MARGIN, height: maps > 0 ? 120 : 200 };
    },
  };
}
