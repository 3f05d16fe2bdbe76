// Code that has the right types and runs with no error, but cannot do what its writer meant.
import type { Diagnostic } from "./compile-error.js";
import { checkerOf, parseModule, symbolOf } from "./syntax.js";
import ts from "./typescript.cjs";

/** Says what is wrong with a node, and how to mend it. */
type Check = (node: ts.Node, checker: ts.TypeChecker) => string | undefined;

const VERB_WITH_NO_ARGUMENT = /^(?:die|spawn|wander|moveToEmpty)$/;
const COMPARISON = /^===?$/;
const ARITHMETIC = /^[-+*/]$/;
const ASSIGNMENT = /^[-+*/]?=$/;

const uncalledVerb: Check = (node) =>
  ts.isPropertyAccessExpression(node) && VERB_WITH_NO_ARGUMENT.test(node.name.text) && isDropped(node)
    ? `This does nothing until it is called. Write ${node.getText()}().`
    : undefined;

const droppedResult: Check = (node) => {
  if (!ts.isBinaryExpression(node) || !ts.isPropertyAccessExpression(node.left) || !isDropped(node)) return undefined;
  const operator = node.operatorToken.getText();
  const meant = COMPARISON.test(operator) ? "=" : ARITHMETIC.test(operator) ? `${operator}=` : undefined;
  return meant && `This changes nothing. To change ${node.left.getText()}, write ${meant} in place of ${operator}.`;
};

/** Only a number that is written out: one that is worked out may rightly pass 1, as in Metropolis's rule. */
const percentage: Check = (node) => {
  const probability = numberIn(argumentsOf(node, /\brandom\.chance$/)?.[0]);
  return probability > 1
    ? `random.chance(${probability}) is always true. A probability is from 0 to 1, so divide a percentage by 100.`
    : undefined;
};

const headingAsPlace: Check = (node) => {
  const [target] = argumentsOf(node, /\.turnTo$/) ?? [];
  return target && isAngle(target)
    ? `turnTo() faces a place, and takes a number for a cell. For an angle, assign the heading: me.heading = ${target.getText()}. ` +
        "For a place, give a position [x, y] or an agent."
    : undefined;
};

const nobodyPlaced: Check = (node) => {
  const [cell, count] = argumentsOf(node, /^at$/)?.map(numberIn) ?? [];
  const isPlacing = argumentsOf(node.parent, /\.(?:place|build)$/) !== undefined;
  return isPlacing && cell >= 0 && count === 0
    ? `This places 0 agents on cell ${cell}. Write a position in brackets, as at([${cell}, 0]).`
    : undefined;
};

const listAsTest: Check = (node, checker) =>
  isTested(node) && givesList(valueOf(node, checker))
    ? "A list or a group counts as true even when it is empty. To ask if there are any, " +
      "write me.count(…) > 0, or compare its length or size with 0."
    : undefined;

const asyncTest: Check = (node) => {
  const [test] = argumentsOf(node, /\.(?:filter|some|every|find|findIndex|sort)$/) ?? [];
  return test && ts.isFunctionLike(test) && ts.getCombinedModifierFlags(test) & ts.ModifierFlags.Async
    ? "This does not wait for an async function, and takes its promise for its answer. Use a for…of loop, with await in it."
    : undefined;
};

/** Only the powers that models use: other numbers are likely to be masks. */
const caretAsPower: Check = (node) => {
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.CaretToken) return undefined;
  return /^(?:[23]|\d*\.\d+)$/.test(node.right.getFirstToken()?.getText() ?? node.right.getText())
    ? "^ is not a power here: it flips bits. For a power, write **. To flip bits, write the number as 0b10 or the like."
    : undefined;
};

