// The scripts here are text for the guard to judge. Only those of the undo tests are run, in a throwaway project.
import fs from "node:fs";
import { expect, test } from "vitest";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { commandOf, LISTED, manifest, scripted } from "./scripts.support.ts";

test.each([
  ["as they are", (text) => text],
  ["with CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("a script gets the answer of what it runs, with its files %s", (_, saved) => {
  const { judge } = scripted(saved);
  const answers = LISTED.map(commandOf).map((command) => `${judge(command).decision}: ${command}`);
  expect(answers).toEqual(LISTED);
});

test("the reason names what would run and the scripts that lead to it", () => {
  const { judge } = scripted();
  expect(judge("pnpm fresh").reason).toBe(
    "it would delete data/app.db (noDeletePaths: data/app.db), in the script fresh > wipe",
  );
  expect(judge("make again").reason).toMatch(/^dropdb .*, in the script again > nuke$/);
});

test("a yes to a harm covers it whether a script or the call says it", () => {
  const { judge } = scripted();
  expect(judge("make nuke").harms).toEqual(judge("dropdb shop").harms);
  expect(judge("npm run scrub").harms).toEqual(judge("rm -rf uploads").harms);
});

test("a manifest is read as it is now, and one that is missing or invalid is no reason to ask", () => {
  const app = scripted();
  const answerWith = (text) => {
    app.write("package.json", text);
    return app.judge("npm run x").decision;
  };
  const texts = ['{"scripts":{"x":"ls -l ab"}}', '{"scripts":{"x":"dropdb a"}}', "{", "null", "[]"];
  expect(texts.map(answerWith)).toEqual(["allow", "ask", "allow", "allow", "allow"]);
  fs.rmSync(app.at("package.json"));
  expect(app.judge("npm run x").decision).toBe("allow");
  const written = `echo '{"scripts":{"x":"dropdb a"}}' > package.json && npm run x`;
  expect(app.judge(written).decision).toBe("ask");
});

test("a package is found again after it has moved", () => {
  const app = scripted();
  expect(app.judge("pnpm --filter web reset").decision).toBe("allow");
  app.write("apps/web/package.json", manifest({ name: "old" }));
  app.write("apps/site/package.json", manifest({ name: "web", scripts: { reset: "dropdb shop" } }));
  expect(app.judge("pnpm --filter web reset").decision).toBe("ask");
});

test("reading a Makefile runs none of it, and shows nothing of a closed file", () => {
  const app = scripted();
  app.write(
    "Makefile",
    "include .env\nX := $(shell touch ran)\nall:\n\trm -rf data/app.db $(KEY)\n",
  );
  expect(JSON.stringify(app.judge("make"))).not.toContain("closed");
  expect(fs.existsSync(app.at("ran"))).toBe(false);
});

test("undo gives back what a script destroyed", async () => {
  const app = scripted();
  const tidy = "rm notes.md && git restore src/index.ts && rm -rf lib cache";
  app.write("package.json", manifest({ scripts: { tidy } }));
  const before = app.state();
  await app.guarded("npm run tidy");
  expect(fs.existsSync(app.at("notes.md"))).toBe(false);
  await app.cli("undo", "--yes");
  expect(app.state()).toEqual(before);
});

test("large output that git ignores is cleared with no question and no notice, but data asks", async () => {
  const app = scripted();
  app.write(RULES_FILE, app.read(RULES_FILE).replace("megabytes: 100", "megabytes: 1"));
  app.write(".gitignore", "cache\nuploads\n");
  app.write("cache/model.bin", "x".repeat(2_000_000));
  const scripts = { clean: "rm -rf cache", reset: "rm -rf cache", scrub: "rm -rf uploads" };
  app.write("package.json", manifest({ scripts }));
  expect(["reset", "scrub"].map((name) => app.judge(`npm run ${name}`).decision)).toEqual([
    "ask",
    "ask",
  ]);
  expect(await app.guarded("npm run clean")).toBeUndefined();
  expect(fs.existsSync(app.at("cache"))).toBe(false);
});
