// Which variable of a NetCDF file is read, and which steps of its dimensions other than x and y.
import { describe, quoted } from "../../../core/util/errors.js";
import { parseTime } from "../../../core/util/time.js";
import { MissingVariable, type RasterChoice } from "../common/stored.js";
import { type Axis, axesOf, coordinatesOf, isInDegrees, lastName } from "./axes.js";
import { isTime, timesOf } from "./times.js";
import { checkLength, type NetCdfFile, namedBy, textIn, valuesOf, type NetcdfVariable } from "./variable.js";

export interface Steps {
  /** The step that is taken of each dimension. */
  readonly start: number[];
  /** The dimension whose steps are the bands. */
  readonly along?: number;
  readonly time?: NetcdfVariable;
  /** ERA5's "expver", of whose steps one has the final data and another the latest. */
  readonly merged?: number;
}

const listed = (items: string[]): string =>
  items.length > 40 ? `${items.slice(0, 20).join(", ")}, …, ${items.at(-1)}` : items.join(", ");

export function chooseVariable(file: NetCdfFile, wanted: string | undefined): [NetcdfVariable, x: Axis, y: Axis] {
  const auxiliary = new Set(
    file.variables.flatMap((it) => ["bounds", "climatology", "coordinates"].flatMap((name) => namedBy(file, it, name))),
  );
  const isGrid = (it: NetcdfVariable): boolean => it.isNumeric && it.shape.length > 1 && !!axesOf(file, it);
  const isData = (it: NetcdfVariable): boolean =>
    !auxiliary.has(it) &&
    !isInDegrees(it, "X") &&
    !isInDegrees(it, "Y") &&
    !/_(bnds|bounds)$/.test(it.name) &&
    isGrid(it);
  const exact = file.variables.filter(({ name }) => name === wanted?.replace(/^\//, ""));
  const found =
    wanted === undefined
      ? file.variables.filter(isData)
      : exact[0]
        ? exact
        : file.variables.filter(({ name }) => lastName(name) === wanted);
  if (found.length === 1 && isGrid(found[0])) return [found[0], ...axesOf(file, found[0])!];

  const grids = file.variables.filter(isData).map((it) => {
    const title = textIn(it, "long_name");
    return title && title !== it.name ? `"${it.name}" (${title})` : `"${it.name}"`;
  });
  if (grids.length === 0)
    throw new MissingVariable(
      "It has no variable on a grid of x and y. Export stations or tracks as CSV, and read that as a table.",
    );
  const choose = `Choose one with the \`variable\` option of from() or readRaster(): ${listed(grids)}.`;
  if (found.length > 1) throw new Error(`It has several variables. ${choose}`);
  throw new MissingVariable(`It has no variable ${describe(wanted)} on a grid. ${choose}`);
}

export function chooseSteps(file: NetCdfFile, variable: NetcdfVariable, axes: Axis[], choice: RasterChoice): Steps {
  const { dimensions, shape } = variable;
  dimensions.forEach((name, index) => checkLength(name, shape[index]));
  const others = dimensions
    .map((path, index) => ({ name: lastName(path), index, coordinates: coordinatesOf(file, variable, index) }))
    .filter(({ index }) => !axes.some((axis) => axis.index === index));
  const start = shape.map(() => 0);
  const select = new Map(Object.entries(choice.select ?? {}));
  for (const [key, value] of select) {
    const dimension = others.find(({ name }) => name === key);
    if (!dimension) {
      const known = others.length > 0 ? `Choose from ${quoted(others.map(({ name }) => name))}` : "Leave it out";
      throw new Error(`\`select\` names "${key}", which is no further dimension of "${variable.name}". ${known}.`);
    }
    const labels = labelsOf(file, dimension.coordinates[0], shape[dimension.index]);
    const isDated = dimension.coordinates[0] && isTime(dimension.coordinates[0]);
    const label = isDated ? shownTime(parseTime(value as string, `The "${key}" in \`select\``)) : value;
    start[dimension.index] = labels.findIndex(
      (it) =>
        String(it) === String(label) || (typeof it === "number" && Math.abs(it - Number(label)) <= 1e-6 * Math.abs(it)),
    );
    if (start[dimension.index] < 0)
      throw new Error(`Its "${key}" has no ${describe(value)}. Choose from ${listed(labels.map(shown))}.`);
  }

  const free = others.filter(({ name }) => !select.has(name));
  const many = free.filter(({ index }) => shape[index] > 1);
  const merged = many.find(({ name }) => name === "expver");
  const dated = [...many, ...free].find(({ coordinates }) => coordinates.some(isTime));
  const rest = many.filter((it) => it !== merged && it !== dated);
  // With no times to be its bands, the steps of one other dimension may be.
  const banded = choice.usesBands && rest.length === 1 && !many.includes(dated!) ? rest.pop() : undefined;
  if (rest.length > 0) {
    const [{ name, index, coordinates }] = rest;
    const labels = labelsOf(file, coordinates[0], shape[index]).map(shown);
    const example = `select: { ${/^[a-z_]\w*$/i.test(name) ? name : `"${name}"`}: ${labels[0]} }`;
    const orBands =
      rest.length === 1 && !many.includes(dated!) ? " If they are times, give their dates as `bands`." : "";
    throw new Error(
      `"${variable.name}" has a grid for each "${name}": ${listed(labels)}. Choose one, as in \`${example}\`.${orBands}`,
    );
  }
  // A file of one time often has it as a coordinate with no dimension.
  const alone = namedBy(file, variable, "coordinates").filter((it) => it.shape.length === 0 && isTime(it));
  const times = banded ? [] : (dated?.coordinates.filter(isTime) ?? alone);
  const time = times.find((it) => textIn(it, "standard_name") === "time") ?? times[0];
  return { start, along: (banded ?? dated)?.index, time, merged: merged?.index };
}

const shown = (label: string | number): string => JSON.stringify(label);
const shownTime = (time: number): string =>
  time === time ? new Date(time).toISOString().replace(/(T00:00)?:00\.000Z$/, "") : "";

/** Steps with no coordinate count from 1. */
function labelsOf(file: NetCdfFile, coordinate: NetcdfVariable | undefined, length: number): (string | number)[] {
  if (coordinate && isTime(coordinate)) return timesOf(file, coordinate).starts.map(shownTime);
  if (coordinate?.isNumeric) return valuesOf(coordinate);
  return coordinate?.texts?.() ?? Array.from({ length }, (_, i) => i + 1);
}
