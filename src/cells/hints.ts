// What to do about the mistakes that are most often made in a notebook.
import { OVER_CELLS, toChangeAgent, toChangeParam } from "../core/util/advice.js";
import type { Diagnostic, RanCell } from "./compile-error.js";
import { identifiersIn, parseModule } from "./syntax.js";
import ts from "./typescript.cjs";
import { UNAWAITED_PROMISE } from "./unawaited.js";

/** Gives the exports of a package as a cell would import it, or throws. */
type LoadPackage = (name: string) => object;

const MISSING_NAME = /^(?:Cannot find name|No value exists in scope for the shorthand property) '(.+?)'/;
const MISSING_MEMBER = /^Property '.+?' does not exist|has no exported member/;
const MISSING_PACKAGE = /^Cannot find module '[^./]/;
const UNAWAITED =
  /^(?:(?:Argument of type|Type) 'Promise<.*' is not assignable to (?:parameter of )?type '(?!Promise)|Property '.+?' does not exist on type 'Promise<)/;
const READ_ONLY = /^Cannot assign to '(\w+)' because it is a read-only property/;
const RASTER_AS_LIST =
  /^Property '\w+' does not exist on type 'Raster'\.$|^Type 'Raster' must have a '\[Symbol\.iterator/;
const MEMBER_OF_MODEL = /^Property '(\w+)' does not exist on type '(Agent|Breed|Group)(?:Verbs)?</;
const TAKES_PLACE =
  /^(?:at|increase|reduce|cellAt|contains|containing|explore|nearest|distance|bearing|route|moveTo|canMoveTo|moveTowards|turnTo|travelTo)$/;
/** For the names that NetLogo and lists have. */
const OTHER_NAMES: Record<string, string> = {
  "Agent.forward": "Call moveForward(distance).",
  "Agent.fd": "Call moveForward(distance).",
  "Agent.back": "Call moveForward(-distance).",
  "Agent.right": "To turn right, add degrees to the field heading.",
  "Agent.left": "To turn left, take degrees from the field heading.",
  "Agent.heading": "Declare it among the breed's fields, as { heading: 0 }.",
  "Agent.face": "Call turnTo(place).",
  "Agent.setxy": "Call moveTo([x, y]).",
  "Agent.hatch": "Call spawn().",
  "Agent.xcor": "Use x.",
  "Agent.ycor": "Use y.",
  "Agent.who": "Use id.",
  "Breed.length": "Use size.",
  "Group.length": "Use size.",
};
const DECLARATIONS = [
  ts.isVariableDeclaration,
  ts.isBindingElement,
  ts.isFunctionDeclaration,
  ts.isClassDeclaration,
  ts.isImportSpecifier,
  ts.isNamespaceImport,
];

/**
 * A missing name or package brings a train of other errors, which are left out. But a mistyped name in a pattern or an
 * import is itself why the right one is missing. `cells` end with the one that has the errors.
 */
export function withHints(diagnostics: Diagnostic[], cells: RanCell[], load: LoadPackage): Diagnostic[] {
  const bound = identifiersIn(parseModule(cells.at(-1)!.source)).filter(
    ({ parent }) => ts.isBindingElement(parent) || ts.isImportSpecifier(parent),
  );
  const mistyped = diagnostics.filter(
    ({ messageText, fileName, start }) =>
      !fileName && MISSING_MEMBER.test(messageText) && bound.some((name) => name.getStart() === start.offset),
  );
  if (mistyped.length > 0) return mistyped;
  const hinted = new Map<string, Diagnostic>();
  for (const diagnostic of diagnostics) {
    const { messageText: text } = diagnostic;
    const name = MISSING_NAME.exec(text)?.[1];
    if (name ? hinted.has(name) : !MISSING_PACKAGE.test(text)) continue;
    const hint = name
      ? whereToFind(name, cells.slice(0, -1), load)
      : "Check its name, and install it in the project with npm.";
    hinted.set(name ?? text, {
      ...diagnostic,
      messageText: hint ? `${name ? `Cannot find name '${name}'.` : text} ${hint}` : text,
    });
  }
  return hinted.size > 0 ? [...hinted.values()] : withRemedies(diagnostics, cells.at(-1)!.source);
}

