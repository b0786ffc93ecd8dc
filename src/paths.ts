// Where a harness keeps its own records, from the project's root.
export const ANSWERS = ".pi/harness.yaml";
export const LOCK = ".pi/harness.lock";
export const WRITING = ".pi/.writing";
export const BACKUPS = ".harness/backup";

/** Beside a file in conflict: the marked-up merge. Pi loads nothing with this ending. */
export const CONFLICT = ".conflict";

/** Other people's code, which the lock and our snapshots hold only as a hash. */
export const isVendored = (file: string): boolean => file.startsWith(".pi/lib/vendor/");

/** Whether a path, written with `/`, stays inside the project and out of git's own folder. */
export const isProjectPath = (file: string): boolean =>
  file.split("/").every((part) => !/^(|\.\.?|\.git)$|[\\:\0]/i.test(part));
