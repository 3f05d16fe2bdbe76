// The layer of a group of agents, with a marker for each.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import { drawingOf } from "../../../core/space/drawing.js";
import { checkChoice, mustBe } from "../../../core/util/errors.js";
import { coloringOfGroup } from "../../colors/agent-colors.js";
import { type Coloring, inOrder, labelOf } from "../../colors/color-scale.js";
import { isPale, NO_DATA } from "../../colors/colors.js";
import type { Palette } from "../../colors/palette.js";
import type { MarkLayer } from "../../panel.js";
import type { Keyframe, SpecContext } from "../../spec/context.js";
import { tooltipOf } from "../../spec/expressions.js";
import { numberOf, ValueRange } from "../../spec/numbers.js";
import type { DataColumns, Spec } from "../../spec/spec.js";
import type { AgentStyle } from "../../types.js";
import type { MapContext, MapLayer } from "../layer.js";
import { type AgentPositions, looseDiameter } from "../layout/agent-positions.js";
import { type MarkerScales, MOST_LIVE_MARKS, spritesOf } from "../marks/sprites.js";
import { MOST_MARKS, SwitchedMarks } from "../marks/switched.js";
import { largeGroupMarks } from "./large-groups.js";
import type { Trails } from "./trails.js";

const SHAPES: Record<string, string> = {
  circle: "circle",
  triangle: "triangle-up",
  square: "square",
  diamond: "diamond",
  cross: "cross",
  arrow: "M0,-1.5L0.95,1.1L0,0.5L-0.95,1.1Z",
};
const IN_TURN = [...Object.values(SHAPES).slice(0, 5), "triangle-down", "triangle-right", "triangle-left"];

/** A group's agents on a map. */
export function agentsLayer(
  group: AgentSet,
  style: AgentStyle,
  { palette, isTuned, ...context }: MapContext,
  trails?: Trails,
): MapLayer {
  const agentPositions = context.agentPositions();
  const coloring = coloringOfGroup(group, style, palette);
  const { color } = coloring;
  const markers = new Markers(group, agentPositions, style, coloring, palette, isTuned);
  agentPositions.groups.add(group);
  const body = new SwitchedMarks(
    markers,
    () => group.size > MOST_MARKS,
    () => largeGroupMarks(group, agentPositions, coloring),
  );
  return {
    markLayers: [...(trails?.markLayers(agentPositions, color ?? "#555") ?? []), body],
    key: () => (color && markers.shape && markers.used ? [{ label: group.name, color, shape: markers.shape }] : []),
  };
}

class Markers implements MarkLayer<DataColumns> {
  /** Undefined where a field chooses it. */
  readonly shape: string | undefined;
  used = false;
  /** The field behind each column. */
  private readonly fields: Record<string, string> = {};
  private readonly sizes = new ValueRange();
  private readonly shapes = new Set<string>();
  private most = 0;

  constructor(
    private readonly group: AgentSet,
    private readonly agentPositions: AgentPositions,
    private readonly style: AgentStyle,
    private readonly coloring: Coloring,
    private readonly palette: Palette,
    private readonly isTuned: boolean,
  ) {
    const heads = group.fields.includes("heading") && !agentPositions.view.abstract;
    const { size, shape = heads ? "arrow" : "circle" } = style;
    if (coloring.field !== undefined) this.fields.color = coloring.field;
    if (typeof size === "string") group.checkField((this.fields.size = size));
    else if (size !== undefined && !(size > 0 && size < Infinity))
      throw mustBe(`The size of "${group.name}"`, "pixels above 0, or a field", size);
    checkChoice(`The shape of "${group.name}"`, shape, [...Object.keys(SHAPES), ...group.fields]);
    if (group.fields.includes(shape)) this.fields.shape = shape;
    else this.shape = SHAPES[shape];
    if (shape === "arrow") group.checkField((this.fields.angle = "heading"));
  }

  sample(): DataColumns {
    const { agentPositions, fields } = this;
    const { view } = agentPositions;
    const members = this.group.members();
    const valuesOf = (field: string): unknown[] => members.map((agent) => agent[field]);
    this.used = true;
    this.most = Math.max(this.most, members.length);
    const positions = members.map((agent) => agentPositions.of(agent));
    const columns: DataColumns = {
      id: members.map(({ id }) => id),
      x: positions.map(([x]) => view.round(x)),
      y: positions.map(([, y]) => view.round(y)),
    };
    if (agentPositions.spreads) columns.room = positions.map(([, , room]) => room);
    if ("color" in fields) columns.color = this.coloring.colorScale.column(valuesOf(fields.color));
    if ("size" in fields) this.sizes.include((columns.size = valuesOf(fields.size).map(numberOf)));
    if ("angle" in fields) columns.angle = valuesOf(fields.angle).map((angle) => Math.round(numberOf(angle) ?? 0));
    if ("shape" in fields) {
      const labels = (columns.shape = valuesOf(fields.shape).map(labelOf));
      for (const label of [...new Set(labels)].sort(inOrder))
        for (const shapes of [this.shapes, this.palette.shapesOf(fields.shape)]) shapes.add(label);
    }
    return columns;
  }

