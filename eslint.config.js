import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

// Each folder of src/ imports only from those before it.
const FOLDERS =
  "base random geo space layers agents io engine parallel model experiment notebook kernel examples cli".split(" ");

const BOXED = {
  selector:
    "VariableDeclaration[kind=let] > [id.type=ArrayPattern][init.type=ArrayExpression]:not([id.typeAnnotation])",
  message: "Declare each by itself. V8 boxes a number that began in a list, in every round of a loop that changes it.",
};

// Charts and the kernel are no part of a result, and the examples' callbacks get the portable Math as any user's do.
const UNPORTABLE = {
  selector:
    ":matches(MemberExpression[object.name=Math][property.name=/^(a?(sin|cos|tan)h?|atan2|exp|expm1|log(2|10|1p)?|pow|hypot|cbrt)$/], [operator=/^\\*\\*=?$/][left.value!=2])",
  message: "Its last digit differs between machines. Use src/base/math.ts.",
};

const importDirection = FOLDERS.map((folder, rank) => {
  const later = `^(\\.\\./)+(${[...FOLDERS.slice(rank + 1), "index\\.js"].join("|")})(/|$)`;
  const message = `src/${folder} may import only from: ${FOLDERS.slice(0, rank).join(", ") || "itself"}.`;
  const source = `[source.value=/${later.replaceAll("/", "\\u002F")}/]`;
  const kinds = ["ImportDeclaration", "ImportExpression", "ExportNamedDeclaration", "ExportAllDeclaration"];
  return {
    files: [`src/${folder}/**`],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: `:matches(${kinds.join(", ")})${source}`, message },
        BOXED,
        ...(/notebook|kernel/.test(folder)
          ? []
          : folder === "examples"
            ? [{ ...UNPORTABLE, selector: "[operator='**']" }]
            : [UNPORTABLE]),
      ],
    },
  };
});

export default [
  { ignores: ["dist", "out"] },
  js.configs.recommended,
  ...ts.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.mocha } } },
  {
    files: ["src/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  ...importDirection,
];
