import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { UserError } from "../../src/shared/errors.ts";
import { audit, FILE } from "../support/audit.ts";
import { LIB } from "../support/bundles.ts";
import { project } from "../support/project.ts";
import { STASH_FILES } from "../support/stash.ts";
import {
  extension,
  generated,
  handwritten,
  look,
  move,
  writeManyNotes,
} from "../support/survey.ts";

const WORKING = extension(
  'pi.registerCommand("hi", { handler: (_, ctx) => ctx.ui.notify("hi") });',
);
const SKILL = "---\nname: deploy\ndescription: Ship it\n---\nRun make deploy.\n";

test("the stash harness is 18 built files, each with its module, and only trust is warned of", async () => {
  const app = generated();
  app.write("AGENTS.md", "Be brief.");
  const before = app.tree("..");
  const found = await look(app);
  expect(found.listed).toEqual(STASH_FILES);
  expect(found.faults).toEqual({});
  expect(found.warnings.map(({ code }) => code)).toEqual(["untrusted"]);
  expect(found.file("PLAN.md")).toMatchObject({
    module: "plan",
    kind: "plan",
    evidence: "read",
    edited: false,
  });
  expect([...found.tokenCost.keys()]).toEqual(
    expect.arrayContaining([".pi/APPEND_SYSTEM.md", "PLAN.md"]),
  );
  expect(found.extensions.get(".pi/extensions/damage-control.ts")).toMatchObject({
    selfContained: true,
    imports: expect.arrayContaining([".pi/lib/harness-guard.ts", LIB.parser]),
    role: { name: "guard", file: ".pi/damage-control-rules.yaml" },
  });
  expect(app.tree("..")).toEqual(before);
});

test("with no answers given nothing is a design, but a lead that is only named is, with a line and a next step", async () => {
  const found = await look(generated("version: 1\nname: app\nleads: [{ name: api }]\n"));
  const lead = ".pi/agents/expertise/api-lead.md";
  expect(found.faults).toEqual({ [lead]: "design" });
  expect(found.file(lead)).toMatchObject({ line: 7, next: expect.stringMatching(/^Write what/) });
  expect(found.file(".pi/settings.json").status).toBe("built");
  expect(found.tokenCost.has("PLAN.md")).toBe(false);
});

test("what the guard's extension sends with every request counts in the cost, and a copy does not", async () => {
  const app = generated();
  app.write("AGENTS.md", "Use tabs.\n");
  app.write("CLAUDE.md", "Use tabs.\n");
  expect((await look(app)).tokenCost.has("CLAUDE.md")).toBe(false);
  app.write("CLAUDE.md", "Ask before you add a dependency.\n");
  expect((await look(app)).tokenCost.get("CLAUDE.md")).toMatchObject({ words: 6 });
});

test("without the lock, modules come from the answers; without either, the files are yours and still built", async () => {
  const app = generated();
  app.remove(".pi/harness.lock");
  expect((await look(app)).file(".pi/extensions/tilldone.ts").module).toBe("tasks");
  app.remove(".pi/harness.yaml");
  const found = await look(app);
  expect(found.listed).toEqual(STASH_FILES);
  expect(found.faults).toEqual({});
  expect(found.codes).toEqual([]);
  expect(found.file(".pi/extensions/tilldone.ts").module).toBe("yours");
});

test("the manifests say of our untouched code what parsing it finds", async () => {
  const app = generated();
  const facts = async () =>
    [...(await look(app)).extensions].map(([file, { imports, role, tools, selfContained }]) => ({
      file,
      imports: imports.toSorted(),
      // These are data, which only the answers tell of.
      tools: file.endsWith("-tools.ts") ? [] : tools.toSorted(),
      role,
      selfContained,
    }));
  const declared = await facts();
  for (const file of [".pi/harness.yaml", ".pi/harness.lock"]) app.remove(file);
  expect(declared).toHaveLength(6);
  expect(declared).toEqual(await facts());
});

test("bad answers and a damaged lock are broken, and the rest is still judged", async () => {
  const app = generated();
  app.write(".pi/harness.yaml", "version: 1\ngaurd: {}\n");
  app.edit(".pi/harness.lock", "files:\n", "files:\n<<<<<<< ours\n");
  const found = await look(app);
  expect(found.faults).toEqual({ ".pi/harness.yaml": "broken", ".pi/harness.lock": "broken" });
  expect(found.file(".pi/harness.yaml")).toMatchObject({
    line: 2,
    reason: expect.stringContaining("guard"),
  });
  expect(found.listed).toHaveLength(20);
});

test.each([".pi/harness.yaml", ".pi/harness.lock"])(
  "%s of a newer format is refused",
  async (file) => {
    const app = generated();
    app.edit(file, /^version: \d/m, "version: 3");
    await expect(look(app)).rejects.toThrow(UserError);
  },
);

