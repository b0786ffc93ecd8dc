// Keeps `.pi/harness-modules.lock` at the pinned commit, and says how the modules changed when the pin moves.
import { UserError } from "../../shared/errors.ts";
import { some } from "../../shared/input/some.ts";
import { FETCHED_MODULES, LIB_FOLDER, MODULES_LOCK } from "../../shared/paths.ts";
import type { Pinned } from "../modules/catalog.ts";
import { type Change, changeText, changeTo, type Write, withCopy } from "../plan/change.ts";
import type { Disk } from "../plan/disk.ts";
import { formatModulesLock, parseModulesLock } from "./modules-lock.ts";
import { short } from "./source.ts";

export interface Pin {
  from: string;
  commit: string;
  /** The commit before this run, if this run moves the pin. */
  previous?: string;
}

interface InUse {
  modules: string[];
  /** The paths of the rendered files. */
  files: string[];
}

/** Without `fetched`, the file goes. `recorded` is the commit that the answers had. */
export function planPin(
  fetched: Pinned | undefined,
  inUse: InUse,
  recorded: string | undefined,
  disk: Disk,
): { change: Change; pin?: Pin } {
  const pinned = fetched && partInUse(fetched, inUse);
  const old = disk.read(MODULES_LOCK);
  const kept = parseModulesLock(old?.text);
  const planned = pinned
    ? changeText(MODULES_LOCK, formatModulesLock(pinned), disk)
    : changeTo(MODULES_LOCK, undefined, disk);
  const isChanged = old !== undefined && !kept;
  const copied = isChanged ? withCopy(planned, old, disk) : planned;
  const change = { ...copied, writes: [...keepWhole(fetched, pinned, disk), ...copied.writes] };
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

const topFolder = (file: string): string => file.replace(/\/.*/s, "");

/** The repository may be private and the project public, so a module that is not installed stays out of git. */
function partInUse({ from, commit, files, others }: Pinned, inUse: InUse): Pinned {
  const absent = others.find((name) => inUse.modules.includes(name));
  if (absent)
    throw new UserError(
      `${MODULES_LOCK}  lacks ${absent}. Run \`npx create-harness add ${absent}\`.`,
    );
  const unused = [...files.keys()]
    .filter((file) => file === `${topFolder(file)}/module.yaml`)
    .map(topFolder)
    .filter((name) => !inUse.modules.includes(name));
  // An installed module may import from another's `lib/`.
  const isUsed = (file: string) =>
    !unused.includes(topFolder(file)) ||
    inUse.files.includes(file.replace(/^[^/]+\/lib\//, LIB_FOLDER));
  const kept = new Map([...files].filter(([file]) => isUsed(file)));
  return { from, commit, files: kept, others: [...others, ...unused].sort() };
}

/** The rest is kept where git does not look, so that this checkout can add any of it offline. */
function keepWhole(fetched: Pinned | undefined, part: Pinned | undefined, disk: Disk): Write[] {
  if (fetched?.others.length) return [];
  const text = fetched && part?.others.length ? formatModulesLock(fetched) : undefined;
  if (text !== undefined) return changeText(FETCHED_MODULES, text, disk).writes;
  return disk.read(FETCHED_MODULES) ? [{ path: FETCHED_MODULES }] : [];
}

/** By top folder: a module, or a `lib/` that they share. */
function differences(was: Pinned, is: Pinned): string[] {
  const [before, after] = [was.files, is.files];
  const namesIn = ({ files, others }: Pinned) =>
    new Set([...[...files.keys()].map(topFolder), ...others]);
  const [had, has] = [namesIn(was), namesIn(is)];
  const all = [...before.keys(), ...after.keys()];
  const changed = all.filter((file) => before.get(file) !== after.get(file)).map(topFolder);
  const isChanged = (name: string) =>
    had.has(name) !== has.has(name) ||
    (changed.includes(name) && ![...was.others, ...is.others].includes(name));
  const differing = [...new Set([...had, ...has])].filter(isChanged).sort();
  if (differing.length === 0) return ["no installed module changed"];
  return Object.entries({
    changed: differing.filter((name) => had.has(name) && has.has(name)),
    new: differing.filter((name) => !had.has(name)),
    gone: differing.filter((name) => !has.has(name)),
  }).flatMap(([how, names]) => (names.length > 0 ? `${how}: ${some(names)}` : []));
}
