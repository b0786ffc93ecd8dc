// Shell scripts, Taskfiles and mise tasks. They are text for the guard to judge, and none is run.
import fs from "node:fs";
import { parse as parseWithLibrary } from "smol-toml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { parseToml } from "../../src/guard/scripts/toml.ts";
import { shortenWatchdog } from "../support/deadlines.ts";
import { shop } from "./shop.ts";

const { files, ...CASES } = parse(
  fs.readFileSync(new URL("script-cases.yaml", import.meta.url), "utf8"),
);

function scripted(saved = (text) => text) {
  const app = shop();
  for (const [file, text] of Object.entries(files)) app.write(file, saved(text));
  app.write("data/app.db", "rows");
  app.write(RULES_FILE, app.read(RULES_FILE).replace("noDeletePaths:\n", "$&  - data/app.db\n"));
  return app;
}

test.each([
  ["as they are", (text) => text],
  ["with CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("a script or a task gets the answer of what it runs, with its files %s", (_, saved) => {
  const { judge } = scripted(saved);
  const wrong = Object.keys(CASES).flatMap((label) =>
    CASES[label].flatMap((command) => {
      const { decision, reason } = judge(command);
      return decision === label ? [] : `${label}: ${command}: ${reason}`;
    }),
  );
  expect(wrong).toEqual([]);
});

test("the reason names the scripts and tasks that lead to the harm", () => {
  const { judge } = scripted();
  const trail = (command) => judge(command).reason.replace(/.*in the script /, "");
  expect(["npm run fresh", "task again", "mise run script"].map(trail)).toEqual([
    "fresh > reset.sh",
    "again > down",
    "script > reset.sh",
  ]);
});

test("the command line follows a Taskfile too", async () => {
  const { stdout } = await scripted().cli("guard", "task down", "--json");
  expect(JSON.parse(stdout).decision).toBe("ask");
});

test.each([
  ["is too large to read", "echo one line of many\n".repeat(50_000)],
  ["is nested too deeply", `${"$(".repeat(5000)}ls${")".repeat(5000)}`],
  ["backtracks", `echo ${"a".repeat(60)}b | grep -E '(a+)+$'`],
])("a script that %s is no reason to ask, and what is typed after it still counts", (_, text) => {
  const app = shop();
  app.write("big.sh", text);
  shortenWatchdog();
  expect(["sh big.sh", "sh big.sh; cat .env"].map((one) => app.judge(one).decision)).toEqual([
    "allow",
    "block",
  ]);
});

test("a harm is found after loops too long to follow", () => {
  const app = shop();
  app.write("big.sh", `${"for a in {1..100}; do ".repeat(5)}:${"; done".repeat(5)}\ndropdb shop`);
  expect(app.judge("sh big.sh").reason).toMatch(/^dropdb/);
});

test("a Taskfile or a mise.toml that is invalid is no reason to ask", () => {
  const app = scripted();
  for (const text of [
    "",
    "[",
    "tasks: 3",
    "tasks = 3",
    "tasks: { a: ~ }",
    "[tasks]\na = [1, {}]",
  ]) {
    for (const file of ["Taskfile.yml", "mise.toml"]) app.write(file, text);
    expect(app.judge("task a; mise run a").decision).toBe("allow");
  }
});

test("TOML is read as a full parser reads it", () => {
  expect(parseToml(files["mise.toml"])).toEqual(parseWithLibrary(files["mise.toml"]));
});
