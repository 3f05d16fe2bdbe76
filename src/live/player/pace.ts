// The control of how fast a live run goes, and the ticks that are due by it.
import { element, setText } from "./dom.js";

/** Ticks a second. */
const PACES = [1, 2, 5, 10, 20, 30, 60, 300, Infinity];
const USUAL = 60;

export class Pace {
  private readonly text = element("span", { "aria-hidden": "true" });
  private readonly slider = element("input", {
    type: "range",
    min: "0",
    max: String(PACES.length - 1),
    value: String(PACES.indexOf(USUAL)),
    "aria-label": "Pace",
    oninput: () => this.label(),
  });
  readonly element = element("label", { className: "pace" }, "Pace", this.slider, this.text);
  private due = 1;
  private counted = 0;

  constructor() {
    this.label();
  }

  private get rate(): number {
    return PACES[this.slider.valueAsNumber];
  }

  private label(): void {
    const { rate } = this;
    setText(this.text, rate === Infinity ? "full" : `${rate}/s`);
    this.slider.ariaValueText = rate === Infinity ? "full speed" : `${rate} ticks a second`;
  }

  begin(): void {
    [this.due, this.counted] = [1, performance.now()];
  }

  /** They count as taken. A model that is too slow does not catch up later. */
  takeDue(): number {
    const { rate } = this;
    const now = performance.now();
    const due = Math.min(Math.max(1.2, rate / 30 - 0.8), this.due + ((now - this.counted) * rate) / 1000);
    // A frame may come a little early.
    const ticks = Math.floor(due + 0.25);
    [this.due, this.counted] = [due - ticks || 0, now];
    return rate === Infinity ? Infinity : ticks;
  }
}
