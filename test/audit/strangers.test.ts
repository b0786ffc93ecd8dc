// Harnesses as other people lay them out. Audit must find fault only on evidence.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { project } from "../support/project.ts";
import { extension, GREETER, generated, look, repository, skill } from "../support/survey.ts";

const RULES = ".pi/damage-control-rules.yaml";
const GUARD = extension(
  `pi.on("tool_call", ({ input }) => readFileSync("${RULES}", "utf8").includes(input.path) ? { block: true } : undefined);`,
  'import { readFileSync } from "node:fs";',
);
const GUARDED = { [RULES]: "zeroAccessPaths: [.env, '*.pem', id_rsa, config/master.key]\n" };
const starting = (code, head) =>
  extension(`pi.on("session_start", async () => { ${code} });`, head);
const seen = async (files) => look(await repository(files));

describe("a guard that a script passes to Pi is found", () => {
  test.each([
    [
      "a variable of a Makefile",
      "Makefile",
      "FLAGS = -ne -e modes/guard.ts\nrun:\n\tpi $(FLAGS)\n",
    ],
    ["a quoted variable", "justfile", 'flags := "-e modes/guard.ts"\nrun:\n    pi {{flags}}\n'],
    [
      "a script in any folder",
      "ops/local/up.sh",
      'G="$ROOT/modes/guard.ts"\nexec pi --extension "$G"\n',
    ],
    [
      "a path that is built",
      "tools/go.mjs",
      "spawn('pi', names.flatMap((n) => ['-e', `modes/${n}.ts`]));\n",
    ],
    ["Python", "run.py", 'subprocess.run(["pi", "-e", "modes/guard.ts"])\n'],
    ["a local package", ".pi/settings.json", '{ "packages": ["../modes/guard.ts"] }'],
  ])("through %s", async (_how, script, text) => {
    const found = await seen({
      ...GUARDED,
      "modes/guard.ts": GUARD,
      "modes/helper.ts": "export const a = 1;",
      [script]: text,
    });
    expect([found.faults, found.codes]).toEqual([{}, []]);
    expect(found.extensions.get("modes/guard.ts").role).toEqual({ name: "guard", file: RULES });
    expect(found.listed).not.toContain("modes/helper.ts");
  });

  test("in a very large repository, through a shell script at any depth but not through all source", async () => {
    const app = await repository({
      "modes/guard.ts": GUARD,
      "modes/greet.ts": GREETER,
      "ops/local/up.sh": "pi -e modes/guard.ts",
      "src/deep/run.py": 'subprocess.run(["pi", "-e", "modes/greet.ts"])',
      empty: "",
    });
    const extensions = async () => [...(await look(app)).extensions.keys()].sort();
    expect(await extensions()).toEqual(["modes/greet.ts", "modes/guard.ts"]);

    const blob = await app.git("hash-object", "-w", "empty");
    const entries = Array.from({ length: 10_001 }, (_, n) => `100644 ${blob}\tsrc/many/${n}.py\n`);
    execFileSync("git", ["update-index", "--index-info"], {
      cwd: app.root,
      env: app.env,
      input: entries.join(""),
    });
    expect(await extensions()).toEqual(["modes/guard.ts"]);
  });

  test("and no other script that a launcher names is taken for an extension", async () => {
    const scripts = {
      start: "pi -e modes/guard.ts",
      test: "node --test checks/*.mjs && next web.config.ts",
    };
    const found = await seen({
      ...GUARDED,
      "modes/guard.ts": GUARD,
      "package.json": JSON.stringify({ scripts }),
      "web.config.ts": "// For the pi web view.\nexport default { strict: true };",
      "checks/load.mjs": 'write("a.ts", "export default (pi) => {}");',
    });
    expect(found.listed).toEqual([RULES, "modes/guard.ts"]);
  });
});

