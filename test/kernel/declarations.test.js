import assert from "node:assert/strict";
import ts from "../../dist/cells/typescript.cjs";

test("the notebooks' compiler knows every type in the declarations, so none becomes `any` in silence", () => {
  const options = { target: ts.ScriptTarget.ES2022, moduleResolution: ts.ModuleResolutionKind.Node10, types: ["node"] };
  const program = ts.createProgram(["dist/index.d.ts", "dist/notebook/index.d.ts"], options);
  const own = program.getSourceFiles().filter(({ fileName }) => !fileName.includes("node_modules"));
  assert.ok(own.length > 10);
  const errors = own
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  assert.deepEqual(errors, []);
});
