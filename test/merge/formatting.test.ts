import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isSameButForFormatting, withoutFormatting } from "../../src/generate/merge/formatting.ts";
import { FORMATTERS, RENDERED, TRIED } from "./formatters.ts";

const [parser] = buildSync({
  stdin: { contents: 'export * from "unbash";', resolveDir: import.meta.dirname },
  bundle: true,
  format: "esm",
  write: false,
}).outputFiles;

const AWKWARD = {
  "awkward.ts": `// The header.

import { z, type B, a } from "./z.ts";
// About the files.
import { readFile } from "node:fs";
import { existsSync } from "node:fs";
type Kind = (| "a" | ("b"));
/**
     * Indented.
     */
export const table = { "a": 0XFF, 'b-c': 1.50, 1: .5e10, d: /x/ig, e: 0XAn };;
[z, a].forEach(x => new Map);
export const all = (b: B, k: Kind) => readFile && (existsSync && (b ?? k));
export { z, a };
`,
  "awkward.md": `Title\n=====\n* one *two* __three__ 2 * 3 snake_case\n* a <link rel="x"> tag, far enough along <link> to be wrapped to a line's start\n\n1) a\n1) b\n\n***\n|a|b|\n|-|:-:|\n|long cell|\`x\`|\n\n- [ ] open\n- [x] done\n\n\`\`\`json\n{"a":1}\n\`\`\`\n`,
  "awkward.yaml": `# Top\na:   'x'   # why\nb: [1,2,   {c: d}]\nlist:\n- &one "a # b"\n- *one\nlong: >\n  ${"word ".repeat(30)}end\n`,
};

test.each(TRIED)("a pass of %s is no edit", async (_name, format) => {
  const files = { ...RENDERED, ...AWKWARD, "parser.mjs": parser.text };
  const formatted = await format(files);
  const changed = Object.keys(files).filter((file) => formatted[file] !== files[file]);
  expect(changed.length).toBeGreaterThan(10);
  expect(
    changed.filter((file) => !isSameButForFormatting(file, files[file], formatted[file])),
  ).toEqual([]);
});

test("default Prettier leaves our Markdown, JSON and YAML as they are", async () => {
  const data = Object.fromEntries(
    Object.entries(RENDERED).filter(([file]) => !file.endsWith(".ts")),
  );
  expect(await FORMATTERS["default Prettier"](data)).toEqual(data);
});

test.each([
  ["a.ts", "f() // one", "f() // two"],
  ["a.ts", "f()", "f() /* new */"],
  ["a.ts", "// why\nf()\ng()", "f()\n// why\ng()"],
  ["a.ts", '// one\n// two\nimport a from "a"', '// two\n// one\nimport a from "a"'],
  ["a.ts", "(a + b) * c", "a + b * c"],
  ["a.ts", "(a || b) && c", "a || (b && c)"],
  ["a.ts", "(a?.b).c", "a?.b.c"],
  ["a.ts", "function f() { return 1 }", "function f() { return\n1 }"],
  ["a.ts", "if (a) b()", "if (a); b()"],
  ["a.ts", "x = `a\n b`", "x = `a\n\tb`"],
  ["a.ts", "x = { a: 1 }", "x = { [a]: 1 }"],
  ["a.ts", "x = [a, , b]", "x = [a, b]"],
  ["a.ts", "x = 1", 'x = "1"'],
  ["a.ts", 'import { a } from "a"', 'import type { a } from "a"'],
  ["a.ts", 'import { a, b } from "a"', 'import { a as b, b as a } from "a"'],
  ["a.ts", 'import "a"\nimport "b"', 'import "b"\nimport "a"'],
  ["a.ts", 'import a from "a"', 'import a from "a"\nimport {} from "b"'],
  ["a.ts", "for (;;) { if (a) continue; b() }", "for (;;) { if (a); b() }"],
  ["a.ts", "x: for (;;) for (;;) { continue x }", "x: for (;;) for (;;) {}"],
  ["a.ts", "f(", "f( "],
  ["a.json", '{"a": 1}', '{"a": "1"}'],
  ["a.yaml", "a: 1", 'a: "1"'],
  ["a.yaml", "a: .inf", "a: null"],
  ["a.yaml", "a: 1 # one", "a: 1 # two"],
  ["a.yaml", "a:\n  b: 1", "a:\nb: 1"],
  ["a.md", "---\na: 1\n---\nText", "---\na: 2\n---\nText"],
  ["a.md", "---\na: 1\n---\nText", "---\n\n## a: 1\n\nText"],
  ["a.md", "- a\n- b", "- a\n  - b"],
  ["a.md", "- [ ] a", "- [x] a"],
  ["a.md", "Never", "**Never**"],
  ["a.md", "`a  b`", "`a b`"],
  ["a.md", "```py\nif a:\n  b\n```", "```py\nif a:\nb\n```"],
  ["a.md", "<!-- one -->", "<!-- two -->"],
  ["a.md", "|a|\n|-|\n|b|", "|a|\n|-|\n|b|surplus|"],
  ["a.md", "|a|\n|-|\n|b|1|", "|a|\n|-|\n|b|2|"],
  ["a.txt", "a b", "a  b"],
])("in %s, changing %j to %j is an edit", (file, before, after) => {
  expect(isSameButForFormatting(file, before, after)).toBe(false);
});

test("a BOM and CRLF are formatting", () => {
  for (const [file, text] of Object.entries(RENDERED))
    expect(isSameButForFormatting(file, text, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toBe(true);
});

test("text that does not parse stands for itself", () => {
  expect(withoutFormatting("a.ts", "f(  ")).toBe("f(  ");
  expect(withoutFormatting("a.yaml", "a: [")).toBe("a: [");
});

test("changing any one letter of any rendered file is an edit", () => {
  const letterChanges = fc.property(
    fc.constantFrom(...Object.keys(RENDERED)),
    fc.noBias(fc.nat()),
    (file, pick) => {
      const text = RENDERED[file];
      const letters = [...text.matchAll(/[a-p]/g)];
      const { index } = letters[pick % letters.length];
      const edited = `${text.slice(0, index)}q${text.slice(index + 1)}`;
      expect(isSameButForFormatting(file, text, edited)).toBe(false);
    },
  );
  fc.assert(letterChanges, { seed: 1, numRuns: 400 });
});
