// Puts the values of `--param` in the place of their defaults, so that the whole "parameters" cell runs with them.
import { checkerOf, identifiersIn, parseModule } from "../cells/syntax.js";
import ts from "../cells/typescript.cjs";
import { mustBe, quoted } from "../core/util/errors.js";
import { type NotebookCell, hasTag, INJECTED, textOf, withDefaults } from "./ipynb.js";
import { numberIn, pairsOf } from "../node/pairs.js";

type Replacement = [start: number, end: number, text: string];

/** `settings` are "name=value". */
export function withParameters(cells: NotebookCell[], settings: string[]): NotebookCell[] {
  const kept = withDefaults(cells);
  const tagged = kept.filter((cell) => cell.cell_type === "code" && hasTag(cell, "parameters"));
  if (tagged.length !== 1)
    throw new Error(
      `Cannot use --param: ${tagged.length || "no"} code cells have the tag "parameters". ` +
        "Tag the one cell that declares them.",
    );
  const [cell] = tagged;
  const defaults = textOf(cell.source);
  const file = parseModule(defaults);
  const declarations = file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations.filter(({ name }) => ts.isIdentifier(name)));
  const given = valuesOf(
    settings,
    declarations.map(({ name }) => name.getText()),
  );
  const replacements = declarations.flatMap((declaration): Replacement[] => {
    const { name, type, initializer, end } = declaration;
    const text = given.get(name.getText());
    if (text === undefined) return [];
    const literal = literalOf(text, declaration);
    // The type of a bare constant is its value, and the notebook was checked with another.
    const keepsType =
      initializer && (ts.isArrayLiteralExpression(initializer) || ts.isObjectLiteralExpression(initializer));
    const annotation = type ? `: ${type.getText()}` : keepsType ? "" : ": any";
    return [
      [name.end, end, `${annotation} = ${literal}`],
      ...laterDefaults(name, file).map((value): Replacement => [value.getStart(), value.end, literal]),
    ];
  });
  // From the end, so that offsets hold. One that lies within another goes with it.
  const source = replacements
    .filter(([start, end], _, all) => !all.some((other) => other[0] < start && end <= other[1]))
    .sort(([a], [b]) => b - a)
    .reduce((code, [start, end, text]) => code.slice(0, start) + text + code.slice(end), defaults);
  const metadata = { ...cell.metadata, tags: [cell.metadata.tags, INJECTED].flat(), defaults };
  return kept.with(kept.indexOf(cell), { ...cell, source, metadata });
}

/** What would overwrite a given value, as the 5 of `if (quick) steps = 5`. `steps = 2 * steps` is derived from it. */
function laterDefaults(name: ts.Node, file: ts.SourceFile): ts.Expression[] {
  const checker = checkerOf(file);
  const symbol = checker.getSymbolAtLocation(name);
  const usesIn = (node: ts.Node): ts.Node[] =>
    identifiersIn(node).filter((use) => checker.getSymbolAtLocation(use) === symbol);
  return usesIn(file).flatMap(({ parent }) =>
    ts.isBinaryExpression(parent) &&
    parent.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    usesIn(parent.right).length === 0 &&
    !ts.findAncestor(parent, ts.isFunctionLike)
      ? parent.right
      : [],
  );
}

function valuesOf(settings: string[], known: string[]): Map<string, string> {
  const values = pairsOf("--param", settings);
  for (const [name, text] of values)
    if (!known.includes(name))
      throw new Error(
        `Cannot use --param ${name}=${text}: the "parameters" cell does not declare "${name}". It has ${quoted(known) || "no names"}.`,
      );
  return values;
}

/** The default tells how to read the text, so that a postcode stays a string and "1,5" is no number. */
function literalOf(text: string, { name, type, initializer }: ts.VariableDeclaration): string {
  const kind = kindOf(initializer) ?? type?.getText();
  const refuse = (expected: string): Error => mustBe(`The parameter "${name.getText()}"`, expected, text);
  if (kind === "string") return JSON.stringify(text);
  if (kind === "number") {
    const number = numberIn(text);
    if (number === undefined) throw refuse("a number, such as 1500 or 0.25");
    return String(number);
  }
  if (kind === "boolean") {
    if (!/^(true|false)$/i.test(text.trim())) throw refuse("true or false");
    return text.trim().toLowerCase();
  }
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    if (kind === "computed" || !initializer) return JSON.stringify(text);
  }
  if (kind === "array" && !Array.isArray(value)) throw refuse('a list in JSON, such as [1, 2] or ["a"]');
  if (kind === "object" && value?.constructor !== Object) throw refuse('an object in JSON, such as {"a": 1}');
  return JSON.stringify(value);
}

function kindOf(node: ts.Expression | undefined): string | undefined {
  if (!node) return undefined;
  if (ts.isAsExpression(node) || ts.isParenthesizedExpression(node)) return kindOf(node.expression);
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return "string";
  if (ts.isPrefixUnaryExpression(node)) return kindOf(node.operand);
  if (ts.isNumericLiteral(node) || node.getText() === "Infinity") return "number";
  if (ts.isBinaryExpression(node) && /^[-*/%]+$/.test(node.operatorToken.getText())) return "number";
  if (/^(true|false)$/.test(node.getText())) return "boolean";
  if (ts.isArrayLiteralExpression(node)) return "array";
  return ts.isObjectLiteralExpression(node) ? "object" : "computed";
}
