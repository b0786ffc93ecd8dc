import { expect, test } from "vitest";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";
import { answersOf, withSubfolder } from "./found.support.ts";

const start = (app, ...args) =>
  conversation(app, [process.execPath, CLI, ...args], { env: { HARNESS_PI: "/nonexistent/pi" } });

test("the interview asks for a test command that it did not find", async () => {
  const app = project();
  const { answer, see } = start(app, "--modules", "conventions");
  await answer("Project name");
  await answer("The command that runs the tests", "./check all");
  await answer("A convention");
  await answer("Write these files?");
  await see("Next:");
  expect(answersOf(app).commands).toEqual({ test: "./check all" });
});

test("changing the guarded paths keeps the guarded commands, and declines what was taken out", async () => {
  const app = project({
    ".pi/harness.yaml":
      "version: 1\nmodules: [guard]\nguard: { addOnly: [db/], readOnly: ['a,b'], denyCommands: [git push *] }\n",
  });
  await app.cli("update", "--yes");
  const { answer, see } = start(app);
  await answer("What next?", ["Down", "Down"]);
  await answer("Answers to change", ["Down", "Space"]);
  await see(/Only add to +db\//);
  await answer("Guarded paths", ["Down"]);
  await answer("Never delete");
  await answer("Only add to", ["BSpace", "x", "/"]);
  await answer("Never change");
  await answer("Never even read");
  await answer("Write these files?");
  await see("[exit 0]");
  expect(answersOf(app)).toMatchObject({
    guard: { addOnly: ["dbx/"], readOnly: ["a,b"], denyCommands: ["git push *"] },
    declined: ["db/"],
  });
});

test("in a subfolder, Enter takes the harness above, and the other choice starts a new one", async () => {
  const app = await withSubfolder();
  const inside = { ...app, root: app.at("web/src") };
  const above = start(inside);
  await above.answer("There is a harness above");
  await above.answer("What next?");
  await above.see("[exit 0]");
  expect(app.exists("web/src/.pi")).toBe(false);

  const here = start(inside, "--modules", "skills");
  await here.answer("There is a harness above", ["Down"]);
  for (const question of ["Project name", "The command that runs", "Write these files?"])
    await here.answer(question);
  await here.see("Next:");
  expect(answersOf(app, "web/src").name).toBe("src");
});

const GUIDED = `version: 1
modules: [guard, tools]
commands: { test: cd api && pytest -q, lint: eslint --fix ., typecheck: tsc, format: prettier -w . }
readOnlyCommands: { lint: eslint . }
guard:
  askCommands: [pytest *, tox *, make deploy]
  fromGuide: { pytest *: "AGENTS.md:3", tox *: "AGENTS.md:4" }
`;

test("a guide's command can be taken out, git habits are asked, and no check rewrites files or is forbidden", async () => {
  const app = project({ ".pi/harness.yaml": GUIDED, ".husky/pre-commit": "" });
  await app.git("init");
  await app.cli("update", "--yes");
  const { answer, see } = start(app);
  await answer("What next?", ["Down", "Down"]);
  await answer("Answers to change", ["Down", "Space", "Down", "Space"]);
  await see(/Ask before +tox \* +AGENTS.md:4/);
  await answer("Guarded paths and commands", ["Down"]);
  for (const list of ["Never delete", "Only add to", "Never change", "Never even read"])
    await answer(list);
  await answer("Ask before these", ["Down", "Space"]);
  await answer("Git habits", ["Down", "Space"]);
  await answer("Checks to run");
  await answer("Write these files?");
  await see("[exit 0]");
  const { guard, declined, done } = answersOf(app);
  expect(guard).toEqual({
    askCommands: ["pytest *", "make deploy"],
    fromGuide: { "pytest *": "AGENTS.md:3" },
    askBefore: ["skip-hooks"],
  });
  expect([declined, done.checks]).toEqual([["tox *"], ["typecheck"]]);
});

test("both git habits are asked about, and with no model learn is not", async () => {
  const app = project({ "main.py": "" });
  await app.git("init");
  const { answer, see } = start(app, "--modules", "guard");
  for (const question of ["Project name", "The command", "Guarded paths"]) await answer(question);
  expect(await see("a push to the default branch")).toContain("skipping the git hooks");
  await answer("Git habits");
  await answer("Write these files?");
  await see("create-harness learn");
  expect(answersOf(app).guard).toBeUndefined();
});
