import { expect, test } from "vitest";
import { foundLines, foundText } from "../../src/cli/report/found.ts";
import { project } from "../support/project.ts";
import { answersOf, withSubfolder } from "./found.support.ts";

const SERVICE = { "go.mod": "module shop\n", "go.sum": "", "migrations/001_users.sql": "" };

test("a dry run and the JSON say where each finding came from", async () => {
  const app = project(SERVICE);
  const { stdout } = await app.cli("--yes", "--dry-run");
  expect(stdout).toMatch(/^ {2}Test +go test \.\/\.\.\. +go\.mod/m);
  expect(stdout).not.toContain("No test command");
  expect(JSON.parse((await app.cli("--yes", "--json")).stdout).found).toContainEqual({
    key: "commands.test",
    value: "go test ./...",
    source: expect.stringContaining("go.mod"),
  });
});

test("findings are in columns, control characters are shown, and a long list is counted", () => {
  const locks = [..."abcdefghi"].map((value) => ({ key: "guard.readOnly", value, source: "lock" }));
  const lines = foundText([
    ...locks,
    { key: "commands.test", value: "t\u001b[2J", source: "Make\nfile" },
  ]).split("\n");
  expect(lines.slice(1, 3)).toEqual([
    "  Test          t\\u001b[2J  Make file",
    "  Never change  a           lock",
  ]);
  expect(lines.at(-1)).toBe("  Never change  and 3 more");
});

test("a command that is too long is broken between its parts, under its own column", () => {
  const value = "(cd server && go test ./...) && (cd web && yarn test --run)";
  const source = "server/go.mod, web/package.json scripts.test";
  const rows = foundLines(
    [
      { key: "commands.test", value, source },
      { key: "commands.lint", value: "make lint", source: "Makefile lint" },
    ],
    60,
  );
  expect(rows.join("\n").split("\n")).toEqual([
    "Test  (cd server && go test ./...)",
    "      && (cd web && yarn test --run)",
    `      from ${source}`,
    "Lint  make lint  Makefile lint",
  ]);
});

test("an exception is not shown as a guarded path", () => {
  const found = ["*.db", "!test.db"].map((value) => ({ key: "guard.noDelete", value, source: "" }));
  expect(foundText(found)).toBe("Found:\n  Never delete  *.db\n    except      test.db");
});

test("--yes says that no test command was found, and how to add one", async () => {
  expect((await project().cli("--yes")).stdout).toMatch(
    /No test command was found.*harness\.yaml.*update/s,
  );
});

test("with --yes a subfolder gets a harness of its own, and is told of the one above", async () => {
  const app = await withSubfolder();
  expect((await app.cli("web", "--yes")).stdout).toContain(`a harness above, in ${app.root}.`);
  expect(answersOf(app, "web").name).toBe("web");
  const json = async (folder) =>
    JSON.parse((await app.cli(folder, "--yes", "--json", "--dry-run")).stdout);
  expect((await json("web/new/deep")).harnessAbove).toBe(app.at("web"));
  await app.git("init", "other");
  expect(await json("other")).not.toHaveProperty("harnessAbove");
});
