import path from "node:path";
import { expect, test } from "vitest";
import { findSecrets } from "../../src/guard/masks/secrets.ts";
import { handwritten as example, extension, generated, look } from "../support/survey.ts";

const RULES = ".pi/damage-control-rules.yaml";
const NOISE = "q7Lm2Zp9Xc4Vb8Nk1Jh5Gf3Ds6Aw0ErTyU2i";
const TOKEN = `ghp_${NOISE}`;

/** The example, mended so that it has no warning of its own. */
function handwritten(files) {
  const app = example(files);
  const flag = "'--append-system-prompt', ";
  app.edit(".pi/extensions/dispatch.ts", flag, `${flag}'.pi/APPEND_SYSTEM.md', ${flag}`);
  return app;
}

test("the nearest decision in trust.json settles trust, and with none the user's default does", async () => {
  const app = handwritten();
  const trusted = async (decisions) => {
    app.write(path.join(app.agent, "trust.json"), JSON.stringify(decisions));
    const found = await look(app);
    expect(found.said("untrusted") === "").toBe(found.trusted);
    return found.trusted;
  };
  const parent = path.dirname(app.root);
  expect(await trusted({})).toBe(false);
  expect(await trusted({ [parent]: true, [app.root]: null })).toBe(true);
  expect(await trusted({ [parent]: true, [app.root]: false })).toBe(false);
  app.write(path.join(app.agent, "settings.json"), '{ "defaultProjectTrust": "always" }');
  expect(await trusted({})).toBe(true);
  expect(await trusted({ [parent]: false })).toBe(false);
});

test("a tool or a command that a global extension also has is named", async () => {
  const app = generated();
  const code =
    'pi.registerTool({ name: "resync_feed" }); pi.registerCommand("chain", {}); pi.registerCommand("own", {});';
  app.write(path.join(app.agent, "extensions/mine.ts"), extension(code));
  const found = await look(app);
  expect(found.codes).toEqual(["tool-clash", "command-clash"]);
  expect(found.said("tool-clash")).toMatch(/mine\.ts.*resync_feed/);
});

test("children that start without the guard are warned of, unless it is passed to them", async () => {
  const app = handwritten();
  app.edit(".pi/extensions/dispatch.ts", "'--approve'", "'--no-extensions'");
  expect((await look(app)).said("unguarded-children")).toMatch(/dispatch\.ts.*--no-extensions/);
  app.edit(".pi/extensions/dispatch.ts", "'-p'", "'-p', '-e', '.pi/extensions/damage-control.ts'");
  expect((await look(app)).codes).toEqual([]);
  const ours = generated();
  ours.remove(".pi/extensions/damage-control.ts");
  expect((await look(ours)).codes).toEqual(["unguarded-children"]);
});

test("guarded paths that match nothing share one warning, which in a large project has only the sure ones", async () => {
  const app = handwritten({ "src/deep/keys.pem": "" });
  app.edit(
    RULES,
    "- stash.db",
    '- stahs.db\n  - data/feeds.db\n  - "*.pem"\n  - /etc/nothing\n  - ~/.nothing',
  );
  const found = await look(app);
  expect(found.codes).toEqual(["guards-nothing"]);
  expect(found.said("guards-nothing")).toContain(": stahs.db, data/feeds.db.");
  for (let index = 0; index < 2000; index++) app.write(`src/${index}.py`, "");
  expect((await look(app)).said("guards-nothing")).toContain(": data/feeds.db.");
});

test("a harness that git ignores is warned of, and git's config runs nothing", async () => {
  const app = handwritten({ ".gitignore": ".pi/npm/\n" });
  await app.git("init");
  await app.git("config", "core.fsmonitor", "touch ran");
  expect((await look(app)).codes).toEqual([]);
  app.write(".gitignore", ".pi/\r\n");
  expect((await look(app)).said("git-ignored")).toContain(".gitignore keeps .pi/ out of git");
  app.write(".gitignore", "");
  app.write(".git/info/exclude", "themes\n");
  expect((await look(app)).said("git-ignored")).toContain(".pi/themes/stash-dark.json");
  expect(app.exists("ran")).toBe(false);
});

test("a skill that an ignore file hides is stray and warned of", async () => {
  const found = await look(handwritten({ ".pi/skills/.ignore": "add-*\n" }));
  expect(found.said("skill-hidden")).toContain(".pi/skills/.ignore hides");
  expect(found.file(".pi/skills/add-feed-source/SKILL.md").status).toBe("stray");
});

