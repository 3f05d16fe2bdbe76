// The functions that JavaScript lets each engine and processor round in its own way, in plain arithmetic that all do alike.
import { binary, unary } from "./stdlib.js";

const { abs, sqrt, pow: builtInPow } = Math;

export const { sin, cos, atan, exp, log, log1p, log2 } = unary;
export const { atan2 } = binary;

export function square(x: number): number {
  return x * x;
}

export function pow(base: number, exponent: number): number {
  // The language fixes these results, and stdlib follows C.
  const isFixed = base === 0 || abs(base) === 1 || !Number.isFinite(base) || !Number.isFinite(exponent);
  return isFixed ? builtInPow(base, exponent) : binary.pow(base, exponent);
}

export function hypot(...sides: number[]): number {
  let sum = 0;
  for (let i = 0; i < sides.length; i++) sum += sides[i] * sides[i];
  // Scaling costs a little precision, so it is kept for squares that overflow or vanish.
  return sum > 1e-290 && sum < Infinity ? sqrt(sum) : sides.reduce((length, side) => binary.hypot(length, +side), 0);
}
