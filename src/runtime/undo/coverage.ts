// What the rules say of a path, for a checkpoint of one project.
import path from "node:path";
import type { Place } from "../rules/activity.ts";
import type { Checkout } from "../rules/checkout.ts";
import { isTemporary, matchPath, namedInside } from "../rules/paths.ts";
import type { Rules, UndoLimits } from "../rules/rules.ts";
import { checkpointsFolder } from "../rules/state-folder.ts";
import { trackingOf } from "../rules/tracked.ts";
import { child, within } from "../shared/disk.ts";

export type CoverageRules = Pick<
  Rules,
  "disposablePaths" | "zeroAccessPaths" | "noDeletePaths" | "addOnlyPaths" | "undo"
>;

/** The guard's links and copies, and the logs that grow while a child works. */
const HARNESS_SCRATCH = /\/\.harness\/(undo|guard-net-[^/]*|[^/]+\/logs)$/;

/** For rules that name no disposable path, such as those of other extensions. */
const DEPENDENCIES = ["{node_modules,.venv,__pycache__}"];

export class Coverage {
  readonly project: string;
  readonly rules: CoverageRules;
  readonly limits: UndoLimits;
  readonly place: Place;
  /** Folders that Pi and the guard write to while a call runs. */
  readonly ownFolders: string[];
  /** The same, but a bare name matches in the whole repository. */
  private readonly wide: Place;
  private readonly lists: Pick<Rules, "disposablePaths" | "zeroAccessPaths">;

  constructor(project: string, rules: CoverageRules, place: Place, ownFolders: string[] = []) {
    const { disposablePaths, zeroAccessPaths, noDeletePaths, addOnlyPaths, undo } = rules;
    this.project = project;
    this.rules = { disposablePaths, zeroAccessPaths, noDeletePaths, addOnlyPaths, undo };
    this.limits = undo;
    this.place = place;
    this.ownFolders = [...new Set([...ownFolders, checkpointsFolder(place)])].filter(
      (folder) => !within(project, folder),
    );
    this.wide = { ...place, cwd: project, personal: undefined };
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

  /** Outside the project, secrets and temporary files are never copied. */
  isOffLimits(file: string): boolean {
    if (this.ownFolders.some((folder) => within(file, folder))) return true;
    if (this.isWalked && within(file, this.project)) return HARNESS_SCRATCH.test(file);
    const isSecret = !!matchPath(this.lists.zeroAccessPaths, file, this.wide);
    return isSecret || within(this.place.home, file) || isTemporary(file, this.place);
  }

  /** `source`: it has a disposable name, and git tracks it. Inside such a folder, only a path's own name counts. */
  useOf(file: string, checkout?: Checkout, inSource = false): "all" | "source" | "none" {
    if (this.isOffLimits(file)) return "none";
    const named = inSource ? child(this.project, path.basename(file)) : file;
    const { disposablePaths } = this.lists;
    const forms = new Set([named, this.asInProject(named)]);
    if (![...forms].some((form) => matchPath(disposablePaths, form, this.wide))) return "all";
    const tracking = trackingOf(file, checkout);
    if (tracking === "tracked") return "source";
    const guarded = namedInside(this.rules.noDeletePaths, file, this.place);
    return tracking === "placeholder" || guarded.length > 0 || this.isHeld(file) ? "all" : "none";
  }

  /** So that `node_modules` and `.env` mean the same in a worktree beside the project. */
  private asInProject(file: string): string {
    return within(file, this.project) ? file : child(this.project, path.basename(file));
  }
}
