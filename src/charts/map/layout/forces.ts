// A graph laid out by forces.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { emptyBox, stretch } from "../../../core/geo/place.js";

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Laying out more nodes than this would take long, and show nothing legible. */
const MOST_ARRANGED = 10_000;
/** Of a link at rest, which is d3's default. */
const LINK_LENGTH = 30;
/** A graph that has changed by more than this share is laid out afresh. */
const MOSTLY_NEW = 0.5;

export interface NodePlaces {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}

export interface GraphToLayOut {
  /** What each node is known by from one layout to the next. */
  readonly ids: readonly number[];
  /** Two for each edge, as places in `ids`. */
  readonly ends: ArrayLike<number>;
}

type ForceNode = { x: number; y: number };

export interface ForceLayout {
  /** By id, in the forces' own units. */
  readonly nodes: ReadonlyMap<number, ForceNode>;
  readonly edges: ReadonlySet<number>;
  /** In the order of `ids`, fitted between -1 and 1. */
  readonly places: NodePlaces;
}

/** Nodes go on from where they were `before`, by as much as the graph has changed. The same inputs give the same places. */
export function layOut({ ids, ends }: GraphToLayOut, before?: ForceLayout): ForceLayout {
  const edges = new Set<number>();
  for (let i = 0; i < ends.length; i += 2) edges.add(ids[ends[i]] * 2 ** 26 + ids[ends[i + 1]]);
  const [now, then] = [ids.length + edges.size, before ? before.nodes.size + before.edges.size : 0];
  let same = ids.filter((id) => before?.nodes.has(id)).length;
  for (const edge of edges) if (before?.edges.has(edge)) same++;
  if (before && same === now && same === then) return before;
  const change = 1 - same / Math.max(1, now, then);

  const stride = Math.ceil(ends.length / 2 / (5 * MOST_ARRANGED));
  const links = [];
  for (let i = 0; i < ends.length; i += 2 * stride) links.push({ source: ends[i], target: ends[i + 1] });
  const isFresh = !before || change > MOSTLY_NEW;
  const nodes = ids.map((id) => ({ x: NaN, y: NaN, ...(!isFresh && before.nodes.get(id)) }));
  if (!isFresh) placeNewcomers(nodes, ids, links);
  // Those with no place start on the spiral of a sunflower, where those that are too many stay.
  const simulation = forceSimulation(nodes).stop();
  // Sines and powers differ between processors in their last digits, which the forces would blow up.
  for (const node of nodes) [node.x, node.y] = [+node.x.toFixed(3), +node.y.toFixed(3)];
  if (ids.length <= MOST_ARRANGED) {
    const whole = Math.min(300, Math.max(25, Math.round(300_000 / (ids.length + links.length))));
    const rounds = isFresh ? whole : Math.ceil(whole * Math.min(1, 0.03 + 2 * change));
    const [first, last] = isFresh ? [1, 0.001] : [Math.min(1, 0.4 + 2 * change), 0.1];
    simulation.alpha(first).alphaDecay(+(1 - (last / first) ** (1 / rounds)).toFixed(5));
    // A pull to the middle keeps pieces that are not joined from drifting off.
    const forces = [forceLink(links), forceManyBody().strength(-60), forceX().strength(0.07), forceY().strength(0.07)];
    forces.forEach((force, i) => simulation.force(String(i), force));
    simulation.tick(rounds);
  }
  return { nodes: new Map(nodes.map(({ x, y }, i) => [ids[i], { x, y }])), edges, places: fitted(nodes) };
}

/** Each goes beside a node that it is linked to. */
function placeNewcomers(nodes: ForceNode[], ids: readonly number[], links: { source: number; target: number }[]): void {
  for (const { source, target } of links) {
    const [neighbour, newcomer] = Number.isNaN(nodes[target].x) ? [source, target] : [target, source];
    if (!Number.isNaN(nodes[newcomer].x)) continue;
    const angle = ids[newcomer] * GOLDEN_ANGLE;
    nodes[newcomer].x = nodes[neighbour].x + LINK_LENGTH * Math.cos(angle);
    nodes[newcomer].y = nodes[neighbour].y + LINK_LENGTH * Math.sin(angle);
  }
}

function fitted(nodes: readonly ForceNode[]): NodePlaces {
  const box = emptyBox();
  for (const { x, y } of nodes) stretch(box, x, y);
  const [west, south, east, north] = box;
  const half = Math.max(east - west, north - south) / 2 || 1;
  return {
    xs: Float64Array.from(nodes, ({ x }) => (x - (west + east) / 2) / half),
    ys: Float64Array.from(nodes, ({ y }) => (y - (south + north) / 2) / half),
  };
}
