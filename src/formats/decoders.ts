// The decoders in WebAssembly, which the host loads, since their code is in files of its own.

export interface Gdal {
  /** Gives a layer of the first of the files as FlatGeobuf, with its arcs made into lines. `config` has GDAL's settings. */
  toFlatGeobuf(job: {
    driver: string;
    files: Record<string, Uint8Array>;
    config: Record<string, string>;
    choose(layers: string[]): string;
  }): Uint8Array;
}

export interface Decoders {
  gdal: Gdal;
  lerc: Pick<typeof import("lerc"), "decode">;
  /** Gives red, green, blue and alpha for each pixel. Past damage it goes on with grey, and only complains. */
  jpeg: { decode(bytes: Uint8Array): { pixels?: Uint8Array; complaints: string[] } };
}
