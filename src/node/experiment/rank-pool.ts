import { setTimeout } from "node:timers/promises";
import { intactCopies } from "../../serialize/deserialize.js";
import type { Communicator } from "../parallel/transport/communicator.js";
import { ThreadPool, type Report, type Setup } from "./thread-pool.js";
import type { Store } from "../../experiment/runs/store.js";
import { TrialRunner, type Trial } from "../../experiment/runs/trial.js";

/** In milliseconds: about how long a rank works between two requests. */
const HELPING = 100;

/** Deals an experiment's runs out to MPI ranks as they ask for more. The leader's own share runs on a thread. */
export class RankPool {
  private readonly own: ThreadPool;
  private readonly openedAt = Date.now();

  /** Only the leader's machine writes to the store, since appending from several is not safe on every file system. */
  constructor(
    private readonly communicator: Communicator,
    setup: Setup,
    private readonly store: Store | undefined,
  ) {
    this.own = new ThreadPool(1, { ...setup, storePath: undefined });
    communicator.broadcast("setup", setup);
  }

  async run(trials: readonly Trial[], hear: (report: Report) => void): Promise<void> {
    const { communicator, store } = this;
    const answers = new Map<number, Report>();
    const ask = async (rank: number, helping: readonly Trial[]): Promise<Report> => {
      const outcomes: Report["outcomes"] = [];
      let paths: Report["paths"];
      if (rank === 0) {
        await this.own.run(helping, (report) => ((paths = report.paths), outcomes.push(...report.outcomes)));
        return { outcomes, paths };
      }
      communicator.send(rank, "trials", helping);
      for (; !answers.has(rank); await setTimeout(2))
        for (const [from, report] of communicator.collect<Report>("outcomes")) answers.set(from, report);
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
        count = Math.ceil(Math.min(fitting, (trials.length - next) / communicator.size));
      }
    };
    await Promise.all(Array.from({ length: communicator.size }, (_, rank) => keepBusy(rank)));
  }

  close(): Promise<void> {
    return this.own.close();
  }
}

/** A rank other than the leader. */
export async function serveTrials(communicator: Communicator): Promise<never> {
  const { serialized, terms } = communicator.broadcast<Setup>("setup");
  const trialRunner = new TrialRunner(intactCopies(serialized), terms, undefined);
  for (;;) {
    const outcomes: Report["outcomes"] = [];
    for (const trial of communicator.receive<Trial[]>(0, "trials"))
      outcomes.push([outcomes.length, await trialRunner.take(trial)]);
    communicator.send(0, "outcomes", { outcomes, paths: [...trialRunner.paths] } satisfies Report);
  }
}
