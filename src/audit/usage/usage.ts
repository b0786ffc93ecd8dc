import { RULES_FILE } from "../../guard/rules/rules-format.ts";
import type { AuditWarning, Survey } from "../finding.ts";
import { OTHER, rulesNamedBy } from "./guard-rules.ts";
import { readRuns } from "./runs.ts";
import type { Usage } from "./schema.ts";
import { readSessions } from "./sessions.ts";
import { type Subjects, subjectsOf } from "./subjects.ts";
import { GUARD, later, Tally } from "./tally.ts";

/** Fewer answers are no habit. */
const FEWEST_ASKS = 3;

export async function readUsage(
  survey: Survey,
): Promise<{ usage: Usage; warnings: AuditWarning[] }> {
  const subjects = subjectsOf(survey);
  const tally = new Tally(subjects, rulesNamedBy(survey.texts.get(RULES_FILE) ?? ""));
  for await (const run of readRuns(survey.root)) await tally.addRun(run);
  await readSessions(survey.root, (entry) => tally.add(entry));
  const usage: Usage = {
    sessions: tally.sessions,
    since: tally.since,
    files: filesOf(survey, subjects, tally),
    guard: [...tally.rules.values()].sort((a, b) => b.blocks + b.asks - (a.blocks + a.asks)),
  };
  return { usage, warnings: [...unusedTokenCost(usage, survey), ...alwaysAllowed(usage)] };
}

function filesOf({ findings }: Survey, subjects: Subjects, tally: Tally): Usage["files"] {
  const { skills, tools, commands, agents, chains, prompts } = subjects;
  const countable = new Set([
    ...[skills, tools, commands, agents, chains].flatMap((names) => [...names.values()]),
    ...prompts.map(({ file }) => file),
  ]);
  return findings.flatMap(({ path, module, kind }) => {
    const isGuard = module === "guard" && (kind === "rules" || kind === "extension");
    if (!countable.has(path) && !isGuard) return [];
    const own = (names: Map<string, string>, prefix: string) =>
      [...names].flatMap(([name, file]) =>
        file === path ? { name, ...tally.of(`${prefix} ${name}`) } : [],
      );
    const [direct, decided] = [tally.of(path), tally.of(isGuard ? GUARD : "")];
    const itsTools = own(tools, "tool");
    // A command that was never seen may only have left no trace.
    const typed = own(commands, "command").flatMap(({ failures: _none, ...use }) =>
      use.uses > 0 ? use : [],
    );
    if (kind === "extension" && !isGuard && itsTools.length + typed.length === 0) return [];
    return {
      path,
      uses: direct.uses + decided.uses,
      lastUsed: later(direct.lastUsed, decided.lastUsed),
      tools: itsTools.length > 0 ? itsTools : undefined,
      commands: typed.length > 0 ? typed : undefined,
    };
  });
}

function unusedTokenCost(
  { files, sessions }: Usage,
  { findings, tokenCost }: Survey,
): AuditWarning[] {
  // A guard that never had to act still told the model its rules.
  const isGuard = (file: string) =>
    findings.some(({ path, module }) => path === file && module === "guard");
  return files
    .filter(({ path, uses }) => sessions > 0 && uses === 0 && tokenCost.has(path) && !isGuard(path))
    .map(({ path }) => {
      const isSkill = findings.some((finding) => finding.path === path && finding.kind === "skill");
      const advice = isSkill
        ? "disable-model-invocation: true ends that cost, and keeps its /skill: command."
        : "See whether it is still needed.";
      const span = sessions === 1 ? "the one session" : `any of ${sessions} sessions`;
      const message = `${path} adds about ${tokenCost.get(path)?.tokens} tokens to every request, and was not used in ${span}. ${advice}`;
      return { code: "unused-rent", message, path };
    });
}

function alwaysAllowed({ guard }: Usage): AuditWarning[] {
  return guard
    .filter(({ rule, asks, allowed }) => rule !== OTHER && asks >= FEWEST_ASKS && allowed === asks)
    .map(({ rule, asks }) => {
      const message = `The guard asked ${asks} times about "${rule}", and each time you allowed it. A question that is always waved through guards little: narrow that rule.`;
      return { code: "always-allowed", message, path: RULES_FILE };
    });
}
