// All that a call would destroy and git could not give back, and whether it is too much to keep.
import type { Activity, Discard, Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { shortPath } from "../rules/paths.ts";
import type { Rules, UndoLimits } from "../rules/rules.ts";
import { lstat } from "../shared/disk.ts";
import {
  filesBelow,
  isKeepable,
  MOST_FILES,
  namedTargets,
  smallOutput,
  unnamedTargets,
  withoutCommitted,
} from "./files-at-risk.ts";
import { commitsAtRisk, type NamedCommit, type StagedFile, uncommitted } from "./git-at-risk.ts";
import { MEGABYTE } from "./store.ts";

export interface AtRisk {
  files: string[];
  staged: StagedFile[];
  commits: NamedCommit[];
}

/** Starts git only if the call destroys something. */
export function atRisk(
  activity: Activity,
  rules: Rules,
  place: Place,
  unnamed = unnamedTargets(activity, place),
): AtRisk {
  const inGit = unnamed.filter((folder) => checkoutOf(folder));
  const guesses = inGit.map(
    (cwd): Discard => ({ kind: "files", cwd, pathspecs: ["."], takes: ["changed", "untracked"] }),
  );
  const byGit = [...activity.discards, ...guesses].flatMap((discard) =>
    discard.kind === "files" ? uncommitted(discard) : [],
  );
  const named = filesBelow(namedTargets(activity, rules, place), rules, place);
  const others = [
    ...byGit.flatMap(({ files }) => files),
    ...unnamed.filter((folder) => !inGit.includes(folder)),
  ];
  return {
    files: [
      ...new Set([
        ...withoutCommitted(named, place),
        ...filesBelow(others, rules, place),
        ...smallOutput(activity, rules, place),
      ]),
    ],
    staged: byGit
      .flatMap(({ staged }) => staged)
      .filter(({ path }) => isKeepable(path, rules, place)),
    commits: commitsAtRisk(activity.discards),
  };
}

const sizeOf = (file: string): number => lstat(file)?.size ?? 0;

/** Splits files into those that fit in one entry, smallest first, and those that do not. */
export function fitting(
  files: string[],
  { megabytes }: UndoLimits,
): { kept: string[]; left: string[] } {
  const bySize = files
    .map((file) => ({ file, size: sizeOf(file) }))
    .sort((a, b) => a.size - b.size);
  let bytes = 0;
  const cut = bySize.findIndex(({ size }, index) => {
    bytes += size;
    return bytes > megabytes * MEGABYTE || index >= MOST_FILES;
  });
  const names = bySize.map(({ file }) => file);
  return cut < 0
    ? { kept: files, left: [] }
    : { kept: names.slice(0, cut), left: names.slice(cut) };
}

/** The reason to ask about a call that would otherwise be allowed and kept, if there is one. */
export function tooLargeToKeep(activity: Activity, rules: Rules, place: Place): string | undefined {
  // Most calls are settled by the sizes of the files that they name, with no git and no look inside a folder.
  const named = namedTargets(activity, rules, place);
  const discarded = activity.effects.filter(({ byGit }) => byGit).map(({ path }) => path);
  const targets = [...named, ...discarded];
  const isSmall = !targets.some((file) => lstat(file)?.isDirectory());
  if (isSmall && fitting(targets, rules.undo).left.length === 0) return undefined;

  // A guess is no reason to ask.
  const largest = fitting(atRisk(activity, rules, place, []).files, rules.undo).left.at(-1);
  return largest && `${tooLarge(largest, rules, place)}, and git cannot give it back`;
}

export const tooLarge = (file: string, { undo }: Rules, place: Place): string =>
  `${shortPath(file, place)} is too large to keep for undo (${undo.megabytes} MB or ${MOST_FILES} files a call)`;
