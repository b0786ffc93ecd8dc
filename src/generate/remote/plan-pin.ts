// Keeps `.pi/harness-modules.lock` at the pinned commit, and says how the modules changed when the pin moves.
import { some } from "../../shared/input/some.ts";
import { MODULES_LOCK } from "../../shared/paths.ts";
import type { Pinned } from "../modules/catalog.ts";
import { type Change, changeText, changeTo, withCopy } from "../plan/change.ts";
import type { Disk } from "../plan/disk.ts";
import { formatModulesLock, parseModulesLock } from "./modules-lock.ts";
import { short } from "./source.ts";

export interface Pin {
  from: string;
  commit: string;
  /** The commit before this run, if this run moves the pin. */
  previous?: string;
}

/** Without `pinned`, the file goes. `recorded` is the commit that the answers had. */
export function planPin(
  pinned: Pinned | undefined,
  recorded: string | undefined,
  disk: Disk,
): { change: Change; pin?: Pin } {
  const old = disk.read(MODULES_LOCK);
  const kept = parseModulesLock(old?.text);
  const planned = pinned
    ? changeText(MODULES_LOCK, formatModulesLock(pinned), disk)
    : changeTo(MODULES_LOCK, undefined, disk);
  const isChanged = old !== undefined && !kept;
  const change = isChanged ? withCopy(planned, old, disk) : planned;
  if (!pinned) return { change };

  const { from, commit } = pinned;
  const previous = [kept?.commit, recorded].find((one) => one && one !== commit);
  const notes = previous
    ? [`${short(previous)} → ${short(commit)}`, ...(kept ? differences(kept, pinned) : [])]
    : [`commit ${short(commit)}`];
  const note = [...notes, ...(isChanged ? ["it was changed"] : [])].join("; ");
  return {
    change: change.action === "unchanged" ? change : { ...change, note },
    pin: { from, commit, previous },
  };
}

/** By top folder: a module, or a `lib/` that they share. */
function differences({ files: before }: Pinned, { files: after }: Pinned): string[] {
  const foldersOf = (files: Iterable<string>) =>
    new Set([...files].map((file) => file.replace(/\/.*/s, "")));
  const [had, has] = [foldersOf(before.keys()), foldersOf(after.keys())];
  const all = [...before.keys(), ...after.keys()];
  const differing = [
    ...foldersOf(all.filter((file) => before.get(file) !== after.get(file))),
  ].sort();
  if (differing.length === 0) return ["no module changed"];
  return Object.entries({
    changed: differing.filter((name) => had.has(name) && has.has(name)),
    new: differing.filter((name) => !had.has(name)),
    gone: differing.filter((name) => !has.has(name)),
  }).flatMap(([how, names]) => (names.length > 0 ? `${how}: ${some(names)}` : []));
}
