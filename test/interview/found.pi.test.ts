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
