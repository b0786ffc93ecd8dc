import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withoutFormatting } from "../../src/generate/merge/formatting.ts";
import { markUp, mergeFile } from "../../src/generate/merge/merge.ts";
import { nodesIn, parseScript } from "../../src/shared/input/script.ts";
import { withLf } from "../../src/shared/input/text.ts";
import { RENDERED, TRIED } from "./formatters.ts";

const merged = (file, base, mine, theirs, side?) =>
  mergeFile(file, { base, mine, theirs }, side)?.text;

describe("a script", () => {
  const base = `import { b, a } from "./old.ts";\nimport { c } from "./c.ts";\n\nconst limits = { turns: 5, minutes: 10 };\nrun(a, b, c, limits);\n`;

  test("keeps an edit on a line that the template only wrapped, and takes the new imports", () => {
    const theirs = base
      .replace("old.ts", "new.ts")
      .replace("{ turns: 5, minutes: 10 }", "{\n  turns: 5,\n  minutes: 10,\n}");
    const mine = base.replace("5", "50");
    expect(merged("a.ts", base, mine, theirs)).toBe(mine.replace("old.ts", "new.ts"));
  });

  test("keeps the user's order of imports and the names that both sides added", () => {
    const mine = `import {c} from './c.ts'\nimport {a, b, mine} from './old.ts'\n\nconst limits = {turns: 5, minutes: 10}\nrun(a, b, c, limits)\n`;
    expect(merged("a.ts", base, mine, base.replace("b, a }", "b, a, d }"))).toBe(
      mine.replace("{a, b", "{a, d, b"),
    );
  });

  test("gives a last entry its comma before its comment, in the user's indentation", () => {
    const old = "x = {\n  a: 1,\n};\n";
    const mine = "x = {\n\ta: 1 // mine\n}\n";
    expect(merged("a.ts", old, mine, "x = {\n  a: 1,\n  b: 2,\n};\n")).toBe(
      "x = {\n\ta: 1, // mine\n\tb: 2\n}\n",
    );
  });

  test("without semicolons does not run into a new statement that opens with a bracket", () => {
    expect(merged("a.ts", "a(1);\n", "a(2)\n", "a( 1 );\n[b].map(c);\n")).toBe(
      "a(2)\n;[b].map(c);\n",
    );
  });

  test("conflicts where both sides edit one statement, or one edits what the other drops", () => {
    const mine = base.replace("run(a,", "run(1,").replaceAll(";", "");
    expect(merged("a.ts", base, mine, base.replace("c, limits", "c, 2"))).toBeUndefined();
    expect(merged("a.ts", base, mine, base.replace(/run.*\n/, ""))).toBeUndefined();
  });

  test("is marked up only at the statement in dispute", () => {
    const mine = base.replace("run(", "walk(").replaceAll(";", "").replaceAll('"', "'");
    const marked = markUp({ base, mine, theirs: base.replace("run(", "fly(") }, "a.ts");
    expect(marked.split("<<<<<<< yours\n")[0]).toBe(mine.split("walk(")[0]);
    expect(marked).toMatch(/yours\nwalk.*\n\|+ .*\nrun.*\n=+\nfly.*\n>+ template\n$/);
  });

  test("gives the chosen side only the statement in dispute", () => {
    const mine = base.replace("5", "50").replace("run(", "walk(").replaceAll(";", "");
    const theirs = base.replace("5", "6").replace("old.ts", "new.ts");
    const both = mine.replace('old.ts"', 'new.ts";');
    expect(merged("a.ts", base, mine, theirs, "mine")).toBe(both);
    expect(merged("a.ts", base, mine, theirs, "theirs")).toBe(both.replace("50", "6"));
  });
});

test("Markdown keeps the user's wrapping and bullets, and takes the template's new ones", () => {
  const base =
    '---\nname: "a"\nmodel: x\n---\n# Rules\n\nRead *all* of it first.\n\n- One two.\n- Three.\n';
  const mine =
    "---\nname: 'b'\nmodel: x\n---\n\n# Rules\n\nRead _all_\nof it twice.\n\n- One\n  two.\n- Three.\n- Mine.\n";
  const change = (text) =>
    text.replace("model: x", "model: y").replace("- Three.", "- Four.\n- Five.");
  expect(merged("a.md", base, mine, change(base))).toBe(change(mine));
  expect(merged("a.md", base, mine, base.replace("first", "last"))).toBeUndefined();
});