test.each([
  [".pi/extensions/damage-control.ts", ".pi/extension/damage-control.ts"],
  [".pi/extensions/dispatch.ts", ".pi/extensions/dispatch.ts.off"],
  [".pi/extensions/tilldone.ts", ".pi/extensions/gate/tilldone.ts"],
  [".pi/APPEND_SYSTEM.md", "APPEND_SYSTEM.md"],
  [".pi/APPEND_SYSTEM.md", ".pi/append_system.md"],
  [".pi/damage-control-rules.yaml", ".pi/damage-control-rules.yml"],
  [".pi/damage-control-rules.yaml", "damage-control-rules.yaml"],
  [".pi/skills/add-feed-source/SKILL.md", ".pi/skills/add-feed-source/skill.md"],
  [".pi/prompts/triage-fetch.md", ".pi/prompts/feeds/triage-fetch.md"],
  [".pi/themes/stash-dark.json", ".pi/stash-dark.json"],
  ["PLAN.md", ".pi/PLAN.md"],
])("%s moved to %s is missing there and stray here", async (from, to) => {
  const app = generated();
  move(app, from, to);
  expect((await look(app)).faults).toEqual({ [from]: "missing", [to]: "stray" });
});

test("a file is stray only on evidence, and unknown without", async () => {
  const strays = {
    "SYSTEM.md": "Be brief.",
    ".pi/AGENTS.md": "Be brief.",
    ".pi/models.json": "{}",
    ".pi/settings.yaml": "theme: dark",
    ".pi/Extensions/a.ts": WORKING,
    ".pi/extensions/b.mjs": WORKING,
    ".pi/skill/deploy/SKILL.md": SKILL,
    ".pi/prompts/review.txt": "Review it.",
  };
  const others = {
    ".pi/notes/idea.md": "An idea.",
    ".pi/agents/judge.agent.yaml": "role: judge",
    ".pi/verifier/prompts/a.md": "Go.",
  };
  const statuses = (files, status) =>
    Object.fromEntries(Object.keys(files).map((file) => [file, status]));
  const found = await look(project({ ...strays, ...others }));
  expect(found.faults).toEqual({ ...statuses(strays, "stray"), ...statuses(others, "unknown") });
  expect(found.findings.every(({ next }) => next)).toBe(true);
});

test("an index among the extensions hides those beside it that it does not import", async () => {
  const app = generated();
  app.write(
    ".pi/extensions/index.ts",
    extension("footer(pi);", 'import footer from "./statusline.ts";'),
  );
  const found = await look(app);
  expect(found.file(".pi/extensions/statusline.ts").status).toBe("built");
  expect(found.file(".pi/extensions/tilldone.ts")).toMatchObject({
    status: "stray",
    reason: expect.stringContaining("index.ts"),
  });
});

test("the habits of real harnesses are not faults", async () => {
  const app = project({
    justfile:
      "focus:\n    pi -e extensions/focus.ts \\\n      -e .pi/optional/replay.ts --append-system-prompt SYSTEM.md\n",
    "SYSTEM.md": "Be brief.",
    "extensions/focus.ts": extension("paint(pi);", 'import { paint } from "./colours.js";'),
    "extensions/colours.ts": "export const paint = (pi) => pi;",
    "tools/named.ts": WORKING,
    ".claude/commands/prime.md": "Read the README.",
    ".claude/skills/deploy/SKILL.md": SKILL,
    ".pi/optional/replay.ts": WORKING,
    ".pi/settings.json":
      '{ "prompts": ["../.claude/commands"], "extensions": ["../tools/named.ts"], "theme": "light" }',
    ".pi/package.json": '{ "dependencies": { "ms": "2" } }',
    ".pi/node_modules/ms/index.js": "",
    ".pi/extensions/shared.ts": "export const limit = 3;\nexport default function () {}\n",
    ".pi/extensions/timer/index.ts": extension(
      "pi.registerFlag(ms(unit), {});",
      'import ms from "ms";\nimport { unit } from "./unit";',
    ),
    ".pi/extensions/timer/unit.ts": "export const unit = 1;",
    ".pi/extensions/timer/notes.txt": "",
    ".pi/skills/pdf/SKILL.md": SKILL.replace("name: deploy", "name: pdf"),
    ".pi/skills/pdf/scripts/split.py": "",
    ".pi/skills/README.md": "Our skills.",
    ".pi/agents/web/browser.md": "---\nmodel: opus\ntools: Read, Glob, WebFetch\n---\nBrowse.",
    ".pi/npm/node_modules/x/index.js": "",
    ".pi/git/host/x/a.ts": "",
    ".pi/agent-sessions/1.json": "",
    ".pi/.gitignore": "npm/\n",
  });
  fs.symlinkSync("../../.claude/skills/deploy", app.at(".pi/skills/deploy"));
  const found = await look(app);
  expect(found.faults).toEqual({});
  expect(found.codes).toEqual([]);
  expect(found.listed).toEqual([
    ".claude/commands/prime.md",
    ".pi/agents/web/browser.md",
    ".pi/extensions/shared.ts",
    ".pi/extensions/timer/index.ts",
    ".pi/optional/replay.ts",
    ".pi/settings.json",
    ".pi/skills/deploy/SKILL.md",
    ".pi/skills/pdf/SKILL.md",
    "SYSTEM.md",
    "extensions/focus.ts",
    "tools/named.ts",
  ]);
  expect(found.extensions.get("extensions/focus.ts")).toMatchObject({
    loadedBy: "flag",
    selfContained: true,
  });
  expect(found.extensions.get("tools/named.ts").loadedBy).toBe("settings");
  expect(found.extensions.get(".pi/extensions/timer/index.ts").selfContained).toBe(false);
});

