import { expect } from "vitest";
import { HOUSEKEEPING } from "../../src/generate/plan/housekeeping.ts";
import { inPackage } from "../../src/shared/package.ts";
import { project, readTree } from "./project.ts";

export const STASH_FILES = [
  "PLAN.md",
  ...[
    "APPEND_SYSTEM.md",
    "settings.json",
    "damage-control-rules.yaml",
    ...["stash-tools", "damage-control", "tilldone", "plan-injector", "statusline", "dispatch"].map(
      (name) => `extensions/${name}.ts`,
    ),
    "prompts/triage-fetch.md",
    "skills/add-feed-source/SKILL.md",
    "themes/stash-dark.json",
    "agents/verifier.md",
    "agents/resync-chain.yaml",
    ...["extraction", "storage", "interface"].map((name) => `agents/expertise/${name}-lead.md`),
  ].map((file) => `.pi/${file}`),
].sort();

/** The harness's own files in a tree: not the project's, the answers, the lock or lib. */
export const harnessFiles = (tree: object) =>
  Object.keys(tree).filter(
    (file) => /^(PLAN\.md$|\.pi\/(?!lib\/|harness\.))/.test(file) && !HOUSEKEEPING.includes(file),
  );

let written: Record<string, string> | undefined;

/** A copy of the worked example with its harness written. The CLI writes only the first. */
export async function stash() {
  if (written) return project(written, "stash");
  const app = project({ ...readTree(inPackage("examples/stash")), "stash.db": "rows" }, "stash");
  expect(await app.cli("--answers", "harness.answers.yaml")).toMatchObject({ code: 0, stderr: "" });
  written = app.tree();
  return app;
}