  draw(keyframes: readonly Keyframe<DataColumns>[], context: SpecContext): Spec[] {
    const { group, fields, agentPositions } = this;
    const { color, colorScale } = this.coloring;
    const { view } = agentPositions;
    const diameter = typeof this.style.size === "number" ? this.style.size : this.diameter(context);
    const shrinks = agentPositions.spreads && this.style.size === undefined;
    const width = shrinks ? `min(${diameter}, datum.room || ${diameter})` : String(diameter);
    const titleOf = (field: string): string => `${field} of ${group.name}`;
    const legend = { symbolFillColor: color ?? "#999", symbolStrokeWidth: 0 };
    const encoding: Spec = view.position({ field: "x" }, { field: "y" });
    if ("color" in fields) encoding.color = colorScale.channel("color");
    if ("angle" in fields) encoding.angle = { field: "angle", type: "quantitative", scale: null };
    if ("size" in fields) {
      const [low, high] = this.sizes.rounded;
      const scale = { domain: [Math.min(0, low), high], range: [4, Math.min(20, 2 * diameter) ** 2] };
      const sizes = { ...legend, tickCount: 3 };
      encoding.size = { field: "size", type: "quantitative", title: titleOf(fields.size), scale, legend: sizes };
    }
    if ("shape" in fields) {
      const [domain, all] = [[...this.shapes], [...this.palette.shapesOf(fields.shape)]];
      // Shapes are few, so those of absent values are kept for them only while there are enough.
      const order = all.length > IN_TURN.length ? domain : all;
      const scale = { domain, range: domain.map((label) => IN_TURN[order.indexOf(label) % IN_TURN.length]) };
      const shapes = fields.shape === fields.color ? {} : { ...legend, columns: 4 };
      encoding.shape = { field: "shape", type: "nominal", title: titleOf(fields.shape), scale, legend: shapes };
    }
    const shown = { ...(!agentPositions.spreads && !view.abstract && { x: "x", y: "y" }), ...fields };
    const tips = Object.entries(shown).map(([column, field]) => [field, `datum.${column}`] as const);
    const mark = {
      type: "point",
      filled: true,
      aria: false,
      invalid: null,
      opacity: 1,
      color,
      shape: this.shape,
      size: shrinks ? { expr: `pow(${width}, 2)` } : diameter ** 2,
      stroke: color && !isPale(color) ? "white" : "#333",
      strokeWidth: { expr: `min(${color ? 0.8 : 0.6}, ${width} / 12)` },
      tooltip: tooltipOf([[group.name, "datum.id"], ...tips]),
    };
    if (!context.options.isLive || this.isTuned || this.most <= MOST_LIVE_MARKS || diameter > 100)
      return [{ ...context.columns(this, keyframes), mark, encoding }];
    const scales = this.scalesOf(encoding, mark.stroke, diameter, shrinks);
    const image = {
      ...context.timed(this, keyframes, (columns) => ({ pixels: spritesOf(view, columns, scales) })),
      mark: { type: "image", aspect: false, aria: false },
      encoding: { ...view.whole, url: { field: "pixels", type: "nominal" } },
    };
    // The mark stays for its legends.
    return [image, { data: { values: [] }, mark, encoding }];
  }

  /** What Vega would make of the mark and its `encoding`. */
  private scalesOf(encoding: Spec, stroke: string, diameter: number, shrinks: boolean): MarkerScales {
    const { color, colorScale } = this.coloring;
    const { colors, numbering } = colorScale;
    const { size: sizes, shape: shapes } = encoding as Record<
      string,
      { scale: { domain: never[]; range: never[] } } | undefined
    >;
    const area = (size: number, [low, high]: number[], [least, most]: number[]): number =>
      least + ((size - low) * (most - least)) / (high - low);
    return {
      stroke,
      fill: (value) => color ?? colors[numbering(colorScale.code(value)) - 1] ?? NO_DATA,
      shape: (label) => this.shape ?? shapes!.scale.range[shapes!.scale.domain.indexOf(label as never)],
      diameter(size, room) {
        if (sizes) return size === null ? 0 : Math.sqrt(area(size as number, sizes.scale.domain, sizes.scale.range));
        return shrinks ? Math.min(diameter, (room as number) || diameter) : diameter;
      },
      strokeWidth: (own) => Math.min(color ? 0.8 : 0.6, (sizes ? diameter : own) / 12),
    };
  }

  private diameter({ options }: SpecContext): number {
    return options.isLive ? Math.round(2 * this.fitting()) / 2 : +this.fitting().toFixed(1);
  }

  /** Most of a cell on a grid, and otherwise as large as leaves the map visible. */
  private fitting(): number {
    const { view, radius } = this.agentPositions;
    const { cellGeometry } = this.group.agentStore.space;
    const { nodes } = drawingOf(cellGeometry);
    // Sizes that went with the room in each polygon would seem to mean something, so all are small enough for most.
    if (nodes?.polygons)
      return Math.min(7, Math.max(2.5, radius * Math.sqrt(cellGeometry.size / (this.most + cellGeometry.size))));
    const cell = nodes ? Math.min(10, 1.2 * radius) : Math.min(18, 1.6 * radius);
    return Math.max(cell, looseDiameter(view, this.most)) * ("angle" in this.fields ? 1.15 : 1);
  }
}
