// Turns a cell that tslab has checked into JavaScript. tslab's own output has no source map, and gets several ordinary
// forms wrong, such as `{ seed }`, `const { a: b } = earlier` and `[a, b] = aSet`.
import { withoutPowerOperator } from "./powers.js";
import { recordingInsertions } from "./closures/instrument.js";
import { isRecording } from "./closures/recorder.js";
import { columnBefore, type Insertion, insert } from "./insertions.js";
import type { TopLevelNames } from "./names.js";
import { shareNames } from "./share.js";
import { originalLine } from "./source-map.js";
import { identifiersIn, parseModule, withoutExports } from "./syntax.js";
import ts from "./typescript.cjs";

export interface CompiledCell {
  /** The body of an async function of `exports` and `require`. It leaves its last value in `__tslab__.value`. */
  code: string;
  /** Those that it declares. */
  names: string[];
  /** Every identifier in its source. */
  written: Set<string>;
  endsInCall: boolean;
  /** The line of the source behind a place in `code`. Everything counts from 0. */
  sourceLine(line: number, column: number): number | undefined;
}

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.CommonJS,
  newLine: ts.NewLineKind.LineFeed,
  esModuleInterop: true,
  experimentalDecorators: true,
  sourceMap: true,
};

/** `earlier` are the names from other cells, and `isValue` tells an imported value from an imported type. */
export function compileCell(source: string, earlier: TopLevelNames, isValue: (name: string) => boolean): CompiledCell {
  const file = parseModule(withoutExports(source));
  const imported = file.statements.filter(ts.isImportDeclaration).flatMap((node) => importsOf(node, isValue));
  const last = lastExpression(file);
  const changes = [
    ...imported.flatMap(({ insertions }) => insertions),
    ...(last ? passed(last, "__tslab__.value = ") : []),
    ...watched(file, last),
  ];
  const { outputText, sourceMapText } = ts.transpileModule(insert(file.text, changes), {
    compilerOptions: OPTIONS,
  });
  const plain = outputText.replace(/\n\/\/# sourceMappingURL=.*$/, "");
  const written = new Set(identifiersIn(file).map(({ text }) => text));
  const shared = [...written].filter((name) => earlier.has(name)).concat(imported.map(({ name }) => name));
  const { insertions, names } = shareNames(plain, written, new Set(shared));
  const portable = withoutPowerOperator(insert(plain, insertions));
  const recording = isRecording() ? recordingInsertions(portable, ["exports", "require"]) : [];
  const code = insert(portable, recording);
  return {
    code,
    names: [...names, ...imported.map(({ name }) => name)],
    written,
    endsInCall: last !== undefined && ts.isCallExpression(last),
    // Each step keeps every line's number, so only the column has to be traced back.
    sourceLine: (line, column) =>
      originalLine(
        sourceMapText!,
        line,
        columnBefore(plain, insertions, line, columnBefore(portable, recording, line, column)),
      ),
  };
}

/** Each imported value gets another local name, so that the cell's own uses of it go through `exports` too. */
function importsOf(
  { importClause, moduleSpecifier, end }: ts.ImportDeclaration,
  isValue: (name: string) => boolean,
): { name: string; insertions: Insertion[] }[] {
  const isFile = (moduleSpecifier as ts.StringLiteral).text.startsWith(".");
  return (importClause ? identifiersIn(importClause) : [])
    .filter((node) => node === (node.parent as ts.NamedDeclaration).name && isValue(node.text))
    .map(({ text: name, parent, end: at }) => {
      const local = `${name}$imported`;
      const rename = ts.isImportSpecifier(parent) && !parent.propertyName ? ` as ${local}` : "$imported";
      const share = isFile ? `__tslab__.link("${name}", () => ${local})` : `exports.${name} = ${local}`;
      const insertions = [
        { at, text: rename },
        { at: end, text: `; ${share};` },
      ];
      return { name, insertions };
    });
}

function lastExpression(file: ts.SourceFile): ts.Expression | undefined {
  const last = file.statements.findLast((node) => !ts.isExportDeclaration(node) && !ts.isEmptyStatement(node));
  return last && ts.isExpressionStatement(last) ? last.expression : undefined;
}

function passed(expression: ts.Expression, to: string): Insertion[] {
  return [
    { at: expression.getStart(), text: ` ${to}(` },
    { at: expression.end, text: ")" },
  ];
}

/** A function's source may be sent to another thread, which has no helpers. */
const helper = (name: string): string => `(globalThis.__tslab__?.${name} ?? ((value) => value))`;

/** Only a call that sets Biotope to work is waited for on the spot. Another may depend on the lines that follow. */
const WAIT_IF_DROPPED =
  ", globalThis.__tslab__?.dropped && await globalThis.__tslab__.wait(globalThis.__tslab__.dropped)";

/** Lets the session end a cell at any `await`, and see the promises that the cell drops or uses. */
function watched(node: ts.Node, last: ts.Node | undefined, found: Insertion[] = []): Insertion[] {
  if (ts.isAwaitExpression(node)) found.push(...passed(node.expression, helper("wait")));
  if (ts.isForOfStatement(node) && node.awaitModifier) found.push(...passed(node.expression, helper("each")));
  if (ts.isCallExpression(node)) {
    const owner = ts.findAncestor(node, (it) => ts.isFunctionLike(it) || ts.isClassLike(it) || ts.isModuleBlock(it));
    const canWait = !owner || ts.getCombinedModifierFlags(owner as ts.Declaration) & ts.ModifierFlags.Async;
    if (canWait && ts.isExpressionStatement(node.parent)) {
      // A bracket at the start of a line would go on from the line before.
      found.push(...passed(node, owner ? `0, ${helper("dropInFunction()")}` : "__tslab__.drop()"));
      if (node !== last) found.push({ at: node.end, text: WAIT_IF_DROPPED });
    } else if (!owner && isUsed(node)) found.push(...passed(node, "__tslab__.use()"));
  }
  node.forEachChild((child) => void watched(child, last, found));
  return found;
}

const USERS = [
  ts.isVariableDeclaration,
  ts.isPropertyAssignment,
  ts.isArrayLiteralExpression,
  ts.isTemplateSpan,
  ts.isSpreadAssignment,
  ts.isIfStatement,
  ts.isWhileStatement,
  ts.isDoStatement,
  ts.isPrefixUnaryExpression,
];

/** Whether a call's result is given a name, stored, passed on, tested or computed with. */
function isUsed(call: ts.CallExpression): boolean {
  const { parent } = call;
  if (ts.isCallExpression(parent)) return parent.expression !== call;
  if (ts.isConditionalExpression(parent)) return parent.condition === call;
  // The last part of `ready && show()` may be there only for what it does.
  if (ts.isBinaryExpression(parent))
    return parent.left === call || !/^(?:&&|\|\||\?\?|,)$/.test(parent.operatorToken.getText());
  return USERS.some((is) => is(parent));
}
