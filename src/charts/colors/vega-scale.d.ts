// Vega itself cannot be loaded by `require`. This part of it can, but comes without types.
declare module "vega-scale" {
  type Ramp = (share: number) => string;
  export function scheme(name: string): string[] | Ramp | undefined;
  export function interpolateColors(colors: string[]): Ramp;
}