test("a secret is reported by kind and line, and no message quotes it", async () => {
  const app = generated();
  app.write(".pi/mcp.json", `{\n"token": "${TOKEN}" }`);
  app.write(".pi/extensions/leak.ts", extension(`pi.registerFlag(${TOKEN});`));
  app.write(".pi/probes/leak.yaml", `password: ${NOISE}\nagain: *${NOISE}`);
  app.write("PLAN.md", `TODO(harness): ${TOKEN} is to be revoked`);
  app.edit(RULES, "'\\bDROP", `'(${TOKEN}|\\bDROP`);
  app.edit(".pi/settings.json", "{", `{ "${TOKEN}": 1,`);
  const found = await look(app);
  expect(found.said("secret")).toContain(".pi/mcp.json:2 seems to hold a GitHub token");
  expect(found.codes.filter((code) => code === "secret")).toHaveLength(6);
  expect(JSON.stringify([found.findings, found.warnings])).not.toContain(NOISE.slice(4, 16));
});

test("a test's made-up secret, and a pattern that looks for secrets, are not warned of", async () => {
  const files = {
    ".pi/extensions/mask/index.ts": extension('pi.on("input", console.log);'),
    ".pi/extensions/mask/mask.test.ts": `mask("${TOKEN}");`,
    ".pi/prompts/scan.md": "Search for `postgres://[^:]+:[^@]+@`.",
  };
  expect((await look(handwritten(files))).codes).toEqual([]);
});

test("a secret in a file that git ignores is not warned of", async () => {
  const found = await look(
    handwritten({ ".pi/mcp.json": `{ "token": "${TOKEN}" }`, ".pi/.gitignore": "mcp.json" }),
  );
  expect(found.codes).toEqual([]);
});

test("secrets are told from the names and stand-ins that people write in their place", () => {
  const secrets = [
    `sk-ant-${NOISE}`,
    `sk-proj-${NOISE}`,
    `API_KEY=${NOISE}`,
    `Bearer ${NOISE}`,
    `postgres://app:${NOISE}@db/app`,
  ];
  expect(findSecrets(secrets.join("\n")).map(({ line }) => line)).toEqual([1, 2, 3, 4, 5]);
  const harmless = [
    '"apiKey": "$OPENAI_API_KEY"',
    "token = process.env.GITHUB_TOKEN",
    "const token = decodeBase64UrlSegment(text)",
    "sk-ant-your-key-goes-here-please",
    "postgres://user:password@localhost/db",
    "task-list-with-a-very-long-name-2",
  ];
  expect(findSecrets(harmless.join("\n"))).toEqual([]);
});

test("settings that do nothing are each named, and those that an extension reads are not", async () => {
  const settings = {
    defaultModle: "big",
    compaction: { enable: true },
    httpProxy: "",
    theme: "stash-drak",
    skills: ["../skills"],
    pager: true,
  };
  const found = await look(
    handwritten({
      ".pi/settings.json": JSON.stringify(settings, null, 1),
      ".pi/extensions/pager.ts": extension(
        'pi.on("input", () => console.log(pi.getSettings().pager));',
      ),
    }),
  );
  expect(found.said("dead-setting").split("\n")).toEqual([
    expect.stringMatching(/:2 defaultModle.*Did you mean defaultModel/),
    expect.stringMatching(/:4 compaction.enable.*Did you mean enabled/),
    expect.stringContaining("httpProxy does nothing in a project"),
    expect.stringContaining("stash-drak"),
  ]);
  expect(found.said("dead-path")).toContain("names skills, which is not there");
});

test("an open conflict and a cut-off run are warned of, and their files are not listed", async () => {
  const app = generated();
  app.edit(
    ".pi/harness.lock",
    "    module: conventions\n",
    "    module: conventions\n    conflict: newer\n",
  );
  expect((await look(app)).said("conflict")).toContain("in another checkout");
  app.write(".pi/APPEND_SYSTEM.md.conflict", "<<<<<<< yours");
  app.write(".pi/.writing/journal.json", "{}");
  const found = await look(app);
  expect(found.codes).toEqual(["conflict", "unfinished-run"]);
  expect(found.listed).toHaveLength(18);
});
