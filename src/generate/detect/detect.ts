import path from "node:path";
import { orNone } from "../../shared/narrow.ts";
import { ADD_A_TEST } from "../answers/defaults.ts";
import { allowed, isForbidden } from "../answers/forbids.ts";
import type { AnswerFields, Answers } from "../answers/schema.ts";
import type { Catalog } from "../modules/catalog.ts";
import { reservedProjectNames } from "../modules/names.ts";
import { withDefaults } from "../modules/values.ts";
import { originUrl } from "../project/repository.ts";
import { detectChores, migrationMaker, type Project } from "./chores.ts";
import { type Candidate, fromRoot } from "./commands/candidates.ts";
import type { Evidence } from "./commands/evidence.ts";
import { commandsToAsk, withAsked } from "./commands/forbidden.ts";
import { detectToolchain, readOnlyCommands } from "./commands/toolchain.ts";
import { detectFeatureSteps } from "./feature-steps.ts";
import type { Found } from "./found.ts";
import { detectGuarded } from "./guarded.ts";
import { detectConventions } from "./guide/conventions.ts";
import { type Guide, readGuide } from "./guide/guide.ts";
import { pathsToKeep } from "./guide/paths.ts";
import { leadFacts, shown } from "./leads/facts.ts";
import { detectLeads } from "./leads.ts";
import { safeName } from "./name.ts";
import { ProjectFiles } from "./project-files.ts";

export interface Detection {
  answers: Answers;
  /** The evidence for the detected answers. It has nothing on a key that was given. */
  found: Found[];
  files: ProjectFiles;
}

/** Some of the answers, and the evidence for them. */
type Detected = AnswerFields & { found: Found[] };

/** Fills each key that was not answered with what the project's files show, and leaves the rest out. */
export function detect(given: Answers, root: string, catalog: Catalog): Detection {
  const files = new ProjectFiles(root);
  const guide = readGuide(files);
  const toolchain = detectToolchain(files, guide);
  const { evidence, stack } = toolchain;
  const chosen = given.commands ?? toolchain.commands;

  const taken = reservedProjectNames(catalog, given);
  const remoteName = /([^/:@]+?)(\.git)?\/*$/.exec(originUrl(root))?.[1];
  const names = [toolchain.name, path.basename(root), remoteName];
  const name = safeName(names, (candidate) => taken.has(candidate));

  const { guard, found: guarded } = guardOf(guide, evidence, chosen);
  // The test command is worth knowing even where the model may not run it unasked.
  const commands = { ...(chosen?.test && { test: chosen.test }), ...allowed(chosen, { guard }) };
  const project = { ...evidence, test: commands.test, guide: evidence.given };
  const { found: forChores, ...chores } = choresOf(project, guide, guard, guarded);
  const facts = leadFacts(project, [...guide.all, ...guide.readme], guarded);
  const { leads, found: forLeads } = detectLeads(files, evidence.follower.members, facts);
  const conventions = detectConventions(files, guide);

  const detected: Answers = {
    version: 1,
    name,
    description: described(toolchain.description),
    stack,
    commands: orNone(commands),
    readOnlyCommands: readOnlyCommands(evidence, commands),
    ...chores,
    conventions: orNone(conventions.map(({ value }) => value)),
    conventionFiles: orNone(guide.contextFiles),
    guard,
    leads,
  };
  const found = [
    ...toolchain.found.filter(
      ({ key }) => !key.startsWith("commands.") || key.replace("commands.", "") in commands,
    ),
    ...guide.contextFiles.map((file) => ({ key: "conventionFiles", value: file, source: file })),
    ...conventions,
    ...forChores,
    ...guarded,
    ...forLeads,
  ];
  return {
    // Through JSON, which drops the keys that nothing was found for.
    answers: JSON.parse(JSON.stringify({ ...detected, ...given })),
    found: found.filter(({ key }) => !(key.replace(/\..*/, "") in given)),
    files,
  };
}

/** What the project's files call for, and what its guide forbids. */
function guardOf(guide: Guide, evidence: Evidence, commands: Answers["commands"]): Detected {
  const { files, given, prohibitions } = evidence;
  const { guard, found } = detectGuarded(files);
  const kept = pathsToKeep(guide.sent, given, files, found);
  const asked = commandsToAsk(prohibitions, given, { ...evidence, commands });
  const readOnly = [...(guard?.readOnly ?? []), ...kept.map(({ value }) => value)];
  return {
    guard: withAsked(kept.length > 0 ? { ...guard, readOnly } : guard, asked),
    found: [...found, ...kept, ...asked],
  };
}

function choresOf(
  project: Project,
  guide: Guide,
  guard: Answers["guard"],
  guarded: Found[],
): Detected {
  const migrations = guarded.filter(
    ({ key, value }) => key === "guard.addOnly" && value[0] !== "!",
  );
  // In a project with two databases, the command for one is its lead's to know.
  const isForAll = ({ folder }: Candidate) =>
    !folder || migrations.every(({ source }) => source.startsWith(`${folder}/`));
  const isUsable = (chore: string, one?: Candidate) =>
    !!one &&
    !isForbidden(one.command, guard?.askCommands ?? []) &&
    (chore !== "migration" || isForAll(one));

  const chores = Object.entries(detectChores(project)).filter(([chore, one]) =>
    isUsable(chore, one),
  );
  const maker = chores.some(([chore]) => chore === "migration")
    ? undefined
    : migrationMaker(project);
  const steps = detectFeatureSteps(
    project.files,
    guide,
    maker && isUsable("migration", maker) ? shown(maker) : undefined,
  );
  return {
    chores: orNone(Object.fromEntries(chores.map(([chore, one]) => [chore, fromRoot(one)]))),
    featureSteps: steps.join() === ADD_A_TEST ? undefined : steps,
    found: chores.map(([chore, one]) => ({
      key: `chores.${chore}`,
      value: fromRoot(one),
      source: one.source,
    })),
  };
}

export const withDetected = (given: Answers, root: string, catalog: Catalog): Answers =>
  detect(given, root, catalog).answers;

/** A team's module may supply the command, too. */
export const lacksTest = (answers: Answers, catalog: Catalog): boolean =>
  !withDefaults(answers, catalog).commands?.test;

/** `uv init` leaves a placeholder where the description goes. */
function described(description: unknown): string | undefined {
  if (typeof description !== "string" || description === "Add your description here")
    return undefined;
  return description.trim() || undefined;
}
