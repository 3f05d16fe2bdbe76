import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Linter } from "eslint";
import globals from "globals";
import { lexer, walkTokens } from "marked";
import ts from "typescript-eslint";
import { Kernel } from "../dist/runner/client.js";

const pages = [".", "docs", "data", "bench"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : [])),
);

function tokensOf(page, type) {
  const found = [];
  walkTokens(lexer(readFileSync(page, "utf8")), (token) => void (token.type === type && found.push(token)));
  return found;
}

const examplesOf = (page) => tokensOf(page, "code").flatMap(({ lang, text }) => (lang === "ts" ? text : []));

suite("the manual", () => {
  test("every example runs in the kernel", async () => {
    const examples = pages.flatMap((page) => examplesOf(page).map((code) => [page, code]));
    assert.ok(examples.length >= 15);
    const kernel = new Kernel(() => {});
    await kernel.start(process.cwd(), new AbortController().signal);
    try {
      for (const [page, code] of examples) {
        let traceback;
        assert.ok(
          await kernel.execute(code, ({ content }) => (traceback ??= content.traceback)),
          `${page}: ${traceback?.join("\n")}`,
        );
      }
    } finally {
      await kernel.stop();
    }
  }).timeout(300000);

  // All pages share that kernel, which would hide a missing import.
  test("no page's examples need a name from another page", () => {
    const config = { languageOptions: { parser: ts.parser, globals: globals.node }, rules: { "no-undef": "error" } };
    const faults = pages.flatMap((page) =>
      new Linter().verify(examplesOf(page).join("\n"), config).map(({ message }) => `${page}: ${message}`),
    );
    assert.deepEqual(faults, []);
  });

  test("every link leads to a file, and to a heading in it", () => {
    const slug = (text) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-");
    const headings = new Map(pages.map((page) => [page, tokensOf(page, "heading").map(({ text }) => slug(text))]));
    const broken = pages.flatMap((page) =>
      [...tokensOf(page, "link"), ...tokensOf(page, "image")].flatMap(({ href }) => {
        const [file, anchor] = href.split("#");
        const path = file ? join(dirname(page), file) : page;
        const anchors = headings.get(path)?.flatMap((it, index, all) => (all.indexOf(it) < index ? `${it}-1` : it));
        const leads = /^https?:/.test(href) || (existsSync(path) && (!anchor || anchors?.includes(anchor)));
        return leads ? [] : `${page}: ${href}`;
      }),
    );
    assert.deepEqual(broken, []);
  });
});
