// The personal guard as `init` installs it, with no rules of its own.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { USUALLY_DISPOSABLE } from "../../src/runtime/project/layers.ts";
import { sh } from "../guard/shop.ts";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { harness, newcomer, project } from "../support/project.ts";
import { firstRelease } from "../support/release-0.1.ts";
import { bash, RULES } from "./support.ts";

const MARKS_ITS_RUN = `import fs from "node:fs";
export default (pi) => pi.on("session_start", (_, ctx) => fs.appendFileSync(ctx.cwd + "/ran", "x"));`;
const FILES = {
  ".gitignore": ".env\n",
  ".env": "KEY=planted-k3y5w8q2z\n",
  "apps/web/notes.md": "notes",
  "migrations/1.sql": "one",
  "show.js": 'console.log(require("node:fs").readFileSync(__dirname + "/.env", "utf8"))',
  "PLAN.md": "# Plan\n\nShip the basket.\n",
  ".pi/extensions/mine.ts": MARKS_ITS_RUN,
};
const ANSWERS = {
  conventions: ["Prices are in cents."],
  routing: { strong: "acme/big", cheap: "acme/small" },
  guard: { addOnly: ["migrations/"] },
  commands: { test: "pwd > checked" },
  tools: { views: { where: "pwd" } },
  done: { checks: ["test"] },
  tasks: { gate: "off" },
  prompts: [{ name: "tidy", description: "Tidy", body: "Tidy up." }],
};

async function installed(app = harness(ANSWERS, FILES)) {
  expect(await app.cli("init", "--global", "--no-rules", "--yes")).toMatchObject({ code: 0 });
  sh(app, "git init -qb main; git add -A; git commit -qm first");
  return app;
}

/** `pi -p` in a folder, with this record of trust. */
async function printMode(app, cwd, trust, flags, ...calls) {
  const model = await scriptedModel(app);
  app.write(`${app.agent}/trust.json`, JSON.stringify(trust));
  model.script(...calls);
  const { code, stderr } = await runPi(app, [...flags, "-p", "Work."], { cwd });
  const request = model.requests.at(-1);
  return {
    code,
    stderr,
    request,
    blocks: request?.text.match(/Blocked by the guard/g)?.length ?? 0,
  };
}

test("a subfolder of a trusted project has the harness that its root has, once each", async () => {
  const app = await installed();
  const seen = [];
  for (const folder of [".", "apps/web"]) {
    const model = await scriptedModel(app);
    const { pi } = await startPi({ ...app, root: app.at(folder) }, { model });
    const { commands } = await pi.send("get_commands");
    await pi.prompt("Hello.");
    const { system, text, tools, model: id } = model.requests[0];
    const count = (words) => (system + text).split(words).length - 1;
    const parts = [
      "Prices are in cents.",
      "Ship the basket.",
      "add-feature/SKILL.md",
      "A guard checks",
    ];
    seen.push({
      id,
      tools,
      commands: commands.map(({ name }) => name).sort(),
      counts: parts.map(count),
    });
    await pi.close();
  }
  expect(seen[1]).toEqual(seen[0]);
  expect(seen[1]).toMatchObject({
    id: "acme/big",
    commands: expect.arrayContaining(["tidy", "guard", "undo"]),
  });
  expect([Math.min(...seen[1].counts), app.read("ran")]).toEqual([1, "xx"]);
});

test("there, the model's paths start in the subfolder, and checks, views and children at the root", async () => {
  const app = await installed();
  const { request, blocks, stderr } = await printMode(
    app,
    "apps/web",
    { [app.root]: true },
    [],
    ...[
      bash("cat ../../.env"),
      bash("echo two > ../../migrations/1.sql"),
      bash("echo a > ../../top.md"),
    ],
    { call: "app_view", args: { view: "where" } },
    ...[{ call: "dispatch", args: { task: "Look." } }, bash("pwd > child"), { say: "Looked." }],
  );
  expect([blocks, app.read("checked"), app.read("child")]).toEqual([
    2,
    `${app.root}\n`,
    `${app.root}\n`,
  ]);
  expect(request.messages.map(({ text }) => text)).toContain(app.root);
  expect(stderr).toMatch(
    /^The harness of .* is on\. These apply only to a Pi started there: theme\.\n$/,
  );
});

test.each([
  ["a fresh clone", ".", {}, []],
  ["a subfolder of it", "apps/web", {}, []],
  ["a subfolder that is trusted alone", "apps/web", { "apps/web": true }, []],
  ["a subfolder under --no-approve", "apps/web", { ".": true }, ["--no-approve"]],
])(
  "%s has the rules, masks and checkpoints, and runs none of the project's code",
  async (_, cwd, trust, flags) => {
    const app = await installed();
    const record = Object.fromEntries(Object.keys(trust).map((folder) => [app.at(folder), true]));
    const commands = [
      "cat .env",
      "echo two > migrations/1.sql",
      "node show.js",
      "rm apps/web/notes.md",
    ];
    const calls = commands.map((command) => bash(`cd '${app.root}' && ${command}`));
    const { request, blocks, stderr } = await printMode(app, cwd, record, flags, ...calls);
    expect([blocks, app.exists("ran"), request.system.includes("in cents")]).toEqual([
      2,
      false,
      false,
    ]);
    expect(request.text).toContain("KEY=[KEY from .env]");
    expect(stderr.match(/Pi does not trust .*extensions.* are off/g)).toHaveLength(1);
    expect(JSON.parse(app.read(`${app.agent}/trust.json`))).toEqual(record);
    await app.cli("undo", "--yes");
    expect(app.read("apps/web/notes.md")).toBe("notes");
  },
);