describe("that nothing reads a file", () => {
  const CHAIN = ".pi/agents/ship-chain.yaml";
  const FILES = {
    ...GUARDED,
    [CHAIN]: "ship:\n  steps:\n    - { agent: worker, prompt: Go }\n",
    ".pi/hooks/greet.ts": GREETER,
    ".pi/models.json": "{}",
    ".pi/prompts/parts/tone.md": "Be kind.",
  };
  const statuses = async (more) => Object.values((await seen({ ...FILES, ...more })).faults);

  test("is said when only a README names it", async () => {
    const README = Object.keys(FILES).join("\n");
    expect(await statuses({ "README.md": README })).toEqual([
      "design",
      "design",
      "stray",
      "stray",
      "stray",
    ]);
  });

  test("is not said when code or an instruction names it", async () => {
    const more = {
      "app/policy.py":
        'load("damage-control-rules.yaml"); run("ship-chain.yaml"); scan(".pi/hooks")',
      "run.sh": "export PI_CODING_AGENT_DIR=$PWD/.pi\n",
      "AGENTS.md": "Follow .pi/prompts/parts/tone.md.",
    };
    expect(await statuses(more)).toEqual(Array(5).fill("unknown"));
  });

  test("comes with no advice to delete it, and a flag that Pi lacks proves nothing", async () => {
    const found = await seen({
      ".pi/crew.yaml": "a: b",
      ".pi/acp.json": "{}",
      justfile: "go:\n  pi --crew .pi/crew.yaml\n",
    });
    expect(found.faults).toEqual({ ".pi/crew.yaml": "unknown", ".pi/acp.json": "unknown" });
    expect(JSON.stringify(found.findings)).not.toMatch(/delete|remove/i);
  });
});

test("a project with .pi/agent is audited, and told that the folder is not", async () => {
  const app = await repository({
    ".pi/agent/settings.json": "{}",
    ".pi/extensions/greet.ts": GREETER,
  });
  const report = await audit(app, "--static");
  expect([report.summary.built, report.codes]).toEqual([1, ["untrusted", "agent-folder"]]);
  app.remove(".pi/extensions");
  expect((await audit(app, "--static")).codes).toEqual(["agent-folder"]);
});

test("a missing install is one finding, and all that wait for it name it", async () => {
  const found = await seen({
    ...GUARDED,
    ".pi/package.json": '{ "dependencies": { "ms": "2" } }',
    ".pi/pnpm-lock.yaml": "",
    "package.json": '{ "workspaces": ["parts/*"] }',
    "parts/core/package.json": '{ "name": "@app/core" }',
    "package-lock.json": '{ "packages": { "node_modules/yaml": {} } }',
    ".pi/extensions/guard.ts": `import "ms";\n${GUARD}`,
    ".pi/extensions/timer.ts": starting("wait();", 'import { wait } from "../lib/wait.ts";'),
    ".pi/lib/wait.ts": 'export { default as wait } from "ms";',
    ".pi/extensions/config.ts": starting(
      "parse();",
      'import { parse } from "yaml";\nimport "@app/core";',
    ),
  });
  expect(found.faults).toEqual({ ".pi/node_modules": "missing", node_modules: "missing" });
  expect(found.file(".pi/node_modules")).toMatchObject({
    code: "not-installed",
    next: "Run pnpm install in .pi.",
  });
  for (const file of [RULES, ".pi/extensions/guard.ts", ".pi/extensions/timer.ts"])
    expect(found.file(file).blockedBy).toBe(".pi/node_modules");
});

test.each([
  ["built", 'await import("extra").then((one) => one.go()).catch(() => null);'],
  ["built", 'await import("extra").then((one) => one.go(), () => null);'],
  ["built", 'await Promise.allSettled([import("extra")]);'],
  ["built", "/* \0 */ pi.getActiveTools();"],
  ["unknown", 'const load = () => import("extra"); try { await load(); } catch {}'],
  ["broken", 'await import("extra");'],
  ["broken", 'try { await import("extra"); } finally {}'],
])("it is %s: %j", async (status, code) => {
  const { findings } = await look(project({ ".pi/extensions/a.ts": starting(code) }));
  expect(findings.map((finding) => finding.status)).toEqual([status]);
});

