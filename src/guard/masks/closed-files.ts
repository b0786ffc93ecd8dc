// Finds the closed files that are on disk: in the project, its other worktrees, and wherever the rules name one.
import {
  child,
  entries,
  FOREIGN,
  lstat,
  parentOf,
  real,
  resolve,
  SLOWEST_TICK_MS,
  startOfText,
  stat,
  within,
} from "../../shared/disk.ts";
import { groupBy } from "../../shared/group-by.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf, sharedGitFolder } from "../rules/checkout.ts";
import { matchPath, namedPlaces } from "../rules/paths.ts";

/** Nearest first, in each tree. A folder that is no repository may be the home folder, or a whole disk. */
const MOST_NAMES = { inGit: 300_000, elsewhere: 20_000, named: 2000 };
/** In the order of their names, so dotfiles come first. */
const MOST_IN_A_FOLDER = 200;

interface Listing {
  /** Absent if it cannot be relied on. */
  changed?: number;
  size: number;
  closed: string[];
  folders: string[];
}

/** The harness's root in each worktree of its repository, and the working folder if that lies elsewhere. */
function treesOf({ root, cwd }: Place): string[] {
  const checkout = checkoutOf(root);
  if (!checkout) return within(cwd, root) ? [root] : [root, cwd];
  const shared = sharedGitFolder(checkout.gitFolder);
  const linked = entries(child(shared, "worktrees")).flatMap(({ name }) => {
    const folder = child(shared, `worktrees/${name}`);
    const dotGit = startOfText(child(folder, "gitdir")).trim();
    return dotGit ? resolve(folder, dotGit) : [];
  });
  const others = [shared, ...linked]
    .filter((dotGit) => dotGit.endsWith("/.git"))
    .map((dotGit) => real(parentOf(dotGit)) + root.slice(checkout.top.length));
  const trees = [...new Set([root, ...others])];
  return trees.some((tree) => within(cwd, tree)) ? trees : [...trees, cwd];
}

export class ClosedFiles {
  private readonly globs: string[];
  private readonly disposable: string[];
  private readonly place: Place;
  private readonly listings = new Map<string, Listing>();
  private trees: string[];

  constructor(globs: string[], disposable: string[], place: Place) {
    // Compiled globs are cached by their list, for one place.
    this.globs = [...globs];
    this.disposable = [...disposable];
    this.place = place;
    this.trees = treesOf(place);
  }

  get folders(): number {
    return this.listings.size;
  }

  /** The project's rules hold in each of its worktrees. */
  has(file: string): boolean {
    return this.covers(this.globs, file);
  }

  /** Only folders that have changed since the last time are listed again. The files of a wholly closed folder come last. */
  list(): string[] {
    this.trees = treesOf(this.place);
    const named = namedPlaces(this.globs, this.place).filter(
      ({ start }) => parentOf(start) !== start,
    );
    const found = named.flatMap(({ start, depth }) => {
      const stats = stat(start);
      if (!stats?.isDirectory()) return stats && this.has(start) ? start : [];
      return this.trees.includes(start) ? [] : this.below(start, MOST_NAMES.named, depth);
    });
    const inTrees = this.trees.flatMap((tree) =>
      this.below(tree, checkoutOf(tree) ? MOST_NAMES.inGit : MOST_NAMES.elsewhere),
    );
    return [...groupBy([...new Set([...found, ...inTrees])], parentOf)]
      .map(([folder, files]) => ({ rank: +this.has(folder), files }))
      .sort((a, b) => a.rank - b.rank)
      .flatMap(({ files }) => files);
  }

  private covers(globs: string[], file: string): boolean {
    const { place, trees } = this;
    if (matchPath(globs, file, place)) return true;
    return trees.some(
      (tree) =>
        tree !== place.root &&
        within(file, tree) &&
        matchPath(globs, place.root + file.slice(tree.length), place),
    );
  }

  private below(top: string, mostNames: number, deepest = Number.POSITIVE_INFINITY): string[] {
    const found: string[][] = [];
    const queue: [folder: string, levels: number][] = [[top, deepest]];
    let names = 0;
    for (const [folder, levels] of queue) {
      const { size, closed, folders } = this.listingOf(folder);
      found.push(closed);
      names += size;
      if (names > mostNames) break;
      for (const inner of folders)
        if (levels > 1 || this.has(inner)) queue.push([inner, levels - 1]);
    }
    return found.flat();
  }

  private listingOf(folder: string): Listing {
    const changed = lstat(folder)?.ctimeMs ?? 0;
    const last = this.listings.get(folder);
    if (last?.changed === changed) return last;
    const all = entries(folder);
    const paths = (areFolders: boolean) =>
      all.flatMap((entry) =>
        entry.isDirectory() === areFolders && !FOREIGN.has(entry.name)
          ? child(folder, entry.name)
          : [],
      );
    // A build's output may be huge. Only its top is looked at, unless it is closed.
    const isOutput = this.covers(this.disposable, folder) && !this.has(folder);
    const listing = {
      changed: Date.now() - changed > SLOWEST_TICK_MS ? changed : undefined,
      size: all.length,
      closed: paths(false)
        .filter((file) => this.has(file))
        .sort()
        .slice(0, MOST_IN_A_FOLDER),
      folders: isOutput ? [] : paths(true),
    };
    this.listings.set(folder, listing);
    return listing;
  }
}
