// The panel of scatter(): a dot for each agent, by two of its fields.
import type { AgentSet } from "../../core/agents/groups/group.js";
import { checkOptions } from "../../core/util/errors.js";
import { coloringOfGroup } from "../colors/agent-colors.js";
import { COLOR_OPTIONS } from "../colors/color-scale.js";
import { isPale } from "../colors/colors.js";
import type { Palette } from "../colors/palette.js";
import type { MarkLayer } from "../mark-layer.js";
import type { LogAxes, Panel, PanelMaker } from "../panel.js";
import { type ChartSource, groupFor } from "../source/source.js";
import { tooltipOf } from "../spec/expressions.js";
import { onLogScale, SIDE_AXIS } from "../spec/guides.js";
import { numberOf, ValueRange } from "../spec/numbers.js";
import { merged } from "../spec/settings.js";
import type { DataColumns, Spec } from "../spec/spec.js";
import type { ColorStyle } from "../types.js";

/** More dots than this hide one another on a small panel. */
const MOST_DOTS = 5000;

export function scatterPanel(
  source: ChartSource,
  name: string,
  fields: { x: string; y: string },
  style: ColorStyle = {},
): PanelMaker {
  checkOptions("scatter", style, COLOR_OPTIONS);
  const group = groupFor("scatter", source, name, [fields.x, fields.y]);
  return (palette, log = []) => [newPanel(group, fields, style, palette, log)];
}

function newPanel(
  group: AgentSet,
  fields: { x: string; y: string },
  style: ColorStyle,
  palette: Palette,
  log: LogAxes,
): Panel {
  const { color, field, colorScale } = coloringOfGroup(group, style, palette);
  const extents = { x: new ValueRange(), y: new ValueRange() };
  let most = 0;
  let thinned = false;
  const dots: MarkLayer<DataColumns> = {
    sample() {
      let members = group.members();
      const share = MOST_DOTS / members.length;
      const [x, y] = (["x", "y"] as const).map((axis) => {
        const values = members.map((agent) => agent[fields[axis]]);
        if (values.some((value) => typeof value === "string"))
          throw new Error(
            `The field "${fields[axis]}" is text, which a scatter plot cannot place. Use it as the color.`,
          );
        extents[axis].include(values.map((value) => (typeof value === "boolean" ? Number(value) : value)));
        return (agent: (typeof members)[0]) => {
          const value = numberOf(agent[fields[axis]]);
          return log.includes(axis) && !(value! > 0) ? null : value;
        };
      });
      // The sample is by id, so the same agents are drawn from frame to frame.
      members = members.filter(
        (agent) => (agent.id * Math.SQRT2) % 1 < share && x(agent) !== null && y(agent) !== null,
      );
      thinned ||= share < 1;
      most = Math.max(most, members.length);
      const columns: DataColumns = { id: members.map(({ id }) => id), x: members.map(x), y: members.map(y) };
      if (field !== undefined) columns.color = colorScale.column(members.map((agent) => agent[field]));
      return columns;
    },
    draw(keyframes, context) {
      const plainAxis = (axis: "x" | "y"): Spec => ({
        field: axis,
        type: "quantitative",
        title: fields[axis],
        scale: { domain: extents[axis].rounded, nice: false, zero: false, padding: 5 },
        axis: {
          ...SIDE_AXIS,
          ...(extents[axis].whole && { tickMinStep: 1 }),
          ...(axis === "x" && { minExtent: 0, tickCount: 5 }),
        },
      });
      const axisOf = (axis: "x" | "y"): Spec =>
        log.includes(axis) ? onLogScale(plainAxis(axis), extents[axis].powers) : plainAxis(axis);
      const shown = Object.entries({ id: group.name, ...fields, ...(field !== undefined && { color: field }) });
      const tooltip = tooltipOf(shown.map(([column, title]) => [title, `datum.${column}`]));
      const mark = {
        type: "circle",
        aria: false,
        invalid: null,
        color,
        tooltip,
        ...(colorScale.categorical || color
          ? colorScale.colors.some(isPale) && { stroke: "#333", strokeWidth: 0.5 }
          : {}),
        size: most > 1000 ? 7 : 20,
        opacity: most > 200 ? 0.6 : 0.9,
      };
      const tint = field !== undefined && {
        color: merged(colorScale.channel("color"), { legend: { symbolOpacity: 1, gradientOpacity: 1 } }),
      };
      return [{ ...context.columns(dots, keyframes), mark, encoding: { x: axisOf("x"), y: axisOf("y"), ...tint } }];
    },
  };
  const title = (): string => `${group.name}${thinned ? ` (a sample of about ${MOST_DOTS.toLocaleString("en")})` : ""}`;
  return { markLayers: [dots], draw: (layersOf) => ({ title: { text: title() }, layer: layersOf(dots) }) };
}
