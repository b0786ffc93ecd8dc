// What a team asks for on top of the defaults. Every command here is text for the guard to judge. None is run.
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { Answers } from "../../src/generate/answers/schema.ts";
import { loadCatalog } from "../../src/generate/modules/catalog.ts";
import { render } from "../../src/generate/render/render.ts";
import { parseRules } from "../../src/guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { rulesSummary } from "../../src/guard/rules/summary.ts";
import { sh, shop } from "./shop.ts";

function guarded(guard: Answers["guard"]) {
  const app = shop();
  const files = render({ version: 1, name: "shop", modules: ["guard"], guard }, loadCatalog());
  app.write(RULES_FILE, files.find(({ path }) => path === RULES_FILE)?.text ?? "");
  const given = (decision: string, list: string) =>
    list.split(/; |\n\s*/).filter((command) => app.judge(command).decision !== decision);
  /** The commands that get another decision than their list's. */
  const wrong = (ask: string, allow: string) => [...given("ask", ask), ...given("allow", allow)];
  return { app, wrong };
}

test("what the guide forbids asks as typed, with its line, and not inside the project's scripts", () => {
  const fromGuide = {
    "pytest *": "AGENTS.md:12",
    "python *": "AGENTS.md:12",
    "npm run build *": "CLAUDE.md:3",
    "rails db:seed *": "CLAUDE.md:4",
  };
  const { app, wrong } = guarded({ askCommands: [...Object.keys(fromGuide), "tox *"], fromGuide });
  const scripts = { test: "npm run build && pytest", build: "tsc", all: "tox" };
  app.write("package.json", JSON.stringify({ scripts }));
  app.write("Makefile", "test:\n\tpytest -q\n");
  app.write("scripts/test.sh", "#!/bin/sh\npytest\n");
  expect(
    wrong(
      `pytest -q; cd src && pytest; CI=1 pytest; bash -c 'pytest'; timeout 60 pytest | tail; make test && pytest
       npm run build; npm test && npm run build -- --watch; bundle exec rails db:seed; bin/rails db:seed; npm run all`,
      `make test; npm test; ./scripts/test.sh; sh scripts/test.sh; echo pytest; npm run build:css
       uv run pytest; .venv/bin/python a.py; breeze run python a.py; uv run python -m pytest`,
    ),
  ).toEqual([]);
  expect(app.judge("pytest -q").reason).toMatch(/^AGENTS\.md:12 says not to run pytest /);
});

test("a push asks if it would update the default branch", () => {
  const { app, wrong } = guarded({ askBefore: ["default-branch"] });
  expect(
    wrong(
      `git push; git push origin main; git push -u origin HEAD; git push origin spike:refs/heads/master; git push --all
       git push origin spike main; git push origin 'refs/heads/*'; git push origin $(cat name); git push --follow-tags
       git checkout notes.md && git push; git push origin "$(git branch --show-current)"; git push origin :`,
      `git push origin spike; git push origin main:spike; git push --tags; git push origin v1; git push -n; git push --dry-run
       git switch -c fix && git push -u origin HEAD; git push origin fix/$(cat name); git push origin main-menu; git commit -n`,
    ),
  ).toEqual([]);

  sh(app, "git symbolic-ref HEAD refs/heads/spike");
  sh(app, "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk");
  sh(app, "git config branch.spike.merge refs/heads/trunk");
  expect(
    wrong(
      "git push origin HEAD:trunk; git checkout trunk && git push; git -c push.default=upstream push",
      "git push; git push origin HEAD; git push origin main",
    ),
  ).toEqual([]);
  sh(app, "git config push.default upstream");
  expect(app.judge("git push").reason).toBe(
    "git push would update trunk, the default branch (askBefore: default-branch)",
  );
});

test("each way around the hooks asks, and what only looks like one does not", () => {
  const { app, wrong } = guarded({ askBefore: ["skip-hooks"] });
  app.write("package.json", JSON.stringify({ scripts: { bump: "git commit -nm bump" } }));
  expect(
    wrong(
      `git commit --no-verify -m a; git commit -anm a; git push --no-verif; git merge --no-verify spike; pre-commit uninstall
       git -c core.hookspath=/dev/null commit; HUSKY=0 git commit; export LEFTHOOK=0 && git push; env SKIP=ruff git commit
       git config core.hooksPath /dev/null; git config --unset core.hooksPath`,
      `git commit -m -n; git commit -mn; git commit -uno; git commit -m 'no --no-verify'; git merge -n spike; git log -n 3
       git cherry-pick -n spike; HUSKY=0 npm ci; HUSKY=1 git commit; SKIP= git commit; SKIP=ruff pre-commit run; git push
       git config core.hooksPath; git config core.hooksPath .githooks; npm run bump; cd $(mktemp -d) && git commit -n`,
    ),
  ).toEqual([]);
});

test("the habits are off unless the rules name them, also while the rules are broken", () => {
  expect(shop().judge("git commit -n && git push origin main").decision).toBe("allow");
  for (const text of ["readOnlyPaths: []", "askBefore: [git", "askBefore: [git, gti]"])
    expect(parseRules(text, parse).habits).toEqual([]);
});

test("DVC writes its own read-only files unasked", () => {
  const { app, wrong } = guarded({ readOnly: ["dvc.lock", "*.dvc"] });
  for (const file of ["dvc.lock", "data.csv", "data.csv.dvc"]) app.write(file, "a");
  expect(
    wrong(
      "dvc gc -w -c -f; dvc destroy -f; uv run dvc gc -w; dvc checkout -f; git annex drop --force a",
      "dvc repro; dvc pull data.csv.dvc; dvc add data.csv; dvc gc -w --dry; dvc checkout; dvc push; git add dvc.lock",
    ),
  ).toEqual([]);
});

test("the model's line on the rules stays short, however many and long the paths are", () => {
  const paths = Array.from({ length: 90 }, (_, at) => `${at % 2 ? "!" : ""}${"a/".repeat(at)}b`);
  const { app } = guarded({ noAccess: paths, readOnly: paths, addOnly: paths, noDelete: paths });
  expect(rulesSummary(app.rules())).toMatch(/^.{0,900}$/);
  expect(rulesSummary(app.rules())).toMatch(
    /Never change: b, a\/a\/b, .* and \d+ more \(but for a\/b, /,
  );
});
