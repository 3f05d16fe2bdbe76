// Maps as panels.
import { mustBe } from "../../core/util/errors.js";
import { HexGeometry } from "../../core/geo/cells/hexagons.js";
import { type Box, emptyBox, stretch } from "../../core/geo/place.js";
import { checkMixable, transformBetween } from "../../core/geo/crs/projection.js";
import { RasterLayer } from "../../core/layers/raster/raster.js";
import { VectorLayer } from "../../core/layers/vector/vector.js";
import { NodeGeometry } from "../../core/space/network/nodes.js";
import type { Panel, Spec, MarkLayer } from "../drawing.js";
import { type Drawn, keyLayers } from "../map/legend.js";
import { groundOf } from "../map/layout.js";
import type { Entry, MapPlan } from "../map/map.js";
import { edgesOf, emptyNodes } from "../map/layers/networks.js";
import type { Palette } from "../colors/palette.js";
import { honeycomb, veilOf } from "../map/layers/rasters.js";
import type { Scene } from "../scene.js";
import { AgentPositions } from "../map/agent-positions.js";
import { tunedLayers, tunedPanel } from "../settings.js";
import { type Region, View } from "../map/view.js";

type Layer = RasterLayer | VectorLayer<unknown>;

const isLayer = (member: unknown): member is Layer => member instanceof RasterLayer || member instanceof VectorLayer;
const markOf = ({ mark }: Spec): Spec => mark as Spec;

/** Maps of one size on one space, which share their view and the layers that they have in common. */
export function mapPanels(
  scene: Scene,
  plans: readonly MapPlan[],
  [widest, highest]: number[],
  { width, height, ...settings }: Spec,
  palette: Palette,
): Panel[] {
  // A map keeps its shape, so a width and a height are the most that it may have.
  for (const side of [width, height])
    if (side !== undefined && !(typeof side === "number" && side >= 20 && side <= 4000))
      throw mustBe("The width or height of a map", "from 20 to 4000 pixels", side);
  if (width || height) [widest, highest] = [(width as number) ?? 4000, (height as number) ?? 4000];
  let shared: AgentPositions | undefined;
  const seating = (): AgentPositions => {
    if (shared) return shared;
    const ground = groundOf(scene);
    return (shared = new AgentPositions(new View(ground, widest, highest), ground, scene.space));
  };
  const made = new Map<unknown, Drawn>();

  return plans.map(({ entries }) => {
    const members = entries.map(({ member }) => member);
    const isShared = scene.cellGeometry !== undefined || !members.some(isLayer);
    if (!isShared && !members.every(isLayer))
      throw new Error(
        "The model has no space, so its agents are nowhere on its rasters and vectors. Give it a .space().",
      );
    const view = isShared ? seating().view : new View(regionOfLayers(members as Layer[]), widest, highest);
    const once = (key: unknown, make: () => Drawn): Drawn =>
      (isShared && made.get(key)) || made.set(key, make()).get(key)!;

    // The space's own lines and closed cells go over the rasters that fill areas, and under all else.
    const isArea = (it: unknown): boolean =>
      it instanceof RasterLayer && !(it.cellGeometry instanceof NodeGeometry && !it.cellGeometry.graphData.polygons);
    const under = members.findLastIndex(isArea) + 1;
    const layers: (Drawn & { settings?: Spec })[] = [];
    for (const [i, entry] of [...entries, undefined].entries()) {
      if (i === under)
        layers.push(...backdrop(scene, view, members[under - 1] as RasterLayer | undefined, members, once));
      const earlier = layers.flatMap((it) => it.key?.() ?? []);
      if (entry)
        layers.push({
          ...once(entry, () => entry.draw({ view, palette, seating, earlier, bare: under > 0 })),
          settings: entry.settings,
        });
    }
    return {
      isMap: true,
      subjects: [...(isShared ? [seating()] : []), ...layers.flatMap(({ subjects }) => subjects)],
      draw: (layersOf) => tunedPanel(mapSpec(view, layers, layersOf), settings),
    };
  });
}

