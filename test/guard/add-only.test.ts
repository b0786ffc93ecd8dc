import { expect, test } from "vitest";
import { judgeCall } from "../../src/guard/judge/judge.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { harness } from "../support/project.ts";
import { guardOf, sh } from "./shop.ts";

const [OLD, NEW] = ["db/migrations/001_init.sql", "db/migrations/002_draft.sql"];

function project(setUp = "git init -qb main && git add -A && git commit -qm first") {
  const app = harness(
    { modules: ["guard"], guard: { addOnly: ["migrations/"] } },
    { [OLD]: "one\n", "db/seed.sql": "rows\n" },
  );
  sh(app, setUp);
  app.write(NEW, "two\n");
  const guard = guardOf(app);
  const decide = (command) => guard.judge(command).decision;
  return { ...app, ...guard, decide };
}

test("a committed file cannot be changed, moved or deleted, nor can a folder that holds it", () => {
  const { decide, judge } = project();
  const commands = [
    `echo x >> ${OLD}`,
    `sed -i s/a/b/ db/migrations/*.sql`,
    `cd db && rm migrations/001*`,
    `mv ${OLD} old.sql`,
    `mv ${NEW} ${OLD}`,
    `git rm ${OLD}`,
    `git mv ${OLD} db/migrations/000.sql`,
    `git checkout other -- ${OLD}`,
    `git restore --source=HEAD~1 ${OLD}`,
    `ln -s ${OLD} link && echo x > link`,
    "find . -name '*.sql' -delete",
    "rm -rf db/migrations/",
    "mv db database",
  ];
  expect(commands.filter((command) => decide(command) !== "block")).toEqual([]);
  expect(judge(`rm ${OLD}`).reason).toBe(
    `it would delete ${OLD}, which is on main (addOnlyPaths: migrations/). Add a new file instead`,
  );
  expect(decide('echo x > "db/migrations/$(pick)_init.sql"')).toBe("ask");
});

test("a new file is free, and so is restoring a committed one", () => {
  const { decide } = project();
  const commands = [
    "echo x > db/migrations/003_age.sql",
    'echo x > "db/migrations/$(pick)_age.sql"',
    "mkdir -p db/migrations/004 && cp db/seed.sql db/migrations/",
    "generate --out-dir db/migrations",
    `sed -i s/a/b/ ${NEW}`,
    `mv ${NEW} db/migrations/002_age.sql`,
    `rm ${NEW} db/seed.sql`,
    `cat ${OLD} && cp ${OLD} ${NEW}`,
    `git restore ${OLD}`,
    `git checkout HEAD -- db/migrations`,
    "git add -A && git commit -m more",
  ];
  expect(commands.filter((command) => decide(command) !== "allow")).toEqual([]);
});

test("Pi's own tools and unknown ones are held to it too", () => {
  const { rules, place } = project();
  const decisions = (path) =>
    ["write", "edit", "mcp__fs__delete_file"].map(
      (toolName) => judgeCall({ toolName, input: { path } }, rules(), place).decision,
    );
  expect(decisions(OLD)).toEqual(["block", "block", "block"]);
  expect(decisions(NEW)).toEqual(["allow", "allow", "allow"]);
});

test("a file is settled from its commit on, and new again once that commit is taken back", () => {
  const app = project();
  const after = (git) => sh(app, git).status === 0 && app.decide(`rm ${NEW}`);
  expect(["git add -A", "git commit -qm two", "git reset --soft HEAD~1"].map(after)).toEqual([
    "allow",
    "block",
    "allow",
  ]);
});

test("outside git a change to a file that exists asks, and before the first commit all is new", () => {
  const commands = [`echo x > ${OLD}`, "mv db other", "echo x > db/migrations/003.sql"];
  expect(commands.map(project("true").decide)).toEqual(["ask", "ask", "allow"]);
  expect(commands.map(project("git init -q").decide)).toEqual(["allow", "allow", "allow"]);
});

test("the rules have the key only where the answers have paths", () => {
  const app = harness({ modules: ["guard"], guard: { addOnly: [] } });
  expect(app.read(RULES_FILE)).not.toContain("addOnlyPaths");
});

test("a file is settled once it is on the default branch, and at its commit if git cannot tell that branch", () => {
  const app = project();
  const after = (git) =>
    sh(app, git).status === 0 ? [OLD, NEW].map((file) => app.decide(`rm ${file}`)).join() : git;
  const steps = {
    "git switch -qc feature && git add -A && git commit -qm two": "block,allow",
    "git branch develop": "block,block",
    "git update-ref refs/remotes/origin/main main && git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main":
      "block,allow",
    "git update-ref refs/remotes/origin/main feature": "block,block",
    "git update-ref refs/remotes/origin/main main && git pack-refs --all": "block,allow",
    "git branch -f main feature": "block,block",
    "git switch -qc behind HEAD~1": "block,allow",
  };
  expect(Object.keys(steps).map(after)).toEqual(Object.values(steps));
  const odd = project("git init -qb stable && git add -A && git commit -qm first");
  expect(odd.judge(`rm ${OLD}`).reason).toContain("which is committed");
});