/** In the place of a long explanation, whose parts share their start. */
function withRemedies(diagnostics: Diagnostic[], source: string): Diagnostic[] {
  return [...new Set(diagnostics.map(({ start }) => start))].flatMap((start) => {
    const parts = diagnostics.filter((it) => it.start === start);
    const says = (pattern: RegExp): boolean => parts.some(({ messageText }) => pattern.test(messageText.trim()));
    const isCharted = /\bchart\(\s*$/.test(source.slice(0, start.offset));
    const remedy = says(UNAWAITED)
      ? UNAWAITED_PROMISE
      : isCharted && says(/^Argument of type 'Model</)
        ? "chart() draws a simulation, and this is a model. Start it first, as in: chart(await model.start())"
        : undefined;
    if (remedy) return { ...parts[0], messageText: remedy };
    return parts.map((part) => {
      const advice = adviceFor(part.messageText, part.fileName ? "" : source.slice(0, start.offset));
      return advice ? { ...part, messageText: `${part.messageText} ${advice}` } : part;
    });
  });
}

/** The compiler stops these slips before the model can explain them. `before` is the code that leads up to one. */
function adviceFor(message: string, before: string): string | undefined {
  if (RASTER_AS_LIST.test(message)) return OVER_CELLS;
  if (message.includes("'allowImportingTsExtensions'")) return 'Leave the ending out, as in: from "./rules"';
  if (message.includes("is not under 'rootDir'")) return "Keep the file in the notebook's folder, or in one below it.";
  if (/^Expected [\d-]+ arguments, but got/.test(message) && TAKES_PLACE.test(calleeAt(before)))
    return "Write a position in brackets, as [x, y].";
  if (/^Expected [\d-]+ arguments, but got/.test(message) && /^[gs]et$/.test(calleeAt(before)))
    return "If this is for a raster, give it a cell, such as cellAt([x, y]).";
  const [, member, type] = MEMBER_OF_MODEL.exec(message) ?? [];
  if (member) return OTHER_NAMES[`${type}.${member}`];
  if (/\.behavior\(\s*$/.test(before) && /^Argument of type '"/.test(message))
    return "A behaviour is for a breed or a group. A raster's rule goes in its tick(), with update().";
  const name = READ_ONLY.exec(message)?.[1];
  if (name === undefined) return undefined;
  if (/\bparams\.$/.test(before)) return toChangeParam(name);
  if (name === "value") return `If this is for a raster: ${OVER_CELLS}`;
  return toChangeAgent(name) && `If this is for an agent: ${toChangeAgent(name)}`;
}

/** The name of the function whose arguments are still open at the end of some code. */
function calleeAt(code: string): string {
  let depth = 0;
  const open = code.split("").findLastIndex((it) => (depth += it === ")" ? 1 : it === "(" ? -1 : 0) < 0);
  return /\w*$/.exec(code.slice(Math.max(0, open - 20), Math.max(0, open)))![0];
}

function whereToFind(name: string, cells: RanCell[], load: LoadPackage): string | undefined {
  const failed = cells.findLast(({ compiled, source }) => !compiled && declares(source, name));
  if (failed) return `Cell ${failed.count} has it, but did not compile. Mend that cell, and run it again.`;
  const entry = ["biotope", "biotope/notebook", "biotope/movement"].find((entry) => {
    try {
      return Object.hasOwn(load(entry), name);
    } catch {
      return false;
    }
  });
  return entry && `Add: import { ${name} } from "${entry}";`;
}

function declares(source: string, name: string): boolean {
  const isLocal = (node: ts.Node): boolean => ts.isFunctionLike(node) || ts.isBlock(node);
  return identifiersIn(parseModule(source)).some(
    ({ text, parent, pos }) =>
      text === name &&
      DECLARATIONS.some((is) => is(parent)) &&
      (parent as ts.NamedDeclaration).name?.pos === pos &&
      !ts.findAncestor(parent.parent, isLocal),
  );
}

/** Arquero reads an expression's text, in which a top-level name has become `exports.name`. */
export function inNotebookTerms(message: string): string {
  return message.startsWith('Invalid variable reference: "exports"')
    ? "An Arquero expression cannot use a top-level name. Pass it as in " +
        "table.params({ limit }).filter((d, $) => d.height < $.limit), or wrap the function in Arquero's escape()."
    : message;
}
