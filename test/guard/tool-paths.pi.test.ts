// Pi's own tools show which file a path means. The guard must stop the same call once that file is closed.
import fs from "node:fs";
import { expect, test } from "vitest";
import { startPi } from "../support/pi.ts";
import { harness } from "../support/project.ts";

const RULES = ".pi/damage-control-rules.yaml";

/** A name as the model gives it, and the names that are on disk. */
const SPELLINGS = [
  ["@types/a", ["@types/a", "types/a"]],
  ["@b", ["b"]],
  ["c\u3000d", ["c\u3000d", "c d"]],
  ["e\u00A0f", ["e f"]],
  ["g 9 AM.txt", ["g 9\u202FAM.txt"]],
  ["caf\u00E9", ["cafe\u0301"]],
  ["l'h", ["l\u2019h"]],
  ["l'\u00E9\u2003i", ["l\u2019e\u0301 i"]],
  [" j ", [" j ", "j"]],
  ["~/../app/k", ["k"]],
  ["file://ROOT/m%C2%A0n's", ["m n\u2019s"]],
];
const CALLS = {
  read: (path) => ({ path }),
  grep: (path) => ({ path, pattern: "file" }),
  edit: (path) => ({ path, edits: [{ oldText: "file", newText: "changed" }] }),
  write: (path) => ({ path, content: "changed" }),
};

test.each(Object.keys(CALLS))("%s is judged on the file that Pi takes", async (tool) => {
  const names = SPELLINGS.flatMap(([, onDisk]) => onDisk);
  const files = Object.fromEntries(names.map((name, at) => [name, `file ${at}.`]));
  const app = harness({ modules: ["guard"] }, files);
  const { pi, model } = await startPi(app, { args: ["--tools", tool] });
  const attempt = async (path, closed) => {
    app.write(RULES, JSON.stringify({ zeroAccessPaths: closed.map((name) => `./${name}{,}`) }));
    model.script({ call: tool, args: CALLS[tool](path.replace("ROOT", app.root)) });
    return (await pi.prompt("Go.")).results[0].text;
  };

  let taken = 0;
  for (const [path, onDisk] of SPELLINGS) {
    const shown = await attempt(path, []);
    const touched = Object.entries(app.tree()).find(
      ([name, text]) => text.startsWith("changed") || (name in files && shown.includes(text)),
    )?.[0];
    if (touched === undefined) continue;
    taken++;
    fs.rmSync(app.at(touched));
    for (const name of onDisk) app.write(name, files[name]);
    expect(await attempt(path, [touched]), path).toMatch(/^Blocked by the guard/);
    if (tool !== "write") continue;
    const others = onDisk.filter((name) => name !== touched);
    expect(await attempt(path, others), path).not.toMatch(/^Blocked/);
    app.write(touched, files[touched] ?? "");
  }
  expect(taken).toBeGreaterThanOrEqual(5);
});
