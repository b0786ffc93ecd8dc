import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { audit, deaden, FILE, processesIn } from "../support/audit.ts";
import { PI } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { stash } from "../support/stash.ts";
import { handwritten } from "../support/survey.ts";

const EXTENSIONS = [FILE.guard, FILE.tools, FILE.gate, FILE.injector, FILE.footer, FILE.dispatch];
const PROVED = [...EXTENSIONS, FILE.rules, FILE.plan, FILE.conventions, FILE.verifier, FILE.chain];

test("the stash harness is 18 built, and what can run has run, from a subfolder, with no --approve, and leaving no trace", async () => {
  const app = await stash();
  app.write(".pi/commands/README.md", "Pi would move this folder at its start.");
  app.write(`${app.agent}/auth.json`, "{}");
  const before = [app.tree(), app.tree(app.home)];
  const report = await audit(app, "stash");
  expect([app.tree(), app.tree(app.home)]).toEqual(before);
  expect([fs.readdirSync(app.env.TMPDIR), processesIn(app)]).toEqual([[], []]);
  expect(report.summary, report.reasons).toEqual({
    built: 18,
    design: 0,
    broken: 0,
    missing: 0,
    stray: 0,
    unknown: 0,
  });
  expect(report.withEvidence("ran")).toEqual(
    expect.arrayContaining([...PROVED, FILE.settings, FILE.prompt, FILE.skill]),
  );
  expect(report.file(FILE.theme).evidence).toBe("loaded");
  expect([report.mode, report.code, report.codes]).toEqual([
    "live",
    0,
    ["untrusted", "model-unknown", "unguarded"],
  ]);
  expect(report.rent.map((file) => file.path)).toEqual(
    expect.arrayContaining([FILE.conventions, FILE.plan, FILE.skill, FILE.gate]),
  );
  const tokens = report.rent.find((file) => file.path === FILE.conventions).tokens;
  expect(tokens).toBe(Math.ceil(app.read(FILE.conventions).trim().length / 4));
});

test("a --yes harness is all built, even in an empty project and under --strict", async () => {
  const app = project();
  await app.cli("--yes");
  const report = await audit(app);
  expect(report.faults, report.reasons).toEqual({});
  expect(report.withEvidence("ran")).toEqual(
    expect.arrayContaining([FILE.dispatch, FILE.injector, ".pi/agents/build-chain.yaml"]),
  );
  expect([report.code, (await audit(app, "--static", "--strict")).code]).toEqual([0, 0]);
});

test("a hand-written harness is 16 built and 2 design, and its guard and plan injector are probed", async () => {
  const report = await audit(handwritten(), "--approve");
  expect(report.faults, report.reasons).toEqual({ [FILE.gate]: "design", [FILE.chain]: "design" });
  expect(report.summary.built).toBe(16);
  expect(report.withEvidence("ran")).toEqual(
    expect.arrayContaining([FILE.guard, FILE.rules, FILE.injector, FILE.plan, FILE.conventions]),
  );
  // The gate with no list stops all work, so it has no part in the verdict on the guards.
  expect(report.file(FILE.gate).guard.hinders).toHaveLength(6);
  expect(report.guards.files).toEqual([FILE.guard]);
});

test("a hand-written guard that is dead is caught", async () => {
  const app = handwritten();
  deaden(app, FILE.guard, "tool_call");
  const report = await audit(app, "--approve", "--only", FILE.rules);
  expect(report.file(FILE.guard)).toMatchObject({
    status: "broken",
    reason: expect.stringContaining("was let through"),
  });
  expect(report.file(FILE.rules)).toMatchObject({ status: "built", blockedBy: FILE.guard });
});

const append = (text) => (app, file) => app.write(file, app.read(file) + text);

