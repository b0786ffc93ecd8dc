// A git repository with uncommitted work of every kind, and a way to run commands in it as the guard's extension does.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { parse } from "yaml";
import { Calls, judgeCall, placeAt, rulesReader } from "../../../src/runtime/guard/index.ts";
import { harness, type Project } from "../../support/project.ts";

const SET_UP = `git init -qb main && git add -A && git commit -qm first
git checkout -qb spike && echo spiked > spike.txt && git add -A && git commit -qm spike && git checkout -q main
echo stashed >> test/index.test.ts && git stash -qm 'half an idea'
echo edited >> src/index.ts && echo notes > notes.md && mkdir uploads && printf '\\211PNG\\000' > uploads/a.png
echo KEY=closed > .env && mkdir dist cache && echo built > dist/app.js && echo slow > cache/model.bin`;

/** Runs shell text in a throwaway project, whose home folder is another. */
export const sh = (app: Project, command: string) =>
  spawnSync("bash", ["-c", command], { cwd: app.root, env: app.env, encoding: "utf8", input: "" });

export function shop({ git = true } = {}) {
  const app = harness(
    { modules: ["guard"] },
    { ".gitignore": ".env\ndist\ncache\n", "src/index.ts": "one\n", "test/index.test.ts": "two\n" },
  );
  const { status, stderr } = sh(app, git ? SET_UP : "echo notes > notes.md");
  if (status !== 0) throw new Error(stderr);
  return { ...app, ...guardOf(app) };
}

export function guardOf(app: Project) {
  const place = placeAt(app.root, app.root, app.env);
  const rules = rulesReader(app.root, parse);
  const calls = new Calls(place);
  const judge = (command: string) =>
    judgeCall({ toolName: "bash", input: { command } }, rules(), place);
  return {
    place,
    rules,
    judge,
    /** Runs a command that the guard allows, or with `yes` one that it asks about. Gives the guard's notice. */
    guarded(command: string, { yes = false } = {}) {
      const verdict = judge(command);
      if (verdict.decision !== (yes ? "ask" : "allow"))
        throw new Error(`${verdict.decision}: ${verdict.reason}`);
      calls.begin({ toolCallId: "1", toolName: "bash", input: { command } }, verdict, rules());
      const notice = calls.noticeOf("1");
      sh(app, command);
      calls.end("1");
      return notice;
    },
    kept: async () => JSON.parse((await app.cli("undo", "--list", "--json")).stdout).entries,
    /** Every byte and mode of the working tree, with the index, the stash and the branches. */
    state() {
      const files = Object.keys(app.tree()).filter((file) => !/^\.(harness|pi)\//.test(file));
      const git = "git ls-files --stage; git stash list --format='%H %gs'; git for-each-ref";
      const contents = files.map((file) => [
        file,
        fs.readFileSync(app.at(file), "hex"),
        fs.statSync(app.at(file)).mode,
      ]);
      return [contents, sh(app, git).stdout];
    },
  };
}
