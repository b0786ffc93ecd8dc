// Finds what is weak in a draft, without running any of its checks.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { judgeCommand } from "../../guard/judge/judge.ts";
import { placeAt } from "../project/place.ts";
import { rulesReader } from "../project/rules-reader.ts";
import { projectRoot } from "../shared/lineage.ts";
import { runShell } from "../shared/shell.ts";
import { parseYaml } from "../shared/yaml.ts";
import type { Draft } from "./store.ts";

/** The share of their words that two claims must have in common to be near-duplicates. */
const ALIKE = 0.75;

function judge(check: string, cwd: string) {
  const place = placeAt(cwd, projectRoot(cwd), process.env, parseYaml);
  return judgeCommand(check, rulesReader(place.root, parseYaml)(), place);
}

/** A model wrote the check and no tool call carries it, so the guard's rules are applied here. */
export function refusalOf(check: string, cwd: string): string | undefined {
  if (!check.trim()) return "it has no check";
  const { decision, reason } = judge(check, cwd);
  return decision === "allow" ? undefined : `the guard would not allow its check: ${reason}`;
}

async function whyNotRunnable(
  check: string,
  { cwd }: ExtensionContext,
): Promise<string | undefined> {
  const refusal = refusalOf(check, cwd);
  if (refusal) return refusal;
  // A program with a / in its name may be what the work is to create. A script finds programs of its own.
  const programs = judge(check, cwd).activity.texts.flatMap(
    ({ kind, text, script }) =>
      (kind === "command" && !script && /^[\w.+-]+(?= |$)/.exec(text)) || [],
  );
  for (const program of new Set(programs.filter((name) => !check.includes(`/${name}`)))) {
    if (!(await runShell(`command -v -- ${program}`, { cwd })).ok)
      return `its check needs ${program}, which is not installed`;
  }
  return undefined;
}

function areAlike(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map((claim) => [
    ...new Set(claim.toLowerCase().match(/[\p{L}\p{N}]+/gu)),
  ]);
  return (
    first.filter((word) => second.includes(word)).length >=
    ALIKE * new Set([...first, ...second]).size
  );
}

export async function debtOf({ scope, criteria }: Draft, ctx: ExtensionContext): Promise<string[]> {
  const debt: string[] = [];
  if (scope.length === 0) debt.push("The scope is empty, so no write can be out of it.");
  if (criteria.length === 0) debt.push("There are no criteria, so no evaluation can pass.");
  for (const [index, { claim, check }] of criteria.entries()) {
    const why = await whyNotRunnable(check, ctx);
    if (why) debt.push(`Criterion ${index + 1} cannot be run: ${why}.`);
    const twin = criteria.slice(0, index).findIndex((earlier) => areAlike(earlier.claim, claim));
    if (twin >= 0)
      debt.push(`Criterion ${index + 1} is a near-duplicate of criterion ${twin + 1}.`);
  }
  return debt;
}
