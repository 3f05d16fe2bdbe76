// The panels of explorer(): the bands of a sweep, with a slider for each param.
import { counted } from "../../core/util/errors.js";
import { type Curve, curveLayers, notesOf, paramAxisOf, tickAxisOf, yChannelOf } from "../experiments/curves.js";
import { longest } from "../experiments/facets.js";
import { groupsOf, type ParamFactor } from "../experiments/factors.js";
import type { SweepRuns } from "../experiments/runs.js";
import { caveatsOf, stillPanel } from "../experiments/summary.js";
import type { PanelMaker } from "../panel.js";
import { type ChartSource, sweepFor } from "../source/source.js";
import { labelAt, literal } from "../spec/expressions.js";
import { tidy } from "../spec/numbers.js";
import type { Spec } from "../spec/spec.js";

/** Cases times measures, over ticks. Without ticks each is one point, and ten times as many fit. */
const MOST_CURVES = 5000;

interface ParamSlider {
  /** Params that were varied together move together. The others follow from the first. */
  readonly params: readonly ParamFactor[];
  readonly spec: Spec;
  /** An expression for the number of the first param's value. */
  readonly code: string;
}

export function explorerPanels(source: ChartSource, names: readonly string[]): PanelMaker {
  const sweep = sweepFor("explorer", source);
  const measures = sweep.chosenMeasures(names.length > 0 ? names : undefined);
  if (sweep.params.length === 0) throw new Error("No param has more than one value in this table. Use bands().");
  const overTime = sweep.ticks.length > 0;
  const [size, most] = [sweep.cases.length * measures.length, overTime ? MOST_CURVES : 10 * MOST_CURVES];
  if (size > most)
    throw new Error(
      `An explorer holds at most ${most.toLocaleString("en")} cases times measures, and this has ${size.toLocaleString("en")}. Name fewer measures, or filter the table.`,
    );
  const sliders = slidersOf(sweep);
  const leads = sliders.map(({ params }) => params[0]);
  // With no ticks, one param is on the x axis, and its slider moves a ring.
  const alongX = overTime ? undefined : sliders[leads.indexOf(longest(leads)[0])];
  const x = alongX?.params[0];
  const xAxis = x
    ? paramAxisOf(sweep, x, x.numbers !== undefined && alongX.params.length === 1)
    : tickAxisOf(sweep, size);
  const picking = sliders.filter((slider) => slider !== alongX);
  const groups = sweep.split(picking.map(({ params }) => params[0]));
  const filter = picking.map(({ code }, i) => `datum.key${i} == ${code}`).join(" && ");
  const ringed = x && `datum.x == ${x.numbers ? `${literal(x.numbers)}[${alongX.code}]` : alongX.code}`;
  const caveats = caveatsOf(
    sweep,
    sweep.runs,
    [...picking.flatMap(({ params }) => params), ...(x ? [x] : [])],
    overTime,
  );
  if (x) caveats.unshift(`The ring follows the slider of ${x.name}.`);

  const settings = sliders.flatMap(({ params, code }) => {
    const cases = groupsOf(sweep.cases, [params[0]]);
    return params.map(({ name, labels, codes }) => {
      const own = cases.map(([of]) => labels[codes[of]]);
      return `${literal(`${name} = `)} + ${labelAt(own, code)}`;
    });
  });
  const lines = settings.flatMap((_, i) => (i % 2 === 0 ? [settings.slice(i, i + 2).join(" + ', ' + ")] : []));
  const ran = sweep.split(leads).map(([{ of }]) => leads.map(({ codes }) => codes[of]).join(" "));
  const isWhole = ran.length === leads.reduce((product, { labels }) => product * labels.length, 1);
  const present = sliders.map(({ code }) => `(${code})`).join(" + ' ' + ");
  const absence = {
    data: { values: [{}] },
    transform: [{ filter: `indexof(${literal(ran)}, '' + ${present}) < 0` }],
    mark: { type: "text", aria: false, text: "No finished run has these values", color: "#666", fontSize: 13 },
  };

  const panels = measures.map((measure) => {
    const read = sweep.reader(measure);
    const curves = groups.map((runs): Curve => ({
      keys: Object.fromEntries(picking.map(({ params }, i) => [`key${i}`, params[0].codes[runs[0].of]])),
      points: xAxis.curveOf(runs, read),
    }));
    const title = { expr: `[${[literal(measure), ...lines]}]` };
    const panel = stillPanel(title, [...notesOf(xAxis, curves), ...caveats], (context) => ({
      layer: [
        ...curveLayers(context, xAxis, curves, { y: yChannelOf(curves), filter, ringed }),
        ...(isWhole ? [] : [absence]),
      ],
    }));
    return { ...panel, params: sliders.map(({ spec }) => spec) };
  });
  return () => panels;
}

function slidersOf(sweep: SweepRuns): ParamSlider[] {
  const groups: ParamFactor[][] = [];
  for (const param of sweep.params.toSorted((a, b) => b.labels.length - a.labels.length)) {
    const group = groups.find(([first]) => sweep.tied(first, param));
    if (group) group.push(param);
    else groups.push([param]);
  }
  groups.sort(([a], [b]) => sweep.params.indexOf(a) - sweep.params.indexOf(b));
  return groups.map((params, i) => {
    const { labels, numbers = [NaN], codes } = params[0];
    const [name, start] = [`param${i}`, codes[sweep.runs[0].of]];
    const title = params.map((it) => it.name).join(", ");
    const [min, max] = [tidy(numbers[0], 6), tidy(numbers.at(-1)!, 12)];
    const step = tidy((max - min) / (labels.length - 1), 6);
    // A slider shows its own number, which can be the param's only if the values are evenly spaced.
    const isEven =
      params.length === 1 && step > 0 && numbers.every((it, n) => Math.abs(min + n * step - it) < 1e-9 * step);
    const key = labels.join(" | ");
    const legend = params.length === 1 && key.length <= 30 ? key : counted(labels.length, "value");
    const bind = isEven
      ? { min, max, step, name: `${title} ` }
      : { min: 1, max: labels.length, step: 1, name: `${title} (${legend}), position ` };
    return {
      params,
      spec: { name, value: tidy(bind.min + start * bind.step, 12), bind: { input: "range", ...bind } },
      code: `round((${name} - (${bind.min})) / ${bind.step})`,
    };
  });
}
