// Where a harness keeps its own records, from the project's root.
export const ANSWERS = ".pi/harness.yaml";
export const LOCK = ".pi/harness.lock";
export const LIB_FOLDER = ".pi/lib/";
export const WRITING = ".pi/.writing";
export const BACKUPS = ".harness/backup";
/** A file for each conflict that this checkout was shown. */
export const CONFLICTS_SHOWN = ".harness/conflicts";

/** Beside a file in conflict: the marked-up merge. Pi loads nothing with this ending. */
export const CONFLICT = ".conflict";

/** Whether a path, written with `/`, stays inside the project and out of git's own folder. */
export const isProjectPath = (file: string): boolean =>
  file.split("/").every((part) => !/^(|\.\.?|\.git)$|[\\:\0]/i.test(part));
