import { BreedImpl } from "../../core/agents/breed.js";
import { AgentSet } from "../../core/agents/groups/group.js";
import { LinksImpl } from "../../core/agents/links/links.js";
import { checkOptions, checkWhole } from "../../core/util/errors.js";
import { RasterLayer } from "../../core/layers/raster/raster.js";
import { VectorLayer } from "../../core/layers/vector/vector.js";
import { NetworkSpace } from "../../core/space/network/network.js";
import { areColors, checkColor } from "../colors/colors.js";
import type { Spec } from "../drawing.js";
import { featuresOf } from "./layers/features.js";
import { COLOR_OPTIONS, colorFieldOf } from "../colors/color-scale.js";
import type { Drawn, Easel } from "./legend.js";
import { agentsOf, usualValueOf, valuesOfField } from "./layers/markers.js";
import { edgesOf, linksOf } from "./layers/networks.js";
import { DISTINCT_COLORS } from "../colors/palette.js";
import { densitySubject, rasterSubject, reliefPicture } from "./layers/rasters.js";
import { memberNamed, namesOf, type Scene } from "../scene.js";
import { checkSettings, merged } from "../settings.js";
import { Trails } from "./layers/trails.js";
import type { AgentStyle, ColorStyle, MapBuilder, RasterStyle, Shading } from "../types.js";

export interface Entry {
  readonly member: object;
  readonly settings: Spec;
  draw(easel: Easel): Drawn;
}

const LINK_COLORS = ["#5f6b73", "#7b3294", "#8c510a", "#01665e"];

/** The layers of one map, from the bottom up. `MapBuilder` has the documentation. */
export class MapPlan implements Record<keyof MapBuilder<object>, unknown> {
  constructor(
    private readonly scene: Scene,
    readonly entries: readonly Entry[] = [],
  ) {}

  private with(member: object, draw: Entry["draw"]): MapPlan {
    return new MapPlan(this.scene, [...this.entries, { member, draw, settings: {} }]);
  }

  raster(name: string, style: RasterStyle = {}): MapPlan {
    checkOptions("raster", style, ["scheme", "domain", "categories", "colors", "relief"]);
    const raster = memberNamed(this.scene, name, "raster", RasterLayer);
    const { relief } = style;
    const heights = relief === undefined ? [] : [memberNamed(this.scene, relief, "raster", RasterLayer)];
    return this.with(raster, ({ view, palette }) => ({
      subjects: [rasterSubject(raster, name, view, style, palette), ...heights.map((it) => reliefPicture(it, view))],
    }));
  }

  vector(name: string, style: ColorStyle = {}): MapPlan {
    checkOptions("vector", style, COLOR_OPTIONS);
    const vector = memberNamed<VectorLayer<unknown>>(this.scene, name, "vector", VectorLayer);
    return this.with(vector, (easel) => featuresOf(vector, name, style, easel));
  }

  network(name: string, style: { color?: string } = {}): MapPlan {
    checkOptions("network", style, ["color"]);
    const network = memberNamed(this.scene, name, "network or layer of streets", NetworkSpace);
    const color = style.color === undefined ? undefined : checkColor(`The color of "${name}"`, style.color);
    return this.with(network, ({ view }) => edgesOf(network.cellGeometry.graphData, view, name, color));
  }

  links(name: string, style: { color?: string } = {}): MapPlan {
    checkOptions("links", style, ["color"]);
    const links = memberNamed(this.scene, name, "kind of link", LinksImpl);
    const usual = LINK_COLORS[namesOf(this.scene, LinksImpl).indexOf(name) % LINK_COLORS.length];
    const color = checkColor(`The color of "${name}"`, style.color ?? usual);
    return this.with(links, ({ seating }) => linksOf(links, seating(), color));
  }

  agents(name: string, style: AgentStyle = {}): MapPlan {
    checkOptions("agents", style, [...COLOR_OPTIONS, "size", "shape", "trail"]);
    const group = memberNamed(this.scene, name, "breed or group", AgentSet);
    const ticks = checkWhole(`The trail of "${name}", in ticks,`, style.trail ?? 0);
    const trails = ticks > 0 && this.scene.space ? new Trails(group, ticks, this.scene.tick) : undefined;
    return this.with(group, ({ seating, palette }) => agentsOf(group, seating(), style, palette, trails));
  }

  density(name: string, style: Shading = {}): MapPlan {
    checkOptions("density", style, ["scheme", "domain"]);
    const group = memberNamed(this.scene, name, "breed or group", AgentSet);
    if (!this.scene.space) throw new Error("The model has no space, and so no density. Give it a .space().");
    return this.with(group, ({ view }) => ({
      subjects: [densitySubject(group, view, { scheme: "yelloworangered", ...style })],
    }));
  }

  vegaLite(settings: object): MapPlan {
    const last = this.entries.at(-1);
    if (!last) throw new Error("Within map(), vegaLite() follows a layer. For the whole map, call it after map().");
    const checked = checkSettings(settings);
    checkOptions("a layer's vegaLite", checked, ["mark", "encoding", "transform", "params"]);
    return new MapPlan(this.scene, [
      ...this.entries.slice(0, -1),
      { ...last, settings: merged(last.settings, checked) },
    ]);
  }
}

/**
 * A lone breed needs no colour of its own, so it can show a field like `state: "healthy"`, though not one of names.
 * Any breed shows a field of colours.
 */
function usualFieldOf(scene: Scene, name: string): string | undefined {
  const breed = memberNamed(scene, name, "breed", BreedImpl);
  const valuesOf = (field: string): unknown[] => valuesOfField(breed, field);
  const texts = breed.fields.filter((field) => typeof usualValueOf(breed, field) === "string");
  const isState = (field: string): boolean =>
    usualValueOf(breed, field) !== "" && Object.keys(breed.tally(field)).length <= DISTINCT_COLORS;
  return (
    colorFieldOf(texts, valuesOf) ??
    (namesOf(scene, BreedImpl).length === 1 ? texts.find(isState) : undefined) ??
    texts.find((field) => areColors(valuesOf(field)))
  );
}

/** A map for each raster, since one would hide another, each with everything else. */
export function mapsOfEverything(scene: Scene): MapPlan[] {
  const empty = new MapPlan(scene);
  const all = (kind: Parameters<typeof namesOf>[1], add: (name: string) => MapPlan): Entry[] =>
    namesOf(scene, kind).flatMap((name) => (name === "space" ? [] : add(name).entries));
  const isLinked = (breed: unknown): boolean =>
    [...scene.members.values()].some((it) => it instanceof LinksImpl && it.breeds.includes(breed as BreedImpl));
  const layers = [
    ...all(VectorLayer, (name) => empty.vector(name)),
    ...all(NetworkSpace, (name) => empty.network(name)),
  ];
  const agents = [
    ...all(LinksImpl, (name) => empty.links(name)),
    ...all(BreedImpl, (name) => empty.agents(name, { color: usualFieldOf(scene, name) })).filter(
      ({ member }) => scene.space || isLinked(member),
    ),
  ];
  // Agents in no space are on no layer, so they have a map of their own.
  const overlay = scene.space ? [...layers, ...agents] : layers;
  const rasters = all(RasterLayer, (name) => empty.raster(name));
  const bases =
    rasters.length > 0
      ? rasters.map((it) => [it])
      : overlay.length > 0 || scene.space instanceof NetworkSpace
        ? [[]]
        : [];
  const maps = [...bases.map((base) => [...base, ...overlay]), ...(!scene.space && agents.length > 0 ? [agents] : [])];
  return maps.map((entries) => new MapPlan(scene, entries));
}
