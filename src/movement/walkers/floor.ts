// What walkers and discs share: the walls, and bodies that never overlap one.
import type { Agent, GeoFeature, MemberReader, Place, Position, Shape, Vector, World } from "biotope";
import { AgentMap } from "../agent-map.js";
import { checkOptions, moveWithBody, mustBe, showAgent, showPosition } from "../checks.js";
import { type Box, boxOf, Frame } from "./frame.js";
import { isPicture, wallsOfPicture } from "./picture.js";
import { Segment } from "./segment.js";
import { type Outline, outlinesOf, segmentsOf, ShapeReader } from "./shapes.js";
import type { Floor, FloorOptions } from "./types.js";
import { WallIndex } from "./wall-index.js";

const { max } = Math;

export const RADIUS = 0.2;
/** In radii: how far a body that is put against a wall is moved to make room. */
export const MOST_SHIFT = 3;

export interface Body {
  readonly agent: Agent<object>;
  /** In metres. */
  x: number;
  y: number;
  radius: number;
  /** The agent's coordinates at that time, which tell when something else has moved it. */
  agentX: number;
  agentY: number;
}

export interface FloorInputs {
  readonly scratch: Vector<GeoFeature>;
  /** What was read from a file. */
  readonly read: { path: string; brightness: Parameters<typeof wallsOfPicture>[1] } | Vector<GeoFeature> | undefined;
}

export function checkFloorOptions(what: string, options: object): void {
  checkOptions(what, options, ["walls", "crs", "layer", "encoding", "decimal", "skipRows", "headerRows"]);
}

const sourceOf = <W>({ walls }: FloorOptions<W>, world: W): unknown =>
  typeof walls === "function" ? walls(world) : walls;

export async function loadFloor<W extends World>(
  options: FloorOptions<W>,
  reader: MemberReader,
  world: W,
): Promise<FloorInputs> {
  if (!world.space.borders) throw new Error("It needs a plane. Give the model one, as in .space(plane(40, 20)).");
  if (world.space.wraps) throw new Error("It needs a plane whose edges are not joined. Leave `wrap` out.");
  if (world.clock.tickSeconds === undefined)
    throw new Error(
      'It needs to know how long a tick is. Give the model a clock, such as .clock({ start: "2025-01-01", step: 0.2, unit: "seconds" }).',
    );
  const scratch = await reader.vector({ type: "FeatureCollection", features: [] } as { type: string });
  const file = Object.fromEntries(Object.entries(options).filter(([key]) => key !== "walls"));
  const source = sourceOf(options, world);
  if (typeof source === "string" && isPicture(source)) {
    const brightness = await reader.raster(source, { ...file, band: "brightness", resample: "none" });
    return { scratch, read: { path: source, brightness } };
  }
  const isRead = typeof source === "string" || Object.values(file).some((it) => it !== undefined);
  // A plan on a plain plane is in metres, though GeoJSON claims degrees. `checkExtent` notices one that is not.
  const crs = options.crs ?? (world.space.crs ? undefined : "none");
  return { scratch, read: isRead ? await reader.vector(source as string, { ...file, crs }) : undefined };
}

/** Walls in other units or another CRS would leave the floor open in silence. */
function checkExtent([west, south, east, north]: Box, plane: Box, isOnMap: boolean): void {
  const share = max(east - west, north - south) / max(plane[2] - plane[0], plane[3] - plane[1]);
  const fault =
    west > plane[2] || east < plane[0] || south > plane[3] || north < plane[1]
      ? "miss the plane"
      : !isOnMap && (share > 30 || max(east - west, north - south) < 0.05)
        ? "are out of scale with the plane"
        : undefined;
  if (!fault) return;
  const remedy = isOnMap ? "Check their CRS" : "Give them in metres from its corner, or make the plane from their file";
  throw new Error(
    `The walls lie from ${showPosition([west, south])} to ${showPosition([east, north])}, and ${fault}. ${remedy}.`,
  );
}

export abstract class WalledFloor<B extends Body, W extends World = World> implements Floor {
  protected readonly frame: Frame;
  protected readonly shapes: ShapeReader;
  protected bodies = new AgentMap<B>();
  private features: readonly GeoFeature[];
  /** How many of those, at the front, it has had from the start. */
  private firstWalls: number;
  private readonly borders: Segment[];
  private indexed: WallIndex | undefined = undefined;

  constructor(
    protected readonly world: W,
    options: FloorOptions<W>,
    { scratch, read }: FloorInputs,
  ) {
    const borders = world.space.borders!();
    const box = boxOf(borders.flat());
    const frame = (this.frame = new Frame(world.space, box));
    this.shapes = new ShapeReader(world.space, scratch);
    this.borders = borders.map(([from, to]) => new Segment(frame.toMetres(...from), frame.toMetres(...to)));
    // Shapes are asked for again, since the arithmetic of a function that makes them is portable only here.
    this.features = Object.freeze(
      read && "path" in read
        ? wallsOfPicture(read.path, read.brightness, box)
        : this.shapes.features("A wall", read ?? (options.walls === undefined ? [] : sourceOf(options, world))),
    );
    this.firstWalls = this.features.length;
    const points = this.features.flatMap((wall) => this.outlinesOf(wall).flatMap(({ paths }) => paths.flat()));
    if (points.length > 0) checkExtent(boxOf(points.map((it) => frame.toSpace(...it))), box, !!world.space.crs);
  }

  get walls(): readonly GeoFeature[] {
    return this.features;
  }

