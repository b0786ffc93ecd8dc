// Every command here is text for the guard to judge. None is run.
import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { mergeFile } from "../../src/generate/merge/merge.ts";
import { judgeCall, judgeCommand } from "../../src/guard/judge/judge.ts";
import { GROUPS } from "../../src/guard/rules/activity.ts";
import { parseRules } from "../../src/guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { sh, shop } from "./shop.ts";

const CASES = parse(fs.readFileSync(new URL("harm-cases.yaml", import.meta.url), "utf8"));

function shopWithDatabase() {
  const app = shop();
  app.write("data/app.db", "rows");
  app.write(RULES_FILE, app.read(RULES_FILE).replace("noDeletePaths:\n", "$&  - data/app.db\n"));
  return app;
}

test("each listed command gets its decision, and a question names the group", () => {
  const { judge } = shopWithDatabase();
  const wrong = Object.keys(CASES).flatMap((label) =>
    CASES[label].flatMap((command) => {
      const { decision, reason } = judge(command);
      const named = decision === "ask" && reason.includes(`(askBefore: ${label})`);
      return decision === label || named ? [] : `${label}: ${command}: ${reason}`;
    }),
  );
  expect(wrong).toEqual([]);
});

test("a group asks only if the rules name it", () => {
  const { place } = shop();
  const asking = (text) =>
    GROUPS.filter(
      (group) => judgeCommand(CASES[group][0], parseRules(text, parse), place).decision !== "allow",
    );
  expect(asking("askBefore: [Cloud, disks]")).toEqual(["cloud", "disks"]);
  expect(asking("readOnlyPaths: []")).toEqual([]);
});

test("an unknown group is a mistake, with its line", () => {
  const { problem } = parseRules(
    "readOnlyPaths: [docker]\naskBefore:\n  - git\n  - docker\n",
    parse,
  );
  expect(problem).toContain(`${RULES_FILE}:4  docker is not a group of askBefore. Use one of git,`);
});

test("a push with a lease asks for the branch that origin/HEAD names, and for no other", () => {
  const app = shop();
  sh(app, "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/spike");
  const decide = (to) => app.judge(`git push --force-with-lease ${to}`).decision;
  expect(["origin spike", "origin HEAD:spike", "origin main", ""].map(decide)).toEqual([
    "ask",
    "ask",
    "allow",
    "allow",
  ]);
});

test("a harm keeps its name when spelt another way, but not for another target", () => {
  const { judge } = shop();
  const same = (one, other) => `${judge(one).harms}` === `${judge(other).harms}`;
  expect(same("prisma migrate reset", "npx prisma migrate reset --force 2>&1 | tail")).toBe(true);
  expect(same("pkill node", "sudo pkill -9 node")).toBe(true);
  expect(same("pkill node", "pkill python")).toBe(false);
  expect(same("terraform -chdir=dev destroy", "terraform -chdir=prod destroy")).toBe(false);
  expect(same("ssh dev dropdb shop", "ssh prod dropdb shop")).toBe(false);
  expect(same("rails db:drop", "RAILS_ENV=production rails db:drop")).toBe(false);
  expect(same("kubectl delete pod web", "kubectl delete pod web -nprod")).toBe(false);
  expect(same("supabase db reset", "supabase db reset --linked")).toBe(false);
  expect(same("helm uninstall $(cat a)", "helm uninstall $(cat b)")).toBe(false);
});

test("a kill by name is told how to do it by id, and a reboot is not", () => {
  const { judge } = shop();
  const isTold = (command) => judge(command).reason.includes("`kill <id>`");
  const commands = ["pkill node", "killall node", "kill $(pgrep node)", "reboot"];
  expect(commands.map(isTold)).toEqual([true, true, true, false]);
});

test("a tool that declares itself destructive asks, and a yes covers that tool but no guarded file", () => {
  const { rules, place } = shop();
  const ruling = (toolName, input, harms = []) =>
    judgeCall({ toolName, input, destructive: true }, rules(), place, {
      harms: new Set(harms),
      paths: [],
    });
  const first = ruling("mcp__crm__purge", { id: 1 });
  expect(first).toMatchObject({ decision: "ask", consentsToLoss: false });
  expect(ruling("mcp__crm__purge", { id: 2 }, first.harms).decision).toBe("allow");
  expect(ruling("mcp__crm__merge", { id: 1 }, first.harms).decision).toBe("ask");
  expect(ruling("mcp__crm__purge", { path: ".env" }, first.harms).decision).toBe("block");
});

test("Pi's commands are guarded where its folder has been moved", () => {
  const { rules, place, at } = shop();
  const moved = { ...place, cwd: at("src"), env: { PI_CODING_AGENT_DIR: at("../elsewhere") } };
  const decide = (command) => judgeCommand(command, rules(), moved).decision;
  expect(["pi auth print-api-key", "pi install npm:a"].map(decide)).toEqual(["block", "ask"]);
});

test("rules from before askBefore get the key, and keep the patterns that the user added, changed or deleted", () => {
  const base = fs.readFileSync(
    new URL(`../fixtures/format-1/${RULES_FILE}`, import.meta.url),
    "utf8",
  );
  const theirs = shop().read(RULES_FILE);
  const mine = base
    .replace(/ {2}- reason: this deletes Docker volumes\n.*\n.*\n/, "")
    .replace(/(a force push rewrites.*\n.*\n).*\n/, "$1")
    .replace("  # Other\n", "  - { reason: mine, pattern: ^deploy }\n$&");
  const merged = parse(mergeFile(RULES_FILE, { base, mine, theirs })?.text ?? "");
  const own = merged.bashToolPatterns.filter(({ reason }) => !theirs.includes(`reason: ${reason}`));
  expect(merged.askBefore).toEqual(GROUPS);
  expect(own.map(({ reason, ask }) => [reason, ask])).toEqual([
    ["a force push rewrites shared history", undefined],
    ["mine", undefined],
  ]);
});
