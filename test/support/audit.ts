import { expect } from "vitest";
import { reportSchema } from "../../src/audit/report-schema.ts";
import type { Project } from "./project.ts";

/** Runs `audit --json` and checks the report against its published schema. */
export async function audit(app: Project, ...flags: string[]) {
  const { code, stdout, stderr } = await app.cli("audit", "--json", ...flags);
  expect(stderr).toBe("");
  const report = reportSchema.parse(JSON.parse(stdout));
  const notBuilt = report.files.filter((file) => file.status !== "built");
  expect(notBuilt.filter((file) => !file.next || !file.code)).toEqual([]);
  return {
    ...report,
    code,
    file: (path: string) => report.files.find((file) => file.path === path),
    /** Path to status, of each file that is not built. */
    faults: Object.fromEntries(notBuilt.map((file) => [file.path, file.status])),
    /** For a failed assertion's message. */
    reasons: notBuilt.map((file) => `${file.path}: ${file.reason}`).join("\n"),
    codes: report.warnings
      .map((warning) => warning.code)
      .filter((code) => !process.env.HARNESS_TEST_PI || code !== "pi-version"),
    withEvidence: (evidence: string) =>
      report.files.filter((file) => file.evidence === evidence).map((file) => file.path),
  };
}

const extension = (name: string) => `.pi/extensions/${name}.ts`;

/** The stash harness's files, by short names. */
export const FILE = {
  conventions: ".pi/APPEND_SYSTEM.md",
  settings: ".pi/settings.json",
  rules: ".pi/damage-control-rules.yaml",
  guard: extension("damage-control"),
  tools: extension("stash-tools"),
  gate: extension("tilldone"),
  injector: extension("plan-injector"),
  footer: extension("statusline"),
  dispatch: extension("dispatch"),
  plan: "PLAN.md",
  prompt: ".pi/prompts/triage-fetch.md",
  skill: ".pi/skills/add-feed-source/SKILL.md",
  theme: ".pi/themes/stash-dark.json",
  verifier: ".pi/agents/verifier.md",
  chain: ".pi/agents/resync-chain.yaml",
  extraction: ".pi/agents/expertise/extraction-lead.md",
  storage: ".pi/agents/expertise/storage-lead.md",
  interface: ".pi/agents/expertise/interface-lead.md",
};

/** Makes a handler return at once, in a way that reading the code cannot tell from a working one. */
export const deaden = (app: Project, file: string, event: string) =>
  app.edit(
    file,
    new RegExp(`\\.on\\(["']${event}["'], .*=> \\{`),
    "$&\n    if (process.pid) return;",
  );
