// The layers of a network's nodes, as discs or polygons.
import type { Path } from "../../../core/geo/geometry/parts.js";
import type { NodeDrawing } from "../../../core/space/drawing.js";
import { type Coloring, ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { DataColumns, DataValue } from "../../spec/spec.js";
import type { NodePlaces } from "../layout/forces.js";
import { nodeRadius, placesOf } from "../layout/layout.js";
import { areaOf, backgroundOf, figureMarks, Figures, type FigureStyle } from "../marks/figures.js";
import type { MapView } from "../view.js";
import { NETWORK_COLOR } from "./edges.js";

/** The figures of each layout of a network follow those of the one before. */
const cellTip = ({ graph }: NodeDrawing): FigureStyle["tips"] => [["cell", `figure % ${graph.size}`]];

/** Each node's polygons, strung together again from the index, which keeps their points. */
function polygonsOf({ graph, polygons }: NodeDrawing): Path[][][] {
  const chains = new Map<number, { node: number; next: Map<number[], number[]> }>();
  polygons!.eachSegment(polygons!.box, (from, to, node, polygon) => {
    if (polygon >= 0)
      (chains.get(polygon) ?? chains.set(polygon, { node, next: new Map() }).get(polygon)!).next.set(from, to);
  });
  const byNode = Array.from({ length: graph.size }, (): Path[][] => []);
  for (const { node, next } of chains.values()) {
    const followers = new Set(next.values());
    const rings = [...next.keys()]
      .filter((point) => !followers.has(point))
      .map((start) => {
        const ring = [start];
        for (let point = next.get(start); point; point = next.get(point)) ring.push(point);
        return ring;
      });
    if (rings.length > 0) byNode[node].push(rings.sort((a, b) => Math.abs(areaOf(b)) - Math.abs(areaOf(a))));
  }
  return byNode;
}

/** A figure for each node, and another whenever the nodes have moved. */
class NodeFigures extends Figures {
  private places: NodePlaces | undefined = undefined;
  private radius = 0;

  constructor(
    private readonly nodes: NodeDrawing,
    view: MapView,
  ) {
    super(view);
  }

  /** Gives the figure of node 0 as it lies now, and the radius of a disc. */
  update(): { first: number; radius: number } {
    const { nodes, view } = this;
    if (this.places !== placesOf(nodes, view)) {
      const { xs, ys } = (this.places = placesOf(nodes, view));
      if (nodes.polygons) for (const polygons of polygonsOf(nodes)) this.add({ points: [], lines: [], polygons });
      else xs.forEach((x, node) => this.add({ points: [[x, ys[node]]], lines: [], polygons: [] }));
      this.radius = nodeRadius(nodes, view);
    }
    return { first: this.list.length - nodes.graph.size, radius: this.radius };
  }
}

const figuresByView = new WeakMap<MapView, NodeFigures>();

function nodeFigures(nodes: NodeDrawing, view: MapView): NodeFigures {
  return figuresByView.get(view) ?? figuresByView.set(view, new NodeFigures(nodes, view)).get(view)!;
}

/** A disc or a polygon for each node, in the colour of its value, or `plain` if it has one. */
export function nodeValues(
  nodes: NodeDrawing,
  view: MapView,
  colorScale: ColorScale,
  read: () => unknown[],
  plain?: string,
): MarkLayer {
  const figures = nodeFigures(nodes, view);
  const coloring: Coloring = plain ? { color: plain, colorScale } : { field: colorScale.title!, colorScale };
  const style: FigureStyle = { coloring, tips: cellTip(nodes) };
  return figureMarks(figures, style, () => {
    const { first, radius } = figures.update();
    style.radius = radius;
    style.marks = {
      points: { stroke: "#666", strokeWidth: radius < 3 ? 0.2 : 0.5 },
      ...(plain && { polygons: { fillOpacity: 1, stroke: "#555", strokeWidth: 0.5 } }),
    };
    const color: DataValue[] = colorScale.column(read());
    const shown = [...color.keys()].filter((node) => color[node] !== null);
    const background = backgroundOf(color);
    shown.sort((a, b) => Number(color[a] !== background) - Number(color[b] !== background));
    return { figure: shown.map((node) => first + node), color: shown.map((node) => color[node]) };
  });
}

/** What a network's cells look like with nothing in them. */
export function emptyNodes(nodes: NodeDrawing, view: MapView, overRaster: boolean): MarkLayer[] {
  if (!nodes.polygons && nodes.graph.size > 5000) return [];
  const coloring: Coloring = { color: NETWORK_COLOR, colorScale: ColorScale.plain(NETWORK_COLOR) };
  const marks = {
    polygons: {
      ...(overRaster ? { fill: null } : { fillOpacity: 0.1 }),
      strokeWidth: nodes.graph.size > 500 ? 0.3 : 0.7,
    },
    points: { stroke: null },
  };
  const figures = nodeFigures(nodes, view);
  const style: FigureStyle = { coloring, tips: cellTip(nodes), marks };
  let columns: DataColumns | undefined;
  const read = (): DataColumns => {
    const { first, radius } = figures.update();
    style.radius = Math.max(1.2, Math.min(3, radius / 2));
    return columns?.figure[0] === first
      ? columns
      : (columns = { figure: Array.from(nodes.xs, (_, node) => first + node) });
  };
  return [figureMarks(figures, style, read)];
}
