// A project's stack, and its command for each job.

import { orNone } from "../../../shared/narrow.ts";
import { isForbidden } from "../../answers/forbids.ts";
import type { Answers } from "../../answers/schema.ts";
import type { Found } from "../found.ts";
import type { Guide } from "../guide/guide.ts";
import { describeStack } from "../language.ts";
import type { Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import { type Commands, ROLES, type Role } from "../stacks/stack.ts";
import { type Candidate, fromManifest, fromRoot } from "./candidates.ts";
import { choose } from "./choose.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import type { Guided } from "./from-guide.ts";
import { suits } from "./suits.ts";
import { changesFiles, doesFor } from "./tools.ts";

export interface Toolchain extends Pick<Answers, "stack" | "commands"> {
  /** As the manifest at the root gives them. */
  name?: unknown;
  description?: unknown;
  found: Found[];
  evidence: Evidence;
}

/** The commands of parts with less of the code than this do not stand for the project. */
const LEAST_SHARE = { ofPart: 0.03, ofAll: 0.2 };

export function detectToolchain(files: ProjectFiles, guide: Guide): Toolchain {
  const evidence = gatherEvidence(files, guide);
  const { parts, follower } = evidence;
  const { stack, found } = describeStack(
    parts.filter((part) => !onlyBringsTools(evidence, part)),
    files,
  );

  const commands: Commands = {};
  const forLint: string[] = [];
  for (const role of ROLES) {
    const choices = forProject(evidence, role, choose(evidence, role)).filter(
      (one) => role !== "typecheck" || !forLint.includes(follower.workOf(one)),
    );
    if (role === "lint") forLint.push(...choices.map((one) => follower.workOf(one)));
    if (choices.length === 0) continue;
    const source = unique(choices.map((one) => one.source)).join(", ");
    const value = joined(choices);
    commands[role] = value;
    found.push({ key: `commands.${role}`, value, source });
  }

  const root = parts.find((part) => !part.dir.folder);
  return {
    name: root?.name,
    description: root?.description,
    stack,
    commands: orNone(commands),
    found,
    evidence,
  };
}

/** A side app's linter is not the project's. Its tests are, since nothing else would run them. */
function forProject(
  { parts: [main], follower }: Evidence,
  role: Role,
  choices: Guided[],
): Guided[] {
  if (role === "test" || !main?.share) return choices;
  const shareOf = (choice: Guided) =>
    !choice.part ||
    choice.part === main ||
    follower.programsOf(choice).some((step) => doesFor(step, role, main))
      ? 1
      : choice.part.share;
  const kept = choices.filter((choice) => shareOf(choice) >= LEAST_SHARE.ofPart);
  return kept.reduce((sum, choice) => sum + shareOf(choice), 0) < LEAST_SHARE.ofAll ? [] : kept;
}

/** For each of these commands that rewrites files, one that does not, or false. */
export function readOnlyCommands(
  evidence: Evidence,
  commands: Commands = {},
): Answers["readOnlyCommands"] {
  const rewrites = (one: Pick<Candidate, "command" | "folder">) =>
    evidence.follower.programsOf(one).some(changesFiles);
  const onlyReads = (one: Candidate) => !rewrites(one) && !isForbidden(one.command, evidence.asked);
  const entries = ROLES.flatMap((role) => {
    const command = commands[role];
    if (!command || role === "format" || !rewrites({ command, folder: "" })) return [];
    return [[role, (role !== "build" && joined(choose(evidence, role, onlyReads))) || false]];
  });
  return orNone(Object.fromEntries(entries));
}

/** A package.json with nothing to test or build, beside another stack, is there for a formatter or a hook. */
function onlyBringsTools({ follower, parts }: Evidence, part: Part): boolean {
  const isAllJs = parts.every(({ stack }) => stack.name === "js");
  if (part.stack.name !== "js" || part.dir.folder || isAllJs) return false;
  const scripts = (["test", "build"] as const).flatMap((job) => fromManifest(follower, part, job));
  return scripts.every((one) => !suits(follower, one, "test"));
}

const joined = (choices: Guided[]): string => unique(choices.map(fromRoot)).join(" && ");

const unique = (names: string[]): string[] => [...new Set(names)];
