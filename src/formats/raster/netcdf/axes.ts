// Which of a variable's dimensions run east and north, and where the cells lie along them.
import { isTime } from "./times.js";
import { type NetCdfFile, namedBy, textIn, valuesOf, type NetcdfVariable } from "./variable.js";

export interface Axis {
  /** Among the variable's dimensions. */
  readonly index: number;
  readonly coordinate?: NetcdfVariable;
}

/** The centre of the first cell, and the step to the next. */
export interface Spacing {
  first: number;
  step: number;
}

/** How far a centre may be from its place on an even grid, in cells. Gaussian latitudes are within this. */
const TOLERANCE = 0.1;

const SIGNS = {
  X: {
    units: /^degrees?_?e(ast)?$/i,
    degrees: /^(lon|long|longitudes?)$/i,
    other: /^(x|rlon|easting|grid_longitude|projection_x_\w+)$/i,
  },
  Y: {
    units: /^degrees?_?n(orth)?$/i,
    degrees: /^(lat|latitudes?)$/i,
    other: /^(y|rlat|northing|grid_latitude|projection_y_\w+)$/i,
  },
};
type Direction = keyof typeof SIGNS;

export const lastName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const namesOf = (variable: NetcdfVariable): string[] => [lastName(variable.name), textIn(variable, "standard_name")];

export function isInDegrees(variable: NetcdfVariable, direction: Direction): boolean {
  const [{ units, degrees }, own] = [SIGNS[direction], textIn(variable, "units")];
  return units.test(own) || (/^(deg.*)?$/i.test(own) && namesOf(variable).some((name) => degrees.test(name)));
}

const runs = (variable: NetcdfVariable, direction: Direction): boolean =>
  isInDegrees(variable, direction) ||
  textIn(variable, "axis").toUpperCase() === direction ||
  namesOf(variable).some((name) => SIGNS[direction].other.test(name));

/** The variables that give a value for each step of a dimension, its own first. */
export function coordinatesOf(file: NetCdfFile, variable: NetcdfVariable, index: number): NetcdfVariable[] {
  const [dimension, length] = [variable.dimensions[index], variable.shape[index]];
  const isPlace = (it: NetcdfVariable): boolean => runs(it, "X") || runs(it, "Y");
  return [
    ...file.variables.filter(({ name }) => name === dimension),
    ...namedBy(file, variable, "coordinates"),
    ...file.variables.filter(isPlace),
  ].filter(({ dimensions, shape }) => String(dimensions) === dimension && shape[0] === length);
}

/** Where nothing says, they are the last two that are not times. */
export function axesOf(file: NetCdfFile, variable: NetcdfVariable): [x: Axis, y: Axis] | undefined {
  const all = variable.dimensions.map((name, index) => {
    const coordinates = coordinatesOf(file, variable, index).filter(({ isNumeric }) => isNumeric);
    return { name, index, coordinates };
  });
  const [x, y] = (["X", "Y"] as const).map(
    (direction) =>
      all.flatMap(({ index, coordinates }) => {
        const coordinate = coordinates.find((it) => runs(it, direction));
        return coordinate ? [{ index, coordinate }] : [];
      })[0],
  );
  // Stations have a longitude and a latitude along one dimension, and a section has only one of them.
  if (x || y) return x && y && x.index !== y.index ? [x, y] : undefined;
  const [last, before] = all.filter(({ coordinates }) => !coordinates.some(isTime)).reverse();
  if (!before) return undefined;
  const isTurned = [SIGNS.Y.degrees, SIGNS.Y.other].some((names) => names.test(lastName(last.name)));
  const axisOf = ({ index, name, coordinates }: typeof last): Axis => ({
    index,
    coordinate: coordinates.find((it) => it.name === name),
  });
  return isTurned ? [axisOf(before), axisOf(last)] : [axisOf(last), axisOf(before)];
}

/** The step is NaN for one cell with no bounds. */
export function spacingOf(file: NetCdfFile, coordinate: NetcdfVariable, isLongitude: boolean): Spacing {
  const centres = valuesOf(coordinate);
  const { length } = centres;
  if (length === 1) {
    const [from, to] = namedBy(file, coordinate, "bounds").flatMap(valuesOf);
    return { first: centres[0], step: Math.abs(to - from) };
  }
  // As in 358, 359, 0, 1.
  for (let i = 1; isLongitude && i < length; i++)
    if (Math.abs(centres[i] - centres[i - 1]) > 180)
      centres[i] -= 360 * Math.round((centres[i] - centres[i - 1]) / 360);
  // Many climate models have half a cell at each pole, so the ends are left out of a second try.
  for (const rim of length > 4 ? [0, 1] : [0]) {
    const step = (centres[length - 1 - rim] - centres[rim]) / (length - 1 - 2 * rim);
    const first = centres[rim] - rim * step;
    const fits = (centre: number, i: number): boolean =>
      Math.abs(centre - first - i * step) <=
      Math.abs(step) * (i < rim || i >= length - rim ? 0.5 : TOLERANCE) + Math.abs(centre) * 2 ** -23;
    if (step !== 0 && centres.every(fits)) return { first, step };
  }
  throw new Error(`The steps of "${coordinate.name}" are uneven. ${REGRID}`);
}

export const REGRID = "Bring it onto an even grid, as cdo remapbil or gdalwarp -geoloc does.";
