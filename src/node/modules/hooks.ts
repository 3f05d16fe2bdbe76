// Node's hooks for loading a model's module. They never wait, so that `registerHooks` can take them.
import { existsSync, readFileSync } from "node:fs";
import { createRequire, type LoadFnOutput, type LoadHook, type ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import type compiler from "../../cells/typescript.cjs";
import { withoutPowerOperator } from "../../cells/powers.js";
import { packageOf } from "../closures/packages.js";

const isTypeScript = (url: string | undefined): boolean => /^file:.*\.m?ts$/.test(url ?? "");

export const resolve: ResolveHook = (specifier, context, next) => {
  // A model must be made by the copy of the library that runs it, wherever its file lies.
  if (/^biotope(\/|$)/.test(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  if (!isTypeScript(context.parentURL) || !specifier.startsWith(".")) return next(specifier, context);
  const spellings = [specifier, specifier.replace(/js$/, "ts"), `${specifier}.ts`, `${specifier}.js`];
  return next(
    spellings.find((it) => /\.\w+$/.test(it) && existsSync(new URL(it, context.parentURL))) ?? specifier,
    context,
  );
};

function portable(loaded: LoadFnOutput): LoadFnOutput {
  return loaded.format === "module" ? { ...loaded, source: withoutPowerOperator(String(loaded.source)) } : loaded;
}

export const load: LoadHook = (url, context, next) => {
  if (!isTypeScript(url)) {
    const loaded = next(url, context);
    if (!/^file:.*\.m?js$/.test(url) || packageOf(url)) return loaded;
    return "then" in loaded ? loaded.then(portable) : portable(loaded);
  }
  const ts: typeof compiler = createRequire(import.meta.url)("../../cells/typescript.cjs");
  const fileName = fileURLToPath(url);
  const { outputText, diagnostics = [] } = ts.transpileModule(readFileSync(fileName, "utf8"), {
    fileName,
    reportDiagnostics: true,
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022, inlineSourceMap: true },
  });
  for (const { file, start = 0, messageText } of diagnostics)
    throw new Error(
      `In "${fileName}", line ${file!.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
  return { format: "module", source: withoutPowerOperator(outputText), shortCircuit: true };
};
