// Decides what happens to one rendered file, from three versions: the lock's (base), the disk's (mine), the new (theirs).
import { UserError } from "../../shared/errors.ts";
import { syntaxError } from "../../shared/input/syntax.ts";
import { withLf } from "../../shared/input/text.ts";
import { CONFLICT } from "../../shared/paths.ts";
import type { RenderedFile } from "../render/file.ts";
import type { Change, ChangeKind, Choice, Write } from "./change.ts";
import { withCopy } from "./change.ts";
import { hasOpenConflict } from "./conflict.ts";
import { type Disk, type DiskFile, encodeLike, isText } from "./disk.ts";
import { isSame } from "./edited.ts";
import type { PlanInput } from "./input.ts";
import { entryFor, sha256 } from "./lock.ts";

/** Most runs merge nothing, and the parsers are slow to load. */
const merger = () => import("../merge/merge.ts");

const SETTLED = "a conflict, settled the template's way";

/** `at` is where it is on disk: `file.path`, unless the answers renamed it. With `restore`, it comes back if the user deleted it. */
export async function planFile(
  file: RenderedFile,
  at: string,
  restore: boolean,
  { lock, disk, choose, additions }: PlanInput,
): Promise<Change> {
  const entry = lock.get(at);
  const base = hasOpenConflict(at, entry, disk) ? entry?.base : (entry?.conflict ?? entry?.base);
  const choice = choose?.({ path: at, module: file.module });
  const addition = additions?.get(at);
  const mine = disk.read(at);
  const theirs = entryFor(file);
  const moved = at !== file.path;
  const change = (action: ChangeKind, text?: string, note?: string): Change => {
    const bytes = text === undefined ? moved && mine?.bytes : encodeLike(mine, text);
    const writes: Write[] = bytes ? [{ path: file.path, bytes, modeOf: at }] : [];
    if (moved && mine) writes.push({ path: at });
    return {
      path: file.path,
      module: file.module,
      action,
      note,
      writes,
      entry: theirs,
      ...(moved && { from: at }),
    };
  };

  if (!mine) {
    if (!entry || restore) return change("create", file.text);
    return change("absent", undefined, "you deleted it; `add` its module to get it back");
  }
  if (addition && isText(mine)) {
    if (mine.text === base) return change("update", file.text);
    return { ...change("merge", addition(mine.text)), entry };
  }
  // A file of the user's is replaced only when they name its module and force it.
  if (file.once && entry && !(restore && choice === "replace"))
    return { ...change("unchanged"), entry };
  // A formatted file is left as it is until its template changes; any other follows the template to the letter.
  if (mine.text === base && base !== theirs.base) return change("update", file.text);
  if (isSame(at, theirs.base, mine.text)) return change(moved ? "update" : "unchanged");
  const isUnedited = entry?.hashed ? base === sha256(mine.text) : isSame(at, base, mine.text);
  if (isUnedited) return change("update", file.text);

  if (file.shared && (base === undefined || choice === "replace"))
    return joinShared({ file, at, choice }, mine, change, disk);
  if (choice === "replace") return withCopy(change("replace", file.text), mine, disk);
  if (base === undefined)
    return { ...change("keep", undefined, "it was already here"), foreign: true };
  if (base === theirs.base) return change(moved ? "update" : "unchanged");

  const { mergeFile, markUp } = await merger();
  const mergeable = isText(mine) && !entry?.hashed;
  const versions = { base: mergeable ? base : "", mine: mine.text, theirs: withLf(file.text) };
  const merged = mergeable ? mergeFile(at, versions, choice) : undefined;
  if (merged) {
    const result =
      merged.text === mine.text
        ? change(moved ? "update" : "unchanged")
        : change("merge", merged.text);
    return choice === "theirs" && merged.conflicts.length > 0
      ? withCopy({ ...result, note: SETTLED }, mine, disk)
      : result;
  }
  if (choice === "mine") return change("keep", undefined, "you chose your version");
  if (choice === "theirs") return withCopy(change("replace", file.text, SETTLED), mine, disk);

  const marked = markUp(versions, at);
  const conflict: Change = {
    path: at,
    module: file.module,
    action: "conflict",
    note: `yours is untouched; the marked-up merge is ${at}${CONFLICT}`,
    marked,
    writes: [{ path: at + CONFLICT, bytes: encodeLike(mine, marked) }],
    entry: { module: file.module, base, conflict: theirs.base },
  };
  const inTheWay = entry?.conflict === undefined && disk.read(at + CONFLICT);
  return inTheWay ? withCopy(conflict, inTheWay, disk, at + CONFLICT) : conflict;
}

/** A file that Pi and the user write to as well gets our keys beside theirs. Where both have a key, theirs stays. */
async function joinShared(
  { file, at, choice }: { file: RenderedFile; at: string; choice?: Choice },
  mine: DiskFile,
  change: (action: ChangeKind, text?: string, note?: string) => Change,
  disk: Disk,
): Promise<Change> {
  const { mergeFile } = await merger();
  const forced = choice === "replace" || choice === "theirs";
  const versions = { base: "{}\n", mine: mine.text.trim() ? mine.text : "{}\n", theirs: file.text };
  const merged = isText(mine) ? mergeFile(at, versions, forced ? "theirs" : "mine") : undefined;
  if (!merged && forced) return withCopy(change("replace", file.text), mine, disk);
  if (!merged) {
    const { line = 1, message = "It is not a UTF-8 object of keys" } =
      syntaxError(at, mine.text) ?? {};
    throw new UserError(
      `${at}:${line}  ${message}. Pi ignores the whole file. Fix it, or pass --force to replace it.`,
    );
  }
  const differing = merged.conflicts.join(", ");
  const note = differing ? `${forced ? "replaced" : "kept"} your ${differing}` : undefined;
  const result =
    merged.text === mine.text
      ? change(note ? "keep" : "unchanged", undefined, note)
      : change("merge", merged.text, note);
  if (!differing) return result;
  return forced ? withCopy(result, mine, disk) : { ...result, foreign: true };
}