test("files that give only types are in use, and one that is gone stops nothing", async () => {
  const head =
    'import type { A } from "./parts/a.ts";\nimport { C } from "./parts/c.ts";\nexport type { D } from "./gone.ts";';
  const found = await seen({
    ".pi/extensions/main.ts": starting("pi.sendMessage(1 as A | C);", head),
    ".pi/extensions/parts/a.ts": 'export type { B as A } from "./b.ts";',
    ".pi/extensions/parts/b.ts": "export type B = 1;",
    ".pi/extensions/parts/c.ts": "export interface C {}",
  });
  expect([found.listed, found.faults]).toEqual([[".pi/extensions/main.ts"], {}]);
});

test("every dead event of an extension is named", async () => {
  const code = ["session_branch", "turn_ned", "turn_end"]
    .map((name) => `pi.on("${name}", go);`)
    .join("\n");
  const found = await seen({ ".pi/extensions/a.ts": extension(code, "const go = () => 1;") });
  expect(found.file(".pi/extensions/a.ts")).toMatchObject({
    reason: expect.stringContaining("session_branch or turn_ned, so"),
    next: "Use session_start, and turn_end.",
  });
});

test("git loses no file that it tracks, and none behind a link, but does lose one beside them", async () => {
  const app = await repository({
    ".gitignore": "*.json\n",
    ".pi/.gitignore": "npm/\n",
    ".pi/settings.json": "{}",
    "kit/npm/SKILL.md": skill("npm"),
  });
  fs.symlinkSync("../kit", app.at(".pi/skills"));
  await app.git("add", "-f", ".pi/settings.json");
  expect((await look(app)).codes).toEqual([]);
  app.write(".gitignore", "*.json\n/kit\n");
  expect((await look(app)).said("git-ignored")).toContain("keeps kit/npm/SKILL.md out");
});

test.each([
  [{ skills: ["~/.claude/skills", "../../beside", "../node_modules/kit"] }, []],
  [{ skills: ["../kit", "tidy*"] }, []],
  [{ skills: ["../kit/*"] }, ["dead-path"]],
  [{ extensions: ["greet.ts", ".pi/extensions"] }, []],
  [{ skills: ["kit"] }, ["dead-path"]],
  [{ handler: "x" }, ["dead-setting"]],
  [{ subagents: {}, packages: ["npm:subagents"] }, []],
  [{ enableInstallTelemetry: true, packages: ["npm:subagents"] }, ["dead-setting"]],
  [{ deploy: {} }, []],
])("the settings %j give the warnings %j", async (settings, codes) => {
  const found = await seen({
    ".pi/settings.json": JSON.stringify(settings),
    ".pi/extensions/greet.ts": GREETER,
    "kit/tidy/SKILL.md": skill("tidy"),
    "deploy.js": 'const { host } = read(".pi/settings.json").deploy;',
  });
  expect(found.codes).toEqual(codes);
});

describe("with an extension that starts children", () => {
  const team = (args, body = "") => ({
    ...GUARDED,
    ".pi/extensions/guard.ts": GUARD,
    ".pi/node_modules/kit/index.js": "",
    ".pi/agents/scout.md":
      "---\ndescription: Use when: lost\ntools: read, glob\n---\nLook around.\n",
    ".pi/extensions/team.ts": extension(
      `const parseFrontmatter = (text) => text; ${body}
      pi.registerCommand("team", { handler: (tools) => kit(parseFrontmatter(".pi/agents"), spawn("pi", ["--tools", tools, ${args}])) });`,
      'import { spawn } from "node:child_process";\nimport kit from "kit";',
    ),
  });

  test.each([
    ["broken", '"-p"', ""],
    ["built", '"-p"', "kit(pi);"],
    ["built", '"-e", process.argv[2]', ""],
  ])("a persona that lists an unknown tool is %s, given %s %s", async (status, args, body) => {
    expect((await seen(team(args, body))).file(".pi/agents/scout.md").status).toBe(status);
  });

  test.each([
    [true, '"-ne"', 'process.argv.includes("-e"); ["-e", "--extension"].includes(1);'],
    [true, '"-ne", "-e", "other.ts"', ""],
    [false, '"-ne", "-e", ".pi/extensions/guard.ts"', ""],
    [false, '"-ne", "-e", process.argv[2]', ""],
    [false, '"-p"', 'process.argv.includes("--no-extensions"); process.argv.includes("pi");'],
  ])("they are unguarded: %s, given %s %s", async (isWarned, args, body) => {
    expect((await seen(team(args, body))).codes.includes("unguarded-children")).toBe(isWarned);
  });
});

