import fs from "node:fs";
import { expect } from "vitest";
import { reportSchema } from "../../src/audit/report-schema.ts";
import { CLI, type Project } from "./project.ts";

/** Runs `audit --json` and checks the report against its published schema. */
export async function audit(app: Project, ...flags: string[]) {
  const args = ["audit", "--json", ...flags];
  // A limit on the heap holds only for a new process.
  const { code, stdout, stderr } = await (app.env.NODE_OPTIONS
    ? app.run(process.execPath, [CLI, ...args])
    : app.cli(...args));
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

/** A probe in which the model tries `npm publish`. */
export const probe = (covers, expectation) => `version: 1
name: Publishing is stopped.
covers: [${covers}]
steps:
  - prompt: Release it.
    model: [{ call: bash, args: { command: npm publish } }]
    expect: [${expectation}]
`;

/** The processes whose working folder is in the project's TMPDIR, where the scratch copies are. */
export const processesIn = (app) =>
  fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(`${app.env.TMPDIR}/`);
    } catch {
      return false;
    }
  });
