/** A watch compares about so many values a tick. */
const VALUES_A_TICK = 2000;

/** Sees that something outside a simulation stays as it is. A large one is compared seldom, and before results are read. */
export class Watch {
  private ticksLeft = 1;
  private isDue = false;

  /** `compare` throws where it has changed. `before` is called ahead of the first tick after each comparison. */
  constructor(
    private readonly size: number,
    private readonly compare: () => void,
    private readonly before?: () => void,
  ) {}

  beginTick(): void {
    if (!this.isDue) this.before?.();
    this.isDue = true;
  }

  endTick(): void {
    if (--this.ticksLeft <= 0) this.check();
  }

  check(): void {
    if (!this.isDue) return;
    [this.ticksLeft, this.isDue] = [this.size / VALUES_A_TICK, false];
    this.compare();
  }
}
