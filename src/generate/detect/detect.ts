import path from "node:path";
import { ADD_A_TEST } from "../answers/defaults.ts";
import { isForbidden } from "../answers/forbids.ts";
import type { Answers } from "../answers/schema.ts";
import { type Catalog, withNeeds } from "../modules/catalog.ts";
import { reservedProjectNames } from "../modules/names.ts";
import { templateValues } from "../modules/values.ts";
import { originUrl } from "../project/repository.ts";
import { detectChores, migrationMaker } from "./chores.ts";
import type { Candidate } from "./commands/candidates.ts";
import { fromRoot } from "./commands/candidates.ts";
import { commandsToAsk, withAsked } from "./commands/forbidden.ts";
import { detectToolchain, readOnlyCommands } from "./commands/toolchain.ts";
import { detectFeatureSteps } from "./feature-steps.ts";
import type { Found } from "./found.ts";
import { detectGuarded } from "./guarded.ts";
import { detectConventions } from "./guide/conventions.ts";
import { readGuide } from "./guide/guide.ts";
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

/** Fills each key that was not answered with what the project's files show, and leaves the rest out. */
export function detect(given: Answers, root: string, catalog: Catalog): Detection {
  const files = new ProjectFiles(root);
  const found: Found[] = [];

  const guide = readGuide(files);
  const toolchain = detectToolchain(files, guide);
  const { evidence } = toolchain;
  const commands = given.commands ?? toolchain.commands;
  found.push(...toolchain.found);

  const taken = reservedProjectNames(catalog, given);
  const remoteName = /([^/:@]+?)(\.git)?\/*$/.exec(originUrl(root))?.[1];
  const names = [toolchain.name, path.basename(root), remoteName];
  const name = safeName(names, (candidate) => taken.has(candidate));
  const description = described(toolchain.description);

  const { contextFiles } = guide;
  const conventions = detectConventions(files, guide);
  found.push(
    ...contextFiles.map((file) => ({ key: "conventionFiles", value: file, source: file })),
    ...conventions,
  );

  const { guard, found: paths } = detectGuarded(files);
  const asked = commandsToAsk(evidence.prohibitions, evidence.given, { ...evidence, commands });
  const isAllowed = (one?: Candidate) =>
    !!one &&
    !isForbidden(
      one.command,
      asked.map(({ value }) => value),
    );
  const project = { ...evidence, test: commands?.test, guide: evidence.given };
  const migrations = paths.filter(({ key, value }) => key === "guard.addOnly" && value[0] !== "!");
  // In a project with two databases, the command for one is its lead's to know.
  const isForAll = ({ folder }: Candidate) =>
    !folder || migrations.every(({ source }) => source.startsWith(`${folder}/`));
  const chores = Object.entries(detectChores(project)).filter(
    ([chore, one]) => isAllowed(one) && (chore !== "migration" || isForAll(one)),
  );
  const maker = chores.some(([chore]) => chore === "migration")
    ? undefined
    : migrationMaker(project);
  const facts = leadFacts(project, [...guide.all, ...guide.readme], [...paths, ...asked]);
  const { leads, found: forLeads } = detectLeads(files, evidence.follower.members, facts);
  found.push(
    ...chores.map(([chore, one]) => ({
      key: `chores.${chore}`,
      value: fromRoot(one),
      source: one.source,
    })),
    ...paths,
    ...asked,
    ...forLeads,
  );

  const orNone = <Entry>(list: Entry[]) => (list.length > 0 ? list : undefined);
  const featureSteps = detectFeatureSteps(
    files,
    guide,
    maker && isAllowed(maker) && isForAll(maker) ? shown(maker) : undefined,
  );
  const detected: Answers = {
    version: 1,
    name,
    description,
    stack: toolchain.stack,
    commands,
    readOnlyCommands: readOnlyCommands(evidence, commands),
    chores:
      orNone(chores) && Object.fromEntries(chores.map(([chore, one]) => [chore, fromRoot(one)])),
    featureSteps: featureSteps.join() === ADD_A_TEST ? undefined : featureSteps,
    conventions: orNone(conventions.map(({ value }) => value)),
    conventionFiles: orNone(contextFiles),
    guard: withAsked(guard, asked),
    leads,
  };
  return {
    // Through JSON, which drops the keys that nothing was found for.
    answers: JSON.parse(JSON.stringify({ ...detected, ...given })),
    found: found.filter(({ key }) => !(key.replace(/\..*/, "") in given)),
    files,
  };
}

export const withDetected = (given: Answers, root: string, catalog: Catalog): Answers =>
  detect(given, root, catalog).answers;

/** A team's module may supply the command, too. */
export const lacksTest = (answers: Answers, catalog: Catalog): boolean =>
  !templateValues(answers, withNeeds(catalog, answers.modules)).commands?.test;

/** `uv init` leaves a placeholder where the description goes. */
function described(description: unknown): string | undefined {
  if (typeof description !== "string" || description === "Add your description here")
    return undefined;
  return description.trim() || undefined;
}
