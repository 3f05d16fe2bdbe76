// The layer of a group of agents, with a marker for each.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import { drawingOf } from "../../../core/space/drawing.js";
import { mustBe } from "../../../core/util/errors.js";
import { coloringOfGroup } from "../../colors/agent-colors.js";
import { type Coloring, inOrder, labelOf } from "../../colors/color-scale.js";
import { isPale, NO_DATA } from "../../colors/colors.js";
import type { Palette } from "../../colors/palette.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { Keyframe, SpecContext } from "../../spec/context.js";
import { tooltipOf } from "../../spec/expressions.js";
import { numberOf, ValueRange } from "../../spec/numbers.js";
import type { DataColumns, DataValue, Spec } from "../../spec/spec.js";
import type { AgentStyle } from "../../types.js";
import type { MapContext, MapLayer } from "../layer.js";
import { type AgentPositions, looseDiameter } from "../layout/agent-positions.js";
import { SYMBOLS } from "../key.js";
import { type Label, labelMarks } from "../marks/labels.js";
import { IN_TURN, isIcon, namedShape, symbolOf } from "../marks/shapes.js";
import { type MarkerScales, MOST_LIVE_MARKS, spritesOf } from "../marks/sprites.js";
import { MOST_MARKS, SwitchedMarks } from "../marks/switched.js";
import { filledCells } from "./filled-cells.js";
import { largeGroupMarks } from "./large-groups.js";
import type { Pen } from "./pen.js";
import type { Trails } from "./trails.js";

