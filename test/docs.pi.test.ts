import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../package.json" with { type: "json" };
import { inPackage } from "../src/shared/package.ts";
import { audit, FILE } from "./support/audit.ts";
import { PAGES, read } from "./support/pages.ts";
import { scriptedModel } from "./support/pi.ts";
import { CLI, project } from "./support/project.ts";
import { stash } from "./support/stash.ts";
import { walkThrough } from "./support/walkthrough.ts";

const WALK_THROUGH = "docs/walkthrough.md";

test("the walk-through's commands run, and print what it shows", async () => {
  const app = project();
  // The release tests type them with the real npx, which takes longer to start than the command.
  app.write("../bin/npx", `#!/bin/sh\nshift\nexec node "${CLI}" "$@"\n`);
  fs.chmodSync(app.at("../bin/npx"), 0o755);
  app.env.PATH = `${app.at("../bin")}:${app.env.PATH}`;
  await walkThrough(app);
});

/** A page's blocks of code. The first line of an example file is a comment with its path. */
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)].map(([, language, block]) => {
    const [first = "", file] = /^(?:#|<!--|\/\/) (\S+\.\w+).*\n/.exec(block) ?? [];
    const lines = language === "sh" ? block.trim().split("\n") : [];
    return { file, text: block.slice(first.length), lines };
  });

async function stashAndTeam() {
  const app = await stash();
  await scriptedModel(app);
  fs.cpSync(inPackage("examples/team"), app.at("../team"), { recursive: true });
  return app;
}

/** The arguments of a command line, as the shell splits them. */
async function argumentsOf(line, app) {
  const printing = line.replace(/^(npx create-harness|npm create harness --)/, "printf '%s\\0'");
  expect(printing).not.toBe(line);
  const args = (await app.run("sh", ["-c", printing])).stdout.split("\0").filter(Boolean);
  // A live audit of all the stash harness takes seconds, and has its own test.
  const isWholeAudit = args[0] === "audit" && !/--(static|only|fix|global)/.test(args.join());
  return isWholeAudit ? [...args, "--only", FILE.conventions] : args;
}

const hasCommands = (page) => blocksOf(page).some(({ lines }) => lines.length > 0);

test.each(PAGES.filter((page) => page !== WALK_THROUGH && hasCommands(page)))(
  "%s: its commands run in the stash example",
  async (page) => {
    const app = await stashAndTeam();
    for (const { file, text, lines } of blocksOf(page)) {
      if (file) app.write(file, text);
      for (const line of lines) {
        const script = /^npm (?:run )?(test|[\w:]+(?<!create))\b/.exec(line)?.[1];
        if (script) expect(Object.keys(manifest.scripts)).toContain(script);
        // The interview has its own tests, on a terminal.
        if (script || /^npx create-harness *(#|$)/.test(line)) continue;
        const { code, stderr } = await app.cli(...(await argumentsOf(line, app)));
        expect([code, stderr], line).toEqual([Number(line.includes("exits 1")), ""]);
      }
    }
  },
);

test("the example files of all the pages work together", async () => {
  const app = await stashAndTeam();
  const examples = PAGES.flatMap(blocksOf).filter(({ file }) => file);
  for (const { file, text } of examples) app.write(file, text);
  expect((await app.cli("add", "licence", "--from", "../team", "--yes")).code).toBe(0);

  // Personal settings get no line in the report, only a warning if they have a mistake.
  const { codes, summary } = await audit(app, "--static");
  expect([codes.includes("personal-settings"), summary.broken]).toEqual([false, 0]);
  const files = examples.flatMap(({ file, text }) => {
    if (file.includes("/licence/probes/")) return parse(text).covers;
    return file.startsWith(".pi/") && file !== ".pi/harness.local.yaml" ? file : [];
  });
  const report = await audit(app, "--only", ...files);
  expect([report.code, report.faults], report.reasons).toEqual([0, {}]);
  expect(report.withEvidence("ran")).toEqual(files.toSorted());
});
