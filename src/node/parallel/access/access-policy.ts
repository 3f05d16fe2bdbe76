import type { Leash, AgentStore, Warden } from "../../../core/agents/agent-store.js";
import type { Pass } from "../../../core/engine/schedule/tiles.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { MoveListener } from "../../../core/space/index/slot-set.js";
import { BEYOND, ENTERED, type Strip, type TileZone } from "../../../core/space/tiling/tile-partition.js";
import type { HaloExchange } from "../partition/halo-exchange.js";
import type { RasterKeeper } from "./raster-policy.js";

/** Who is running the user's code. */
export const enum Mode {
  /** Every worker runs the same hook, event or measure. What one needs, all do, and they fetch it together. */
  Together,
  /** The leader, between ticks. It fetches what it needs. */
  Alone,
  /** A tile's agents. What lies beyond their reach is refused. */
  Agents,
  /** A tile's cells. What lies beyond, or any change, ends the try, and the cells are then done `Together`. */
  Cells,
  /** Nobody. */
  Idle,
}

/** What the guard asks for, `Together` or `Alone`. */
export interface Fetcher {
  fetchAgents(handsOut: boolean): void;
  fetchRaster(keeper: RasterKeeper): void;
  /** Agents per cell. */
  fetchCounts(): Int32Array;
  shareOfBuild(): ((cell: Cell) => boolean) | undefined;
}

const NO_STRIP: Strip = { first: 0, end: 0, entered: { first: 0, end: 0 }, tiles: [0, 0] };

const OUT_OF_REACH = new Error("A tile's cells need more than their worker has.");
export const DECLARE =
  "Declare the most that it moves in one turn in .moves(), and the farthest that it looks in .sees()";

/** Sees to it that the user's code meets only state that this worker has, so that no result differs in silence. */
export class Guard implements Warden, MoveListener, Leash {
  mode = Mode.Together;
  /** Of the tile that has its turn. */
  zone!: TileZone;
  /** The fetcher for when it is `Alone`. */
  leader: Fetcher | undefined = undefined;
  /** The first refusal of this pass. It is kept, since the user's code may catch it. */
  fault: Error | undefined = undefined;
  private step: Pass["step"] = undefined;
  /**
   * Of the tile that has its turn, if this worker has all of it to itself. The strip's tiles then go in the order that
   * they have on one worker, so whatever stays inside it has the same result, and needs no closer check.
   */
  strip = NO_STRIP;
  private firstNewborn = 0;

  constructor(
    private readonly agentStore: AgentStore,
    private readonly rasters: readonly RasterLayer[],
    private readonly halo: HaloExchange,
    private readonly everyone: Fetcher,
  ) {
    agentStore.warden = this;
    agentStore.space.occupancy.counts = (cell) => this.counts(cell);
    for (const { slotSet } of agentStore.groups) slotSet.listen(this);
  }

  get fetcher(): Fetcher | undefined {
    return this.mode === Mode.Together ? this.everyone : this.mode === Mode.Alone ? this.leader : undefined;
  }

  beginPass(step?: Pass["step"]): void {
    [this.step, this.firstNewborn, this.fault] = [step, this.agentStore.nextId, undefined];
  }

  beginTurn(zone: TileZone, strip: Strip | undefined): void {
    this.mode = Mode.Agents;
    this.zone = zone;
    this.open(this.step === undefined && strip ? strip : NO_STRIP);
  }

  endTurns(): void {
    this.mode = Mode.Idle;
    this.open(NO_STRIP);
    if (this.fault) throw this.fault;
  }

  private open(strip: Strip): void {
    if (strip === this.strip) return;
    this.strip = strip;
    for (const raster of this.rasters) raster.refresh();
    // In a strip only moves need checking, since children are born where their parents are, and `builds` closes it.
    const isOpen = strip !== NO_STRIP;
    for (const { slotSet } of this.agentStore.groups) slotSet.listen(isOpen ? undefined : this);
    for (const breed of this.agentStore.breeds) breed.leash = isOpen ? this : undefined;
  }

