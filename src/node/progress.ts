// How far long jobs have come, for a notebook or a terminal.
import type { Job, Supervisor } from "../core/util/interrupt.js";

/** In milliseconds: a job is shown once it has taken the first, and then as often as the second. */
const [DELAY, PERIOD] = [1000, 250];

export interface Bar {
  /** Absent where the end is not known. */
  share?: number;
  /** Such as "Deer: 120 of 1,000 ticks, 2 min 10 s left". */
  text: string;
}

export class Progress implements Supervisor {
  private readonly began = new Map<Job, number>();
  private shownAt = 0;
  private visible = false;

  /** `show` replaces what it showed before. It gets no bars when the last long job ends. */
  constructor(
    private readonly show: (bars: Bar[]) => void,
    private readonly now = () => performance.now(),
  ) {}

  get jobs(): Job[] {
    return [...this.began.keys()];
  }

  follow(job: Job): void {
    const now = this.now();
    if (job.ended) this.began.delete(job);
    else if (!this.began.has(job)) this.began.set(job, now);
    const long = [...this.began].filter(([, began]) => now - began >= DELAY);
    if (long.length === 0) return this.hide();
    if (now - this.shownAt < PERIOD) return;
    [this.shownAt, this.visible] = [now, true];
    this.show(long.map(([job, began]) => barOf(job, now - began)));
  }

  hide(): void {
    if (this.visible) this.show([]);
    this.visible = false;
  }
}

/** On one line that rewrites itself, and not into a file or a pipe. */
export function showInTerminal(bars: Bar[]): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  const line = bars.map(({ text }) => text.replace(/\p{Cc}/gu, " ")).join("; ");
  stderr.cursorTo(0);
  stderr.write(line.slice(0, (stderr.columns || 80) - 1));
  stderr.clearLine(1);
}

function barOf({ title, done, total, unit }: Job, elapsed: number): Bar {
  if (total === Infinity)
    return { text: `${title}: ${done.toLocaleString("en")} ${unit} in ${durationText(elapsed / 1000)}` };
  const left = done > 0 ? `, ${durationText((elapsed / 1000 / done) * (total - done))} left` : "";
  const text = `${title}: ${done.toLocaleString("en")} of ${total.toLocaleString("en")} ${unit}${left}`;
  return { share: done / (total || 1), text };
}

function durationText(exact: number): string {
  const seconds = Math.ceil(exact);
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 2880) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / 1440).toLocaleString("en")} days`;
}
