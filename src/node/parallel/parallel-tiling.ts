import { isDeepStrictEqual } from "node:util";
import type { Population } from "../../core/agents/agent-store.js";
import type { Numbered } from "../../serialize/serialize.js";
import type { Run } from "../../core/engine/simulation.js";
import type { Stage } from "../../core/engine/run-context.js";
import { type Account, type Pass, type Roster, type TilesHash, Tiling } from "../../core/engine/schedule/tiles.js";
import type { RasterLayer } from "../../core/layers/raster/raster.js";
import type { CellValues } from "../../core/layers/raster/values.js";
import type { Cut, Spans } from "../../core/space/tiling/tile-partition.js";
import { CONSTANTS } from "./partition/replicated-state.js";
import { type Crew, drifted } from "./transport/communicator.js";
import { Estate } from "./partition/worker-partition.js";
import { Mode } from "./access/access-policy.js";
import { RasterKeeper } from "./access/raster-policy.js";
import { Orders } from "./leader-commands.js";
import { Purity } from "./purity.js";

/** The load is weighed after the first tick, and then after so many. */
const TICKS_BETWEEN_DEALS = 5;

type Printed = [stream: "stdout" | "stderr", text: string];

/** What a worker says at the end of a pass. */
interface Report<T> {
  readonly account: Account<T>;
  readonly sizes: number[];
  readonly rasters: [isWritten: boolean, isReadAfar: boolean][];
  readonly isOutOfReach: boolean;
  readonly printed: Printed[];
}

/** A tiled model on several workers. Each runs all of this in step with the others, and has the turns of its own tiles. */
export class Spread extends Tiling {
  readonly estate: Estate;
  orders!: Orders;
  private readonly purity: Purity;
  /** Set while the workers share a pass, to whether its tiles need what is around them. Otherwise each takes all of it. */
  private sharing: { needsRims: boolean } | undefined = undefined;
  /** The texts of raster callbacks that have needed more than a worker has. */
  private readonly farReaching = new Set<string>();
  private ticks = 0;
  private printed: Printed[] = [];

  constructor(
    population: Population,
    stage: Stage,
    readonly crew: Crew,
    constants: Numbered,
    private readonly reassigned?: () => string | undefined,
  ) {
    super(population, stage);
    this.estate = new Estate(this, crew, constants);
    this.purity = new Purity(this.estate.commons, constants.code);
  }

  override adopt(raster: RasterLayer): void {
    super.adopt(raster);
    const { keepers, guard, custody } = this.estate;
    keepers.push((raster.keeper = new RasterKeeper(raster, guard, custody)));
  }

  private canShare(code: readonly object[] = []): boolean {
    const { guard, hasEveryone } = this.estate;
    return (
      guard.mode === Mode.Together &&
      !this.inTile &&
      !hasEveryone &&
      !code.some((it) => this.purity.mayChangeOutside(it))
    );
  }

  private shared<T>(topic: string, code: readonly object[] | undefined, work: () => T): T {
    return this.estate.meeting(topic, () => {
      this.sharing = { needsRims: !code?.every(this.purity.onlyReadsFields) };
      const result = work();
      this.sharing = undefined;
      return result;
    });
  }

  override pass<T>(pass: Pass, slots: () => Int32Array, turn: (share: Int32Array, tile: number) => T): T[] {
    if (!pass.isBehaviour) return super.pass(pass, slots, turn);
    return this.shared("behaviour", undefined, () => (this.estate.letGo(), super.pass(pass, slots, turn)));
  }

  override overAgents<T>(
    name: string,
    slots: () => Int32Array,
    part: (slots: Int32Array) => T,
    code?: readonly object[],
  ): T[] {
    if (this.canShare(code)) return this.shared("agents", code, () => super.overAgents(name, slots, part, code));
    if (code) this.estate.guard.lists(name, false);
    return super.overAgents(name, slots, part, code);
  }

  override overCells<T>(raster: CellValues, part: (cells: Spans) => T, code?: object): T[] {
    const [keeper, codes] = [raster.keeper as RasterKeeper, code ? [code] : []];
    if (this.canShare(codes) && !this.farReaching.has(String(code))) {
      const results = this.shared("cells", codes, () => super.overCells(raster, part, code));
      if (!this.estate.guard.isOutOfReach) return ((keeper.isWhole &&= !code), results);
      this.farReaching.add(String(code));
    }
    if (code) keeper.writes();
    else keeper.reads();
    return super.overCells(raster, part, code);
  }

  protected override eachColour(
    colours: Cut["colours"],
    take: (tile: number) => unknown,
    roster: Roster,
    pass: Pass,
  ): void {
    if (!this.sharing) return super.eachColour(colours, take, roster, pass);
    const { estate } = this;
    const { custody, guard, loads, keepers } = estate;
    const { territory } = custody;
    const { cut, shifts, tiles: own } = territory;
    const { starts } = roster;
    const takeAll = (tiles: readonly number[]): void => {
      for (const tile of tiles) {
        if (starts[tile] === starts[tile + 1]) continue;
        if (pass.isBehaviour) loads[tile] += starts[tile + 1] - starts[tile];
        guard.beginTurn(cut.zoneOf(tile), territory.stripOf(tile));
        take(tile);
      }
      guard.endTurns();
    };
    guard.beginPass(pass.step);
    if (!this.sharing.needsRims) return takeAll(own);
    for (const colour of colours) {
      const { inner, outer, lent, borrowed } = shifts.get(colour)!;
      // The inner tiles fill the time that the border is on its way, so a worker that is held up seldom holds up another.
      custody.lend(lent, estate.splitRasters);
      takeAll(inner.slice(0, inner.length >> 1));
      custody.borrow(borrowed);
      takeAll(outer);
      const returns = pass.step !== "tries";
      const written = keepers.filter(({ isWritten }) => isWritten).map(({ raster }) => raster);
      if (returns) custody.giveBack(borrowed, written);
      else custody.forget(borrowed);
      takeAll(inner.slice(inner.length >> 1));
      const names = returns ? custody.takeBack(lent) : [];
      for (const keeper of keepers) keeper.isWritten ||= names.includes(keeper.raster.name);
      if (!returns && this.rasters.length > 0) this.shareOutcomes();
    }
    estate.freight.checkAllFields();
  }

