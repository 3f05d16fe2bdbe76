// The decoders in WebAssembly, which the host loads, since their code is in files of its own.

export interface Decoders {
  lerc: Pick<typeof import("lerc"), "decode">;
  /** Gives red, green, blue and alpha for each pixel. Past damage it goes on with grey, and only complains. */
  jpeg: { decode(bytes: Uint8Array): { pixels?: Uint8Array; complaints: string[] } };
}
