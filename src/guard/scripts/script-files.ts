// Finds and reads the files in which a project names its scripts. Each is parsed once, until it changes.
import { readFileSync } from "node:fs";
import { attempt, changeStamp, folderAndParents, real, stat } from "../../shared/disk.ts";
import { type Place, UNKNOWN } from "../rules/activity.ts";
import { matchPath } from "../rules/paths.ts";
import { stampedCache } from "../rules/stamped-cache.ts";
import { interruptible, SHORT_TEXT } from "../shell/deadline.ts";
import type { ShellState } from "../shell/shell-state.ts";

const LARGEST_SCRIPT_FILE = 1_000_000;

type ScriptReader<T> = (file: string, shell: ShellState) => T | undefined;

/** What it gives is the same object until the file changes. A no-access file is not read, or a reason could show it. */
export function scriptReader<T>(parse: (text: string, place: Place) => T): ScriptReader<T> {
  const parsed = stampedCache<T | undefined>();
  return (file, shell) => {
    const parseClean = (text: string) =>
      interruptible(text.length > SHORT_TEXT, () =>
        parse(text.replace(/^\uFEFF|\r(?=\n)/g, ""), shell.place),
      );
    const found = stat(file);
    const isReadable =
      found?.isFile() &&
      found.size <= LARGEST_SCRIPT_FILE &&
      ![file, real(file)].some((form) => matchPath(shell.scripts?.closed ?? [], form, shell.place));
    const written = shell.written.get(file);
    if (written !== undefined) {
      // After `>>`, the shell knows only what was added.
      const isAdded =
        shell.activity.effects.findLast(({ path }) => path === file)?.action === "write";
      return attempt(() =>
        parseClean((isAdded && isReadable ? readFileSync(file, "utf8") : "") + written),
      );
    }
    if (!found || !isReadable) return;
    const read = () => attempt(() => parseClean(readFileSync(file, "utf8")));
    return parsed(file, changeStamp(found), read);
  };
}

/** A folder and those above it, nearest first. None if it is not known. */
export function foldersUpFrom(folder: string): string[] {
  return folder.includes(UNKNOWN) ? [] : folderAndParents(folder);
}

export const inEnvironment = (name: string, shell: ShellState): string | undefined =>
  shell.variables.get(name)?.[0] ??
  (Object.hasOwn(shell.place.env, name) ? shell.place.env[name] : undefined);