test("the token cost counts the context files that Pi takes, the user's own, and a file too large to read", async () => {
  const app = await repository({
    "AGENTS.md": "Keep functions short.",
    "CLAUDE.md": "Pi passes over this one, since AGENTS.md is there.",
    "../CLAUDE.md": "From the folder above.",
    ".pi/APPEND_SYSTEM.md": "word ".repeat(1_000_000),
  });
  app.write(`${app.agent}/AGENTS.md`, "Mine.");
  app.write(`${app.agent}/APPEND_SYSTEM.md`, "With no guard, the project's hides this.");
  app.write(`${app.agent}/skills/own/SKILL.md`, skill("own"));
  const { rent } = await audit(app, "--static");
  expect(rent[0]).toEqual({
    path: ".pi/APPEND_SYSTEM.md",
    words: expect.closeTo(1_000_000, -3),
    tokens: 1_250_000,
  });
  expect(
    rent
      .slice(1)
      .map(({ path }) => path)
      .sort(),
  ).toEqual([
    "../CLAUDE.md",
    "AGENTS.md",
    "~/.pi/agent/AGENTS.md",
    "~/.pi/agent/skills/own/SKILL.md",
  ]);

  app.write(`${app.agent}/extensions/personal-guard.ts`, "export default () => {};");
  const paths = (await audit(app, "--static")).rent.map(({ path }) => path);
  expect(paths).toContain("~/.pi/agent/APPEND_SYSTEM.md");
});

test.each([
  ["no-command", "design", "tools: [read, run_check]"],
  ["no-model", "design", "model: local"],
  ["same-name", "broken", "name: Verifier"],
])("a persona of our team with the fault %s is %s", async (code, status, line) => {
  const app = generated(
    "version: 1\nmodules: [verifier]\ncommands: { test: make test }\nleads: []\n",
  );
  app.write(".pi/agents/mine.md", `---\n${line}\n---\nCheck the work.\n`);
  const found = await look(app);
  expect(found.faults).toEqual({ ".pi/agents/mine.md": status });
  expect(found.file(".pi/agents/mine.md")).toMatchObject({ code, line: 2 });
});

test.each([
  [
    "a workspace is one install, at its root",
    {
      "package.json": '{ "workspaces": [".pi/extensions/*"] }',
      ".pi/extensions/one/package.json": '{ "dependencies": { "ms": "2" } }',
      ".pi/extensions/one/index.ts": `import "ms";${GREETER}`,
    },
    { node_modules: "missing" },
  ],
  [
    "a kept copy of the project is not its harness",
    {
      "old/justfile": "go:\n  pi -e .pi/modes/a.ts\n",
      "old/.pi/modes/a.ts": `import "ms";${GREETER}`,
    },
    {},
  ],
  [
    "to read PI_CODING_AGENT_DIR is not to set it",
    {
      ".pi/AGENTS.md": "Be brief.",
      "where.js": 'process.env.PI_CODING_AGENT_DIR ?? join(home, ".pi");',
    },
    { ".pi/AGENTS.md": "stray" },
  ],
  [
    "Pi installs the packages of its settings",
    { ".pi/extensions/a.ts": `import "../npm/node_modules/kit/a.ts";${GREETER}` },
    {},
  ],
  [
    "a script that a skill names is in use",
    { ".pi/scripts/go.sh": "", ".pi/skills/go/SKILL.md": skill("go", "Run `.pi/scripts/go.sh`.") },
    {},
  ],
  [
    "an old comment does not make finished code a design",
    {
      ".pi/extensions/a.ts": extension(
        'pi.on("input", go); pi.on("turn_end", go);',
        "// This is a skeleton.\nconst go = () => console.log();",
      ),
    },
    {},
  ],
])("%s", async (_what, files, faults) => {
  expect((await seen(files)).faults).toEqual(faults);
});