const EDITS = [
  [FILE.guard, append("// TODO: ask the team about force pushes\n")],
  [FILE.gate, (app, file) => app.edit(file, /\bstate\b/g, "current")],
  [
    FILE.gate,
    (app, file) => app.edit(file, 'DEFAULT_MODE: Mode = "on"', 'DEFAULT_MODE: Mode = "changes"'),
  ],
  [FILE.injector, (app, file) => app.edit(file, /^ +/gm, "\t")],
  [FILE.footer, (app, file) => app.edit(file, "WARNING_PERCENT = 70", "WARNING_PERCENT = 50")],
  [FILE.dispatch, (app, file) => app.edit(file, /^\/\/.*\n/gm, "")],
  [FILE.tools, (app, file) => app.edit(file, /"?undated"?:/, 'recent: "git log -3",\n$&')],
  [
    FILE.rules,
    (app, file) =>
      app.edit(
        file,
        "noDeletePaths:\n",
        '$&  - "backups/*.{sql,gz}"\n  - my notes/\n  - "!backups/old.sql"\n',
      ),
  ],
  [
    FILE.rules,
    (app, file) =>
      app.edit(
        file,
        "bashToolPatterns:\n",
        "$&  - { pattern: '^npm publish', reason: not here }\n",
      ),
  ],
  [FILE.rules, (app, file) => app.write(file, `---\n${app.read(file)}`)],
  [
    FILE.settings,
    (app, file) =>
      app.write(file, JSON.stringify({ ...JSON.parse(app.read(file)), quietStartup: true })),
  ],
  [FILE.theme, (app, file) => app.edit(file, /\n */g, "")],
  [FILE.conventions, append("- Leave no TODO comments behind.\n")],
  [FILE.plan, append("- [ ] TODO: one more step\n")],
  [FILE.prompt, append("\nLook at $1 first.\n")],
  [FILE.skill, append("\n<!-- reviewed -->\n")],
  [FILE.verifier, (app, file) => app.edit(file, /tools: \[(.*)\]/, "tools: $1")],
  [
    FILE.chain,
    (app, file) => app.edit(file, "- agent: verifier", "- approve: true\n      agent: verifier"),
  ],
  [FILE.storage, append("- Vacuum after a large import.\n")],
];

test("edits that an owner makes, saved with CRLF and a BOM, change no status and no evidence", async () => {
  const app = await stash();
  for (const [file, change] of EDITS) change(app, file);
  for (const file of Object.values(FILE))
    app.write(file, `\uFEFF${app.read(file).replaceAll("\n", "\r\n")}`);
  const report = await audit(app, "--approve");
  expect(report.faults, report.reasons).toEqual({});
  expect(report.withEvidence("ran")).toEqual(expect.arrayContaining(PROVED));
});

test("extensions that hang, exit or throw are each named, and the others still run", async () => {
  const app = project();
  await app.cli("--yes", "--modules", "tasks");
  const sign = app.at("../hanging");
  app.write(
    ".pi/extensions/exits.ts",
    'export default (pi) => { pi.on("tool_call", () => process.exit(3)); };',
  );
  app.write(
    ".pi/extensions/hangs.ts",
    `export default () => new Promise((done) => setTimeout(done, 1e9, require("node:fs").writeFileSync(${JSON.stringify(sign)}, "")));`,
  );
  app.write(
    ".pi/extensions/throws.ts",
    'export default (pi) => { pi.on("turn_start", () => JSON.parse("{")); };',
  );
  // The hour is up as soon as the extension hangs.
  const timers = vi.spyOn(globalThis, "setTimeout").mock;
  const watch = setInterval(() => {
    if (!app.exists(sign)) return;
    app.remove(sign);
    for (const [expire, delay] of timers.calls) if (delay === 3_600_000) expire();
  }, 10);
  const report = await audit(app, "--approve", "--timeout", "3600").finally(() =>
    clearInterval(watch),
  );
  expect(Object.keys(report.faults)).toEqual(
    ["exits", "hangs", "throws"].map((name) => `.pi/extensions/${name}.ts`),
  );
  expect(report.file(".pi/extensions/hangs.ts").reason).toContain("hung for 3600 seconds");
  expect(report.withEvidence("ran")).toEqual([FILE.gate]);
});

test("of two extensions with one tool name, the newcomer is named; those passed by -e may share one", async () => {
  const tool = (name) =>
    `export default (pi) => pi.registerTool({ name: "${name}", description: "x", parameters: { type: "object" }, execute: async () => ({ content: [] }) });`;
  const app = project({
    "ext/a.ts": tool("same"),
    "ext/b.ts": tool("same"),
    justfile: "a:\n  pi -e ext/a.ts\nb:\n  pi -e ext/b.ts\n",
  });
  await app.cli("--yes", "--modules", "tasks");
  app.write(".pi/extensions/mine.ts", tool("tilldone"));
  const report = await audit(app, "--approve");
  expect(report.faults, report.reasons).toEqual({ ".pi/extensions/mine.ts": "broken" });
  expect(report.withEvidence("loaded")).toEqual(expect.arrayContaining(["ext/a.ts", "ext/b.ts"]));
  expect(report.file(FILE.gate).evidence).toBe("ran");
});

