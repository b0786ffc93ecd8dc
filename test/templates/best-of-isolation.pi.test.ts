// A candidate's tests see its own code and the project's dependencies, and nothing else sees a candidate.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { render } from "../../src/generate/render/render.ts";
import { inPackage } from "../../src/shared/package.ts";
import { PI, ROUTING, scriptedModel, startPi } from "../support/pi.ts";
import { catalog, harness, project } from "../support/project.ts";
import { terminal } from "../support/terminal.ts";
import { bash, isAlive, resultsIn, runs } from "./team/support.ts";

/** A committed repository, with a harness in `folder`. Links and `installed` come after the commit. */
async function repository(test: string, files, { folder = ".", installed = {}, links = {} } = {}) {
  const repo = project({ ".gitignore": ".pi/\n", ...files });
  const modules = ["routing", "artifacts"];
  const answers = { version: 1, name: "app", modules, routing: ROUTING, commands: { test } };
  for (const file of render(answers, catalog)) repo.write(`${folder}/${file.path}`, file.text);
  await repo.git("init", "-q");
  await repo.git("add", "-A");
  await repo.git("commit", "-qm", "start");
  const filled = (text) => text.replaceAll("TOP", repo.root);
  for (const [file, text] of Object.entries(installed)) {
    repo.write(file, filled(text));
    fs.chmodSync(repo.at(file), 0o755);
  }
  for (const [link, target] of Object.entries(links)) {
    fs.mkdirSync(path.dirname(repo.at(link)), { recursive: true });
    fs.symlinkSync(filled(target), repo.at(link));
  }
  const app = { ...repo, root: repo.at(folder), at: (file) => path.resolve(repo.at(folder), file) };
  const model = await scriptedModel(app);
  const numberOf = (request) => Number(/candidate-(\d)/.exec(request.system)?.[1]);
  /** The judge picks the first that it is offered. */
  const script = (work: string[][], whileJudging = async () => {}) =>
    model.respond(async (request) => {
      if (request.system.includes("You compare attempts")) {
        await whileJudging();
        return { say: `WINNER: ${/## (candidate-\d)/.exec(request.text)[1]}` };
      }
      const command = work[numberOf(request) - 1][resultsIn(request).length];
      return command ? bash(filled(command)) : { say: "Done." };
    });
  const run = async (env = {}) =>
    (await (await startPi(app, { model, env })).pi.prompt("/best-of 2 Improve it")).shown;
  const resultsOf = (number) =>
    resultsIn(model.requests.findLast((request) => numberOf(request) === number));
  return { repo, app, script, run, resultsOf };
}

const WORKSPACE = {
  "package.json": '{ "workspaces": ["packages/*"] }',
  "packages/lib/index.js": "exports.n = 1;\n",
  "packages/lib/cli.js": "process.exit(require('./index.js').n > 0 ? 0 : 1);\n",
  "packages/web/check.js": `const seen = [require("@acme/lib").n, require("plugin").n, require("nested").n];
console.log("saw", seen.join());
process.exit(seen.every((n) => n > 0) ? 0 : 1);`,
};
const INSTALLED = {
  installed: {
    // As pnpm lays it out. This package imports a member of the workspace.
    "node_modules/.pnpm/plugin/node_modules/plugin/index.js": 'exports.n = require("@acme/lib").n;',
    "node_modules/.bin/shim": '#!/bin/sh\necho "shim $(cat TOP/packages/lib/index.js)"',
    "packages/web/node_modules/nested/index.js": "exports.n = 7;",
  },
  links: {
    "node_modules/@acme/lib": "../../packages/lib",
    "node_modules/plugin": "TOP/node_modules/.pnpm/plugin/node_modules/plugin",
    "node_modules/.bin/cli": "../@acme/lib/cli.js",
  },
};
const CHECK = "node packages/web/check.js && node node_modules/.bin/cli && node_modules/.bin/shim";
const setTo = (n: number, file = "packages/lib/index.js") => `echo 'exports.n = ${n};' > ${file}`;

