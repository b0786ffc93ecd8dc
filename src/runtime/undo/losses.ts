// Which of a call's changes people should hear of. An ordinary edit or build has none.
import { checkoutOf } from "../rules/checkout.ts";
import { looksLikeData } from "../rules/paths.ts";
import { attempt, child, parentOf, within } from "../shared/disk.ts";
import type { Changes } from "./changes.ts";
import type { Coverage } from "./coverage.ts";
import { listed, whyLeftOut } from "./describe.ts";
import type { FileChange } from "./entry.ts";
import { type InGit, lookUpInGit, objectOf } from "./git-changes.ts";
import { askGit, textsInGit } from "./repository.ts";
import { isSameState, type PathState } from "./state.ts";
import type { UndoStore } from "./store.ts";

/** A file counts as overwritten when less than this share of its uncommitted words is left. */
const SURVIVING_SHARE = 0.2;

/** A file that this session's calls, and nobody else, have changed. */
interface Lineage {
  /** Before the first of them. */
  origin?: PathState;
  last?: PathState;
  /** The model wrote some of it, as against a program that it ran. */
  isAuthored: boolean;
}

/** The files that the calls changed in part and by name, as `edit` and `sed -i` do. */
export interface Edits {
  files: string[];
  /** The calls did nothing else. */
  areAll: boolean;
}

interface Suspect extends FileChange {
  file: string;
  before: PathState;
}

export class Losses {
  private readonly store: UndoStore;
  private readonly lineages = new Map<string, Lineage>();
  private readonly saidUnkept = new Set<string>();

  constructor(store: UndoStore) {
    this.store = store;
  }

  /** A clause for each kind of loss. */
  recoverable(changes: Changes, coverage: Coverage, edits: Edits): string[] {
    const suspects = this.suspects(changes).filter(({ before }) => !before.left);
    const closed = suspects.filter((one) => one.closed);
    const landed = new Set(changes.files.map(({ after }) => after && objectOf(after)));
    const open = suspects.filter((one) => !one.closed);
    const addOnly = open.filter(({ file }) => coverage.isAddOnly(file));
    const overwritten = open
      .filter(({ before }) => !edits.areAll && !landed.has(objectOf(before)))
      .flatMap((suspect) => this.asOthersWork(suspect) ?? [])
      .filter((suspect) => this.mayHaveLostWords(suspect));

    const inGit = this.withTheRest(changes.inGit, [...addOnly, ...overwritten]);
    const migrations = addOnly.filter(({ file, after }) => {
      const { committed, holds } = inGit.get(file) ?? {};
      return committed && !(after && holds?.(after));
    });
    const unsaved = overwritten.filter(({ file, before }) => !inGit.get(file)?.holds(before));
    const lost = this.withoutOutput(this.discardedAmong(unsaved, inGit, edits), inGit, coverage);
    this.remember(changes.files, lost);

    const clause = (words: string, all: Suspect[]) =>
      all.length > 0 ? `${words} ${listed(all.map(({ path }) => path))}` : [];
    return [
      changes.discarded.length > 0 ? `discarded ${listed(changes.discarded)}` : [],
      clause("discarded uncommitted work in", lost),
      clause("changed the committed add-only file", migrations),
      clause("changed the closed file", closed),
    ].flat();
  }

  /** A sentence on what it changed and no checkpoint holds. `output` is what a build was seen to clear. */
  beyondRecovery({ files }: Changes, coverage: Coverage, output: string[]): string | undefined {
    const unkept = files.filter(({ path, before, after, movedTo }) => {
      if (!before?.left || movedTo || (before.kind === "file" && isSameState(before, after)))
        return false;
      if (output.some((folder) => within(this.store.onDisk(path), folder))) return false;
      // A large database may be written to by every run of the tests. That is said once.
      const isWrittenTo = !!after && after.size >= before.size;
      return !(isWrittenTo && this.saidUnkept.has(path));
    });
    const left = unkept[0]?.before?.left;
    if (!left) return undefined;
    for (const { path } of unkept) this.saidUnkept.add(path);
    const names = listed(unkept.map(({ path }) => path));
    return `Undo cannot put back ${names} (${whyLeftOut(left, coverage.limits)}).`;
  }

