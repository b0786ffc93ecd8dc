import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formatAnswers } from "../../src/generate/answers/format.ts";
import { parseAnswers } from "../../src/generate/modules/check-answers.ts";
import { entryFor, formatLock } from "../../src/generate/plan/lock.ts";
import { parseLock } from "../../src/generate/plan/parse-lock.ts";
import { render } from "../../src/generate/render/render.ts";
import { parseScript } from "../../src/shared/input/script.ts";
import { frontmatter, syntaxError } from "../../src/shared/input/syntax.ts";
import { catalog } from "../support/project.ts";
import { answersFrom, PIECES } from "./hostile-answers.ts";

const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""))
  .filter((text) => /\S/.test(text));

const strings = (value) =>
  typeof value === "string"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(strings)
      : [];
const literals = (node) =>
  node?.type === "StringLiteral"
    ? [node.value]
    : node && typeof node === "object"
      ? Object.values(node).flatMap(literals)
      : [];

/** Whether the text is a whole value of the parsed file, or stands in its prose. */
function holds(file, content, text) {
  if (file.endsWith(".ts")) return literals(parseScript(file, content).program).includes(text);
  if (file.endsWith(".json")) return strings(JSON.parse(content)).includes(text);
  if (file.endsWith(".yaml")) return strings(parse(content)).includes(text);
  const { yaml, body } = frontmatter(content);
  return body.includes(text) || strings(parse(yaml)).some((value) => value.includes(text));
}

test("with hostile text in every answer, every file parses and holds the text unchanged", () => {
  const verbatim = new Map(
    render(answersFrom(["x"]).answers, catalog).map((file) => [file.path, file.text]),
  );
  const property = fc.property(fc.array(hostile, { minLength: 30, maxLength: 30 }), (texts) => {
    const { answers, expected } = answersFrom(texts);
    expect(parseAnswers(formatAnswers(answers), "a.yaml", catalog)).toEqual(answers);

    const rendered = render(answers, catalog);
    expect(rendered.map((file) => file.path)).toEqual([...verbatim.keys()]);
    const changed = rendered.filter(({ path, text }) => text !== verbatim.get(path));
    for (const { path, text } of changed) expect(syntaxError(path, text), path).toBeUndefined();
    for (const [file, text] of expected) {
      expect(
        holds(file, rendered.find(({ path }) => path === file).text, text),
        `${file}: ${JSON.stringify(text)}`,
      ).toBe(true);
    }
    const lock = new Map(changed.map((file) => [file.path, entryFor(file)]));
    expect(parseLock(formatLock(lock))).toEqual(lock);
  });
  fc.assert(property, {
    seed: 2,
    numRuns: Number(process.env.HARNESS_RUNS ?? 12),
    endOnFailure: true,
  });
});
