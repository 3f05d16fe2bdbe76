// Takes the `**` operator out of code that Biotope compiles.
import type { AnyNode, Expression } from "acorn";
import { eachNode, parseScript } from "../core/util/code/parse.js";

/** Rewrites `**` as `Math.pow`, which can be made portable where the operator cannot. Every line keeps its number. */
export function withoutPowerOperator(code: string): string {
  const program = /[^/]\*\*/.test(code) ? parseScript(code) : undefined;
  if (!program) return code;
  const edits: [start: number, end: number, text: string][] = [];
  const between = (start: number, end: number, text: string): unknown =>
    edits.push([start, end, text + code.slice(start, end).replace(/[^\n]/g, "")]);
  const open = (node: AnyNode): void => {
    if (!isPower(node)) return;
    const { left, right, start } = node;
    const target = unwrapped(left as Expression);
    if (node.type === "BinaryExpression") {
      between(start, start, "Math.pow(");
      between(left.end, right.start, ", ");
    } else if (target.type !== "MemberExpression" || target.object.type === "Super")
      between(left.end, right.start, ` = Math.pow(${code.slice(target.start, target.end)}, `);
    else {
      // The object and the key may have effects, so each is worked out once.
      const { object, property, computed } = target;
      const member = computed ? "$object[$key]" : `$object.${code.slice(property.start, property.end)}`;
      between(
        start,
        object.start,
        `Reflect.apply(($object, $key, $power) => ${member} = Math.pow(${member}, $power), 0, [`,
      );
      if (computed) between(object.end, property.start, ", (");
      between((computed ? property : object).end, right.start, computed ? "), " : ", 0, ");
    }
  };
  const close = (node: AnyNode): void => {
    if (!isPower(node)) return;
    const target = node.type === "AssignmentExpression" ? unwrapped(node.left as Expression) : undefined;
    between(node.end, node.end, target?.type === "MemberExpression" && target.object.type !== "Super" ? "])" : ")");
  };
  eachNode(program, open, close);

  let result = "";
  let done = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    // As in `return(a)**2`.
    result += code.slice(done, start) + (/[\w$]/.test(code[start - 1] ?? "") && /^\w/.test(text) ? " " : "") + text;
    done = end;
  }
  return result + code.slice(done);
}

export function isPower(node: AnyNode): node is AnyNode & { type: "BinaryExpression" | "AssignmentExpression" } {
  return "operator" in node && (node.operator === "**" || node.operator === "**=");
}

function unwrapped(node: Expression): Expression {
  return node.type === "ParenthesizedExpression" ? unwrapped(node.expression) : node;
}