  /** What simultaneous turns have taken from rasters is not there for the tiles of the next colour. */
  private shareOutcomes(): void {
    const all = this.rasters.map(({ outcomes }) => outcomes!);
    for (const news of this.crew.share(
      "outcomes",
      all.map((it) => it.takeNews()),
    ))
      all.forEach((it, i) => it.hear(news[i]));
  }

  protected override eachTile(take: (tile: number) => void): void {
    if (!this.sharing) return super.eachTile(take);
    const { custody, guard, splitRasters } = this.estate;
    const { cut, shifts, tiles } = custody.territory;
    const all = this.sharing.needsRims && splitRasters.length > 0 ? [...shifts.values()] : [];
    for (const { lent } of all) custody.lend(lent, splitRasters, false);
    for (const { borrowed } of all) custody.borrow(borrowed);
    guard.beginPass();
    guard.mode = Mode.Cells;
    try {
      for (const tile of tiles) {
        guard.zone = cut.zoneOf(tile);
        take(tile);
      }
    } catch (error) {
      if (!guard.isOutOfReach) throw error;
    }
    guard.mode = Mode.Idle;
  }

  protected override pooled<T>(account: Account<T>): Account<T>[] {
    if (!this.sharing) return [account];
    const { estate, crew, printed } = this;
    const { guard, keepers, sizes, commons } = estate;
    const [changed] = commons.changes();
    if (changed) guard.refuse(`It changes ${changed}`, "Add to a total, or set a field and do the rest in an event");
    const rasters = keepers.map((it): [boolean, boolean] => [it.isWritten, it.isReadAfar]);
    const reports = crew.share<Report<T>>("report", {
      account,
      sizes,
      rasters,
      printed,
      isOutOfReach: guard.isOutOfReach,
    });
    this.printed = [];
    keepers.forEach((keeper, i) => {
      const [isWritten, isReadAfar] = [0, 1].map((flag) => reports.some((it) => it.rasters[i][flag]));
      if (isWritten && isReadAfar) keeper.refuseRead();
      keeper.isWhole &&= !isWritten;
      keeper.isWritten = keeper.isReadAfar = false;
    });
    estate.recount(reports.map((it) => it.sizes));
    if (reports.some((it) => it.isOutOfReach)) return (guard.giveUp(), []);
    if (crew.rank === 0) for (const [stream, text] of reports.flatMap((it) => it.printed)) process[stream].write(text);
    return reports.map((it) => it.account);
  }

  /** What a tile prints is passed on by the leader, who prints all else itself. */
  print(...printed: Printed): void {
    if (this.estate.guard.isInTile) this.printed.push(printed);
  }

  override checkConstant(what: string, constant: object): void {
    if (!this.estate.commons.isKnown(constant))
      this.estate.guard.refuse(
        `${what} gives the child a frozen object that a callback made, to share with its parent`,
        "Make it outside the model, or do not freeze it",
      );
  }

  override check(): void {
    if (this.crew.rank > 0) return;
    const name = this.reassigned?.();
    if (name !== undefined || this.estate.commons.changes().includes(CONSTANTS))
      throw new Error(
        `${name === undefined ? "An object that the model uses" : `"${name}"`} has changed since the start, and the other ` +
          "workers have it as it was. Change it back, or keep it in a layer, or make it a param and use branch().",
      );
  }

  override beginTick(): void {
    const { estate } = this;
    if (this.crew.rank === 0) this.orders.beginTick();
    if (this.ticks++ % TICKS_BETWEEN_DEALS === 1) estate.jointly(() => estate.rebalance());
    super.beginTick();
    estate.guard.mode = Mode.Together;
  }

  protected override afterStoring(newSlotOf: Int32Array): void {
    this.estate.custody.renumber(newSlotOf);
  }

  override endTick(run: Run): void {
    const { crew, estate } = this;
    const { columns, rows } = run.measures;
    estate.guard.leader = this.orders ??= new Orders(estate, run);
    estate.guard.mode = crew.rank === 0 ? Mode.Alone : Mode.Idle;
    estate.meeting("end of the tick", () => {
      estate.letGo();
      const facts: [string, unknown][] = [
        ...estate.commons.fingerprints,
        ...columns.map(({ measure, values }): [string, unknown] => [`the measure "${measure}"`, values[rows - 1]]),
        ["the number of agents", this.population.nextId],
      ];
      for (const others of crew.gather("facts", facts)) {
        const differing = facts.find((fact, i) => !isDeepStrictEqual(fact, others[i]));
        if (differing) throw drifted(`${differing[0]}, at tick ${this.stage.clock.tick}`);
      }
    });
    this.orders.endTick();
  }

  override hash(): TilesHash {
    return this.orders.hash();
  }

  override close(error?: unknown): void {
    this.crew.fail(error ?? new Error("The simulation's workers have been let go. Start the model again."));
  }
}