function backdrop(
  { cellGeometry, space }: Scene,
  view: View,
  under: RasterLayer | undefined,
  members: readonly Entry["member"][],
  once: (key: string, make: () => Drawn) => Drawn,
): Drawn[] {
  const layers: Drawn[] = [];
  if (space && space.occupancy.open < space.size) layers.push(veilOf(space, view, under));
  if (cellGeometry instanceof HexGeometry)
    layers.push(once("hexagons", () => ({ subjects: honeycomb(cellGeometry, view) })));
  if (!(cellGeometry instanceof NodeGeometry)) return layers;
  const edges = members.includes(space!) ? [] : [once("edges", () => edgesOf(cellGeometry.graphData, view))];

  const nodes = once(`nodes ${!under}`, () => ({
    subjects: emptyNodes(cellGeometry.graphData, view, under !== undefined),
  }));
  return [...layers, ...edges, nodes];
}

/** With no space, a map holds all its layers, in the CRS of the first. */
function regionOfLayers(layers: readonly Layer[]): Region {
  const extents = layers.map((layer) =>
    layer instanceof RasterLayer ? layer.cellGeometry : { projection: layer.projection, box: layer.shapes.box },
  );
  const { projection } = extents[0];
  const box = emptyBox();
  extents.forEach((extent, i) => {
    checkMixable(`"${layers[i].name}"`, extent.projection, projection);
    const transform = transformBetween(extent.projection, projection);
    if (extent.box[0] <= extent.box[2])
      for (const x of [0, 2]) for (const y of [1, 3]) stretch(box, ...transform(extent.box[x], extent.box[y]));
  });
  return { box: layers.some((it) => it instanceof RasterLayer) ? box : padded(box, projection?.inDegrees), projection };
}

function padded([west, south, east, north]: Box, inDegrees = false): Box {
  if (west > east) return [0, 0, 1, 1];
  const margin = Math.max(east - west, north - south) / 25 || (inDegrees ? 0.01 : 1);
  const [aside, pole] = inDegrees ? [Math.max(0, Math.min(margin, (360 - east + west) / 2)), 90] : [margin, Infinity];
  return [west - aside, Math.max(-pole, south - margin), east + aside, Math.min(pole, north + margin)];
}

function mapSpec(
  view: View,
  drawn: readonly (Drawn & { settings?: Spec })[],
  layersOf: (subject: MarkLayer) => Spec[],
): Spec {
  const layers = drawn.flatMap(({ subjects, settings = {} }) => {
    // A layer's own marks are those with a legend or a tooltip, and not its trails or its relief.
    const groups = subjects.map(layersOf).filter(({ length }) => length > 0);
    const main = groups.find((group) => group.some((it) => markOf(it).tooltip || markOf(it).type === "square"));
    if ((settings.encoding as { color?: Spec })?.color?.scale && main?.some((it) => markOf(it).type === "image"))
      throw new Error(
        "A picture is painted before Vega-Lite sees it. For its scale, use `scheme`, `domain` or `colors`.",
      );
    return groups.flatMap((group) => (main && group !== main ? group : tunedLayers(group, settings)));
  });
  // Tiles with a picture's tooltips must lie over the images that shade it.
  const images = layers.findIndex((it) => !["image", "square", "rect"].includes(markOf(it).type as string));
  const tiles = layers
    .slice(0, images < 0 ? undefined : images)
    .sort((a, b) => Number(markOf(a).type === "rect") - Number(markOf(b).type === "rect"));
  layers.splice(0, tiles.length, ...tiles);
  const outline = {
    data: { values: [{}] },
    mark: { type: "rect", fill: null, stroke: view.abstract ? null : "#999", aria: false },
    encoding: view.whole,
  };
  return {
    width: view.width,
    height: view.height,
    layer: [
      ...layers,
      outline,
      ...view.scaleBar(),
      ...keyLayers(
        drawn.flatMap((it) => it.key?.() ?? []),
        view.width,
      ),
    ],
    resolve: { scale: { color: "independent", shape: "independent", size: "independent" } },
  };
}