/** A group's agents on a map. */
export function agentsLayer(
  group: AgentSet,
  style: AgentStyle,
  { palette, isTuned, ...context }: MapContext,
  trails?: Trails,
  pen?: Pen,
): MapLayer {
  const agentPositions = context.agentPositions();
  const coloring = coloringOfGroup(group, style, palette);
  const { color } = coloring;
  const { view } = agentPositions;
  const { label, title = group.name } = style;
  const fills = style.shape === "cell";
  if (fills && (style.size ?? style.diameter) !== undefined)
    throw new Error(`"${group.name}" fills its cells, and so takes no \`size\` or \`diameter\`.`);
  if (label !== undefined && label !== "id") group.checkField(label);
  const markers = fills ? undefined : new Markers(group, agentPositions, style, coloring, palette, isTuned);
  // What is drawn to scale stays where it is.
  if (markers && style.diameter === undefined) agentPositions.groups.add(group);
  const body = markers
    ? new SwitchedMarks(
        markers,
        () => group.size > MOST_MARKS,
        () => largeGroupMarks(group, agentPositions, coloring),
      )
    : filledCells(group, view, coloring);
  const labels = (): Label[] =>
    (group.size > MOST_MARKS ? [] : group.members()).map((agent) => {
      const [x, y] = agentPositions.of(agent);
      return [view.pixelX(x), view.pixelY(y) - (markers ? markers.widthOf(agent) / 2 + 7 : 0), agent[label!]];
    });
  const shape = (): string | false | undefined => (markers ? markers.used && markers.shape : SYMBOLS.area);
  return {
    markLayers: [
      ...(pen ? [pen.markLayer(agentPositions, coloring)] : []),
      ...(trails?.markLayers(agentPositions, color ?? "#555") ?? []),
      body,
      ...(label === undefined ? [] : [labelMarks(view, labels)]),
    ],
    key: () => (color && shape() ? [{ label: title, color, shape: shape() as string }] : []),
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
  /** The symbols that the style gives to values. */
  private readonly symbols = new Map<string, string>();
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
    const { size, diameter, shapes, shape = heads ? "arrow" : "circle" } = style;
    if (coloring.field !== undefined) this.fields.color = coloring.field;
    if (typeof size === "string") group.checkField((this.fields.size = size));
    else if (size !== undefined && !(size > 0 && size < Infinity))
      throw mustBe(`The size of "${group.name}"`, "pixels above 0, or a field", size);
    if (diameter !== undefined && size !== undefined)
      throw new Error(
        `Give "${group.name}" a \`size\` in pixels or a \`diameter\` in the space's units, and not both.`,
      );
    if (diameter !== undefined && agentPositions.view.abstract)
      throw new Error(`This map has no distances, so "${group.name}" can have no \`diameter\`. Give it a \`size\`.`);
    if (typeof diameter === "string") group.checkField((this.fields.diameter = diameter));
    else if (diameter !== undefined && !(diameter > 0 && diameter < Infinity))
      throw mustBe(`The diameter of "${group.name}"`, "a distance above 0, or a field", diameter);
    if (group.fields.includes(shape)) this.fields.shape = shape;
    else this.shape = symbolOf(`The shape of "${group.name}"`, shape, ["cell", ...group.fields]);
    if (shapes && this.shape)
      throw new Error(`\`shapes\` for "${group.name}" needs \`shape\` to name the field whose values it is for.`);
    for (const [value, it] of Object.entries(shapes ?? {}))
      this.symbols.set(value, symbolOf(`The shape for "${value}"`, it));
    if (shape === "arrow") group.checkField((this.fields.angle = "heading"));
  }

  /** In pixels, near enough to set a label by. */
  widthOf(agent: Record<string, unknown>): number {
    const { size, diameter } = this.style;
    if (diameter === undefined) return typeof size === "number" ? size : this.fitting();
    const distance = typeof diameter === "string" ? (numberOf(agent[diameter]) ?? 0) : diameter;
    return distance / this.agentPositions.view.metresPerPixel;
  }

  private givenSymbol(label: string): string | undefined {
    return this.symbols.get(label) ?? namedShape(label);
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
    if ("diameter" in fields) this.sizes.include((columns.diameter = valuesOf(fields.diameter).map(numberOf)));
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
    const { size, diameter: distance } = this.style;
    const isToScale = distance !== undefined;
    const widest = typeof distance === "number" ? distance : Math.max(0, this.sizes.max);
    const diameter = isToScale
      ? widest / view.metresPerPixel
      : typeof size === "number"
        ? size
        : this.diameter(context);
    const shrinks = agentPositions.spreads && size === undefined && !isToScale;
    const own = "diameter" in fields ? `max(0, datum.diameter) / ${view.metresPerPixel}` : undefined;
    const width = own ?? (shrinks ? `min(${diameter}, datum.room || ${diameter})` : String(diameter));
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
      const scale = {
        domain,
        range: domain.map((label) => this.givenSymbol(label) ?? IN_TURN[order.indexOf(label) % IN_TURN.length]),
      };
      const large = scale.range.some(isIcon) && { symbolSize: 220 };
      const isShared = fields.shape === fields.color;
      const shapes = { ...(!isShared && { ...legend, columns: 4 }), ...large };
      encoding.shape = {
        field: "shape",
        type: "nominal",
        title: isShared ? colorScale.title : titleOf(fields.shape),
        scale,
        legend: shapes,
      };
      // Icons stand in the legend of their colours, which takes one field and one domain.
      const names = (encoding.color as { scale?: { domain: DataValue[] } } | undefined)?.scale?.domain;
      if (isShared && large && colorScale.categorical && names && domain.every((label) => names.includes(label))) {
        const range = names.map(
          (it) => scale.range[domain.indexOf(it as string)] ?? this.givenSymbol(it as string) ?? "circle",
        );
        Object.assign(encoding.shape as Spec, { field: "color", scale: { domain: names, range } });
      }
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
      ...(isToScale && { clip: true }),
      size: shrinks || own ? { expr: `pow(${width}, 2)` } : diameter ** 2,
      stroke: color && !isPale(color) ? "white" : "#333",
      strokeWidth: { expr: `min(${color ? 0.8 : 0.6}, ${width} / 12)` },
      tooltip: tooltipOf([[group.name, "datum.id"], ...tips]),
    };
    if (!context.options.isLive || this.isTuned || this.most <= MOST_LIVE_MARKS || diameter > 100 || own)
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
    const symbols = this.shape ? [this.shape] : [...this.shapes].map((label) => this.givenSymbol(label) ?? "");
    const icon = symbols.some(isIcon) ? Math.min(18, 0.6 * Math.sqrt((view.width * view.height) / (this.most + 1))) : 0;
    return Math.max(cell, icon, looseDiameter(view, this.most)) * ("angle" in this.fields ? 1.15 : 1);
  }
}
