import { Herd } from "../agents/breed.js";
import { Selection } from "../agents/group.js";
import { checkOptions } from "../base/errors.js";
import { type Box, emptyBox, stretch } from "../geo/place.js";
import { checkMixable, transformBetween } from "../geo/projection.js";
import { RasterLayer } from "../layers/raster.js";
import { VectorLayer } from "../layers/vector.js";
import type { Panel, Spec, Subject } from "./drawing.js";
import { Features, type KeyEntry } from "./features.js";
import { type AgentStyle, checkColor, Markers } from "./markers.js";
import type { Palette } from "./palette.js";
import { schemeColors } from "./picture.js";
import { densityPicture, rasterPicture, reliefPicture, veilPicture } from "./rasters.js";
import { memberNamed, namesOf, type Scene } from "./scene.js";
import { View } from "./view.js";

type Layer = RasterLayer | VectorLayer<unknown>;

interface Entry {
  readonly member: Layer | Selection;
  /** Agents are drawn over the veil on the cells that they may not enter, and rasters under it. */
  readonly underVeil: boolean;
  subjects(view: View, earlier: readonly KeyEntry[], palette: Palette): (Subject & { key?: KeyEntry })[];
}

/** The layers of one map, from the bottom up. `MapBuilder` has the documentation. */
export class MapPlan {
  constructor(
    private readonly scene: Scene,
    readonly entries: readonly Entry[] = [],
  ) {}

  private with(member: Entry["member"], subjects: Entry["subjects"]): MapPlan {
    return new MapPlan(this.scene, [...this.entries, { member, subjects, underVeil: member instanceof RasterLayer }]);
  }

  raster(name: string, style: { scheme?: string; relief?: string } = {}): MapPlan {
    checkOptions("raster", style, ["scheme", "relief"]);
    const raster = memberNamed(this.scene, name, "raster", RasterLayer);
    const heights = style.relief === undefined ? [] : [memberNamed(this.scene, style.relief, "raster", RasterLayer)];
    return this.with(raster, (view) => [
      rasterPicture(raster, view, style.scheme),
      ...heights.map((it) => reliefPicture(it, view)),
    ]);
  }

  vector(name: string, style: { color?: string } = {}): MapPlan {
    checkOptions("vector", style, ["color"]);
    if (style.color !== undefined) checkColor(`The color of "${name}"`, style.color);
    const vector = memberNamed<VectorLayer<unknown>>(this.scene, name, "vector", VectorLayer);
    return this.with(vector, (view, earlier) => [new Features(vector, view, style.color, earlier)]);
  }

  agents(name: string, style: AgentStyle = {}): MapPlan {
    checkOptions("agents", style, ["color", "colors", "size"]);
    const group = memberNamed(this.scene, name, "breed or group", Selection);
    return this.with(group, (view, _, palette) => [new Markers(group, view, style, palette)]);
  }

  density(name: string, style: { scheme?: string } = {}): MapPlan {
    checkOptions("density", style, ["scheme"]);
    const group = memberNamed(this.scene, name, "breed or group", Selection);
    return this.with(group, (view) => [densityPicture(group, view, schemeColors(style.scheme ?? "yelloworangered"))]);
  }
}

/** A map for each raster, since one would hide another, each with every vector and breed. */
export function mapsOfEverything(scene: Scene): MapPlan[] {
  let overlay = new MapPlan(scene);
  for (const name of namesOf(scene, VectorLayer)) overlay = overlay.vector(name);
  if (scene.space) for (const name of namesOf(scene, Herd)) overlay = overlay.agents(name);
  const maps = namesOf(scene, RasterLayer).map(
    (name) => new MapPlan(scene, [...new MapPlan(scene).raster(name).entries, ...overlay.entries]),
  );
  return maps.length > 0 ? maps : overlay.entries.length > 0 ? [overlay] : [];
}

/** Maps of one space share their view, and the subjects of the entries that they have in common. */
export function mapPanels(scene: Scene, plans: readonly MapPlan[], palette: Palette): Panel[] {
  const side = plans.length > 1 ? 400 : 560;
  const { space } = scene;
  const shared = space && new View(space.frame.box, space.frame.projection, side);
  const veil = space && shared && space.room.open < space.size ? [veilPicture(space, shared)] : [];
  const made = new Map<Entry, ReturnType<Entry["subjects"]>>();
  return plans.map(({ entries }) => {
    const view =
      shared ??
      viewOfLayers(
        entries.map(({ member }) => member),
        side,
      );
    const key: KeyEntry[] = [];
    for (const entry of entries) {
      if (!shared || !made.has(entry)) made.set(entry, entry.subjects(view, key, palette));
      key.push(...made.get(entry)!.flatMap((subject) => subject.key ?? []));
    }
    const under = entries.findLastIndex(({ underVeil }) => underVeil) + 1;
    const subjectsOf = (some: readonly Entry[]): ReturnType<Entry["subjects"]> =>
      some.flatMap((entry) => made.get(entry)!);
    const subjects = [...subjectsOf(entries.slice(0, under)), ...veil, ...subjectsOf(entries.slice(under))];
    return { isMap: true, subjects, draw: (layersOf) => mapSpec(view, subjects.flatMap(layersOf), key) };
  });
}

/** With no space, a map holds all its layers, in the CRS of the first. */
function viewOfLayers(members: readonly Entry["member"][], side: number): View {
  if (members.length === 0 || members.some((member) => member instanceof Selection))
    throw new Error("The model has no space, so a map can show only its rasters and vectors. Give it a .space().");
  const extents = (members as Layer[]).map((layer) =>
    layer instanceof RasterLayer ? layer.frame : { projection: layer.projection, box: layer.shapes.box },
  );
  const { projection } = extents[0];
  const box = emptyBox();
  extents.forEach((extent, i) => {
    checkMixable(`"${members[i].name}"`, extent.projection, projection);
    const transform = transformBetween(extent.projection, projection);
    if (extent.box[0] <= extent.box[2])
      for (const x of [0, 2]) for (const y of [1, 3]) stretch(box, ...transform(extent.box[x], extent.box[y]));
  });
  return new View(members.some((member) => member instanceof RasterLayer) ? box : padded(box), projection, side);
}

function padded([west, south, east, north]: Box): Box {
  if (west > east) return [0, 0, 1, 1];
  const margin = Math.max(east - west, north - south) / 20 || 0.01;
  return [west - margin, south - margin, east + margin, north + margin];
}

function mapSpec(view: View, layers: Spec[], key: readonly KeyEntry[]): Spec {
  const outline = {
    data: { values: [{}] },
    mark: { type: "rect", fill: null, stroke: "#999", aria: false },
    encoding: view.whole,
  };
  const domain = key.map(({ label }) => label);
  const entry = (range: string[]): Spec => ({ field: "label", type: "nominal", title: null, scale: { domain, range } });
  const legend = {
    data: { values: [] },
    mark: { type: "point", filled: true, opacity: 1 },
    encoding: { color: entry(key.map(({ color }) => color)), shape: entry(key.map(({ shape }) => shape)) },
  };
  return {
    width: view.width,
    height: view.height,
    layer: [...layers, outline, ...view.scaleBar(), ...(key.length > 0 ? [legend] : [])],
    resolve: { scale: { color: "independent", shape: "independent", size: "independent" } },
  };
}
