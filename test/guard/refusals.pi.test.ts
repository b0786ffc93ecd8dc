import { expect, test } from "vitest";
import { runPi, scriptedModel, startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";
import { bash, resultsIn } from "../templates/team/support.ts";
import { sh } from "./shop.ts";

const RULES = ".pi/damage-control-rules.yaml";
const NO_DETOUR = /Do not try to reach the same end another way\. If it .*decide\.$/;

function guarded() {
  const app = harness(
    { modules: ["guard"], guard: { addOnly: ["migrations/"] } },
    { "migrations/1.sql": "one", "old/a.txt": "a", ".env": "KEY=made-up" },
  );
  const rule = "  - { reason: use just greet, pattern: '^touch hello' }";
  app.edit(RULES, "bashToolPatterns:\n", `bashToolPatterns:\n${rule}\n`);
  sh(app, "git init -qb main; git add migrations; git commit -qm first");
  return app;
}

test("a refusal gives the right way or forbids another, and never both", async () => {
  const app = guarded();
  const model = await scriptedModel(app);
  const refusals = async (...calls) => {
    model.script({ calls });
    await runPi(app, ["--tools", "bash,grep", "-p", "go"]);
    return resultsIn(model.requests.at(-1));
  };
  const endings = {
    "echo two > migrations/1.sql": /\(addOnlyPaths: migrations\/\)\. Add a new file instead\.$/,
    "grep -rh KEY .": /\)\. Search again with that file excluded\.$/,
    "touch hello": /use just greet \(bashToolPatterns\)\. Do as that rule says\.[^.]*\.$/,
    "echo 'open": /does not parse.*nobody to ask\. Write it out plainly[^.]*\.$/,
    'rm "$(cat list)"': /once it runs\. That needs .*nobody to ask\. Write it out plainly[^.]*\.$/,
    'rm -r old "$(cat list)"': /^(?!.*plainly).*nobody to ask\. Do not try/,
    "cat .env": NO_DETOUR,
  };
  expect(await refusals(...Object.keys(endings).map(bash))).toEqual(
    Object.values(endings).map((ending) => expect.stringMatching(ending)),
  );

  app.remove(RULES);
  expect(await refusals(bash("touch new"))).toEqual([
    expect.stringMatching(/add guard`\. Only the user can mend that, so stop and tell them\.$/),
  ]);
});

test("the user's reason is all that the model is told to do, and a plain no forbids another way", async () => {
  const { pi, model } = await startPi(guarded());
  model.script(...Array(3).fill(bash('rm "$(cat list)"')));
  const answers = ["say why", "Move them to attic/ instead", "No", "say why", " "];
  const { results, dialogs } = await pi.prompt("go", answers);
  expect(dialogs[0].title).toMatch(/^The guard asks: .* once it runs\.\n\nbash: rm/);
  expect(dialogs).toHaveLength(5);
  const plain = expect.stringMatching(/once it runs\. The user was asked and said no\. Do not try/);
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(/said no\. They said: Move them to attic\/ instead\.$/),
    plain,
    plain,
  ]);
});
