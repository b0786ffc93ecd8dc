import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, project } from "../support/project.ts";
import { conversation } from "../support/terminal.ts";

const ANSWERS = ".pi/harness.yaml";

const GROWN = {
  "package.json": JSON.stringify({
    scripts: { test: "vitest run", lint: "eslint .", typecheck: "tsc" },
  }),
  "package-lock.json": "{}",
  "migrations/001_users.sql": "create table users (id int);",
  "server/a.ts": "",
  "server/b.ts": "",
  "server/c.ts": "",
  "web/a.ts": "",
  "web/b.ts": "",
  "web/c.ts": "",
};

/** A harness made from these answers in an empty project, which then gets its code. */
async function grown(answers = "") {
  const app = project({ [ANSWERS]: `version: 1\nname: shop\n${answers}` });
  expect((await app.cli("update", "--yes")).code).toBe(0);
  for (const [file, text] of Object.entries(GROWN)) app.write(file, text);
  async function detect(flag = "--yes") {
    const { stdout, stderr } = await app.cli("update", "--detect", "--json", flag);
    expect(stderr).toBe("");
    return JSON.parse(stdout)
      .found.map(({ key, value }) => `${key} ${value}`)
      .join("\n");
  }
  return { ...app, detect, answers: () => parse(app.read(ANSWERS)) };
}

test("in a terminal, what is unticked is left out and not proposed again", async () => {
  const app = await grown("stack: { language: Other }\n");
  const { answer, see } = conversation(app, [process.execPath, CLI, "update", "--detect"]);
  await see(/Test +npm test +package\.json/);
  await answer("Add which?", ["Space"]);
  await answer("Write these files?");
  await see("[exit 0]");
  expect(app.answers().declined).toEqual(["commands.test"]);
  expect(app.answers().commands).toEqual({ lint: "npm run lint", typecheck: "npm run typecheck" });
  expect(await app.detect()).toBe("");
});