  addWall(shape: Shape, properties?: Record<string, unknown>): GeoFeature {
    const wall = this.shapes.feature("A wall", shape, properties);
    const [west, south, east, north] = boxOf(this.outlinesOf(wall).flatMap(({ paths }) => paths.flat()));
    const near = [...this.bodies.values()].filter(
      ({ agent, agentX, agentY, x, y, radius: r }) =>
        agent.x === agentX && agent.y === agentY && x > west - r && x < east + r && y > south - r && y < north + r,
    );
    const features = [...this.features, wall];
    const after = near.length > 0 ? this.indexOf(features) : undefined;
    const spots = near.map(({ agent, x, y, radius }) => {
      const spot = after!.roomNear(x, y, radius, east - west + north - south + MOST_SHIFT * radius, this.index);
      if (spot) return spot;
      throw new Error(
        `${showAgent(agent)} is where the new wall is, and has no room beside it. Move it or remove it first.`,
      );
    });
    this.replaceWalls(features, after);
    near.forEach((body, i) => {
      [body.x, body.y] = spots[i];
      this.moveAgent(body);
    });
    return wall;
  }

  removeWall(wall: GeoFeature): void {
    if (!this.features.includes(wall)) throw mustBe("The wall to remove", "one of `walls`, as addWall gives", wall);
    if (this.features.indexOf(wall) < this.firstWalls) this.firstWalls--;
    this.replaceWalls(this.features.filter((it) => it !== wall));
  }

  sees(from: Place, to: Place): boolean {
    const start = this.metresOf("A place", from);
    const end = this.metresOf("A place", to);
    return this.index.isClear(start[0], start[1], end[0], end[1], 0);
  }

  died(agent: Agent<object>): void {
    this.bodies.delete(agent);
  }

  draw(): readonly GeoFeature[] {
    return this.features;
  }

  save(): unknown {
    return { walls: this.features, firstWalls: this.firstWalls, bodies: this.saved([...this.bodies.values()]) };
  }

  restore(state: unknown): void {
    const { walls, firstWalls, bodies } = state as { walls: GeoFeature[]; firstWalls: number; bodies: object };
    this.firstWalls = firstWalls;
    this.replaceWalls([...walls]);
    this.bodies = new AgentMap(this.restored(bodies));
  }

  protected abstract newBody(agent: Agent<object>): B;
  protected abstract saved(bodies: B[]): object;
  protected abstract restored(saved: object): B[];
  /** Is told when a body is no longer where it went by itself, or among the same walls. */
  protected abstract disturb(body: B, isMoved: boolean): void;

  protected get index(): WallIndex {
    return (this.indexed ??= this.indexOf(this.features));
  }

  protected metresOf(what: string, place: Place): Position {
    const position = this.shapes.position(what, place);
    return this.frame.toMetres(position[0], position[1]);
  }

  protected bodyOf(me: Agent<object>, radius: number | undefined): B {
    const known = this.bodies.get(me);
    if (!known && me?.alive !== true)
      throw me?.alive === false
        ? new Error(`${showAgent(me)} is dead. Return from the behaviour after die().`)
        : mustBe("The first argument", "an agent", me);
    const body = known ?? this.newBody(me);
    const size = radius ?? body.radius;
    if (size !== body.radius || this.isMoved(body)) this.settle(body, size);
    if (!known) this.bodies.add(body);
    return body;
  }

  protected isMoved({ agent, agentX, agentY }: B): boolean {
    return agent.x !== agentX || agent.y !== agentY;
  }

  /** Brings a body to where its agent has been put, and clear of the walls there. */
  protected settle(body: B, radius: number): void {
    const { agent } = body;
    const isMoved = this.isMoved(body);
    const [x, y] = isMoved ? this.frame.toMetres(agent.x, agent.y) : [body.x, body.y];
    if (this.index.isInsideWall(x, y))
      throw new Error(
        `${showAgent(agent)} is inside a wall, at ${showPosition(agent.position)}. Place it on open floor, as with inside(count, room). ` +
          "A polygon among the walls is solid, so give a room's outline as a line. In a picture, the floor must be light.",
      );
    const spot = this.index.roomNear(x, y, radius, MOST_SHIFT * radius);
    if (!spot)
      throw new Error(
        `${showAgent(agent)} has no room between the walls at ${showPosition(agent.position)}, with a radius of ${radius} m. ` +
          "Place it elsewhere, or give it a smaller radius.",
      );
    [body.x, body.y, body.radius, body.agentX, body.agentY] = [...spot, radius, agent.x, agent.y];
    this.disturb(body, isMoved);
  }

  /** Brings an agent to its body. */
  protected moveAgent(body: B): void {
    const { agent } = body;
    moveWithBody(agent, this.frame.toSpace(body.x, body.y));
    body.agentX = agent.x;
    body.agentY = agent.y;
  }

  private replaceWalls(features: GeoFeature[], index?: WallIndex): void {
    this.features = Object.freeze(features);
    this.indexed = index;
    for (const body of this.bodies.values()) this.disturb(body, false);
  }

  private outlinesOf({ geometry }: GeoFeature): Outline[] {
    const outlines = outlinesOf(geometry, this.frame);
    const point = outlines.find(({ kind }) => kind === "point");
    if (!point) return outlines;
    throw new Error(
      `Walls are polygons or lines, and there is a point at ${showPosition(this.frame.toSpace(...point.paths[0][0]))}. ` +
        "Leave points out with the vector's filter(), or draw a pillar as a polygon.",
    );
  }

  private indexOf(features: readonly GeoFeature[]): WallIndex {
    let number = 0;
    const segments = features.map((wall) => this.outlinesOf(wall).flatMap((it) => segmentsOf(it, number++)));
    const contains = (x: number, y: number): boolean => this.world.space.contains(this.frame.toSpace(x, y));
    return new WallIndex([...this.borders, ...segments.flat()], contains, segments.slice(this.firstWalls).flat());
  }
}
