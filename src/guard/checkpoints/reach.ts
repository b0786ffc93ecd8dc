// What a checkpoint takes from the parsed call: the paths that it names, and the losses that it is predicted to cause.

import {
  isFolder,
  lstat,
  parentOf,
  real,
  realButLast,
  resolve,
  within,
} from "../../shared/disk.ts";
import { gitList } from "../../shared/git.ts";
import {
  type Activity,
  changesAnything,
  type Effect,
  isChange,
  UNKNOWN,
} from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { trackingOf } from "../rules/tracked.ts";
import type { Coverage } from "./coverage.ts";
import { databaseFiles, isDatabaseFile } from "./databases.ts";
import type { DiskNode } from "./state.ts";

export interface CheckedCall {
  id: string;
  /** The call that made this one, as code mode does. */
  parent?: string;
  tool: string;
  /** As the list shows it. */
  label: string;
  activity: Activity;
}

/** These change nothing, or only through calls and children that have checkpoints of their own. */
const NEVER_WRITE =
  /^(read|grep|find|ls|tool_search|codemode|dispatch|escalate|tilldone|search_sessions|read_git)$/;

/** `named`: only the files that it names. Any tool that the guard does not know may write anywhere. */
export function reachOfCall({ tool, activity }: CheckedCall): "nothing" | "named" | "project" {
  if (NEVER_WRITE.test(tool)) return "nothing";
  if (tool === "edit" || tool === "write") return "named";
  const isShell = tool === "bash" || tool === "powershell";
  return isShell && !changesAnything(activity) ? "nothing" : "project";
}

/** A write goes through a link. A delete removes the link, unless its name ends in a slash. */
export function resolvedTarget({ action, path }: Effect): string {
  const plain = resolve(path);
  return action !== "delete" || path.endsWith("/") ? real(plain) : realButLast(plain);
}

const knownChanges = ({ effects }: Activity): Effect[] =>
  effects.filter((effect) => isChange(effect) && !effect.path.includes(UNKNOWN));

/** The paths that the call itself changes, as against git or a script on its behalf. */
export const namedPaths = (activity: Activity): string[] =>
  knownChanges(activity)
    .filter((effect) => !effect.byGit && !effect.script && !effect.maybe)
    .map(resolvedTarget);

/** What to look at besides the project: the files of `edit` and `write`, and whatever a command names outside it. */
export function namedRoots(call: CheckedCall, coverage: Coverage): string[] {
  const { activity } = call;
  const targets = knownChanges(activity).flatMap((effect) => {
    const file = resolvedTarget(effect);
    // A program may add files to a folder that it is given. But a folder such as ~/Downloads is too large to copy for that.
    if (isFolder(file) && effect.action !== "delete") return [];
    const size = lstat(file)?.size;
    return size !== undefined && isDatabaseFile(file, size) ? databaseFiles(file) : [file];
  });
  const repositories = activity.gitFolders.flatMap((folder) => checkoutOf(real(folder))?.top ?? []);
  const isOwn = (file: string) => coverage.isWalked && within(file, coverage.project);
  const roots = [...repositories, ...targets].filter(
    (file) => !coverage.isOffLimits(file) && (reachOfCall(call) === "named" || !isOwn(file)),
  );
  return [...new Set(roots.flatMap(withMissingFolders))];
}

/** So that the folders which a call makes on the way go again too. */
const withMissingFolders = (file: string): string[] =>
  lstat(parentOf(file)) ? [file] : [...withMissingFolders(parentOf(file)), file];

export const predictedLosses = (activity: Activity): Effect[] =>
  knownChanges(activity).filter(
    ({ action, inPlace, rebuilt }) =>
      !rebuilt && (action === "delete" || action === "replace" || inPlace),
  );

/** The first path without a copy that the call is seen to destroy, and that git cannot give back. */
export function unkeptTarget(activity: Activity, leftOut: Map<string, DiskNode>, project: string) {
  const losses = predictedLosses(activity);
  const isOnlyMoving = losses.every(
    (effect) => effect.moved || (!lstat(effect.path) && within(resolvedTarget(effect), project)),
  );
  for (const effect of isOnlyMoving || leftOut.size === 0 ? [] : losses) {
    const target = resolvedTarget(effect);
    if (!lstat(target) || (isFolder(target) && effect.action !== "delete" && !effect.byGit))
      continue;
    for (const [file, node] of leftOut) {
      if (!within(file, target) && !within(target, file)) continue;
      const isSpared = effect.byGit && !effect.maybe && trackingOf(file) === "untracked";
      if (!isSpared && node.left !== "unreadable" && !isCommittedAsIs(file)) return { file, node };
    }
  }
}

function isCommittedAsIs(file: string): boolean {
  const top = checkoutOf(parentOf(file))?.top;
  if (!top || isFolder(file) || trackingOf(file) === "untracked") return false;
  const [committed] = gitList(top, ["rev-parse", `HEAD:${file.slice(top.length + 1)}`]);
  return !!committed && committed === gitList(top, ["hash-object", "--no-filters", "--", file])[0];
}
