import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formatAnswers } from "../../src/generate/answers/format.ts";
import { presetModules } from "../../src/generate/modules/catalog.ts";
import { parseAnswers } from "../../src/generate/modules/check-answers.ts";
import { entryFor, formatLock } from "../../src/generate/plan/lock.ts";
import { parseLock } from "../../src/generate/plan/parse-lock.ts";
import { render } from "../../src/generate/render/render.ts";
import { parseScript } from "../../src/shared/input/script.ts";
import { frontmatter, syntaxError } from "../../src/shared/input/syntax.ts";
import { startPi } from "../support/pi.ts";
import { catalog, harness } from "../support/project.ts";

const PIECES = [
  ...[
    '"',
    "'",
    "`",
    "```",
    "${x}",
    "{{name}}",
    "{{{",
    "}}",
    "\\",
    "\\n",
    "*/",
    "/*",
    "//",
    "</script>",
    "&amp;",
    "<!--",
    "$&",
  ],
  ...[
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    " ",
    "\n---\n",
    "---",
    "...",
    ": ",
    " #",
    "- ",
    "*a",
    "!x",
    "|",
    "[",
    ",\n}",
    "null",
    "no",
    "1e3",
  ],
  ...[
    "日本語",
    "Привет",
    "שלום",
    "🙂",
    "\u2028",
    "\u0085",
    "\u00a0",
    "\uFEFF",
    "\u001b[31m",
    'import "../lib/yaml.ts"',
    "x",
  ],
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""))
  .filter((text) => /\S/.test(text));

const asModel = (text: string) => `a/b${text.replace(/[\r\n\u2028]/g, "")}`;

/** Answers with a different text in every place that takes text, and the file that must hold each. */
function answersFrom(texts: string[]) {
  const expected: [file: string, text: string][] = [];
  const into = (file: string, shape = (text: string) => text) => {
    const text = shape(texts[expected.length % texts.length]);
    expected.push([file, text]);
    return text;
  };
  const [system, rules, tools] = [
    "APPEND_SYSTEM.md",
    "damage-control-rules.yaml",
    "extensions/app-tools.ts",
  ].map((file) => `.pi/${file}`);
  const [prompt, skill, chain, lead] = [
    "prompts/p.md",
    "skills/s/SKILL.md",
    "agents/c-chain.yaml",
    "agents/expertise/l-lead.md",
  ].map((file) => `.pi/${file}`);
  const answers = {
    version: 1,
    name: "app",
    modules: presetModules(catalog, "full"),
    description: into(system),
    stack: { language: into(system), packageManager: into(system) },
    commands: { test: into(".pi/agents/verifier.md"), lint: into(system) },
    conventions: [into(system), into(system)],
    conventionFiles: [into(system)],
    routing: {
      strong: into(".pi/settings.json", asModel),
      cheap: into(".pi/settings.json", asModel),
    },
    guard: { noDelete: [into(rules)], readOnly: [into(rules)], noAccess: [into(rules)] },
    plan: { goal: into("PLAN.md"), steps: [into("PLAN.md")] },
    tools: {
      views: { v: into(tools) },
      actions: [{ name: "act", description: into(tools), run: into(tools) }],
    },
    prompts: [{ name: "p", description: into(prompt), body: into(prompt) }],
    skills: [{ name: "s", description: into(skill), steps: [into(skill)] }],
    verifier: { claims: [into(".pi/agents/verifier.md")] },
    chains: [
      { name: "c", description: into(chain), steps: [{ agent: "worker", prompt: into(chain) }] },
    ],
    leads: [{ name: "l", owns: [into(lead)], lessons: [into(lead)] }],
  };
  return { answers, expected };
}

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
  fc.assert(property, { seed: 2, numRuns: 60, endOnFailure: true });
});

test("the real Pi loads a harness whose every answer holds all the hostile pieces", async () => {
  const text = PIECES.join("");
  const { pi, model } = await startPi(harness(answersFrom([text]).answers), {
    args: ["--model", "acme/plain"],
  });
  await pi.prompt("hello");
  const [{ system, body }] = model.requests;
  expect(system).toContain(text);
  expect(body.tools.find((tool) => tool.function.name === "act").function.description).toBe(text);
  const { commands } = await pi.send("get_commands");
  expect(commands.find((command) => command.name === "p").description).toBe(text);
  expect(commands.map((command) => command.name)).toContain("skill:s");
  expect(pi.events.filter((event) => event.type === "extension_error")).toEqual([]);
});
