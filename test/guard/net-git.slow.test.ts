// The net against real git, in throwaway projects.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Calls } from "../../src/guard/judge/calls.ts";
import { project } from "../support/project.ts";
import { sampling } from "../support/sampling.ts";
import { db, LINKS, netFolders, repository } from "./net-git.support.ts";
import { guardOf, sh } from "./shop.ts";

const { numRuns, seed } = sampling(15, 4);

/** The guard sees only that some script runs. */
function netOf(app) {
  const { place, rules, judge } = guardOf(app);
  const calls = new Calls(place);
  const begin = (id, command = "./script") =>
    calls.begin({ toolCallId: id }, judge(command), rules());
  const finish = (id) => {
    const said = calls.restore(id);
    calls.end(id);
    return said;
  };
  const run = (script, command = undefined) => {
    begin("1", command);
    sh(app, script);
    return finish("1");
  };
  return { calls, begin, finish, run };
}

const STATE =
  "git ls-files --stage; git stash list --format=%T; git for-each-ref refs/heads; cat .git/HEAD";
const stateOf = (app) => [app.tree(), sh(app, STATE).stdout];

/** The result of some calls with the net, and of the same with no guard. */
function bothWays(model, [netted, bare], scripts) {
  for (const app of [netted, bare]) {
    app.remove(".");
    fs.cpSync(model.root, app.root, { recursive: true });
    Object.assign(app.env, { ...model.env, HOME: app.home });
    sh(app, "git update-index --refresh");
  }
  const { run } = netOf(netted);
  const said = scripts.map((script) => run(script)).join("");
  for (const script of scripts) sh(bare, script);
  return [
    [said, stateOf(netted)],
    ["", stateOf(bare)],
  ];
}

const branch = fc.constantFrom("main", "topic", "clash", "main~1");
const step = fc
  .tuple(
    fc.constantFrom(
      ...["checkout @", "checkout @", "switch -d @", "checkout -b fix", "checkout -", "rebase @"],
      ...["rebase --autostash @", "rebase --abort", "merge @", "merge --squash @", "merge --abort"],
      ...["pull --rebase . @", "cherry-pick @", "cherry-pick -n @", "revert HEAD", "reset @"],
      ...["stash", "stash -u", "stash pop", "stash apply", "add -A", "commit -am work", "status"],
      ...["bisect start main main~2", "bisect reset", "reset --keep @"],
    ),
    branch,
  )
  .map(([text, name]) => `git ${text.replace("@", name)}`);
const edit = fc.constantFrom("echo more >> app.db", "echo new >> keep/new", "echo more >> notes");
const line = fc.array(fc.oneof(step, step, step, edit), { minLength: 1, maxLength: 4 });
const lines = fc.array(
  line.map((steps) => steps.join("; ")),
  { minLength: 2, maxLength: 4 },
);

test("with the net, git leaves the tree, the index, the stash and the refs as with no guard", {
  timeout: numRuns * 5000,
}, () => {
  const model = repository("echo untracked > keep/new");
  const copies = [project(), project()];
  let tookAFile = 0;
  for (const scripts of fc.sample(lines, { seed, numRuns })) {
    const [netted, bare] = bothWays(model, copies, scripts);
    expect(netted, scripts.join("\n")).toEqual(bare);
    if (!["a", "b", "new", "topic"].every((name) => copies[1].exists(`keep/${name}`))) tookAFile++;
  }
  expect(tookAFile).toBeGreaterThan(numRuns / 4);
});

test.each([
  ["a make target", ["printf 'up:\\n\\tgit rebase main\\n' > Makefile; make up"]],
  ["there and back", ["git checkout main; git checkout topic; echo more >> app.db"]],
  ["a conflict", ["git rebase clash", "git rebase --abort"]],
  ["a stashed delete", ["git cherry-pick -n main~1; git stash", "git stash pop"]],
  [
    "a new file left on a branch",
    ["echo n > keep/n", "git add -A; git commit -m n; git checkout main"],
  ],
  ["a dropped stash", ["echo n > keep/n", "git stash -u; git stash drop"]],
  ["a sparse checkout", ["git sparse-checkout set other"]],
  [
    "a worktree",
    ["git worktree add keep/w main", "git -C keep/w checkout clash", "git worktree remove keep/w"],
  ],
])("what git did stands: %s", (_, scripts) => {
  const [netted, bare] = bothWays(repository(), [project(), project()], scripts);
  expect(netted).toEqual(bare);
});

