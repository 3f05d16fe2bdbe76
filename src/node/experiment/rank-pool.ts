import { setTimeout } from "node:timers/promises";
import { intactCopies } from "../../serialize/deserialize.js";
import type { Crew } from "../parallel/transport/communicator.js";
import { Pool, type Report, type Setup } from "./thread-pool.js";
import type { Store } from "../../experiment/runs/store.js";
import { Bench, type Trial } from "../../experiment/runs/trial.js";

/** In milliseconds: about how long a rank works between two requests. */
const HELPING = 100;

/** Deals an experiment's runs out to MPI ranks as they ask for more. The leader's own share runs on a thread. */
export class RankPool {
  private readonly own: Pool;
  private readonly openedAt = Date.now();

  /** Only the leader's machine writes to the store, since appending from several is not safe on every file system. */
  constructor(
    private readonly crew: Crew,
    setup: Setup,
    private readonly store: Store | undefined,
  ) {
    this.own = new Pool(1, { ...setup, storePath: undefined });
    crew.broadcast("setup", setup);
  }

  async run(trials: readonly Trial[], hear: (report: Report) => void): Promise<void> {
    const { crew, store } = this;
    const answers = new Map<number, Report>();
    const ask = async (rank: number, helping: readonly Trial[]): Promise<Report> => {
      const outcomes: Report["outcomes"] = [];
      let paths: Report["paths"];
      if (rank === 0) {
        await this.own.run(helping, (report) => ((paths = report.paths), outcomes.push(...report.outcomes)));
        return { outcomes, paths };
      }
      crew.send(rank, "trials", helping);
      for (; !answers.has(rank); await setTimeout(2))
        for (const [from, report] of crew.collect<Report>("outcomes")) answers.set(from, report);
      const report = answers.get(rank)!;
      answers.delete(rank);
      return report;
    };
    let next = 0;
    const keepBusy = async (rank: number): Promise<void> => {
      for (let count = 1; next < trials.length;) {
        const [first, began] = [next, performance.now()];
        const { outcomes, paths } = await ask(rank, trials.slice(first, (next += count)));
        for (const [index, outcome] of outcomes)
          if (!outcome.error) await store?.put(trials[first + index].key!, outcome, new Set(paths), this.openedAt);
        hear({ outcomes: outcomes.map(([index, outcome]) => [first + index, outcome]), paths });
        const fitting = Math.min(4 * count, (count * HELPING) / (performance.now() - began));
        count = Math.ceil(Math.min(fitting, (trials.length - next) / crew.size));
      }
    };
    await Promise.all(Array.from({ length: crew.size }, (_, rank) => keepBusy(rank)));
  }

  close(): Promise<void> {
    return this.own.close();
  }
}

/** A rank other than the leader. */
export async function serveTrials(crew: Crew): Promise<never> {
  const { parcel, terms } = crew.broadcast<Setup>("setup");
  const bench = new Bench(intactCopies(parcel), terms, undefined);
  for (;;) {
    const outcomes: Report["outcomes"] = [];
    for (const trial of crew.receive<Trial[]>(0, "trials")) outcomes.push([outcomes.length, await bench.take(trial)]);
    crew.send(0, "outcomes", { outcomes, paths: [...bench.paths] } satisfies Report);
  }
}