test("a # inside a requoted YAML string is not taken for a comment of the user's", () => {
  const base = 'a: "x # y"\nb: 1\n';
  expect(merged("a.yaml", base, "a: 'x # y'\nb: 2\n", "a: z\nb: 1\n")).toBe("a: z\nb: 2\n");
});

/** Where an edit of a file can go, as [start, end, new text], with `@` for a word that marks it. */
function editsOf(file, text) {
  const at = (pattern, words) =>
    [...text.matchAll(pattern)].map(({ index }) => [index, index, words]);
  if (file.endsWith(".json")) return at(/(?<=: ")/g, "@");
  if (/\.ya?ml$/.test(file))
    return at(/(?<=^ *(?!#)[\w-]+: "?)(?=[a-z]+ )|(?<=^ *- "?)(?=[a-z.]+"?$)/gm, "@");
  if (file.endsWith(".md")) return at(/(?<=^[^|\n]* [a-z]{3,} )(?=[a-z]{3,} )/gm, "@ ");
  const { program, comments } = parseScript(file, text);
  const nodes = nodesIn(program);
  const statements = nodes
    .filter(({ type }) => type === "BlockStatement")
    .flatMap(({ body }) => body);
  const properties = nodes.flatMap((node) =>
    node.type === "ObjectExpression" ? node.properties : [],
  );
  return [
    ...comments.map(({ start }) => [start + 3, start + 3, "@"]),
    ...nodes
      .filter(({ type }) => type === "StringLiteral")
      .map(({ end }) => [end - 1, end - 1, "@"]),
    ...statements.map(({ start }) => [start, start, "@();\n"]),
    ...statements.map(({ start, end }) => [start, end, ""]),
    ...properties.map(({ start }) => [start, start, "@: 1, "]),
  ];
}

const apply = (text, ...edits) =>
  edits
    .toSorted((a, b) => b[0] - a[0] || b[1] - a[1])
    .reduce((all, [start, end, words]) => all.slice(0, start) + words + all.slice(end), text);

/** Seeded pairs of edits to every rendered file, one the user's and one the template's. */
const CASES = Object.entries(RENDERED).flatMap(([file, base], seed) => {
  const edits = editsOf(file, base);
  if (edits.length < 2) return [];
  const pairs = fc.sample(fc.noBias(fc.shuffledSubarray(edits, { minLength: 2, maxLength: 2 })), {
    seed,
    numRuns: 2,
  });
  return pairs.map(([own, fresh], run) => ({
    file: `${run}/${file}`,
    base,
    own: own.with(2, own[2].replace("@", "byUser")),
    fresh: fresh.with(2, fresh[2].replace("@", "byTemplate")),
  }));
});

/** Whether two edits are in different blocks, or on different lines of code. */
function areApart({ file, base, own, fresh }) {
  const [first, second] = [own, fresh].sort((a, b) => a[0] - b[0]);
  const between = base.slice(first[1], second[0]);
  if (file.endsWith(".md")) return /\n(\n|- |\d+\. |\w+: )/.test(between);
  return file.endsWith(".ts") ? /[;{]\n|\n *\/\//.test(between) : between.includes("\n");
}

test.each(TRIED)(
  "after %s, edits that are apart both stay, and none is ever lost",
  async (_name, format) => {
    const edited = await format(
      Object.fromEntries(CASES.map(({ file, base, own }) => [file, apply(base, own)])),
    );
    expect(CASES.filter(areApart).length).toBeGreaterThan(CASES.length / 2);
    for (const one of CASES) {
      const { file, base, own, fresh } = one;
      const text = merged(file, base, withLf(edited[file]), apply(base, fresh));
      const label = `${file} ${own} ${fresh}`;
      if (areApart(one)) expect.soft(text, label).toBeDefined();
      if (text === undefined) continue;
      const overlap = own[0] < fresh[1] && fresh[0] < own[1];
      expect.soft(overlap, label).toBe(false);
      expect
        .soft(
          withoutFormatting(file, text) === withoutFormatting(file, apply(base, own, fresh)),
          label,
        )
        .toBe(true);
    }
  },
);
