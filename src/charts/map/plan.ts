// The builder that map() hands to its function.
import { AgentSet } from "../../core/agents/groups/group.js";
import { LinksImpl } from "../../core/agents/links/links.js";
import { RasterLayer } from "../../core/layers/raster/raster.js";
import { VectorLayer } from "../../core/layers/vector/vector.js";
import { checkOptions, checkWhole, unknownName } from "../../core/util/errors.js";
import { COLOR_OPTIONS } from "../colors/color-scale.js";
import { checkColor } from "../colors/colors.js";
import { memberNamed, namesOf, networksOf, type Scene } from "../source/scene.js";
import { checkSettings, merged } from "../spec/settings.js";
import type { Spec } from "../spec/spec.js";
import type { AgentStyle, ColorStyle, MapBuilder, RasterStyle, Shading } from "../types.js";
import type { MapContext, MapLayer } from "./layer.js";
import { agentsLayer } from "./layers/agents.js";
import { densityMarks } from "./layers/density.js";
import { edgesLayer, linksLayer } from "./layers/edges.js";
import { featuresLayer } from "./layers/features.js";
import { rasterMarks, reliefPicture } from "./layers/rasters.js";
import { Trails } from "./layers/trails.js";

export type LayerCall = [method: Exclude<keyof MapBuilder<object>, "vegaLite">, name: string, style: object];

export interface PlannedLayer {
  readonly member: object;
  /** The call of the builder that added it. */
  readonly call: LayerCall;
  readonly settings: Spec;
  draw(context: MapContext): MapLayer;
}

const LINK_COLORS = ["#5f6b73", "#7b3294", "#8c510a", "#01665e"];

/** The layers of one map, from the bottom up. `MapBuilder` has the documentation. */
export class MapPlan implements Record<keyof MapBuilder<object>, unknown> {
  constructor(
    private readonly scene: Scene,
    readonly entries: readonly PlannedLayer[] = [],
  ) {}

  private with(call: LayerCall, member: object, draw: PlannedLayer["draw"]): MapPlan {
    return new MapPlan(this.scene, [...this.entries, { member, call, draw, settings: {} }]);
  }

  raster(name: string, style: RasterStyle = {}): MapPlan {
    checkOptions("raster", style, ["scheme", "domain", "categories", "colors", "relief"]);
    const raster = memberNamed(this.scene, name, "raster", RasterLayer);
    const { relief } = style;
    const heights = relief === undefined ? [] : [memberNamed(this.scene, relief, "raster", RasterLayer)];
    return this.with(["raster", name, style], raster, ({ view, palette }) => ({
      markLayers: [rasterMarks(raster, name, view, style, palette), ...heights.map((it) => reliefPicture(it, view))],
    }));
  }

  vector(name: string, style: ColorStyle = {}): MapPlan {
    checkOptions("vector", style, COLOR_OPTIONS);
    const vector = memberNamed<VectorLayer<unknown>>(this.scene, name, "vector", VectorLayer);
    return this.with(["vector", name, style], vector, (context) => featuresLayer(vector, name, style, context));
  }

  network(name: string, style: { color?: string } = {}): MapPlan {
    checkOptions("network", style, ["color"]);
    const networks = networksOf(this.scene);
    const nodes = networks.get(name);
    if (!nodes) throw unknownName("network or layer of streets", name, [...networks.keys()]);
    const color = style.color === undefined ? undefined : checkColor(`The color of "${name}"`, style.color);
    return this.with(["network", name, style], nodes, ({ view }) => edgesLayer(nodes, view, name, color));
  }

  links(name: string, style: { color?: string } = {}): MapPlan {
    checkOptions("links", style, ["color"]);
    const links = memberNamed(this.scene, name, "kind of link", LinksImpl);
    const usual = LINK_COLORS[namesOf(this.scene, LinksImpl).indexOf(name) % LINK_COLORS.length];
    const color = checkColor(`The color of "${name}"`, style.color ?? usual);
    return this.with(["links", name, style], links, ({ agentPositions }) => linksLayer(links, agentPositions(), color));
  }

  agents(name: string, style: AgentStyle = {}): MapPlan {
    checkOptions("agents", style, [...COLOR_OPTIONS, "size", "shape", "trail"]);
    const group = memberNamed(this.scene, name, "breed or group", AgentSet);
    const ticks = checkWhole(`The trail of "${name}", in ticks,`, style.trail ?? 0);
    const trails = ticks > 0 && this.scene.space ? new Trails(group, ticks, this.scene.tick) : undefined;
    return this.with(["agents", name, style], group, (context) => agentsLayer(group, style, context, trails));
  }

  density(name: string, style: Shading = {}): MapPlan {
    checkOptions("density", style, ["scheme", "domain"]);
    const group = memberNamed(this.scene, name, "breed or group", AgentSet);
    if (!this.scene.space) throw new Error("The model has no space, and so no density. Give it a .space().");
    return this.with(["density", name, style], group, ({ view }) => ({
      markLayers: [densityMarks(group, view, { scheme: "yelloworangered", ...style })],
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
