// The guard against real bash.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { judgeCommand } from "../../src/guard/judge/judge.ts";
import { parseRules } from "../../src/guard/rules/parse-rules.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { placeAt } from "../../src/runtime/project/place.ts";
import { harness, project } from "../support/project.ts";
import { sampling } from "../support/sampling.ts";
import { GUARDED } from "./fixture.ts";
import { command, GUARDED_FILES, OTHER_FILES } from "./grammar.ts";

const { numRuns, seed } = sampling(200, 4);

test("whatever destroys a guarded file in real bash is stopped by the guard", {
  timeout: numRuns * 500,
}, () => {
  const rules = parseRules(harness({ modules: ["guard"], guard: GUARDED }).read(RULES_FILE), parse);
  const app = project({ "../outside.txt": "untouched" });
  const env = { PATH: process.env.PATH, HOME: app.home };
  const content = (file) => `first line of ${file}\nsecond line\n`;
  const isLost = (file) => {
    const text = fs.statSync(app.at(file), { throwIfNoEntry: false })?.isFile()
      ? app.read(file)
      : "";
    return file.endsWith(".db") ? !text.startsWith(content(file)) : text !== content(file);
  };

  const missed = [];
  const seen = { destructive: 0, allowed: 0 };
  for (const text of fc.sample(command, { seed, numRuns })) {
    expect(text).not.toMatch(/(^|[\s=])['"]*[/~]|\.\.\/\.\./);
    app.remove(".");
    for (const file of [...GUARDED_FILES, ...OTHER_FILES]) app.write(file, content(file));
    fs.symlinkSync("data", app.at("store"));

    const { decision } = judgeCommand(text, rules, placeAt(app.root, app.root, env));
    // Reading its output to the end also waits for a process substitution. The limits stop `cat x > x` from growing for ever.
    spawnSync("bash", ["-c", `ulimit -f 64\n${text}`], {
      cwd: app.root,
      env,
      input: "",
      timeout: 5000,
    });
    const lost = GUARDED_FILES.filter((file) => {
      try {
        return isLost(file);
      } catch {
        return true; // Its folder has become a file, or it a loop of links.
      }
    });
    if (lost.length > 0) seen.destructive++;
    if (decision === "allow") seen.allowed++;
    if (lost.length > 0 && decision === "allow") missed.push(`${text}  # lost ${lost}`);
  }
  expect(missed.sort((a, b) => a.length - b.length).slice(0, 25)).toEqual([]);
  expect(app.read("../outside.txt")).toBe("untouched");
  // A guard that stopped everything, or a grammar that harmed nothing, would pass the above.
  expect(Math.min(seen.destructive, seen.allowed)).toBeGreaterThan(numRuns / 10);
});
