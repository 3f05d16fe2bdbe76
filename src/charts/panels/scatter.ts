import type { AgentSet } from "../../core/agents/groups/group.js";
import { isPale } from "../colors/colors.js";
import { type Columns, ValueRange, numberOf, type Panel, SIDE_AXIS, type MarkLayer, tooltipOf } from "../drawing.js";
import { coloringOfGroup } from "../map/layers/markers.js";
import type { Palette } from "../colors/palette.js";
import { merged } from "../settings.js";
import type { ColorStyle } from "../types.js";

/** More dots than this are one blot on a small panel. */
const MOST_DOTS = 5000;

export function scatterPanel(
  group: AgentSet,
  fields: { x: string; y: string },
  style: ColorStyle,
  palette: Palette,
): Panel {
  const { color, field, colorScale } = coloringOfGroup(group, style, palette);
  const extents = { x: new ValueRange(), y: new ValueRange() };
  let most = 0;
  let thinned = false;
  const dots: MarkLayer<Columns> = {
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
        return (agent: (typeof members)[0]) => numberOf(agent[fields[axis]]);
      });
      // The lot is by id, so the same agents are drawn from frame to frame.
      members = members.filter(
        (agent) => (agent.id * Math.SQRT2) % 1 < share && x(agent) !== null && y(agent) !== null,
      );
      thinned ||= share < 1;
      most = Math.max(most, members.length);
      const columns: Columns = { id: members.map(({ id }) => id), x: members.map(x), y: members.map(y) };
      if (field !== undefined) columns.color = colorScale.column(members.map((agent) => agent[field]));
      return columns;
    },
    draw(shots, sheet) {
      const axisOf = (axis: "x" | "y"): object => ({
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
      return [{ ...sheet.columns(dots, shots), mark, encoding: { x: axisOf("x"), y: axisOf("y"), ...tint } }];
    },
  };
  const title = (): string => `${group.name}${thinned ? ` (a sample of about ${MOST_DOTS.toLocaleString("en")})` : ""}`;
  return { isMap: false, subjects: [dots], draw: (layersOf) => ({ title: { text: title() }, layer: layersOf(dots) }) };
}
