// Makes one file of stdlib's mathematics, with its licences beside it. src/core/util/portable/stdlib.ts says why.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

export async function bundleStdlib() {
  const { metafile } = await build({
    entryPoints: ["src/core/util/portable/stdlib.ts"],
    outfile: "dist/core/util/portable/stdlib.js",
    bundle: true,
    format: "esm",
    metafile: true,
    legalComments: "external",
    banner: { js: "// Bundled from stdlib (https://stdlib.io). See stdlib.LICENSE.txt and stdlib.js.LEGAL.txt." },
  });
  const packages = Object.keys(metafile.inputs).flatMap((path) => /^.*@stdlib\/[^/]+/.exec(path) ?? []);
  const texts = [...new Set(packages)].flatMap((folder) =>
    ["LICENSE", "NOTICE"].map((name) => readFileSync(`${folder}/${name}`, "utf8")),
  );
  writeFileSync("dist/core/util/portable/stdlib.LICENSE.txt", [...new Set(texts)].join("\n\n"));
}
