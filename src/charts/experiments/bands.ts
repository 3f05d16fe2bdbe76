import { scheme } from "vega-scale";
import { checkOptions } from "../../core/util/errors.js";
import type { Spec } from "../drawing.js";
import { columnsFor } from "../map/legend.js";
import type { Maker } from "../panels/lines.js";
import { DISTINCT_COLORS, type Palette } from "../colors/palette.js";
import { courseOfParam, courseOfTicks, type Curve, curveLayers, heightOf, notesOf } from "./curves.js";
import { facetsOf, longest, titleOf } from "./facets.js";
import { binned, type Factor, labelAt } from "./factors.js";
import type { Runs } from "./runs.js";
import { caveatsOf, stillPanel } from "./summary.js";

/** More bands than this hide one another. */
const MOST_COLORS = 6;

export function bandPanels(
  sweep: Runs,
  names?: string | string[],
  options: { x?: string; color?: string } = {},
): Maker {
  checkOptions("bands", options, ["x", "color"]);
  const measures = sweep.chosen(names);
  const color = options.color === undefined ? undefined : sweep.param(options.color);
  if (color && options.x === color.name) throw new Error(`"${color.name}" cannot be both \`x\` and \`color\`.`);
  if (color && !color.numbers && color.labels.length > DISTINCT_COLORS)
    throw new Error(
      `"${color.name}" has ${color.labels.length} values, and only ${DISTINCT_COLORS} colours can be told apart. Use it as \`x\`, or filter the table.`,
    );
  const axes = axesOf(sweep, options.x, color);
  const makers = measures.flatMap((measure) =>
    axes.map((x) => bandsAlong(sweep, measure, x, color, measures.length * axes.length)),
  );
  return (palette) => makers.flatMap((make) => make(palette));
}

/** Undefined stands for ticks. Each param of a sample gets a panel, since none has a better claim. */
function axesOf(sweep: Runs, x: string | undefined, color: Factor | undefined): (Factor | undefined)[] {
  if ((x ?? "tick") === "tick" && sweep.ticks.length > 0) return [undefined];
  if (x === "tick")
    throw new Error("The table has one row for each run. For bands over ticks, run the sweep with `every`.");
  if (x !== undefined) return [sweep.param(x)];
  const free = sweep.params.filter((param) => param !== color);
  if (free.length === 0) return [{ name: "", labels: ["all runs"], codes: sweep.cases.map(() => 0) }];
  const [first] = longest(free);
  return free.filter((param) => param === first || (param.numbers && sweep.tied(first, param)));
}

function bandsAlong(
  sweep: Runs,
  measure: string,
  along: Factor | undefined,
  wanted: Factor | undefined,
  copies: number,
): Maker {
  const others = sweep.params.filter((param) => param !== along && param !== wanted);
  const crossed = others.filter((param) => !along || !sweep.tied(along, param));
  // The points of a sample differ in other params too, so only ranges of them show a trend.
  const isSample = crossed.length < others.length && along!.labels.length > 20;
  const x = along && binned(along, isSample ? Math.min(20, Math.ceil(Math.sqrt(along.labels.length))) : 200);
  const few = crossed.filter(({ labels }) => labels.length <= MOST_COLORS);
  const hue = wanted ?? longest(few)[0] ?? crossed.find(({ numbers }) => numbers);
  const color = hue && hue.labels.length > (wanted ? DISTINCT_COLORS : 8) ? binned(hue, 5) : hue;
  const inner = [x, color].filter((it) => it !== undefined);
  const facets = facetsOf(sweep, inner, copies);
  const groups = sweep.split(facets);
  const colors = color?.labels.length ?? 1;
  const course = x ? courseOfParam(sweep, x) : courseOfTicks(sweep, copies * groups.length * colors);

  const read = sweep.reader(measure);
  const curves = groups.map((runs) =>
    sweep.split(color ? [color] : [], runs).map((own): Curve => {
      const code = color?.codes[own[0].of] ?? 0;
      // Bars of one category stand side by side.
      const shift = course.joined ? 0 : (0.6 * (code - (colors - 1) / 2)) / colors;
      return { keys: { color: code }, points: course.curveOf(own, read).map((it) => ({ ...it, x: it.x + shift })) };
    }),
  );
  const y = heightOf(curves.flat());
  const tips = color && [[color.name, labelAt(color.labels, "datum.color")] as const];
  return (palette) =>
    groups.map((runs, i) =>
      stillPanel(
        titleOf(measure, facets, runs),
        [...notesOf(course, curves[i]), ...caveatsOf(sweep, runs, [...inner, ...facets], course.overTime)],
        (sheet) => ({
          layer: curveLayers(sheet, course, curves[i], { y, tips, color: color && hueOf(color, palette) }),
        }),
      ),
    );
}

/** Numbers run from dark to light, so that their order shows. */
function hueOf({ name, labels, numbers }: Factor, palette: Palette): Spec {
  const ramp = scheme("viridis") as (share: number) => string;
  const range = labels.map((label, i) =>
    numbers ? ramp((0.78 * i) / (labels.length - 1)) : palette.visibleColorOf(label),
  );
  return {
    field: "color",
    type: "nominal",
    scale: { domain: [...labels.keys()], range },
    legend: { title: name, labelExpr: labelAt(labels, "datum.value"), columns: columnsFor(labels, 380) },
  };
}
