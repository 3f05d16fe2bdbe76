// What a kernel tells an editor about the code under the cursor, as the content of Jupyter's replies.
import ts from "./typescript.cjs";

export type Cursor = { code: string; cursor_pos: number };

type Completions = { start: number; end: number; candidates: string[]; original?: ts.CompletionInfo };

/** A compiler that knows the earlier cells. */
interface LanguageService {
  complete(code: string, at: number): Completions;
  inspect(code: string, at: number): ts.QuickInfo | undefined;
}

/** TypeScript's kinds by the names that editors have icons for. */
const KINDS: Record<string, string> = { method: "function", const: "instance", let: "instance", alias: "module" };

/** Jupyter counts code points, and TypeScript counts UTF-16 units. */
const unitsBefore = ({ code, cursor_pos: points }: Cursor): number => [...code].slice(0, points).join("").length;
const pointsBefore = (code: string, units: number): number => [...code.slice(0, units)].length;

export function completeReply(service: LanguageService, cursor: Cursor): object {
  const at = unitsBefore(cursor);
  const found = service.complete(cursor.code, at);
  const { start, end, candidates, original } = { ...found, ...withinQuotes(cursor.code, at, found.candidates) };
  const [from, to] = [start, end].map((units) => pointsBefore(cursor.code, units));
  const kinds = new Map(original?.entries.map(({ name, kind }) => [name, KINDS[kind] ?? kind]));
  const types = candidates.map((text) => ({ start: from, end: to, text, type: kinds.get(text) }));
  const metadata = { _jupyter_types_experimental: types };
  return { status: "ok", matches: candidates, cursor_start: from, cursor_end: to, metadata };
}

/** The compiler gives every text that fits there, to take the place of what has been typed. */
function withinQuotes(code: string, at: number, all: string[]): Omit<Completions, "original"> | undefined {
  let literal: ts.StringLiteralLike | undefined;
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteralLike(node) && node.getStart() < at && at < node.end + Number(!!node.isUnterminated))
      literal = node;
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile("cell.ts", code, ts.ScriptTarget.ES2022, true));
  if (!literal) return undefined;
  const whole = code.slice(literal.getStart() + 1, at);
  // Of an import's path, it gives the last part.
  const typed = all.some((text) => text.includes("/")) ? whole : whole.slice(whole.lastIndexOf("/") + 1);
  const candidates = all.filter((text) => text.toLowerCase().startsWith(typed.toLowerCase()));
  return { start: at - typed.length, end: literal.isUnterminated ? at : literal.end - 1, candidates };
}

/** Such code goes on, even after a blank line. */
export function endsInTemplateOrComment(code: string): boolean {
  const file = ts.createSourceFile("cell.ts", code, ts.ScriptTarget.ES2022);
  const { parseDiagnostics } = file as unknown as { parseDiagnostics: ts.Diagnostic[] };
  return parseDiagnostics.some(({ messageText }) => /^(Unterminated template|'\*\/' expected)/.test(`${messageText}`));
}

/** The name under the cursor; or, among the arguments of a call, the function. */
export function inspectReply(service: LanguageService, cursor: Cursor): object {
  const at = unitsBefore(cursor);
  const callee = calleeAround(cursor.code, at);
  const info = service.inspect(cursor.code, at) ?? (callee && service.inspect(cursor.code, callee));
  if (!info) return { status: "ok", found: false, data: {}, metadata: {} };
  const tags = (info.tags ?? []).map(({ name, text }) => `@${name} ${ts.displayPartsToString(text)}`);
  const comment = [ts.displayPartsToString(info.documentation), ...tags].filter(Boolean).join("\n\n");
  // The comment comes first, since the type of a model can fill a screen.
  const signature = ts.displayPartsToString(info.displayParts);
  const data = {
    "text/plain": `${comment}\n\n${signature}`.trim(),
    "text/markdown": `${comment}\n\n\`\`\`typescript\n${signature}\n\`\`\``.trim(),
  };
  return { status: "ok", found: true, data, metadata: {} };
}

/** The end of the function's name in the innermost call that is open at an offset. */
function calleeAround(code: string, at: number): number | undefined {
  let found;
  const visit = (node: ts.Node): void => {
    // What is typed so far has no closing bracket, which leaves the end of the arguments at the end of the call.
    if (ts.isCallExpression(node) && node.arguments.end === node.end) found = node.expression.end;
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile("cell.ts", code.slice(0, at).trimEnd(), ts.ScriptTarget.ES2022));
  return found;
}
