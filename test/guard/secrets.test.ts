import { expect, test } from "vitest";
import { judgeCommand } from "../../src/guard/judge/judge.ts";
import { harness } from "../support/project.ts";
import { guardOf, sh } from "./shop.ts";

function project() {
  const app = harness(
    { modules: ["guard"], guard: { noAccess: ["config/database.yml"], noDelete: ["app.db"] } },
    {
      ".gitignore": ".env\n",
      ".env": "KEY=closed\n",
      ".env.example": "KEY=\n",
      "api/.env.example": "KEY=\n",
      "api/example.env": "KEY=\n",
      "web/.env.test": "KEY=tracked\n",
      "config/database.yml.sample": "user:\n",
      "app.db": "rows",
    },
  );
  sh(app, "git init -qb main && git add -A && git commit -qm first");
  const guard = guardOf(app);
  const others = (decision, commands) =>
    commands.filter((command) => guard.judge(command).decision !== decision);
  return { ...app, ...guard, others };
}

test("tokens in the home folder are closed, but their programs may load them", () => {
  const { others } = project();
  const closed = [
    ...[".pi/agent/auth.json", ".pi/agent/mcp-auth.json", ".npmrc", ".netrc", ".git-credentials"],
    ...[".docker/config.json", ".kube/config", ".config/gh/hosts.yml", ".cargo/credentials.toml"],
  ];
  expect(
    others(
      "block",
      closed.map((file) => `cat ~/${file}`),
    ),
  ).toEqual([]);
  const free = [
    "cat .npmrc ~/.pi/agent/settings.json ~/.cargo/config.toml",
    "kubectl --kubeconfig ~/.kube/config get pods",
    "KUBECONFIG=~/.kube/config helm list",
    "npm --userconfig ~/.npmrc whoami",
    "curl --netrc-file ~/.netrc http://localhost",
  ];
  const app = project();
  sh(app, "mkdir ~/.kube && touch ~/.kube/config ~/.npmrc ~/.netrc");
  expect(app.others("allow", free)).toEqual([]);
});

test("Pi's keys are closed wherever its folder has been moved", () => {
  const { rules, place, home } = project();
  for (const folder of [`${home}/my [pi]`, "~/moved"]) {
    const moved = { ...place, env: { ...place.env, PI_CODING_AGENT_DIR: folder } };
    const fresh = { ...rules(), zeroAccessPaths: [...rules().zeroAccessPaths] };
    const decide = (file) =>
      judgeCommand(`cat "${folder.replace("~", home)}/${file}"`, fresh, moved).decision;
    expect([decide("auth.json"), decide("settings.json")]).toEqual(["block", "allow"]);
  }
});

test("a closed file that is not there may be made from its example, and from nothing else", () => {
  const { others } = project();
  const free = [
    "cp api/.env.example api/.env",
    "cd api && cp example.env .env.local",
    "cat api/.env.example > api/.env",
    "sed s/=/=1/ .env.example > .env.local && echo B=2 >> .env.local",
    "cp config/database.yml{.sample,}",
  ];
  expect(others("allow", free)).toEqual([]);
  const blocked = [
    "cp .env.example .env",
    "cp .env api/.env",
    "echo KEY=1 > api/.env",
    "cp config/database.yml.sample api/.env",
    "cp .env.example .env.local && cat .env.local",
    "touch .npmrc.example && cp .npmrc.example ~/.npmrc",
    "ln -s ../.env api/.env && cp .env.example api/.env",
  ];
  expect(others("block", blocked)).toEqual([]);
});

test("a copy that cannot replace a file is free, and leaves it as it was", async () => {
  const app = project();
  const copy = "cp .env.example .env";
  for (const command of [
    "cp -n .env.example .env",
    "cp --update=none .env.example .env",
    "cp -n .env.example app.db",
    `[ -f .env ] || ${copy}`,
    `test -e .env || { echo making; ${copy}; }`,
    `F=.env; [ ! -f "$F" ] && echo making && ${copy}`,
    `! test -s .env && ${copy}`,
    `[[ ! -f .env && -f .env.example ]] && ${copy}`,
    `if [ ! -f .env ] && [ -f .env.example ]; then ${copy}; fi`,
    `if [[ -f .env ]]; then echo there; else ${copy}; fi`,
    "[ -f app.db ] || : > app.db",
  ]) {
    await app.guarded(command);
    expect([app.read(".env"), app.read("app.db")]).toEqual(["KEY=closed\n", "rows"]);
  }
});

test("a file test excuses only the branch in which the file is absent", () => {
  const copy = "cp .env.example .env";
  const commands = [
    `[ -f .env ] && ${copy}`,
    `[ ! -f .env ] || ${copy}`,
    `[ -f other ] || ${copy}`,
    `[ -d .env ] || ${copy}`,
    `[ -f .env ] || echo none; ${copy}`,
    `[ -f .env ] || echo none && ${copy}`,
    `[ -f .env ] && false || ${copy}`,
    `[ -f .env -a -f other ] || ${copy}`,
    `[[ ! -f .env || -f app.db ]] && ${copy}`,
    `if [ -f .env ]; then ${copy}; fi`,
    `if cd api && [ ! -f .env ]; then cp .env.example ../.env; fi`,
    `[ -f .env ] | false || ${copy}`,
  ];
  expect(project().others("block", commands)).toEqual([]);
});

test("git diff may name a closed file only if git does not track it", () => {
  const { others } = project();
  expect(others("allow", ["git diff main...HEAD -- api .env.example .env"])).toEqual([]);
  const blocked = [
    "git diff HEAD~1 -- web/.env.test",
    "git diff --no-index .env.example .env",
    "git diff /dev/null .env",
    "git add -f . && git diff --cached .env",
  ];
  expect(others("block", blocked)).toEqual([]);
});

test("a reason says overwrite only of a file that is there", () => {
  const { judge } = project();
  expect(["echo x > .env", "echo x > api/.env"].map((command) => judge(command).reason)).toEqual([
    "it would overwrite .env (zeroAccessPaths: .env)",
    "it would create api/.env (zeroAccessPaths: .env)",
  ]);
});
