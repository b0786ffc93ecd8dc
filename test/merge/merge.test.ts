import { describe, expect, test } from "vitest";
import { markUp, mergeFile } from "../../src/generate/merge/merge.ts";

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
