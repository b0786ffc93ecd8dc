import path from "node:path";
import { reservedProjectNames } from "../answers/names.ts";
import type { Answers } from "../answers/schema.ts";
import type { Catalog } from "../render/modules.ts";
import { Folder } from "./folder.ts";
import { detectGuarded } from "./guarded.ts";
import { detectLeads } from "./leads.ts";
import { safeName } from "./name.ts";
import { detectStack, type Stack } from "./stacks.ts";

/** In the order that Pi looks for them. It loads only the first. */
const CONTEXT_FILES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

/** Fills each key that was not answered with what the project's files show, and leaves the rest out. */
export function withDetected(given: Answers, root: string, catalog: Catalog): Answers {
  const folder = new Folder(root);
  const stack: Partial<Stack> = detectStack(folder) ?? {};
  const { language, packageManager, test, lint } = stack;
  const taken = reservedProjectNames(catalog, given);
  const name = safeName([stack.name, path.basename(root)], (candidate) => taken.has(candidate));
  const conventionFiles = CONTEXT_FILES.filter(
    (file) => folder.has(file) && folder.text(file).trim(),
  );
  const detected: Answers = {
    version: 1,
    name,
    description: described(stack.description),
    stack: language ? { language, packageManager } : undefined,
    commands: test || lint ? { test, lint } : undefined,
    conventionFiles: conventionFiles.length ? conventionFiles : undefined,
    guard: detectGuarded(folder),
    leads: detectLeads(folder, name),
  };
  // Through JSON, which drops the keys that nothing was found for.
  return JSON.parse(JSON.stringify({ ...detected, ...given }));
}

/** `uv init` leaves a placeholder where the description goes. */
function described(description: unknown): string | undefined {
  if (typeof description !== "string" || description === "Add your description here")
    return undefined;
  return description.trim() || undefined;
}
