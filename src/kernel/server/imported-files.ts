// The compiled files that cells import. tslab loads an edited one again, but not those that import it in turn.
import { dirname, join, resolve } from "node:path";
import { withoutPowerOperator } from "../../cells/powers.js";
import ts from "../../cells/typescript.cjs";
import type { ConvertResult } from "../../node/tslab.js";

type Outputs = NonNullable<ConvertResult["sideOutputs"]>;

export class ImportedFiles {
  /** By the path of the compiled file: its code, and the paths that it may mean by its imports. */
  private readonly files = new Map<string, { data: string; imports: string[] }>();
  /** tslab gives a file only once, also to a cell that is then refused. */
  private readonly stale = new Set<string>();

  note(outputs: Outputs = []): void {
    for (const { path, data } of outputs) {
      const imports = ts.preProcessFile(data, true, true).importedFiles.flatMap(({ fileName }) => {
        const target = resolve(dirname(path), fileName);
        return [target, `${target}.js`, join(target, "index.js")];
      });
      this.files.set(path, { data: withoutPowerOperator(data), imports });
      this.stale.add(path);
    }
  }

  /** Those that the executor must load anew. */
  takeStale(): Outputs {
    const { files, stale } = this;
    for (const changed of stale)
      for (const [path, { imports }] of files) if (imports.includes(resolve(changed))) stale.add(path);
    const outputs = [...stale].map((path) => ({ path, data: files.get(path)!.data }));
    stale.clear();
    return outputs;
  }
}
