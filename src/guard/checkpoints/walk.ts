// Looks at every path below a root, and reads no file. A node whose times have not changed is used again.
import type { Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { attempt, child, parentOf, withDiskCache, within } from "../../shared/disk.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { trackingOf } from "../rules/tracked.ts";
import type { Coverage, FolderContext } from "./coverage.ts";
import { linkTarget, namesIn, statsAt } from "./raw-names.ts";
import { type DiskNode, type LeftOut, LINKED, nodeOf } from "./state.ts";

/** A folder with no tracked file is left out past this many files. */
export const MOST_FILES = 200_000;
/** PostgreSQL, MySQL and MongoDB. A copy taken while their server runs is of no use. */
const SERVER_FILES = ["PG_VERSION", "ibdata1", "WiredTiger"];
/** Git writes these once, or replaces them whole. */
const NEVER_REWRITTEN = /\/\.git\/(?!(.*\/)?refs\/)(.*\/)?(objects\/([\da-f]{2}|pack)\/|index$)/;
const OBJECT_FOLDER = /\/objects\/[\da-f]{2}$/;
const SMALL_FILE = 64 * 1024;
const TURN_MS = 15;

/** What holds for all that is in a folder. */
interface Zone extends FolderContext {
  inGit?: boolean;
}

export type WalkedFile = { file: string; node: DiskNode };

export class Walk {
  readonly files: WalkedFile[] = [];
  readonly foldersLeftOut = new Map<string, DiskNode>();
  /** The top of each repository that was met. */
  readonly tops = new Set<string>();
  /** Git's folders that lie outside any working tree, and may have any name. */
  readonly histories: string[] = [];
  private readonly coverage: Coverage;
  private readonly isAfterCall: boolean;
  private readonly signal: AbortSignal | undefined;
  private turnStarted = performance.now();

  constructor(coverage: Coverage, isAfterCall: boolean, signal?: AbortSignal) {
    this.coverage = coverage;
    this.isAfterCall = isAfterCall;
    this.signal = signal;
  }

  async root(file: string, old?: DiskNode): Promise<DiskNode | undefined> {
    const stats = statsAt(file);
    const zone = { checkout: checkoutOf(parentOf(file)), inGit: this.histories.includes(file) };
    if (stats?.isDirectory()) return this.folder(file, stats, old, zone);
    return stats && this.leaf(file, stats, old);
  }

  isLinkable(file: string): boolean {
    const history = this.histories.find((folder) => within(file, folder));
    return NEVER_REWRITTEN.test(history ? `/.git${file.slice(history.length)}` : file);
  }

  /** Lets the host draw its screen. */
  async pause(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.turnStarted = performance.now();
  }

  isPauseDue(): boolean {
    return performance.now() - this.turnStarted > TURN_MS;
  }

  private async folder(file: string, stats: Stats, old: DiskNode | undefined, outer: Zone) {
    const was = old?.kind === "folder" ? old : undefined;
    const isUnchanged = !!was && hasTimes(was, stats);
    const own = isUnchanged ? was : (nodeOf(stats) as DiskNode);
    if (isUnchanged && was.left === "many") return this.leaveOut(file, own, "many");
    const listed = isUnchanged ? was.children : undefined;
    const names = listed ? [...listed.keys()] : attempt(() => namesIn(file));
    if (!names) return this.leaveOut(file, own, "unreadable");
    if (SERVER_FILES.some((name) => names.includes(name)) && file !== this.coverage.project)
      return this.leaveOut(file, own, "server");

    let zone = outer;
    if (!zone.inGit && names.includes(".git")) {
      this.tops.add(file);
      zone = { checkout: checkoutOf(file) };
    }
    const holdsObjects = zone.inGit && OBJECT_FOLDER.test(file);
    const [prefix, first] = [child(file, ""), this.files.length];
    let children = listed ?? new Map<string, DiskNode>();
    let mayGiveUp = !zone.inGit;
    let seen = 0;
    for (const name of names) {
      if (seen++ % 128 === 0 && this.isPauseDue()) await this.pause();
      const [inner, earlier] = [prefix + name, was?.children?.get(name)];
      let node: DiskNode | Promise<DiskNode> | undefined;
      try {
        node =
          listed && holdsObjects && earlier?.kind === "file"
            ? this.note(inner, earlier)
            : this.inFolder(inner, name, earlier, zone);
      } catch {
        this.files.length = first;
        return this.leaveOut(file, own, "unreadable");
      }
      if (node instanceof Promise) node = await node;
      if (listed && node !== earlier && children === listed) children = new Map(listed);
      if (!node) children.delete(name);
      else if (children !== listed) children.set(name, node);

      if (!mayGiveUp || this.files.length - first <= MOST_FILES) continue;
      mayGiveUp = trackingOf(file, outer.checkout) !== "tracked";
      if (!mayGiveUp) continue;
      this.files.length = first;
      return this.leaveOut(file, own, "many");
    }
    return children === listed ? own : { ...own, left: undefined, children };
  }

  private inFolder(file: string, name: string, old: DiskNode | undefined, outer: Zone) {
    const stats = statsAt(file);
    if (!stats || (outer.inGit && /\.lock$|^guard-net-/.test(name))) return undefined;
    // A path in the snapshot before a call is also in the one after it, even if the call made it untracked.
    const wasCovered = !!old && old.left !== "disposable";
    if (wasCovered && !stats.isDirectory()) return this.leaf(file, stats, old);

    let zone = name === ".git" ? { inGit: true } : outer;
    if (!zone.inGit) {
      const use = withDiskCache(() => this.coverage.useOf(file, zone, !old || wasCovered));
      if (use === "none" && !(wasCovered && this.isAfterCall)) {
        const node = nodeOf(stats);
        const isAsBefore = !wasCovered && old?.kind === node?.kind;
        return isAsBefore ? old : node && { ...node, left: "disposable" as const };
      }
      if (use === "source" || use === "none") zone = { ...zone, inSource: true };
    }
    return stats.isDirectory() ? this.folder(file, stats, old, zone) : this.leaf(file, stats, old);
  }

  private leaf(file: string, stats: Stats, old: DiskNode | undefined): DiskNode | undefined {
    const isKnown = old && old.kind !== "folder" && old.left !== "disposable";
    if (isKnown && (hasTimes(old, stats) || this.isOnlyLinked(file, old, stats)))
      return this.note(file, old);
    const node = nodeOf(stats);
    if (node?.kind === "link") node.target = attempt(() => linkTarget(file));
    return node && this.note(file, node);
  }

  /** A new hard link, ours or the net's, changes a file's ctime and nothing else. */
  private isOnlyLinked(file: string, old: DiskNode, stats: Stats): boolean {
    if (old.ino !== stats.ino || old.size !== stats.size || old.mode !== (stats.mode & 0o7777))
      return false;
    if (old.id?.startsWith(LINKED)) return true;
    const isCostly = old.size > SMALL_FILE && !old.racy && old.mtime === stats.mtimeMs;
    return isCostly && this.coverage.isHeld(file);
  }

  private note(file: string, node: DiskNode): DiskNode {
    if (node.kind === "file") this.files.push({ file, node });
    return node;
  }

  private leaveOut(file: string, own: DiskNode, left: LeftOut): DiskNode {
    const node = own.left === left ? own : { ...own, left, children: undefined };
    this.foldersLeftOut.set(file, node);
    return node;
  }
}

const hasTimes = (node: DiskNode, stats: Stats): boolean =>
  node.ctime === stats.ctimeMs &&
  node.mtime === stats.mtimeMs &&
  node.size === stats.size &&
  node.ino === stats.ino &&
  !node.racy;
