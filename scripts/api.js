// Writes docs/api.md from the built declarations, as the compiler shows them to an editor. With --check, it only
// fails if that page is out of date. TypeDoc's Markdown for them is over 6,000 lines, and loses names such as `Cell`.
import { readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

const PAGE = "docs/api.md";
const entries = Object.entries(JSON.parse(readFileSync("package.json", "utf8")).exports).filter(([, it]) => it.types);
const program = ts.createProgram(
  entries.map(([, { types }]) => types),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const target = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const isOwn = ({ declarations }) => declarations?.every((it) => !it.getSourceFile().fileName.includes("node_modules"));
const chapters = entries.map(([path, { types }]) => ({
  title: `biotope${path.slice(1)}`,
  symbols: checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(types)))
    .map(target)
    .filter(isOwn),
}));

/** The exports, and the types that they mention. */
const shown = new Set(chapters.flatMap(({ symbols }) => symbols));
const exported = shown.size;

function collect(node) {
  if (ts.isTypeParameterDeclaration(node)) return node.constraint && collect(node.constraint);
  const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
  const type = symbol && target(symbol);
  if (type && type.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias) && isOwn(type)) shown.add(type);
  node.forEachChild(collect);
}
for (const { declarations } of shown) declarations.forEach(collect);

const oneLine = (text) => text.replace(/\s+/g, " ").replaceAll("|", "\\|");

function textOf(node) {
  // An example's type lists its whole world.
  if (ts.isVariableDeclaration(node) && /^(import\(.*?\)\.)?Model</.test(node.type.getText()))
    return `${node.name.text}: Model`;
  const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  return oneLine(text)
    .replace(/^(export )?(declare )?(function |type )?|import\(.*?\)\.|;$/g, "")
    .replaceAll("; }", " }");
}

function commentOf(node) {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.comment;
  return oneLine(ts.getTextOfJSDocComment(comment) ?? "");
}

function table(heading, nodes) {
  const rows = nodes.map((node) => `| \`${textOf(node)}\` | ${commentOf(node)} |`);
  // Padded to its longest signature, a table would be mostly spaces.
  return rows.length > 0
    ? ["<!-- prettier-ignore -->", `| ${heading} | Meaning |`, "| - | - |", ...rows].join("\n")
    : "";
}

/** Of an interface, or of a constant such as `network` that is a set of functions. */
const membersOf = (node) => (ts.isVariableDeclaration(node) ? node.type.members : node.members);

/** A member whose key is a symbol is only there for the compiler. */
const isReal = ({ name }) => !name || !ts.isComputedPropertyName(name);

function section(node) {
  const bases = node.heritageClauses?.[0].types.map((base) => `\`${textOf(base)}\``).join(" and ");
  const parameters = node.typeParameters?.map(({ name }) => name.text).join(", ");
  return [
    `### ${node.name.text}`,
    [commentOf(node), bases && `It has the members of ${bases} too.`].filter(Boolean).join(" "),
    table(`\`${node.name.text}${parameters ? `<${parameters}>` : ""}\``, membersOf(node).filter(isReal)),
  ];
}

function chapter({ title, symbols }) {
  const nodes = symbols.toSorted((a, b) => a.name.localeCompare(b.name, "en")).flatMap((it) => it.declarations);
  const [sections, rows] = [nodes.filter(membersOf), nodes.filter((node) => !membersOf(node))];
  return [
    `## ${title}`,
    sections
      .map(({ name: { text } }) => text)
      .map((text, index, all) => {
        // Markdown tells `network` from `Network` by a number.
        const earlier = all.slice(0, index).filter((it) => it.toLowerCase() === text.toLowerCase()).length;
        return `[${text}](#${text.toLowerCase()}${earlier ? `-${earlier}` : ""})`;
      })
      .join(" · "),
    table(
      "Function or constant",
      rows.filter((node) => !ts.isTypeAliasDeclaration(node)),
    ),
    table("Type", rows.filter(ts.isTypeAliasDeclaration)),
    ...sections.flatMap(section),
  ];
}

const blocks = [
  "# API reference",
  "`npm run api` makes this page from the doc comments. `W` is a model's world, and `S` a breed's fields.",
  ...[...chapters, { title: "Types that are not exported", symbols: [...shown].slice(exported) }].flatMap(chapter),
];
const page = `${blocks.filter(Boolean).join("\n\n")}\n`;

if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8") !== page) {
  console.error(`${PAGE} is out of date. Run \`npm run api\`.`);
  process.exitCode = 1;
}
