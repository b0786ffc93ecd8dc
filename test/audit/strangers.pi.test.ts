import fs from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../support/audit.ts";
import { repository, skill } from "../support/survey.ts";

test("reading and Pi agree on which of two skills wins, and a link to the same skill is no second one", async () => {
  const app = await repository({
    ".pi/skills/tidy/SKILL.md": skill("tidy"),
    ".agents/skills/clean/SKILL.md": skill("tidy", "Another way."),
    ".agents/skills/ship/SKILL.md": skill("ship"),
    ".agents/skills/lost/Skill.MD": skill("lost"),
    ".agents/skills/.registry.json": "{}",
  });
  fs.symlinkSync("../../.agents/skills/ship", app.at(".pi/skills/ship"));
  for (const flags of [["--static"], []]) {
    const report = await audit(app, ...flags);
    expect(report.faults).toEqual({
      ".agents/skills/clean/SKILL.md": "stray",
      ".agents/skills/lost/Skill.MD": "stray",
    });
    expect(report.file(".agents/skills/clean/SKILL.md").reason).toContain(
      ".pi/skills/tidy/SKILL.md",
    );
    expect(report.rent.map(({ path }) => path).sort()).toEqual([
      ".pi/skills/ship/SKILL.md",
      ".pi/skills/tidy/SKILL.md",
    ]);
  }
});
