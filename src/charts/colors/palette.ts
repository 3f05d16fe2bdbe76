// A lasting colour for each breed, category and run.
import { hcl, rgb } from "d3-color";
import { cssColor, isPale, NO_DATA } from "./colors.js";

// Okabe and Ito's colours, then Paul Tol's, which readers with colour blindness can tell apart.
const STRONG = "#d55e00 #0072b2 #009e73 #cc79a7 #e69f00 #56b4e9 #332288 #882255 #999933 #000000 #f0e442 #888888";
/** For areas, on which marks must stand out. */
const SOFT = "#eedd88 #44bb99 #77aadd #ee8866 #bbcc33 #ffaabb #99ddff #aa4499 #dddddd #117733 #cc6677 #aaaa00";

export const DISTINCT_COLORS = STRONG.split(" ").length;

/** The colours and shapes that names have been given so far, each a different one. */
class PaletteAssignments {
  readonly colors = new Map<string, string>();
  readonly taken = new Set<string>();
  /** By field, in order. */
  readonly shapes = new Map<string, Set<string>>();

  clear(): void {
    for (const it of [this.colors, this.taken, this.shapes]) it.clear();
  }
}

/** By a model's title, since its variants and their simulations are compared side by side. */
export const assignmentsByTitle = new Map<string, PaletteAssignments>();

export function assignmentsFor(title: string): PaletteAssignments {
  if (!assignmentsByTitle.has(title)) assignmentsByTitle.set(title, new PaletteAssignments());
  return assignmentsByTitle.get(title)!;
}

/** Gives a breed, a category or a run one colour in every panel and frame of a chart, and the one that it had before. */
export class Palette {
  private readonly colors = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(private readonly earlier = new PaletteAssignments()) {}

  /** For this chart alone. */
  choose(name: string, color: string): string {
    this.colors.set(name, color);
    this.used.add(rgb(color).formatHex());
    return color;
  }

  has(name: string): boolean {
    return this.colors.has(name) || cssColor(name) !== undefined;
  }

  /** A name that is a colour has that colour. */
  colorOf(name: string, soft = false): string {
    return this.colors.get(name) ?? this.choose(name, name ? (cssColor(name) ?? this.assign(name, soft)) : NO_DATA);
  }

  /** For a line or a bar, which has no outline to show it if it is white. */
  visibleColorOf(name: string): string {
    const color = this.colorOf(name);
    return isPale(color) ? "#d0d0d0" : color;
  }

  scale(names: readonly string[]): { domain: readonly string[]; range: string[] } {
    return { domain: names, range: names.map((name) => this.visibleColorOf(name)) };
  }

  /** The values of a field that have had a shape, in order. Add to it. */
  shapesOf(field: string): Set<string> {
    const { shapes } = this.earlier;
    return shapes.get(field) ?? shapes.set(field, new Set()).get(field)!;
  }

  private assign(name: string, soft: boolean): string {
    const { colors, taken } = this.earlier;
    const before = colors.get(name);
    if (before && !this.used.has(before)) return before;
    const choices = (soft ? `${SOFT} ${STRONG}` : `${STRONG} ${SOFT}`).split(" ");
    const color = choices.find((it) => !this.used.has(it) && !taken.has(it)) ?? further(colors.size + this.used.size);
    if (!before) {
      colors.set(name, color);
      taken.add(color);
    }
    return color;
  }
}

/** Past the lists, each is far in hue and lightness from those just before it. */
function further(number: number): string {
  return hcl(number * 68.754, 55, 35 + 40 * ((number * Math.SQRT2) % 1)).formatHex();
}