test("it warns of a model that Pi does not choose, and not of one that the user's Pi has", async () => {
  const app = project({
    "a.yaml": "version: 1\nmodules: [routing]\nrouting: { strong: acme/big }\n",
  });
  app.write(
    `${app.agent}/models.json`,
    '{ "providers": { "acme": { "apiKey": "!exit 1", "models": [{ "id": "big" }] } } }',
  );
  await app.cli("--answers", "a.yaml");
  expect((await audit(app)).codes).toEqual(["untrusted"]);
  app.edit(
    FILE.settings,
    '"defaultModel": "big"',
    '"enabledModels": ["other/x"], "defaultModel": "big"',
  );
  const report = await audit(app);
  expect(report.codes).toEqual(["untrusted", "model-not-chosen"]);
  expect(report.file(FILE.settings).evidence).not.toBe("ran");
});

test.each([
  ["there is none", () => "/nonexistent/pi", "There is no Pi", 0],
  ["it crashes", (app) => app.at("crash"), "does not run", 1],
  ["it is too old to inspect", (app) => app.at("old"), "needs Pi 1.6.0 or newer", 1],
])(
  "when %s, the audit is static, says so first, claims to have run nothing, and fails if a Pi is there",
  async (_when, pi, words, exitCode) => {
    const app = project({
      crash: "#!/bin/sh\necho 'SyntaxError: too new' >&2; exit 1\n",
      old: "#!/bin/sh\necho 0.74.2\n",
    });
    for (const script of ["crash", "old"]) fs.chmodSync(app.at(script), 0o755);
    await app.cli("--yes", "--preset", "minimal");
    app.env.HARNESS_PI = pi(app);
    const report = await audit(app);
    expect([report.mode, report.pi, report.code, report.withEvidence("read").length]).toEqual([
      "static",
      null,
      exitCode,
      4,
    ]);
    expect((await app.cli("audit")).stdout.split("\n")[0]).toMatch(
      new RegExp(`^Static audit.*${words}`),
    );
  },
);

test("--pi comes before HARNESS_PI", async () => {
  const app = project({ [FILE.conventions]: "Be brief.\n" });
  app.env.HARNESS_PI = "/nonexistent/pi";
  expect((await audit(app, "--pi", PI, "--only", FILE.conventions)).mode).toBe("live");
});

test("what only the copy lacks, and tools that the project has turned off, are nobody's fault", async () => {
  const starting = (code) =>
    `import fs from "node:fs";\nexport default (pi) => { pi.on("session_start", () => ${code}); };`;
  const app = project({
    VERSION: "1",
    ".pi/extensions/file.ts": starting('fs.readFileSync("VERSION")'),
    ".pi/extensions/variable.ts": starting("process.env.TEAM_NAME.trim()"),
    ".pi/extensions/typo.ts": starting('fs.readFileSync("VERSOIN")'),
    [FILE.settings]: '{ "defaultTools": ["read"] }',
  });
  await app.cli("--yes", "--modules", "guard");
  app.write(FILE.rules, `${app.read(FILE.rules)}---\n`);
  app.env.TEAM_NAME = "core";
  const report = await audit(app, "--approve");
  expect(report.faults, report.reasons).toEqual({ ".pi/extensions/typo.ts": "broken" });
  expect(report.codes.filter((code) => code === "not-run")).toHaveLength(2);
  expect([
    report.file(".pi/extensions/file.ts").evidence,
    report.file(FILE.guard).evidence,
  ]).toEqual(["read", "ran"]);
  expect((await app.cli("guard", "touch a")).code).toBe(0);
});

test("a hand-written guard is held to the reads that it means to stop", async () => {
  const app = handwritten({ [FILE.rules]: "zeroAccessPaths:\n  - .env\n" });
  app.edit(FILE.guard, "if (hit)", "if (hit && ['bash', 'raed'].includes(call.toolName))");
  expect((await audit(app, "--approve", "--only", FILE.guard)).file(FILE.guard).reason).toContain(
    'read ".env" was let through',
  );
});
