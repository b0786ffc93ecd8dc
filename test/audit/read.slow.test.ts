import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { entryFor, formatLock } from "../../src/generate/plan/lock.ts";
import { parseLock } from "../../src/generate/plan/parse-lock.ts";
import { inPackage } from "../../src/shared/package.ts";
import { LIB } from "../support/bundles.ts";
import { project } from "../support/project.ts";
import { STASH_FILES } from "../support/stash.ts";
import { extension, generated, handwritten, look } from "../support/survey.ts";
import { CASES, files } from "./code-cases.ts";

const GUARD = ".pi/extensions/damage-control.ts";
const GATE = ".pi/extensions/tilldone.ts";
const DISPATCH = ".pi/extensions/dispatch.ts";
const INJECTOR = ".pi/extensions/plan-injector.ts";
const RULES = ".pi/damage-control-rules.yaml";
const CHAIN = ".pi/agents/resync-chain.yaml";
const VERIFIER = ".pi/agents/verifier.md";
const THEME = ".pi/themes/stash-dark.json";
const SKILL = ".pi/skills/add-feed-source/SKILL.md";
const PROMPT = ".pi/prompts/triage-fetch.md";
const ALL = /^.*$/s;

describe("in a generated harness", () => {
  test.each([
    ["a misspelt event", GUARD, '"tool_call"', '"toolcall"', "broken", /Use tool_call/],
    ["a removed event", GATE, '"session_tree"', '"session_switch"', "broken", /Use session_start/],
    [
      "a path that never existed",
      GUARD,
      "../lib/harness-shared.ts",
      "../lib/yml.ts",
      "broken",
      /yml/,
    ],
    [
      "a package that Pi lacks",
      GUARD,
      "../lib/harness-shared.ts",
      "yaml",
      "broken",
      /Pi does not supply/,
    ],
    [
      "a name that is not public",
      GUARD,
      "{ setSection }",
      "{ section as setSection }",
      "broken",
      /section is no public name of harness-shared/,
    ],
    [
      "a file that is no entry point",
      GUARD,
      "harness-shared",
      "harness-in-pi",
      "broken",
      /no entry point/,
    ],
    [
      "a private name of a lazy import",
      GATE,
      /\bactivityOf\b/g,
      "judgeCall",
      "broken",
      /judgeCall/,
    ],
    ["a syntax error", DISPATCH, "export default", "export defualt", "broken", /syntax/],
    [
      "no default export",
      INJECTOR,
      "export default function (",
      "export function plan(",
      "broken",
      /default export/,
    ],
    ["an emptied library", ".pi/lib/harness-shared.ts", ALL, "", "broken", /differs from the copy/],
    ["bad YAML", RULES, "noDeletePaths:", "noDeletePaths: [", "broken", /YAML/],
    ["a misspelt rule key", RULES, "noDeletePaths:", "noDeletPaths:", "broken", /noDeletPaths/],
    ["a bad pattern", RULES, "'\\bDROP", "'(\\bDROP", "broken", /regular expression/],
    [
      "a comment in settings",
      ".pi/settings.json",
      "{",
      "{ // ours",
      "broken",
      /ignores the whole file/,
    ],
    ["a setting of the wrong type", ".pi/settings.json", '"stash-dark"', "3", "broken", /theme/],
    ["a lost token", THEME, /\s*"mdLink":.*/, "", "broken", /lacks colors.mdLink/],
    ["a colour that is none", THEME, /"mdLink": "[^"]*"/, '"mdLink": "bleu"', "broken", /mdLink/],
    ["a skill with no description", SKILL, /description:.*\n/, "", "broken", /description/],
    ["bad frontmatter", PROMPT, "description:", "description: a: b", "broken", /YAML/],
    ["a tool that nobody has", VERIFIER, "grep,", "telepathy,", "broken", /telepathy/],
    ["a model that is no role", VERIFIER, "model: strong", "model: opus", "broken", /opus/],
    [
      "an agent that never existed",
      CHAIN,
      /agent: \S+/,
      "agent: wroker",
      "broken",
      /Did you mean worker/,
    ],
    ["a chain with no steps", CHAIN, "steps:", "stpes:", "broken", /needs steps/],
    ["a prompt with no body", PROMPT, /\n---\n.*/s, "\n---\n", "design", /no content/],
    [
      "conventions with no content",
      ".pi/APPEND_SYSTEM.md",
      ALL,
      "# Rules\n\nTBD\n",
      "design",
      /no content/,
    ],
    ["empty expertise", ".pi/agents/expertise/storage-lead.md", ALL, "", "design", /no content/],
  ])("%s is the fault of its file alone", async (_name, file, from, to, status, words) => {
    const app = generated();
    app.edit(file, from, to);
    const found = await look(app);
    expect(found.faults).toEqual({ [file]: status });
    const { reason, next, edited } = found.file(file);
    expect(`${reason} ${next}`).toMatch(words);
    expect(edited).toBe(true);
  });

  test.each([
    [RULES, GUARD],
    [GUARD, RULES],
    ["PLAN.md", INJECTOR],
    [DISPATCH, CHAIN],
    [".pi/lib/harness-guard-session.ts", GUARD],
    [LIB.parser, GUARD],
  ])("without %s, %s is blocked and not blamed", async (file, dependent) => {
    const app = generated();
    app.remove(file);
    const found = await look(app);
    expect(found.faults).toEqual({ [file]: "missing" });
    expect(found.file(dependent).blockedBy).toBe(file);
  });

  test("an extension of the user's that imports an entry point does not take the place of ours", async () => {
    const app = generated();
    const borrower = (name, from) =>
      extension(`pi.on("tool_call", ${name});`, `import { ${name} } from "../lib/${from}.ts";`);
    app.write(".pi/extensions/a-child.ts", borrower("runChild", "harness-team"));
    app.write(".pi/extensions/a-sorter.ts", borrower("activityOf", "harness-guard"));
    const found = await look(app);
    expect([found.faults, found.codes]).toEqual([{}, []]);
    expect(found.file(CHAIN).reason).toContain(`${DISPATCH} runs it`);
    expect(found.extensions.get(".pi/extensions/a-sorter.ts").role).toBeUndefined();
  });

  test("with no lock and no answers, the files that our runtime reads are held to its rules", async () => {
    const app = generated();
    for (const file of [".pi/harness.lock", ".pi/harness.yaml"]) app.remove(file);
    app.edit(RULES, "noDeletePaths:", "mine:");
    app.edit(CHAIN, "steps:", "stpes:");
    app.edit(VERIFIER, "model: strong", "model: opus");
    expect((await look(app)).faults).toEqual({
      [RULES]: "broken",
      [CHAIN]: "broken",
      [VERIFIER]: "broken",
    });
  });

  test("files in a folder that a module's manifest names are in use", async () => {
    const app = generated("version: 1\nmodules: [spec]\n");
    for (const folder of ["spec", "specs"]) app.write(`.pi/${folder}/login.md`, "Users log in.");
    const { faults } = await look(app);
    expect([faults[".pi/spec/login.md"], faults[".pi/specs/login.md"]]).toEqual([
      undefined,
      "unknown",
    ]);
  });

  test("another release's runtime is only told to be updated", async () => {
    const app = generated();
    const older: Record<string, string> = {};
    for (const file of Object.keys(app.tree(".pi/lib")))
      if (file.endsWith(".ts")) older[`.pi/lib/${file}`] = "export const older = 1;\n";
    const lock = [...parseLock(app.read(".pi/harness.lock"))].filter(([, { hashed }]) => !hashed);
    app.remove(".pi/lib");
    for (const [path, text] of Object.entries(older)) {
      app.write(path, text);
      lock.push([path, entryFor({ path, text, module: "lib", generated: true })]);
    }
    app.write(".pi/harness.lock", formatLock(new Map(lock)));
    app.edit(GUARD, "{ setSection }", "{ older as setSection }");
    const found = await look(app);
    expect(Object.keys(found.faults).sort()).toEqual(Object.keys(older).sort());
    for (const file of Object.keys(older)) expect(found.file(file).next).toContain("update");
  });

  test("a chain waits for a persona that is broken or lost", async () => {
    const app = generated();
    app.edit(CHAIN, /agent: \S+/, "agent: verifier");
    app.edit(VERIFIER, "tools:", "tool:");
    expect((await look(app)).file(CHAIN)).toMatchObject({ status: "built", blockedBy: VERIFIER });
    app.remove(VERIFIER);
    expect((await look(app)).file(CHAIN)).toMatchObject({ status: "built", blockedBy: VERIFIER });
  });

  test("a persona may name the project's own tools, those of MCP servers, and any if a package may have it", async () => {
    const app = generated();
    app.edit(VERIFIER, "grep,", "Grep, stash_view, resync_feed, tilldone, mcp__docs__search,");
    expect((await look(app)).faults).toEqual({});
    app.edit(VERIFIER, "Grep,", "web_search,");
    app.edit(".pi/settings.json", "{", '{ "packages": ["npm:web"],');
    expect((await look(app)).faults).toEqual({});
  });

  test("CRLF and a BOM are not edits, and a TODO comment in every extension is only an edit", async () => {
    const app = generated();
    const files = Object.entries(app.tree()).filter(([file]) => /^(\.pi\/|PLAN)/.test(file));
    for (const [file, text] of files) app.write(file, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    expect(
      (await look(app)).findings.filter(({ edited, status }) => edited || status !== "built"),
    ).toEqual([]);
    const note = "// TODO: caching is not implemented yet; sketch it out first.\n";
    for (const [file, text] of files)
      if (file.startsWith(".pi/extensions/")) app.write(file, note + text);
    const found = await look(app);
    expect(found.faults).toEqual({});
    expect(found.codes).toEqual([]);
    expect(found.file(GATE).edited).toBe(true);
  });
});

describe("in a hand-written harness", () => {
  const SKETCHES = { [GATE]: "design", [CHAIN]: "design" };

  test("the gate with no list and the chain with no driver are design, and the other 16 are built", async () => {
    const found = await look(handwritten());
    expect(found.listed).toEqual(STASH_FILES);
    expect(found.faults).toEqual(SKETCHES);
    // Its dispatch passes a persona in a way that hides the conventions.
    expect(found.codes).toEqual(["child-start"]);
    expect(found.file(GATE)).toMatchObject({
      line: 6,
      module: "yours",
      reason: expect.stringContaining("tasks"),
    });
    expect(found.extensions.get(GUARD).role).toEqual({ name: "guard", file: RULES });
    expect(found.extensions.get(INJECTOR).role).toEqual({ name: "injector", file: "PLAN.md" });
  });

  test.each([
    ["a misspelt rule key", RULES, "noDeletePaths", "noDeletePath", "broken"],
    ["a misspelt tool", VERIFIER, "grep", "gerp", "broken"],
    ["a misspelt event", GUARD, "tool_call", "tool_calls", "broken"],
    ["emptied rules", RULES, ALL, "# nothing\n", "design"],
  ])("%s is the fault of its file alone", async (_name, file, from, to, status) => {
    const app = handwritten();
    app.edit(file, from, to);
    expect((await look(app)).faults).toEqual({ ...SKETCHES, [file]: status });
  });

  test.each([
    [RULES, GUARD],
    ["PLAN.md", INJECTOR],
  ])("%s is missing when %s needs it", async (file, dependent) => {
    const app = handwritten();
    app.remove(file);
    const found = await look(app);
    expect(found.faults).toEqual({ ...SKETCHES, [file]: "missing" });
    expect(found.file(dependent).blockedBy).toBe(file);
  });

  test("rules need to be valid YAML only if the guard parses them as YAML", async () => {
    const app = handwritten();
    app.edit(RULES, "- .env", "- *.pem");
    expect((await look(app)).faults).toEqual(SKETCHES);
    app.write(".pi/node_modules/yaml/index.js", "");
    app.edit(GUARD, "type Lists", "import 'yaml'\ntype Lists");
    expect((await look(app)).faults).toEqual({ ...SKETCHES, [RULES]: "broken" });
  });

  test("a chain is built once an extension follows its steps and its agents exist", async () => {
    const driver = `pi.registerCommand("resync", { handler: () => load("${CHAIN}").steps.forEach(pi.sendUserMessage) });`;
    const app = handwritten({
      ".pi/extensions/chain.ts": extension(
        driver,
        "const load = (file) => require('fs').readFileSync(file);",
      ),
    });
    expect((await look(app)).file(CHAIN)).toMatchObject({ status: "broken", line: 4 });
    app.write(".pi/agents/scout.md", "Look around.");
    expect((await look(app)).file(CHAIN).status).toBe("built");
  });
});

describe("code is judged by what it does", () => {
  test.each(Object.keys(CASES))("these are %s", async (status) => {
    const { findings } = await look(project(Object.fromEntries(files(status))));
    expect(findings.filter((finding) => finding.status !== status)).toEqual([]);
    expect(findings).toHaveLength(files(status).length);
  });

  test("of Pi's example extensions only one is faulted, whose /quit Pi has taken since", async () => {
    const app = project();
    fs.cpSync(
      inPackage("node_modules/@earendil-works/pi-coding-agent/examples/extensions"),
      app.at(".pi/extensions"),
      {
        recursive: true,
      },
    );
    const { findings } = await look(app);
    expect(findings.length).toBeGreaterThan(50);
    expect(
      findings.filter(({ status, code }) => status !== "built" && code !== "not-installed"),
    ).toMatchObject([{ path: ".pi/extensions/shutdown-command.ts", code: "hidden-command" }]);
  });
});
