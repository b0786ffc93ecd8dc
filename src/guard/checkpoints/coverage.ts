// What the rules say of a path, for a checkpoint of one project.

import path from "node:path";
import { child, isFolder, lstat, parentOf, walk, within } from "../../shared/disk.ts";
import { gitBytes } from "../../shared/git.ts";
import { settledFiles } from "../judge/settled.ts";
import type { Place } from "../rules/activity.ts";
import { type Checkout, checkoutOf, ignoreListsFor } from "../rules/checkout.ts";
import { isTemporary, matchPath, namedInside } from "../rules/paths.ts";
import type { Rules, UndoLimits } from "../rules/rules-format.ts";
import { checkpointsFolder } from "../rules/state-folder.ts";
import { trackingOf } from "../rules/tracked.ts";
import { MEGABYTE } from "./state.ts";

export type CoverageRules = Pick<
  Rules,
  "disposablePaths" | "zeroAccessPaths" | "noDeletePaths" | "addOnlyPaths" | "undo"
>;

/** The guard's links and copies, and the logs that grow while a child works. */
const HARNESS_SCRATCH = /\/\.harness\/(undo|guard-net-[^/]*|[^/]+\/logs)$/;

/** For rules that name no disposable path, such as those of other extensions. */
const DEPENDENCIES = ["{node_modules,.venv,__pycache__}"];

/** Names that only caches have, so such a folder never holds source. */
const NEVER_SOURCE = /\/(\.[^/]*|__pycache__|node_modules|venv|[^/]*\.egg-info)$/;

export interface FolderContext {
  checkout?: Checkout;
  /** A folder above has a disposable name, and holds source. */
  inSource?: boolean;
}

/**
 * A small folder that `git status` shows, such as a new `src/build/`, may be work that is not yet added.
 * Without `mayBeNew`, it is looked at again only if the ignore rules above it have changed.
 */
function isNewSource(folder: string, checkout: Checkout, mayBeNew: boolean): boolean {
  if (NEVER_SOURCE.test(folder) || !lstat(folder)?.isDirectory()) return false;
  const stamp = ignoreListsFor(folder, checkout)
    .map((list) => lstat(list)?.ctimeMs)
    .join();
  const last = ignoredFolders.get(folder);
  const known = last?.stamp === stamp ? last : undefined;
  if (known && (known.isIgnored || !mayBeNew)) return false;
  const isIgnored =
    !known && !!gitBytes(checkout.top, ["check-ignore", "--no-index", "-q", "--", folder]);
  ignoredFolders.set(folder, { stamp, isIgnored });
  if (isIgnored) return false;
  const { found, complete } = walk([folder]);
  const bytes = [...found.keys()].reduce((sum, file) => sum + (lstat(file)?.size ?? 0), 0);
  return complete && bytes <= MEGABYTE;
}

const ignoredFolders = new Map<string, { stamp: string; isIgnored: boolean }>();

export class Coverage {
  readonly project: string;
  readonly rules: CoverageRules;
  readonly limits: UndoLimits;
  readonly place: Place;
  /** Folders that the host and the guard write to while a call runs. */
  readonly busyFolders: string[];
  /** The same, but a bare name matches in the whole repository. */
  private readonly wide: Place;
  private readonly lists: Pick<Rules, "disposablePaths" | "zeroAccessPaths">;

  constructor(project: string, rules: CoverageRules, place: Place, busyFolders: string[] = []) {
    const { disposablePaths, zeroAccessPaths, noDeletePaths, addOnlyPaths, undo } = rules;
    this.project = project;
    this.rules = { disposablePaths, zeroAccessPaths, noDeletePaths, addOnlyPaths, undo };
    this.limits = undo;
    this.place = place;
    this.busyFolders = [...new Set([...busyFolders, checkpointsFolder(place)])].filter(
      (folder) => !within(project, folder),
    );
    this.wide = { ...place, cwd: project, inSubfolder: false };
    // Compiled globs are cached by their list, for one place.
    this.lists = {
      disposablePaths: [...(disposablePaths.length > 0 ? disposablePaths : DEPENDENCIES)],
      zeroAccessPaths: [...zeroAccessPaths],
    };
  }

  /** The home folder is never looked through. There, only what a call names is kept. */
  get isWalked(): boolean {
    return !within(this.place.home, this.project);
  }

  isClosed(file: string): boolean {
    return !!matchPath(this.lists.zeroAccessPaths, this.asInProject(file), this.wide);
  }

  isHeld(file: string): boolean {
    return !!matchPath(this.rules.noDeletePaths, file, this.place);
  }

  isAddOnly(file: string): boolean {
    return !!matchPath(this.rules.addOnlyPaths, file, this.place);
  }

  /** Of a committed add-only file. One that only a feature branch has may still change. */
  isSettled(file: string): boolean {
    const checkout = checkoutOf(file);
    const settled = checkout && settledFiles(checkout, this.rules.addOnlyPaths, this.place);
    return !settled?.branch || settled.files.includes(file);
  }

  /** Outside the project, secrets and temporary files are never copied. */
  isOffLimits(file: string): boolean {
    if (this.busyFolders.some((folder) => within(file, folder))) return true;
    if (this.isWalked && within(file, this.project)) return HARNESS_SCRATCH.test(file);
    const isSecret = !!matchPath(this.lists.zeroAccessPaths, file, this.wide);
    return isSecret || within(this.place.home, file) || isTemporary(file, this.place);
  }

  /**
   * How much of a path to keep. `source`: a folder with a disposable name that holds source, such as `src/build/`.
   * Inside one, only a path's own name is matched against the disposable paths.
   * Without `mayBeNew`, an earlier snapshot has found that it is no new source.
   */
  useOf(
    file: string,
    { checkout, inSource }: FolderContext,
    mayBeNew: boolean,
  ): "all" | "source" | "none" {
    if (this.isOffLimits(file)) return "none";
    if (!this.isDisposable(inSource ? child(this.project, path.basename(file)) : file))
      return "all";
    const tracking = trackingOf(file, checkout);
    if (tracking === "tracked") return "source";
    const guarded = namedInside(this.rules.noDeletePaths, file, this.place);
    if (tracking === "placeholder" || guarded.length > 0 || this.isHeld(file)) return "all";
    return checkout && isNewSource(file, checkout, mayBeNew) ? "source" : "none";
  }

  /** Whether the file was inside an untracked, disposable folder that still exists. */
  isRebuilt(file: string): boolean {
    let folder = file;
    while (within(parentOf(folder), this.project) && this.isDisposable(parentOf(folder)))
      folder = parentOf(folder);
    return folder !== file && isFolder(folder) && trackingOf(folder) !== "tracked";
  }

  private isDisposable(file: string): boolean {
    const forms = [...new Set([file, this.asInProject(file)])];
    return forms.some((form) => matchPath(this.lists.disposablePaths, form, this.wide));
  }

  /** So that `node_modules` and `.env` mean the same in a worktree beside the project. */
  private asInProject(file: string): string {
    return within(file, this.project) ? file : child(this.project, path.basename(file));
  }
}