test.each([
  ["keep/a", "rm keep/a"],
  ["keep/a", "rm keep/a; git status"],
  ["keep/a", "rm keep/a; echo x >> notes; git add notes; git commit -m other"],
  ["keep/a", "git checkout main; git checkout topic; rm keep/a"],
  ["ignored.db", "git checkout main; rm ignored.db"],
  ["ignored.db", "mv ignored.db backup; git add -A"],
  ["keep/empty", "touch other; git add other; git commit -m other; rm keep/empty"],
  ["keep/b", "rm keep/b; git commit -am 'with its edit lost'", "echo edit >> keep/b"],
  ["app.db", "rm app.db; echo fresh > app.db; echo x >> notes; git add notes"],
])("%s is put back after: %s", (file, script, setUp = "") => {
  const app = repository(`touch keep/empty; chmod +x keep/a; git commit -qam mode; ${setUp}`);
  const look = () => [app.read(file), fs.statSync(app.at(file)).mode];
  const before = look();
  expect(netOf(app).run(script)).toMatch(
    new RegExp(`^${file} was \\w+, and the guard put it back`),
  );
  expect(look()).toEqual(before);
});

test("a file deleted after a change of branch comes back as that branch has it", () => {
  const app = repository();
  expect(netOf(app).run("git checkout main; rm app.db")).toContain("app.db was deleted");
  expect(app.read("app.db")).toBe(db("upstream"));
});

test("rows that git discards with no copy are kept aside", () => {
  const app = repository("db app.db uncommitted");
  const { run, calls } = netOf(app);
  expect([run("git reset --hard"), app.read("app.db")]).toEqual(["", db("first")]);
  expect(app.read(/kept as (\S+)\./.exec(calls.netNotices()[0])[1])).toBe(db("uncommitted"));
});

test("holding a tracked file does not make it look changed to git", () => {
  const app = repository();
  const { ctimeMs } = fs.statSync(app.at("app.db"));
  netOf(app).run("true");
  expect(fs.statSync(app.at("app.db")).ctimeMs).toBe(ctimeMs);
});

test("git is started only for a file that is lost while git's state changed", () => {
  const app = repository();
  const { run } = netOf(app);
  vi.stubEnv("GIT_TRACE", app.at("../trace"));
  for (const script of ["git commit --allow-empty -m x", "rm keep/a"]) run(script);
  expect(app.exists("../trace")).toBe(false);
  run("git checkout main");
  expect(app.exists("../trace")).toBe(true);
});

test("a call that ends while another is half-way through git's work leaves that work alone", () => {
  const app = repository();
  const { begin, finish } = netOf(app);
  begin("git");
  begin("quick", "ls");
  sh(app, "touch .git/index.lock; rm keep/topic");
  expect([finish("quick"), app.exists("keep/topic")]).toEqual(["", false]);
  sh(app, "rm .git/index.lock; git checkout main; rm ignored.db");
  expect(finish("git")).toBe("ignored.db was deleted, and the guard put it back.");
});

test.each(["sleep 1; echo x > out", "rm notes"])(
  "a file that goes during `%s` was someone else's to delete",
  (command) => {
    const app = repository();
    expect([netOf(app).run("rm ignored.db", command), app.exists("ignored.db")]).toEqual([
      "",
      false,
    ]);
  },
);

test("links are cleared if their Pi is dead, but for the last copy of a file", () => {
  const app = repository("db other.db other");
  netOf(app).begin("killed");
  const [live] = netFolders(app);
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`);
  sh(
    app,
    `rm other.db; cd ${LINKS}; mv ${live} ${dead}; mkdir guard-net-recent guard-net-old; touch -t 202001010000 guard-net-old; mkdir ${live}`,
  );
  const next = netOf(app);
  next.run("true", "ls");
  const notices = next.calls.netNotices();
  expect(netFolders(app).sort()).toEqual([live, "guard-net-recent"].sort());
  expect(notices.map((text) => app.read(/ is (\S+):/.exec(text)[1]))).toEqual([db("other")]);
  expect(fs.statSync(app.at("ignored.db")).nlink).toBe(1);
});