const changeAfterAdoption: Check = (node) => {
  if (!ts.isExpressionStatement(node) || !ts.isBlock(node.parent)) return undefined;
  const { expression: change } = node;
  if (!ts.isBinaryExpression(change) || !ASSIGNMENT.test(change.operatorToken.getText())) return undefined;
  if (!ts.isPropertyAccessExpression(change.left)) return undefined;
  const agent = change.left.expression.getText();
  const adopts = (it: ts.Statement): boolean =>
    ts.isExpressionStatement(it) && argumentsOf(it.expression, /\.adopt$/)?.[0]?.getText() === agent;
  return node.parent.statements.some((it) => it.pos < node.pos && adopts(it))
    ? `adopt() has made a new agent, and this changes the old one. Write const next = ….adopt(${agent}), and change next.`
    : undefined;
};

const CHECKS = [
  uncalledVerb,
  droppedResult,
  percentage,
  headingAsPlace,
  nobodyPlaced,
  listAsTest,
  asyncTest,
  caretAsPower,
  changeAfterAdoption,
];

export function slipsIn(source: string): Diagnostic[] {
  const file = parseModule(source);
  const checker = checkerOf(file);
  const found: Diagnostic[] = [];
  file.forEachChild(function visit(node) {
    for (const messageText of CHECKS.flatMap((check) => check(node, checker) ?? [])) {
      const offset = node.getStart();
      found.push({ messageText, start: { offset, ...file.getLineAndCharacterOfPosition(offset) } });
    }
    node.forEachChild(visit);
  });
  return found;
}

/** Whether nothing uses its value. A line at the top of a cell may be there to be shown. */
function isDropped({ parent }: ts.Node): boolean {
  if (ts.isExpressionStatement(parent)) return !ts.isSourceFile(parent.parent);
  return ts.isArrowFunction(parent) && argumentsOf(parent.parent, /\.behavior$/)?.[1] === parent;
}

function givesList(node: ts.Node): boolean {
  // The user's own `filter` may be a test, but would hardly take a function.
  const isFiltered = argumentsOf(node, /\.(?:where|filter)$/)?.some(ts.isFunctionLike);
  return !ts.isOptionalChain(node) && (isFiltered || argumentsOf(node, /^me\.neighbors$/) !== undefined);
}

/** Whether only its truth counts. */
function isTested(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isIfStatement(parent) || ts.isWhileStatement(parent)) return parent.expression === node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  return ts.isBinaryExpression(parent) && /^(?:&&|\|\|)$/.test(parent.operatorToken.getText()) && isTested(parent);
}

/** What a constant of this cell was given, or else the node itself. */
function valueOf(node: ts.Node, checker: ts.TypeChecker): ts.Node {
  const named = ts.isIdentifier(node) ? symbolOf(node, checker)?.valueDeclaration : undefined;
  const isConstant = named && ts.isVariableDeclaration(named) && named.parent.flags & ts.NodeFlags.Const;
  return (isConstant && named.initializer) || node;
}

/** A number that is written out, a heading or a bearing with or without a turn, or a draw from the full circle. */
function isAngle(node: ts.Expression): boolean {
  if (ts.isPrefixUnaryExpression(node)) return isAngle(node.operand);
  return numberIn(node) >= 0 || namesAngle(node);
}

function namesAngle(node: ts.Expression): boolean {
  if (ts.isParenthesizedExpression(node)) return namesAngle(node.expression);
  if (ts.isBinaryExpression(node))
    return /^[-+%]$/.test(node.operatorToken.getText()) && [node.left, node.right].some(namesAngle);
  if (ts.isPropertyAccessExpression(node)) return node.name.text === "heading";
  const most = numberIn(argumentsOf(node, /\brandom\.(?:int|float)$/)?.[1]);
  return most === 359 || most === 360 || argumentsOf(node, /\.bearing$/) !== undefined;
}

/** Undefined unless the node is a call to such a function. */
function argumentsOf(node: ts.Node, callee: RegExp): readonly ts.Expression[] | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  return callee.test(node.expression.getText()) ? node.arguments : undefined;
}

function numberIn(node: ts.Node | undefined): number {
  return node && ts.isNumericLiteral(node) ? Number(node.text) : NaN;
}
