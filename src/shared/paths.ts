// Where a harness keeps its own records, from the project's root.
import { createHash } from "node:crypto";

export const ANSWERS = ".pi/harness.yaml";
export const LOCK = ".pi/harness.lock";
export const MODULES_LOCK = ".pi/harness-modules.lock";
export const LIB_FOLDER = ".pi/lib/";
export const WRITING = ".pi/.writing";
/** All of a team's modules at the pinned commit. Git ignores it. */
export const FETCHED_MODULES = ".harness/team-modules.lock";
export const BACKUPS = ".harness/backup";
/** A file for each conflict that this checkout was shown. */
export const CONFLICTS_SHOWN = ".harness/conflicts";

/** Beside a file in conflict: the marked-up merge. Pi loads nothing with this ending. */
export const CONFLICT = ".conflict";

/** Whether a path, written with `/`, stays inside the project and out of git's own folder. */
export const isProjectPath = (file: string): boolean =>
  file.split("/").every((part) => !/^(|\.\.?|\.git)$|[\\:\0]/i.test(part));

/** `folder` is the project's, from its repository's top. The hash tells `a/b` from `a-b`. */
export function workflowName(folder: string): string {
  if (!folder) return "harness";
  const words =
    folder
      .toLowerCase()
      .slice(-60)
      .match(/[a-z0-9]+/g) ?? [];
  const hash = createHash("sha256").update(folder.normalize()).digest("hex").slice(0, 6);
  return ["harness", ...words, hash].join("-");
}

export const toTop = (folder: string): string =>
  folder ? "../".repeat(folder.split("/").length) : "";

/** GitHub reads workflows only at a repository's top, so this is the one file that may lie outside the project. */
export function workflowPath(folder: string): string {
  return `${toTop(folder)}.github/workflows/${workflowName(folder)}.yml`;
}

/** Whether it is the workflow of some project below its repository's top, not necessarily this one. */
export const isOuterWorkflow = (file: string): boolean =>
  /^(\.\.\/)+\.github\/workflows\/harness-[a-z0-9-]+\.yml$/.test(file);

export const withoutClimb = (file: string): string => file.replace(/^(\.\.\/)+/, "");

/** In the order that Pi looks for them. In each folder it loads only the first. */
export const CONTEXT_FILES = [
  "AGENTS.override.md",
  "AGENTS.md",
  "AGENTS.MD",
  "CLAUDE.md",
  "CLAUDE.MD",
];

export const EXPERTISE = ".pi/agents/expertise";

export const expertiseOf = (lead: string): string => `${EXPERTISE}/${lead}-lead.md`;
