// The layers of a network's edges and nodes, and of links between agents.
import type { LinksImpl } from "../../../core/agents/links/links.js";
import type { Path } from "../../../core/geo/geometry/parts.js";
import { AGAINST, CLOSED } from "../../../core/space/network/graph.js";
import type { GraphData } from "../../../core/space/network/nodes.js";
import { type Coloring, ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../panel.js";
import type { DataColumns, DataValue } from "../../spec/spec.js";
import { SYMBOLS } from "../key.js";
import type { MapLayer } from "../layer.js";
import type { AgentPositions } from "../layout/agent-positions.js";
import type { NodePlaces } from "../layout/forces.js";
import { isOnCircle, nodeRadius, placesOf } from "../layout/layout.js";
import { areaOf, backgroundOf, figureMarks, Figures, type FigureStyle } from "../marks/figures.js";
import { LineSegments, strokes, type StrokeStyle } from "../marks/strokes.js";
import type { MapView } from "../view.js";

const EDGE = "#8d949b";
const CLOSED_STYLE = { color: "#a50026", width: 2, dash: [4, 3] };

/** The figures of each layout of a network follow those of the one before. */
const cellTip = ({ graph }: GraphData): FigureStyle["tips"] => [["cell", `figure % ${graph.size}`]];

const widthFor = (lines: number): number => (lines > 3000 ? 0.5 : lines > 400 ? 0.8 : 1.2);

/** The edges of a space or a layer of streets. Between polygons, whose borders say the rest, only those that are closed. */
export function edgesLayer(graphData: GraphData, view: MapView, label?: string, color = EDGE): MapLayer {
  const { graph } = graphData;
  const onlyClosed = graphData.polygons && label === undefined;
  const seen = [false, false, false];
  let sorted: { version: number; lines: LineSegments[] } | undefined;
  const read = (): LineSegments[] => {
    if (sorted?.version === graph.version) return sorted.lines;
    const { xs, ys } = placesOf(graphData, view);
    const bows = graph.edges < 3000 && xs === graphData.xs && isOnCircle(graphData);
    const lines = seen.map(() => new LineSegments(view));
    for (let edge = 0; edge < graph.edges; edge++) {
      const [from, to] = [graph.target[2 * edge + 1], graph.target[2 * edge]];
      const kind = graph.barred[2 * edge] & CLOSED ? 2 : graph.barred[2 * edge + 1] & AGAINST ? 1 : 0;
      if (onlyClosed && kind !== 2) continue;
      const path = [
        [xs[from], ys[from]],
        [xs[to], ys[to]],
      ];
      const gap = Math.min(Math.abs(from - to), graph.size - Math.abs(from - to));
      const points = bows && kind !== 1 && gap > 1 && gap < graph.size / 8 ? bowed(path) : path;
      for (let i = 1; i < points.length; i++) lines[kind].add(points[i - 1], points[i]);
      seen[kind] = true;
    }
    return (sorted = { version: graph.version, lines }).lines;
  };
  // Where forces lay out many edges, they pile up, and would hide the agents among them.
  const isDense = (): boolean => placesOf(graphData, view) !== graphData && graph.edges > 1000;
  const style = (): StrokeStyle => ({ color, width: widthFor(graph.edges), ...(isDense() && { opacity: 0.25 }) });
  const styles = [style, (): StrokeStyle => ({ ...style(), arrows: true }), (): StrokeStyle => CLOSED_STYLE];
  return {
    markLayers: styles.map((it, kind) => strokes(view, it, () => read()[kind])),
    key: () => [
      ...(label === undefined || label === "space" ? [] : [{ label, color, shape: SYMBOLS.line }]),
      ...(seen[1] ? [{ label: "one way", color, shape: SYMBOLS.oneWay }] : []),
      ...(seen[2] ? [{ label: "closed edge", color: CLOSED_STYLE.color, shape: SYMBOLS.dashes }] : []),
    ],
  };
}

/** An arc towards the circle's centre, since the chord between near nodes would be hidden by those between them. */
function bowed([[x0, y0], [x1, y1]]: Path): Path {
  const depth = Math.hypot(x1 - x0, y1 - y0) / Math.hypot(x0, y0);
  return Array.from({ length: 9 }, (_, i) => {
    const [along, inward] = [i / 8, 1 - 1.2 * depth * (i / 8) * (1 - i / 8)];
    return [(x0 + along * (x1 - x0)) * inward, (y0 + along * (y1 - y0)) * inward];
  });
}

export function linksLayer(links: LinksImpl, agentPositions: AgentPositions, color: string): MapLayer {
  const { view } = agentPositions;
  let most = 0;
  const read = (): LineSegments => {
    most = Math.max(most, links.size);
    const lines = new LineSegments(view);
    for (const { from, to } of links.list()) lines.add(agentPositions.of(from), agentPositions.of(to));
    return lines;
  };
  return {
    markLayers: [strokes(view, () => ({ color, width: widthFor(most), opacity: 0.75, arrows: links.directed }), read)],
    key: () => [{ label: links.name, color, shape: links.directed ? SYMBOLS.oneWay : SYMBOLS.line }],
  };
}

/** Each node's polygons, strung together again from the index, which keeps their points. */
function polygonsOf({ graph, polygons }: GraphData): Path[][][] {
  const chains = new Map<number, { node: number; next: Map<number[], number[]> }>();
  polygons!.shapes.eachSegment(polygons!.shapes.box, (from, to, node, polygon) => {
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
    private readonly graphData: GraphData,
    view: MapView,
  ) {
    super(view);
  }

  /** Gives the figure of node 0 as it lies now, and the radius of a disc. */
  update(): { first: number; radius: number } {
    const { graphData, view } = this;
    if (this.places !== placesOf(graphData, view)) {
      const { xs, ys } = (this.places = placesOf(graphData, view));
      if (graphData.polygons)
        for (const polygons of polygonsOf(graphData)) this.add({ points: [], lines: [], polygons });
      else xs.forEach((x, node) => this.add({ points: [[x, ys[node]]], lines: [], polygons: [] }));
      this.radius = nodeRadius(graphData, view);
    }
    return { first: this.list.length - graphData.graph.size, radius: this.radius };
  }
}

const figuresByView = new WeakMap<MapView, NodeFigures>();

function nodeFigures(graphData: GraphData, view: MapView): NodeFigures {
  return figuresByView.get(view) ?? figuresByView.set(view, new NodeFigures(graphData, view)).get(view)!;
}

/** A disc or a polygon for each node, in the colour of its value. */
export function nodeValues(
  graphData: GraphData,
  view: MapView,
  colorScale: ColorScale,
  read: () => unknown[],
): MarkLayer {
  const figures = nodeFigures(graphData, view);
  const style: FigureStyle = { coloring: { field: colorScale.title!, colorScale }, tips: cellTip(graphData) };
  return figureMarks(figures, style, () => {
    const { first, radius } = figures.update();
    style.radius = radius;
    style.marks = { points: { stroke: "#666", strokeWidth: radius < 3 ? 0.2 : 0.5 } };
    const color: DataValue[] = colorScale.column(read());
    const nodes = [...color.keys()].filter((node) => color[node] !== null);
    const background = backgroundOf(color);
    nodes.sort((a, b) => Number(color[a] !== background) - Number(color[b] !== background));
    return { figure: nodes.map((node) => first + node), color: nodes.map((node) => color[node]) };
  });
}

/** What a network's cells look like with nothing in them. Those of streets are only the bends in their lines. */
export function emptyNodes(graphData: GraphData, view: MapView, overRaster: boolean): MarkLayer[] {
  if (graphData.kind === "streets" || (!graphData.polygons && graphData.graph.size > 5000)) return [];
  const coloring: Coloring = { color: EDGE, colorScale: ColorScale.plain(EDGE) };
  const marks = {
    polygons: {
      ...(overRaster ? { fill: null } : { fillOpacity: 0.1 }),
      strokeWidth: graphData.graph.size > 500 ? 0.3 : 0.7,
    },
    points: { stroke: null },
  };
  const figures = nodeFigures(graphData, view);
  const style: FigureStyle = { coloring, tips: cellTip(graphData), marks };
  let columns: DataColumns | undefined;
  const read = (): DataColumns => {
    const { first, radius } = figures.update();
    style.radius = Math.max(1.2, Math.min(3, radius / 2));
    return columns?.figure[0] === first
      ? columns
      : (columns = { figure: Array.from(graphData.xs, (_, node) => first + node) });
  };
  return [figureMarks(figures, style, read)];
}
