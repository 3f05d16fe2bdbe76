// GDAL in WebAssembly. It has a file system of its own, in memory, and neither the disk nor the network.
// The package's own interface mounts the disk and sets globals, so this takes the module beneath it, of a pinned version.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { COPY_AGAIN, damaged } from "../../formats/input/input-file.js";
import type { Gdal } from "../../formats/decoders.js";

interface GdalModule {
  ccall(name: string, result: string | null, types: string[], values: (string | number | null)[]): never;
  addFunction(code: (...values: number[]) => void, signature: string): number;
  UTF8ToString(pointer: number): string;
  readonly HEAPU8: Uint8Array;
  readonly HEAPU32: Uint32Array;
  readonly FS: {
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    readFile(path: string): Uint8Array;
    readdir(path: string): string[];
    unlink(path: string): void;
  };
}

const FOLDER = "/tmp";
const OUTPUT = `${FOLDER}/output.fgb`;
const [OPEN_VECTOR, FAILURE] = [4, 3];
const LISTS = "StringList=String(JSON),IntegerList=String(JSON),Integer64List=String(JSON),RealList=String(JSON)";

let loading: Promise<Gdal> | undefined;

export function loadGdal(): Promise<Gdal> {
  return (loading ??= start());
}

async function start(): Promise<Gdal> {
  const require = createRequire(import.meta.url);
  const part = (ending: string): Buffer =>
    readFileSync(require.resolve(`gdal3.js/dist/package/gdal3WebAssembly${ending}`));
  const module: GdalModule = await require("gdal3.js/build/package/gdal3WebAssembly.js")({
    wasmBinary: part(".wasm"),
    getPreloadedPackage: () => part(".data").buffer,
    preRun: [
      ({ ENV }: { ENV: object }) => Object.assign(ENV, { PROJ_LIB: "/usr/share/proj", GDAL_DATA: "/usr/share/gdal" }),
    ],
    printErr() {},
  });
  const { FS } = module;
  const call = <T = number>(name: string, ...values: (string | number)[]): T =>
    module.ccall(
      name,
      "number",
      values.map((value) => typeof value),
      values,
    );

  let failure: string | undefined;
  const onError = (level: number, _: number, message: number): void => {
    if (level >= FAILURE) failure ??= module.UTF8ToString(message).trim().replaceAll(`${FOLDER}/`, "");
  };
  call("CPLSetErrorHandler", module.addFunction(onError, "viii"));
  call("GDALAllRegister");

  const taken: number[] = [];
  const allocate = (bytes: number): number => taken[taken.push(call("malloc", bytes)) - 1];
  /** A list of texts or pointers that ends in a null, as GDAL takes it. */
  const listOf = (...items: (string | number)[]): number => {
    const pointers = items.map((item) => {
      if (typeof item === "number") return item;
      const bytes = Buffer.from(`${item}\0`);
      const pointer = allocate(bytes.length);
      module.HEAPU8.set(bytes, pointer);
      return pointer;
    });
    const list = allocate(4 * items.length + 4);
    module.HEAPU32.set([...pointers, 0], list / 4);
    return list;
  };

  const convert: Gdal["toFlatGeobuf"] = ({ driver, files, choose }) => {
    const source = call("GDALOpenEx", `${FOLDER}/${Object.keys(files)[0]}`, OPEN_VECTOR, listOf(driver), 0, 0);
    if (!source) throw failure ? damaged(failure) : new Error(`It is not ${driver}, or has no features. ${COPY_AGAIN}`);
    try {
      const layers = Array.from({ length: call("GDALDatasetGetLayerCount", source) }, (_, i) =>
        module.UTF8ToString(call("OGR_L_GetName", call("GDALDatasetGetLayer", source, i))),
      );
      const words = `-f FlatGeobuf -lco SPATIAL_INDEX=NO -nlt GEOMETRY -nlt CONVERT_TO_LINEAR -mapFieldType ${LISTS}`;
      const options = call("GDALVectorTranslateOptionsNew", listOf(...words.split(" "), choose(layers)), 0);
      const output = call("GDALVectorTranslate", OUTPUT, 0, 1, listOf(source), options, 0);
      call("GDALVectorTranslateOptionsFree", options);
      if (output) call("GDALClose", output);
      // It goes on after a failure, without the features that it could not read.
      if (failure || !output) throw damaged(failure ?? "GDAL cannot convert it");
      return FS.readFile(OUTPUT);
    } finally {
      call("GDALClose", source);
    }
  };

  return {
    toFlatGeobuf(job) {
      failure = undefined;
      try {
        for (const [name, bytes] of Object.entries(job.files))
          FS.writeFile(`${FOLDER}/${name}`, bytes, { canOwn: true });
        for (const [name, value] of Object.entries(job.config)) call("CPLSetConfigOption", name, value);
        return convert(job);
      } catch (cause) {
        // It may have been stopped halfway, so the next file gets a new one.
        loading = undefined;
        throw cause instanceof Error && cause.name === "Error" ? cause : damaged(failure ?? "GDAL stopped at it");
      } finally {
        for (const name in job.config) call("CPLSetConfigOption", name, 0);
        for (const pointer of taken.splice(0)) call("free", pointer);
        for (const name of FS.readdir(FOLDER)) if (name[0] !== ".") FS.unlink(`${FOLDER}/${name}`);
      }
    },
  };
}