test("an extension that settings turn off is stray, and its rules wait for it", async () => {
  const found = await look(
    handwritten({ ".pi/settings.json": '{ "extensions": ["-extensions/damage-control.ts"] }' }),
  );
  expect(found.file(".pi/extensions/damage-control.ts").status).toBe("stray");
  expect(found.file(".pi/damage-control-rules.yaml").blockedBy).toBe(
    ".pi/extensions/damage-control.ts",
  );
});

test("data that an extension names, or in a folder that it names, is listed only when it does not parse", async () => {
  const found = await look(
    project({
      ".pi/extensions/spec.ts": extension('console.log(".pi/spec", ".pi/limits.json");'),
      ".pi/limits.json": "{}",
      ".pi/spec/login.md": "Users log in.",
      ".pi/spec/bad.yaml": "a: [",
    }),
  );
  expect(found.listed).toEqual([".pi/extensions/spec.ts", ".pi/spec/bad.yaml"]);
  expect(found.faults).toEqual({ ".pi/spec/bad.yaml": "broken" });
});

test("probes and the lock's files outside .pi/ are listed, and what audit.ignore names is not", async () => {
  const app = generated(
    "version: 1\nmodules: [conventions]\naudit: { ignore: [.pi/notes/**, SYSTEM.md] }\n",
  );
  app.edit(
    ".pi/harness.lock",
    "files:\n",
    'files:\n  .github/ci.yml: { module: ci, text: "on: push", kept: true }\n',
  );
  for (const file of [
    ".github/ci.yml",
    ".pi/probes/a.yaml",
    ".pi/notes/a.md",
    "SYSTEM.md",
    "PLAN.md",
  ])
    app.write(file, "on: push");
  const found = await look(app);
  expect(found.listed).toEqual([".github/ci.yml", ".pi/APPEND_SYSTEM.md", ".pi/probes/a.yaml"]);
  expect(found.file(".github/ci.yml")).toMatchObject({
    kind: "other",
    module: "ci",
    status: "built",
  });
  expect(found.file(".pi/probes/a.yaml").kind).toBe("probe");
});

test("loops, dead links, pipes, binary and huge files and 10,000 notes get a short report", async () => {
  const app = project({
    ".pi/prompts/image.md": Buffer.from([137, 0, 1]),
    ".pi/extensions/huge.ts": "",
    ".pi/skills/a/x": "",
  });
  fs.truncateSync(app.at(".pi/extensions/huge.ts"), 50 * 1024 * 1024);
  fs.symlinkSync("..", app.at(".pi/skills/a/up"));
  fs.symlinkSync("/", app.at(".pi/skills/top"));
  fs.symlinkSync(".", app.at(".pi/again"));
  fs.symlinkSync("self.md", app.at(".pi/prompts/self.md"));
  fs.symlinkSync("nowhere", app.at(".pi/skills/gone"));
  execFileSync(
    "mkfifo",
    [".pi/settings.json", ".pi/harness.lock", ".pi/prompts/.gitignore", "justfile"].map(app.at),
  );
  writeManyNotes(app);
  // Git waits on the pipes until it is stopped.
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  vi.spyOn(AbortSignal, "timeout").mockImplementation(() => timeout(200));
  expect((await look(app)).faults).toEqual({
    ".pi/extensions/huge.ts": "unknown",
    ".pi/harness.lock": "broken",
    ".pi/harness.yaml": "missing",
    ".pi/notes/": "unknown",
    ".pi/prompts/image.md": "broken",
    ".pi/prompts/self.md": "broken",
    ".pi/settings.json": "broken",
    ".pi/skills/a/x": "unknown",
    ".pi/skills/gone": "broken",
  });
});

test("an exception in audit.ignore hides nothing else, and conflict markers in prose are a fault", async () => {
  const app = project({
    "a.yaml": 'version: 1\naudit: { ignore: [".pi/notes/**", "!.pi/notes/keep.md"] }\n',
    ".pi/notes/a.md": "a",
    ".pi/notes/keep.md": "b",
  });
  await app.cli("--answers", "a.yaml", "--modules", "conventions");
  app.write(FILE.conventions, "<<<<<<< yours\n- a\n=======\n- b\n>>>>>>> template\n");
  expect((await audit(app, "--static")).faults).toEqual({
    [FILE.conventions]: "broken",
    ".pi/notes/keep.md": "unknown",
  });
});