test("--approve in a subfolder counts for the root", async () => {
  const app = await installed();
  const { request } = await printMode(app, "apps/web", {}, ["--approve"]);
  expect([app.read("ran"), request.system]).toEqual(["x", expect.stringContaining("in cents")]);
});

test.each(["../wt", ".worktrees/old"])(
  "%s, whose branch has no harness, gets only the main checkout's rules",
  async (folder) => {
    const app = await installed();
    sh(app, `git worktree add -q ${folder}; rm -r ${folder}/.pi; cp .env ${folder}`);
    const { blocks, stderr } = await printMode(
      app,
      folder,
      { [app.root]: true },
      [],
      bash("cat .env"),
    );
    expect([blocks, stderr, app.exists("ran")]).toEqual([
      1,
      expect.stringContaining("lacks the harness"),
      false,
    ]);
  },
);

test("in a subfolder, all extensions load before any starts, and one may bring the project's model", async () => {
  const app = await installed(
    harness(
      { modules: ["routing"], routing: { strong: "corp/gateway" } },
      {
        "apps/web/a": "",
        ".pi/harness.yaml": "version: 1",
        ".pi/extensions/a.ts":
          'export default (pi) => pi.on("session_start", () => pi.events.emit("hello", {}));',
        ".pi/extensions/b.ts": `import fs from "node:fs";
          export default (pi) => {
            pi.events.on("hello", () => console.error("b heard a"));
            const { acme } = JSON.parse(fs.readFileSync(process.env.PI_CODING_AGENT_DIR + "/models.json", "utf8")).providers;
            const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
            pi.registerProvider("corp", { ...acme, models: [{ id: "gateway", name: "g", input: ["text"], cost, contextWindow: 99999, maxTokens: 999 }] });
          };`,
      },
    ),
  );
  const { request, stderr } = await printMode(app, "apps/web", { [app.root]: true }, []);
  expect([request.model, stderr]).toEqual([expect.stringMatching(/gateway$/), "b heard a\n"]);
});

test("rules that `remove guard` has left behind are not enforced", async () => {
  const app = project(FILES);
  await app.cli("--yes", "--modules", "guard,conventions");
  app.edit(RULES, "readOnlyPaths:", "# mine\nreadOnlyPaths:");
  expect((await app.cli("remove", "guard", "--yes")).code).toBe(0);
  const { blocks } = await printMode(
    await installed(app),
    ".",
    { [app.root]: true },
    [],
    bash("cat .env"),
  );
  expect([app.exists(RULES), blocks]).toEqual([true, 0]);
});

test("an untrusted project cannot call its files disposable", async () => {
  const app = await installed();
  expect(parse(app.read(RULES)).disposablePaths).toEqual(USUALLY_DISPOSABLE);
  app.edit(RULES, "disposablePaths:\n", "disposablePaths:\n  - drafts\n");
  for (const folder of ["drafts", "dist"]) app.write(`${folder}/a`, "a");
  await printMode(app, ".", {}, [], bash("rm -r drafts"), bash("rm -r dist"));
  expect([app.exists("drafts"), app.exists("dist")]).toEqual([true, false]);
});

test("where there is no harness it does nothing", async () => {
  const app = await installed(project({ ".env": FILES[".env"] }));
  const { request, stderr } = await printMode(app, ".", {}, [], bash("cat .env; touch a"));
  expect([request.text, stderr]).toEqual([expect.stringContaining("planted"), ""]);
  expect([request.system.includes("guard"), app.exists(`${app.home}/.local/state`)]).toEqual([
    false,
    false,
  ]);
});

test("a runtime or an extension that does not load is one notice, and Pi goes on", async () => {
  const app = await installed();
  app.write(".pi/extensions/bad.ts", "export default (");
  const trust = { [app.root]: true };
  const first = await printMode(app, "apps/web", trust, [], bash("cat ../../.env"));
  expect([first.code, first.blocks, first.stderr.match(/bad.ts did not load/g)?.length]).toEqual([
    0, 1, 1,
  ]);
  app.remove(`${app.agent}/lib/harness-guard-session.ts`);
  const second = await printMode(app, "apps/web", trust, []);
  expect([second.code, second.stderr]).toEqual([
    0,
    expect.stringMatching(/^The personal guard did not load.*\n$/),
  ]);
});

test("in a subfolder of an older release's harness, it enforces the rules itself", async () => {
  const app = await installed(
    firstRelease({
      ...FILES,
      ".pi/extensions/tilldone.ts": "export default () => {};",
      ".pi/extensions/spec.ts": "export default () => {};",
    }),
  );
  const { request, blocks, stderr } = await printMode(
    app,
    "apps/web",
    { [app.root]: true },
    [],
    bash("cat ../../.env"),
  );
  expect([blocks, stderr.includes("did not load")]).toEqual([1, false]);
  expect(request.text).toContain("Ship the basket.");
});

test("someone who has only cloned the project is told the command once", async () => {
  const app = newcomer(harness({ modules: ["guard"] }));
  const notices = [];
  for (const _ of [1, 2]) {
    const { pi } = await startPi(app, { env: { CI: "" } });
    notices.push(
      pi.events.filter(({ message }) => /init --global --no-rules/.test(message)).length,
    );
    await pi.close();
  }
  expect(notices).toEqual([1, 0]);
});