test("in a workspace the broken candidate fails, and what a worker does to its dependencies reaches neither the user's nor its diff", async () => {
  const { repo, script, run } = await repository(CHECK, WORKSPACE, INSTALLED);
  const before = repo.tree("node_modules/.pnpm");
  script([
    [setTo(-1), "echo '// patched' >> node_modules/plugin/index.js"],
    [setTo(2), "git add -A; git commit -qm mine", "rm -rf node_modules/"],
  ]);
  expect(await run()).toMatch(/candidate-2 won, and is applied[\s\S]*candidate-1: .* failed/);
  const code = repo.tree(`${runs(repo)[0].folder}/code`);
  expect(Object.keys(code)).toEqual([
    "losers/candidate-1/changes.diff",
    "losers/candidate-1/report.md",
    "winner.diff",
    "winner.md",
  ]);
  expect(code["losers/candidate-1/report.md"]).toContain("saw -1,-1,7");
  expect(code["winner.md"]).toContain("saw 2,2,7\nshim exports.n = 2;");
  expect(code["winner.diff"].match(/^diff .*/gm)).toHaveLength(1);
  expect(repo.tree("node_modules/.pnpm")).toEqual(before);
  expect(fs.readdirSync(`${repo.home}/.local/state/create-harness/worktrees`)).toEqual([]);
});

test("a harness in a subfolder has the whole repository, and the fence and the guard hold there", async () => {
  const { repo, script, run, resultsOf } = await repository("node check.js", WORKSPACE, {
    ...INSTALLED,
    folder: "packages/web",
  });
  script([
    [
      setTo(-1, "../lib/index.js"),
      setTo(3, "TOP/packages/lib/index.js"),
      "echo x > ../../../../2/candidate-2/new.txt",
      "rm ../../.git",
      "rm -rf ../lib",
      "cat TOP/packages/web/.env",
    ],
    [setTo(2, "../lib/index.js"), "echo new > new.txt"],
  ]);
  repo.write("packages/web/.env", "KEY=hunter2");
  expect(await run()).toMatch(/candidate-2 won, and is applied[\s\S]*candidate-1: .* failed/);
  expect(["packages/lib/index.js", "packages/web/new.txt"].map(repo.read)).toEqual([
    "exports.n = 2;\n",
    "new\n",
  ]);
  expect(resultsOf(1).slice(1)).toEqual([
    ...Array(3).fill(expect.stringContaining("only your own worktree")),
    expect.stringContaining("not in disposablePaths"),
    expect.stringContaining("zeroAccessPaths"),
  ]);
});

const SITE = ".venv/lib/python3.12/site-packages";

test("an activated virtual environment leads to the candidate, by its scripts, its .pth files and its finders", async () => {
  // Stands in for Python, which these tests do not need: it follows the same absolute paths.
  const python = `#!/bin/sh
site="$(dirname "$0")/../lib/python3.12/site-packages"
cat "$(cat "$site/app.pth")/app.py" "$(cut -d"'" -f4 "$site/__editable___app_finder.py")" "$site/other.pth"`;
  const { repo, script, run } = await repository(
    "runner && ! runner | grep -q bad",
    { "src/app.py": "good\n" },
    {
      installed: {
        ".venv/pyvenv.cfg": "home = /usr/bin",
        ".venv/bin/python": python,
        ".venv/bin/runner": '#!/bin/sh\nexec "TOP/.venv/bin/python"',
        [`${SITE}/app.pth`]: "TOP/src\n",
        [`${SITE}/other.pth`]: "TOP-other/src\n",
        [`${SITE}/__editable___app_finder.py`]: "MAPPING = {'app': 'TOP/src/app.py'}",
      },
    },
  );
  script([["echo bad > src/app.py"], ["echo good too > src/app.py"]]);
  const PATH = `${repo.at(".venv/bin")}:${repo.env.PATH}`;
  expect(await run({ PATH, VIRTUAL_ENV: repo.at(".venv") })).toMatch(
    /candidate-2 won, and is applied[\s\S]*candidate-1: .* failed/,
  );
  expect(repo.read(`${runs(repo)[0].folder}/code/winner.md`)).toContain(
    `good too\ngood too\n${repo.root}-other/src`,
  );
});

test.each([
  ["its runner is not installed", "no-such-runner", {}, "a program that it needs is not installed"],
  [
    "the environment holds a copy of the project",
    "true",
    {
      ".venv/pyvenv.cfg": "",
      [`${SITE}/app-1.dist-info/direct_url.json`]: '{"dir_info": {}, "url": "file://TOP"}',
    },
    "pip install -e",
  ],
])("when %s, the tests could not run and nothing is applied", async (_, test, installed, why) => {
  const { repo, script, run } = await repository(test, { "a.txt": "old\n" }, { installed });
  script([["echo new > a.txt"], []]);
  expect(await run()).toMatch(new RegExp(`won, but was not applied.*could not run.*${why}`));
  expect(repo.read("a.txt")).toBe("old\n");
});