  /** The files that were there, and whose bytes have changed. */
  private suspects({ files, repositories }: Changes): Suspect[] {
    const lostWhole = repositories.flatMap(({ whole }) => whole?.group ?? []);
    return files.flatMap((change) => {
      const { path, group, before, after } = change;
      const isPart = group !== undefined && (group !== path || lostWhole.includes(group));
      if (!before || before.kind === "folder" || isPart || /(^|\/)\.git\//.test(path)) return [];
      if (after && objectOf(after) === objectOf(before)) return [];
      return { ...change, before, file: this.store.onDisk(path) };
    });
  }

  /** The model may rework its own text by name, and a program its own output. Only what was there first counts. */
  private asOthersWork(suspect: Suspect): Suspect | undefined {
    const lineage = this.lineages.get(suspect.path);
    if (!lineage || !isSameState(lineage.last, suspect.before)) return suspect;
    if (lineage.isAuthored && !suspect.named) return suspect;
    return lineage.origin && { ...suspect, before: lineage.origin };
  }

  private remember(files: FileChange[], told: Suspect[]): void {
    for (const { path, before, after, named } of files) {
      const known = this.lineages.get(path);
      const lineage = known && isSameState(known.last, before) ? known : { origin: before };
      const isAuthored = !!named || ("isAuthored" in lineage && lineage.isAuthored);
      this.lineages.set(path, { origin: lineage.origin, last: after, isAuthored });
    }
    for (const { path } of told) this.lineages.delete(path);
  }

  /** Settles a plain addition without starting git. */
  private mayHaveLostWords({ before, after }: Suspect): boolean {
    const [was, is] = [before, after].map((state) => state && this.store.blobs.textOf(state));
    return was === undefined || is === undefined ? true : was !== "" && !is.includes(was);
  }

  /** Where git fails, a file has no entry, and so counts as uncommitted. */
  private withTheRest(known: Map<string, InGit>, suspects: Suspect[]): Map<string, InGit> {
    const all = new Map(known);
    for (const [top, some] of byRepository(suspects.filter(({ file }) => !known.has(file)))) {
      const files = some.map(({ file }) => file);
      const found = attempt(() => lookUpInGit(top, files, ["HEAD", "HEAD"], this.store.blobs));
      for (const [file, inGit] of found ?? []) all.set(file, inGit);
    }
    return all;
  }

  private discardedAmong(suspects: Suspect[], inGit: Map<string, InGit>, edits: Edits): Suspect[] {
    const isReverted = ({ file, after }: Suspect) => !after || !!inGit.get(file)?.holds(after);
    const rewritten = suspects.filter((one) => !isReverted(one) && !edits.files.includes(one.file));
    const committed = new Map<string, string>();
    for (const [top, some] of byRepository(rewritten)) {
      const objects = some.flatMap(({ file }) => inGit.get(file)?.committed || []);
      for (const pair of attempt(() => textsInGit(top, objects)) ?? []) committed.set(...pair);
    }
    const isOverwritten = ({ file, before, after }: Suspect) => {
      const [was, is] = [before, after].map((state) => state && this.store.blobs.textOf(state));
      if (was === undefined || is === undefined)
        return (after?.size ?? 0) < before.size * SURVIVING_SHARE;
      const [old, now] = [wordsOf(committed.get(inGit.get(file)?.committed ?? "")), wordsOf(is)];
      const uncommitted = [...wordsOf(was)].filter((word) => !old.has(word));
      const surviving = uncommitted.filter((word) => now.has(word));
      return surviving.length < uncommitted.length * SURVIVING_SHARE;
    };
    const overwritten = new Set(rewritten.filter(isOverwritten));
    return suspects.filter((suspect) => overwritten.has(suspect) || isReverted(suspect));
  }

  /** What git ignores is taken for a build's output, unless it is data or the call named it. */
  private withoutOutput(suspects: Suspect[], inGit: Map<string, InGit>, coverage: Coverage) {
    const mayBeOutput = ({ file, path, named, before }: Suspect) =>
      !named &&
      !before.database &&
      !inGit.get(file)?.committed &&
      !looksLikeData(path) &&
      !coverage.isHeld(file);
    const ignored = new Set<string>();
    for (const [top, some] of byRepository(suspects.filter(mayBeOutput))) {
      const input = some.map(({ file }) => `./${file.slice(child(top, "").length)}`).join("\0");
      const asking = ["check-ignore", "--no-index", "-z", "--stdin"];
      const printed = attempt(() => askGit(top, asking, { input, none: 1 }).toString()) ?? "";
      for (const name of printed.split("\0")) ignored.add(child(top, name.slice(2)));
    }
    return suspects.filter(({ file }) => !ignored.has(file));
  }
}

const wordsOf = (text = ""): Set<string> => new Set(text.match(/[\w\x80-\xff]+/g));

function byRepository(suspects: Suspect[]): Map<string, Suspect[]> {
  const tops = new Map<string, string | undefined>();
  const groups = new Map<string, Suspect[]>();
  for (const suspect of suspects) {
    const folder = parentOf(suspect.file);
    if (!tops.has(folder)) tops.set(folder, checkoutOf(folder)?.top);
    const top = tops.get(folder);
    if (top && !groups.has(top)) groups.set(top, []);
    if (top) groups.get(top)?.push(suspect);
  }
  return groups;
}