  get isInTile(): boolean {
    return this.mode === Mode.Agents || this.mode === Mode.Cells;
  }

  refuse(deed: string, remedy: string): never {
    const error = new Error(`${deed}, which cannot be done on several workers. ${remedy}, or use one worker.`);
    throw this.isInTile ? (this.fault ??= this.mode === Mode.Cells ? OUT_OF_REACH : error) : error;
  }

  /** Another worker's cells were out of reach. */
  giveUp(): void {
    this.fault = OUT_OF_REACH;
  }

  get isOutOfReach(): boolean {
    return this.fault === OUT_OF_REACH;
  }

  reachesAround(x: number, y: number, radius: number): boolean {
    let reaches = true;
    this.agentStore.space.cellGeometry.eachCellNear(
      x,
      y,
      radius,
      (cell) => (reaches &&= this.zone.nearness(cell) !== BEYOND),
    );
    return reaches;
  }

  moves(slot: number, to: Cell): void {
    if (slot !== this.agentStore.actor || to < this.strip.first || to >= this.strip.end) this.follow(slot, to, to);
  }

  follow(slot: number, from: Cell, to: Cell): void {
    if (to >= 0) this.halo.notice(slot, to);
    if (this.mode !== Mode.Agents) {
      if (this.mode !== Mode.Together) this.lists("", false);
      return;
    }
    if (to >= 0 && this.zone.nearness(to) === BEYOND)
      this.refuse(from < 0 ? "It builds an agent beyond its reach" : "It moves beyond its reach", DECLARE);
    if (slot !== this.agentStore.actor) this.checkOther(slot, from >= 0 && to >= 0);
  }

  /** Another agent may yet have its turn, here or on another worker. */
  private checkOther(slot: number, moves: boolean): void {
    if (this.step === "lands" || this.agentStore.space.slots.id[slot] >= this.firstNewborn) return;
    if (moves)
      this.refuse(
        "It moves another agent than the one whose turn it is",
        "Set a field of the other, and let that move itself in a behaviour",
      );
    if (this.step === "tries")
      this.refuse("In simultaneous order, it kills another agent or changes its groups", "Use shuffled order");
  }

  looks(cell: Cell): void {
    const { entered } = this.strip;
    if (cell < entered.first || cell >= entered.end) this.checkLook(cell);
  }

  private checkLook(cell: Cell): void {
    if (this.mode !== Mode.Agents) this.lists("", true);
    else if (this.zone.nearness(cell) !== ENTERED)
      this.refuse("It looks from farther than it moves, or from another agent's place", DECLARE);
  }

  lists(group: string, handsOut: boolean, around?: [x: number, y: number, radius: number]): void {
    if (!this.isInTile) return this.fetcher?.fetchAgents(handsOut);
    if (this.mode === Mode.Agents && around && this.reachesAround(...around)) return;
    this.refuse(
      around ? `It explores "${group}" beyond its reach` : `It goes over the whole of "${group}"`,
      around ? DECLARE : "Work that out in an event beforehand and keep it in a layer, or ask the agent's neighbours",
    );
  }

  builds(): ((cell: Cell) => boolean) | undefined {
    if (this.mode === Mode.Cells) this.lists("", false);
    this.open(NO_STRIP);
    return this.fetcher?.shareOfBuild();
  }

  private counts(cell: Cell | undefined): Int32Array {
    if (!this.isInTile) return this.fetcher?.fetchCounts() ?? this.agentStore.space.occupancy.occupants!;
    if (this.mode === Mode.Agents && cell !== undefined && this.zone.nearness(cell) !== BEYOND)
      return this.agentStore.space.occupancy.occupants!;
    return this.refuse("It looks for room beyond its reach", DECLARE);
  }
}