test("an editable install outside a virtual environment is not taken for the candidate's", async () => {
  const installed = {
    "../system/python3": '#!/bin/sh\necho "$(dirname "$0")"',
    "../system/app.pth": "TOP/src\n",
  };
  const { repo, script, run } = await repository("true", { "pyproject.toml": "" }, { installed });
  script([["echo new > a.txt"], []]);
  expect(await run({ PATH: `${repo.at("../system")}:${repo.env.PATH}` })).toMatch(
    /not applied.*could not run.*app\.pth leads Python to your checkout/,
  );
});

test("the project's test runner collects no candidate's file, during a run or from what is kept", async () => {
  const { repo, script, run } = await repository("true", {
    ".gitignore": ".pi/\nscratch/\n",
    "a.test.js": "",
  });
  const vitest = [inPackage("node_modules/vitest/vitest.mjs"), "list", "--filesOnly"];
  const collected: string[] = [];
  const collect = async () => void collected.push((await repo.run("node", vitest)).stdout);
  script([["echo 1 > a.txt; mkdir scratch; echo mine > scratch/b.test.js"], []], collect);
  await run();
  await collect();
  expect(collected).toEqual(["a.test.js\n", "a.test.js\n"]);
  expect(
    repo.read(`${runs(repo)[0].folder}/code/preserved/candidate-1/scratch/b.test.js.kept`),
  ).toBe("mine\n");
});

test("a worktree that release 0.1 left in the run is closed, and its work is kept", async () => {
  const { repo, app } = await repository("true", { "a.txt": "old\n" });
  const bestOf = { base: await repo.git("rev-parse", "HEAD") };
  const info = { version: 1, kind: "best-of", status: "running", pid: 0, started: "2020", bestOf };
  repo.write(".harness/old/run.json", JSON.stringify(info));
  await repo.git("worktree", "add", "--detach", ".harness/old/code/candidate-1");
  repo.write(".harness/old/code/candidate-1/a.txt", "half\n");
  expect((await (await startPi(app)).pi.prompt("/best-of")).shown).toContain("was cut off");
  expect(repo.tree(".harness/old/code")).toEqual({ "preserved/candidate-1/a.txt": "half\n" });
  expect((await repo.git("worktree", "list")).split("\n")).toHaveLength(1);
});

test.each(["Ctrl-C in pi -p", "C-c", "Escape"])(
  "%s ends all that the tests started",
  async (key) => {
    const slow = 'sleep 60 & echo $! > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; wait';
    const { repo, app, script } = await repository(slow, { "a.txt": "old\n" });
    script([["echo new > a.txt"], []]);
    const testing = () => vi.waitUntil(() => repo.exists(`${repo.home}/pid`), { timeout: 100_000 });
    if (key.includes("pi -p")) {
      const options = { cwd: repo.root, env: repo.env, stdio: "ignore" } as const;
      const pi = spawn(PI, ["-p", "/best-of 2 Improve it"], options);
      await testing();
      pi.kill("SIGINT");
      await once(pi, "exit");
    } else {
      const screen = terminal(app, [PI, "/best-of 2 Improve it"]);
      await testing();
      screen.press(key);
    }
    await vi.waitUntil(() => !isAlive(repo.read(`${repo.home}/pid`)), { timeout: 10_000 });
    await vi.waitUntil(() => runs(repo)[0].status === "cancelled", { timeout: 10_000 });
    expect(repo.read("a.txt")).toBe("old\n");
    expect((await repo.git("worktree", "list")).split("\n")).toHaveLength(1);
  },
);

test("Ctrl-C also ends a command that runs outside any job, and Pi with it", async () => {
  const commands = { test: "sleep 60 & echo $! > new; mv new pid; wait" };
  const repo = harness({ modules: ["tools"], commands });
  (await scriptedModel(repo)).script({ call: "app_view", args: { view: "test" } });
  const pi = spawn(PI, ["-p", "Go."], { cwd: repo.root, env: repo.env, stdio: "ignore" });
  await vi.waitUntil(() => repo.exists("pid"), { timeout: 100_000 });
  pi.kill("SIGINT");
  expect(await once(pi, "exit")).toEqual([null, "SIGINT"]);
  await vi.waitUntil(() => !isAlive(repo.read("pid")), { timeout: 10_000 });
});
