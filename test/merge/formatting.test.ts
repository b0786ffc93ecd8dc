import fc from "fast-check";
import { expect, test } from "vitest";
import { isSameButForFormatting, withoutFormatting } from "../../src/generate/merge/formatting.ts";
import { sampling } from "../support/sampling.ts";
import { RENDERED } from "./formatters.ts";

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
  fc.assert(letterChanges, sampling(100, 1));
});
