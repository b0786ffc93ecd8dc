import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutFormatting } from "../../src/generate/merge/formatting.ts";
import { mergeFile } from "../../src/generate/merge/merge.ts";
import { nodesIn, parseScript } from "../../src/shared/input/script.ts";
import { withLf } from "../../src/shared/input/text.ts";
import { sampling } from "../support/sampling.ts";
import { FORMATTERS, RENDERED } from "./formatters.ts";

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

const { numRuns, seed } = sampling(1, 0);

/** Seeded pairs of edits to every rendered file, one the user's and one the template's. */
const CASES = Object.entries(RENDERED).flatMap(([file, base], index) => {
  const edits = editsOf(file, base);
  if (edits.length < 2) return [];
  const pairs = fc.sample(fc.noBias(fc.shuffledSubarray(edits, { minLength: 2, maxLength: 2 })), {
    numRuns,
    seed: seed + index,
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

test.each(Object.entries(FORMATTERS))(
  "after %s, edits that are apart both stay, and none is ever lost",
  async (_name, format) => {
    const edited = await format(
      Object.fromEntries(CASES.map(({ file, base, own }) => [file, apply(base, own)])),
    );
    expect(CASES.filter(areApart).length).toBeGreaterThan(CASES.length / 2);
    for (const one of CASES) {
      const { file, base, own, fresh } = one;
      const text = mergeFile(file, {
        base,
        mine: withLf(edited[file]),
        theirs: apply(base, fresh),
      })?.text;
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
