import path from "node:path";
import type { Answers } from "../answers/schema.ts";
import { type Catalog, withNeeds } from "../modules/catalog.ts";
import { reservedProjectNames } from "../modules/names.ts";
import { templateValues } from "../modules/values.ts";
import { originUrl } from "../project/repository.ts";
import { detectToolchain } from "./commands/choose.ts";
import type { Found } from "./found.ts";
import { detectGuarded } from "./guarded.ts";
import { detectLeads } from "./leads.ts";
import { safeName } from "./name.ts";
import { ProjectFiles } from "./project-files.ts";
import { workspaces } from "./workspaces.ts";

/** In the order that Pi looks for them. It loads only the first. */
const CONTEXT_FILES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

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

  const toolchain = detectToolchain(files);
  found.push(...toolchain.found);

  const taken = reservedProjectNames(catalog, given);
  const remoteName = /([^/:@]+?)(\.git)?\/*$/.exec(originUrl(root))?.[1];
  const names = [toolchain.name, path.basename(root), remoteName];
  const name = safeName(names, (candidate) => taken.has(candidate));
  const description = described(toolchain.description);

  const conventionFiles = CONTEXT_FILES.filter(
    (file) => files.has(file) && files.text(file).trim(),
  );
  found.push(
    ...conventionFiles.map((file) => ({ key: "conventionFiles", value: file, source: file })),
  );

  const { guard, found: forGuard } = detectGuarded(files);
  const { leads, found: forLeads } = detectLeads(files, workspaces(files));
  found.push(...forGuard, ...forLeads);

  const detected: Answers = {
    version: 1,
    name,
    description,
    stack: toolchain.stack,
    commands: toolchain.commands,
    conventionFiles: conventionFiles.length ? conventionFiles : undefined,
    guard,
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
