import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { isSameButForFormatting } from "../../src/generate/merge/formatting.ts";
import { FORMATTERS, RENDERED } from "./formatters.ts";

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

test.each(Object.entries(FORMATTERS))("a pass of %s is no edit", async (_name, format) => {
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
