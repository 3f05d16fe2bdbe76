// Where things are drawn that have no place of their own.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { AnyAgent } from "../agents/agent.js";
import { Ties } from "../agents/links.js";
import type { Frame } from "../geo/frame.js";
import { type Cell, emptyBox, type Position, stretch } from "../geo/place.js";
import { NodeFrame, type Web } from "../space/nodes.js";
import type { Scene } from "./scene.js";
import type { Region, View } from "./view.js";

export interface Places {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}

/** What a scene's maps show, and where its agents are on them. */
export interface Ground extends Region {
  positionOf(agent: AnyAgent): Position;
}

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Laying out more nodes than this would take long, and show only a blot. */
const MOST_ARRANGED = 10_000;

/** Places for nodes, of which `ends` has two for each edge. The forces have a fixed seed, so the places repeat. */
function arranged(size: number, ends: ArrayLike<Cell>): Places {
  // They start on the spiral of a sunflower, where those that are too many stay.
  const nodes = Array.from({ length: size }, () => ({ x: NaN, y: NaN }));
  const simulation = forceSimulation(nodes).stop();
  // Sines and powers differ between processors in their last digits, which the forces would blow up.
  for (const node of nodes) [node.x, node.y] = [+node.x.toFixed(3), +node.y.toFixed(3)];
  if (size <= MOST_ARRANGED) {
    const stride = Math.ceil(ends.length / 2 / (5 * MOST_ARRANGED));
    const links = [];
    for (let i = 0; i < ends.length; i += 2 * stride) links.push({ source: ends[i], target: ends[i + 1] });
    const rounds = Math.min(300, Math.max(25, Math.round(300_000 / (size + links.length))));
    simulation.alphaDecay(+(1 - 0.001 ** (1 / rounds)).toFixed(5));
    // A pull to the middle keeps pieces that are not joined from drifting off.
    const forces = [forceLink(links), forceManyBody().strength(-60), forceX().strength(0.07), forceY().strength(0.07)];
    forces.forEach((force, i) => simulation.force(String(i), force));
    simulation.tick(rounds);
  }
  return { xs: Float64Array.from(nodes, ({ x }) => x), ys: Float64Array.from(nodes, ({ y }) => y) };
}

export function isOnCircle({ kind, xs, ys }: Web): boolean {
  const radius = Math.hypot(xs[0], ys[0]);
  return kind === "abstract" && xs.every((x, node) => Math.abs(Math.hypot(x, ys[node]) - radius) < 1e-6);
}

/** A circle suits a ring and a small world, whose edges mostly join near nodes, and a graph of a few nodes. */
function isTangled(web: Web): boolean {
  if (!isOnCircle(web)) return false;
  const { size, edges, target } = web.graph;
  let near = 0;
  for (let edge = 0; edge < edges; edge++) {
    const gap = Math.abs(target[2 * edge] - target[2 * edge + 1]);
    if (Math.min(gap, size - gap) <= Math.ceil(edges / size)) near++;
  }
  return size > 8 && near < 0.6 * edges;
}

const laidOut = new WeakMap<Web, Places>();

/** They stay put for as long as the simulation lasts, whatever edges it gains. */
export function placesOf(web: Web): Places {
  const { size, edges, target } = web.graph;
  if (!laidOut.has(web)) laidOut.set(web, isTangled(web) ? arranged(size, target.subarray(0, 2 * edges)) : web);
  return laidOut.get(web)!;
}

function regionAbout({ xs, ys }: Places, share: number): Region {
  const box = emptyBox();
  stretch(box, xs[0] ?? 0, ys[0] ?? 0);
  xs.forEach((x, i) => stretch(box, x, ys[i]));
  const margin = Math.max(box[2] - box[0], box[3] - box[1]) * share || 1;
  box.forEach((edge, side) => (box[side] = edge + (side < 2 ? -margin : margin)));
  return { box, projection: undefined, abstract: true };
}

function groundOfFrame(frame: Frame): Ground {
  const { box, projection, metric } = frame;
  if (!(frame instanceof NodeFrame) || frame.web.kind !== "abstract")
    return { box, projection, metric, positionOf: ({ x, y }) => [x, y] };
  const places = placesOf(frame.web);
  return { ...regionAbout(places, 0.05), positionOf: ({ cell }) => [places.xs[cell], places.ys[cell]] };
}

/** Agents in no space are arranged by their links. One who is born later goes beside an agent that it is linked to. */
function groundOfLinks(kinds: readonly Ties[]): Ground {
  const agents = kinds[0].breeds[0].population.breeds.flatMap((breed) =>
    kinds.some(({ breeds }) => breeds.includes(breed)) ? breed.members() : [],
  );
  const nodes = new Map(agents.map((agent, node) => [agent, node]));
  const ends = kinds.flatMap((ties) => ties.list().flatMap(({ from, to }) => [nodes.get(from)!, nodes.get(to)!]));
  const places = arranged(agents.length, ends);
  const region = regionAbout(places, 0.08);
  const [west, south, east, north] = region.box;
  const positions = new WeakMap(agents.map((agent, i): [AnyAgent, Position] => [agent, [places.xs[i], places.ys[i]]]));
  const newcomer = (agent: AnyAgent): Position => {
    const friend = kinds.flatMap((ties) => [...ties.of(agent), ...ties.to(agent)]).find((it) => positions.has(it));
    const [x, y] = friend ? positions.get(friend)! : [(west + east) / 2, (south + north) / 2];
    const reach = friend ? 0.05 : 0.48 * Math.sqrt((agent.id * Math.SQRT2) % 1);
    const along = (from: number, low: number, high: number, wave: number): number =>
      Math.min(high - (high - low) / 50, Math.max(low + (high - low) / 50, from + reach * (high - low) * wave));
    const angle = agent.id * GOLDEN_ANGLE;
    return [along(x, west, east, Math.sin(angle)), along(y, south, north, Math.cos(angle))];
  };
  return {
    ...region,
    positionOf: (agent) => positions.get(agent) ?? positions.set(agent, newcomer(agent)).get(agent)!,
  };
}

const linked = new WeakMap<Ties, Ground>();

export function groundOf({ frame, members }: Scene): Ground {
  if (frame) return groundOfFrame(frame);
  const kinds = [...members.values()].filter((member) => member instanceof Ties);
  if (kinds.length === 0)
    throw new Error("The model has no space, so a map can show only its rasters and vectors. Give it a .space().");
  if (!linked.has(kinds[0])) linked.set(kinds[0], groundOfLinks(kinds));
  return linked.get(kinds[0])!;
}

/** In pixels: a disc for each node that leaves most of them apart. */
export function nodeRadius(web: Web, view: View): number {
  const { xs, ys } = placesOf(web);
  const tried = Math.min(xs.length, 41);
  const gaps = Float64Array.from({ length: tried }, (_, i) => {
    const node = Math.floor((i * xs.length) / tried);
    let least = Infinity;
    for (let other = 0; other < xs.length; other++) {
      const squared = ((xs[other] - xs[node]) * view.scaleX) ** 2 + ((ys[other] - ys[node]) * view.scaleY) ** 2;
      if (squared > 0 && squared < least) least = squared;
    }
    return Math.sqrt(least);
  });
  return Math.min(web.polygons ? Infinity : 14, Math.max(2, 0.45 * gaps.sort()[tried >> 1]));
}
