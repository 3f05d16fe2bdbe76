// Biotope's public functions travel by their exported names, which mean the same in Node and in a page.
import { host } from "#host";
import type { Export } from "../core/host.js";
import { library } from "../core/util/code/closures.js";

export function publicExportOf(code: object): Export | undefined {
  const name = Object.keys(library).find((key) => Reflect.get(library, key) === code);
  return name ? { url: "biotope", keys: [name] } : undefined;
}

export async function valueOfExport({ url, keys }: Export): Promise<object> {
  const root =
    url === ""
      ? globalThis
      : url === "biotope" && keys[0] in library
        ? library
        : await (await host.modules()).import(url);
  return keys.reduce((value, key) => Reflect.get(value, key), root as object);
}
