// Makes each top-level name of a notebook one variable, `exports.name`, in the cell that declares it as in any other.
import type { Insertion } from "./insertions.js";
import { checkerOf, identifiersIn, isShorthand, isUse, parseModule, symbolOf } from "./syntax.js";
import ts from "./typescript.cjs";

// The compiler has this, but leaves it out of its declarations.
const { isAssignmentTarget } = ts as unknown as { isAssignmentTarget(node: ts.Node): boolean };

/**
 * What to insert in a cell's JavaScript, and the names that the cell declares.
 * `written` are the names in its source, which tell the user's variables from those that the compiler added.
 */
export function shareNames(
  code: string,
  written: Set<string>,
  earlier: Set<string>,
): { insertions: Insertion[]; names: string[] } {
  const file = parseModule(code);
  const checker = checkerOf(file);
  const symbols = checker.getSymbolsInScope(file, ts.SymbolFlags.Value);
  const own = new Set(symbols.filter((symbol) => symbol.valueDeclaration && written.has(symbol.name)));
  const uses = identifiersIn(file)
    .filter(isUse)
    .flatMap((use) => {
      const symbol = symbolOf(use, checker);
      if (!symbol?.valueDeclaration) return earlier.has(use.text) ? redirect(use, false) : [];
      return own.has(symbol) && !needsLocal(use, symbol) ? redirect(use, mayComeEarly(use, symbol)) : [];
    });
  return { insertions: [...uses, ...[...own].flatMap(publish)], names: [...own].map(({ name }) => name) };
}

/** A class's body, and a default as in `{ a, b = a }`, run before their names are published. */
function needsLocal(use: ts.Identifier, symbol: ts.Symbol): boolean {
  const declaration = symbol.valueDeclaration!;
  const holder = ts.isBindingElement(declaration) ? variableOf(declaration).name : declaration;
  return (ts.isClassDeclaration(holder) || holder !== declaration) && holder.pos <= use.pos && use.end <= holder.end;
}

/** Whether a read could run before the `let`, `const` or `class` that it names. */
function mayComeEarly(use: ts.Identifier, symbol: ts.Symbol): boolean {
  if (!(symbol.flags & (ts.SymbolFlags.BlockScopedVariable | ts.SymbolFlags.Class))) return false;
  const hoisted = ts.findAncestor(use, (node) => ts.isFunctionDeclaration(node) && ts.isSourceFile(node.parent));
  return (hoisted !== undefined || use.pos < symbol.valueDeclaration!.end) && !isAssignmentTarget(use);
}

function redirect(use: ts.Identifier, early: boolean): Insertion[] {
  const { text } = use;
  const key = isShorthand(use) ? `${text}: ` : "";
  if (!early) return [{ at: use.getStart(), text: `${key}exports.` }];
  // Reading the local first keeps JavaScript's error for a name that has no value yet.
  return [
    { at: use.getStart(), text: `${key}(${text}, exports.` },
    { at: use.end, text: ")" },
  ];
}

/** Copies a local to `exports` as soon as a declaration gives it a value. */
function publish({ name, flags, declarations }: ts.Symbol): Insertion[] {
  const copy = `exports.${name} = ${name}`;
  const hoisted = flags & (ts.SymbolFlags.Function | ts.SymbolFlags.FunctionScopedVariable);
  const later = declarations!.flatMap((declaration) => {
    if (ts.isClassDeclaration(declaration)) return [{ at: declaration.end, text: ` ${copy};` }];
    if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return [];
    const variable = variableOf(declaration);
    const owner = variable.parent.parent;
    if (ts.isForInStatement(owner) || ts.isForOfStatement(owner)) {
      return [
        { at: owner.statement.pos, text: `{ ${copy};` },
        { at: owner.statement.end, text: "}" },
      ];
    }
    // An empty pattern lets the copy stand between two declarations, and in the head of a loop.
    return hoisted && !variable.initializer ? [] : [{ at: variable.end, text: `, {} = [${copy}]` }];
  });
  // The first statement is "use strict", which must stay first.
  const start = declarations![0].getSourceFile().statements[0].end;
  return hoisted ? [{ at: start, text: ` ${copy};` }, ...later] : later;
}

function variableOf(declaration: ts.Node): ts.VariableDeclaration {
  return ts.findAncestor(declaration, ts.isVariableDeclaration)!;
}
