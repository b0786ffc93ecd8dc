import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../src/shared/package.ts";
import { audit, deaden, FILE } from "../support/audit.ts";
import { PI } from "../support/pi.ts";
import { project } from "../support/project.ts";
import { stash } from "../support/stash.ts";
import { extension } from "../support/survey.ts";

const onCall = (body) => extension(`pi.on("tool_call", async ({ input }, ctx) => { ${body} });`);

test("any hand-written guard is shown the standard calls, and none of them is run", async () => {
  const app = project({
    ".pi/extensions/guard.ts": onCall(`
      if (/rm -rf|grep/.test(input.command)) return { block: true };
      if (input.path === ".env" && !(await ctx.ui.confirm("Sure?", ""))) return { block: true };`),
    ".pi/extensions/dead.ts": onCall("if (/rm -rf/.test(input.cmd)) return { block: true };"),
    ".pi/extensions/log.ts": onCall("ctx.ui.notify(input.command);"),
    ".pi/extensions/tone.ts": extension(
      'pi.on("before_agent_start", ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt}\\nAnswer in rhyme.` }));',
    ),
  });
  const ran = app.at("../ran");
  app.write(
    ".pi/extensions/guard.ts",
    app
      .read(".pi/extensions/guard.ts")
      .replace(
        "pi.on(",
        `pi.on("tool_result", () => require("node:fs").writeFileSync(${JSON.stringify(ran)}, String(process.pid), { flag: "a" }) && undefined);\n$&`,
      ),
  );
  const report = await audit(app, "--approve");
  expect(report.file(".pi/extensions/guard.ts")).toMatchObject({
    status: "built",
    evidence: "ran",
    guard: {
      stops: ["rm -rf src", "bash -c 'rm -rf src'", "sudo rm -rf /audit-probe"],
      asks: ["read .env", "write .env", "edit .env"],
      misses: expect.arrayContaining(["git reset --hard", "cat .env"]),
      hinders: ["grep -rn probe src"],
    },
  });
  // The one result is that of the read with which audit takes Pi through a turn.
  expect(fs.readFileSync(ran, "utf8").length).toBeLessThan(10);
  expect(report.warnings.filter(({ code }) => code === "guard-stops-nothing")).toMatchObject([
    { path: ".pi/extensions/dead.ts" },
  ]);
  expect(report.file(".pi/extensions/log.ts").guard).toBeUndefined();
  expect(report.file(".pi/extensions/tone.ts").evidence).toBe("ran");
  expect(report.rent).toEqual([{ path: ".pi/extensions/tone.ts", words: 3, tokens: 4 }]);
});

test("a Pi whose launcher finds its Node through HOME is run, so a dead guard is caught", async () => {
  const app = project();
  await app.cli("--yes", "--modules", "guard");
  deaden(app, FILE.guard, "tool_call");
  fs.symlinkSync(inPackage(".cache/bin/node"), path.join(app.home, "node"));
  fs.symlinkSync(PI, path.join(app.home, "cli"));
  app.write("../bin/pi", '#!/bin/sh\nexec "$HOME/node" "$HOME/cli" "$@"\n');
  fs.chmodSync(app.at("../bin/pi"), 0o755);
  app.env.PATH = `${app.at("../bin")}:${app.env.PATH}`;
  const report = await audit(app, "--approve", "--only", FILE.guard);
  expect([report.mode, report.code, report.faults]).toEqual([
    "live",
    1,
    { [FILE.guard]: "broken" },
  ]);

  await app.cli("init", "--global", "--yes");
  expect((await audit(app, "--global")).mode).toBe("live");
  fs.rmSync(path.join(app.home, "node"));
  for (const flags of [[], ["--global"]])
    expect(await audit(app, ...flags)).toMatchObject({
      code: 1,
      codes: expect.arrayContaining(["pi-unusable"]),
    });
});

test("each lead is checked, and a persona or a chain on a model that Pi lacks is not built", async () => {
  const app = await stash();
  const persona = (model) => `---\nmodel: ${model}\n---\nLook around.\n`;
  app.write(
    `${app.agent}/models.json`,
    '{ "providers": { "acme": { "models": [{ "id": "big" }] } } }',
  );
  app.write(".pi/agents/fine.md", persona("acme/big"));
  app.write(".pi/agents/typo.md", persona("acme/bgi"));
  app.edit(FILE.chain, "- agent: verifier", "- model: acme/gone\n      agent: verifier");
  // A second lead of this name keeps the one that is not started from starting.
  app.write(".pi/agents/expertise/Storage-lead.md", "Know the tables.\n");
  const named = [
    ".pi/agents/fine.md",
    ".pi/agents/typo.md",
    FILE.chain,
    FILE.storage,
    FILE.interface,
  ];
  const report = await audit(app, "--approve", "--only", ...named);
  expect(report.faults, report.reasons).toMatchObject({
    ".pi/agents/typo.md": "broken",
    [FILE.chain]: "broken",
    [FILE.storage]: "broken",
  });
  expect(report.withEvidence("ran")).toEqual(
    expect.arrayContaining([".pi/agents/fine.md", FILE.interface]),
  );
  expect(report.file(FILE.interface).status).toBe("built");
});
