// Picks the changes of a call that are worth a warning. An ordinary edit or build has none.

import { attempt, child, parentOf, within } from "../../shared/disk.ts";
import { groupBy } from "../../shared/group-by.ts";
import { checkoutOf } from "../rules/checkout.ts";
import { looksLikeData } from "../rules/paths.ts";
import type { Coverage } from "./coverage.ts";
import { listed, whyLeftOut } from "./describe.ts";
import type { Changes } from "./draft.ts";
import type { FileChange } from "./entry.ts";
import { type InGit, lookUpInGit, objectOf } from "./in-git.ts";
import { askGit, textsInGit } from "./repository.ts";
import { isSameState, type PathState } from "./state.ts";
import type { UndoStore } from "./store.ts";

/** A file counts as overwritten when less than this share of its uncommitted words is left. */
const SURVIVING_SHARE = 0.2;

const NOT_WORK = /(^|\/)\.(git|harness)\//;
/** Past this many new files, none is searched for a removed file's text. */
const MOST_RENAMES = 50;

/** A file that this session's calls, and nobody else, have changed. */
interface FileHistory {
  /** Before the first of them. */
  origin?: PathState;
  last?: PathState;
  /** The model wrote some of it, as against a program that it ran. */
  isAuthored: boolean;
}

/** What the guard read of the calls. */
export interface Intent {
  /** The files that they changed in part and by name, as `edit` and `sed -i` do. */
  edited: string[];
  /** They did nothing else. */
  onlyEdits: boolean;
  /** What a build was seen to clear. */
  output: string[];
}

interface PossibleLoss extends FileChange {
  file: string;
  before: PathState;
}

export class Losses {
  private readonly store: UndoStore;
  private readonly histories = new Map<string, FileHistory>();
  private readonly reportedUnkept = new Set<string>();

  constructor(store: UndoStore) {
    this.store = store;
  }

  /** A clause for each kind of loss. */
  recoverable(changes: Changes, coverage: Coverage, intent: Intent): string[] {
    // Each step below drops the files that it can show to have lost nothing. Git is asked only about the rest.
    const possibleLosses = this.possibleLosses(changes).filter(({ before }) => !before.left);
    const closed = possibleLosses.filter((one) => one.closed);
    const landed = new Set(changes.files.map(({ after }) => after && objectOf(after)));
    const open = possibleLosses.filter((one) => !one.closed);
    const removed = [...changes.removedTops.keys()];
    const addOnly = open.filter(
      ({ file }) => coverage.isAddOnly(file) && !removed.some((top) => within(file, top)),
    );
    const overwritten = open
      .filter(({ before }) => !intent.onlyEdits && !landed.has(objectOf(before)))
      .filter(({ file }) => !intent.output.some((folder) => within(file, folder)))
      .flatMap((loss) => this.asOthersWork(loss) ?? [])
      .filter((loss) => this.mayHaveLostWords(loss));

    const inGit = this.withGitLookups(changes.inGit, [...addOnly, ...overwritten]);
    const migrations = addOnly.filter(({ file, after }) => {
      const { committed, holds } = inGit.get(file) ?? {};
      return committed && !(after && holds?.(after)) && coverage.isSettled(file);
    });
    const unsaved = overwritten.filter(({ file, before }) => !inGit.get(file)?.holds(before));
    const discarded = this.withoutRenamed(this.discardedAmong(unsaved, inGit, intent), changes);
    const lost = withoutOutput(discarded, { ...changes, inGit }, coverage);
    const isAnothers = (group: string) =>
      !this.histories.has(group) || this.histories.get(group)?.origin;
    const repositories = changes.lostRepositories.filter(isAnothers);
    const gone = [...repositories.map((group) => `the repository ${group}`), ...changes.discarded];
    this.remember(changes.files, lost);

    const clause = (words: string, all: PossibleLoss[]) =>
      all.length > 0 ? `${words} ${listed(all.map(({ path }) => path))}` : [];
    return [
      gone.length > 0 ? `discarded ${listed(gone)}` : [],
      clause("discarded uncommitted work in", lost),
      clause("changed the committed add-only file", migrations),
      clause("changed the closed file", closed),
    ].flat();
  }

  /** A sentence on what it changed and no checkpoint holds. */
  unrecoverable({ files }: Changes, coverage: Coverage, { output }: Intent): string | undefined {
    const unkept = files.filter(({ path, before, after, movedTo, shared }) => {
      if (
        !before?.left ||
        movedTo ||
        shared ||
        (before.kind === "file" && isSameState(before, after))
      )
        return false;
      if (output.some((folder) => within(this.store.onDisk(path), folder))) return false;
      // A large database may be written to by every run of the tests. That is said once.
      const isWrittenTo = !!after && after.size >= before.size;
      return !(isWrittenTo && this.reportedUnkept.has(path));
    });
    const left = unkept[0]?.before?.left;
    if (!left) return undefined;
    for (const { path } of unkept) this.reportedUnkept.add(path);
    const names = listed(unkept.map(({ path }) => path));
    return `Undo cannot put back ${names} (${whyLeftOut(left, coverage.limits)}).`;
  }

  /** The files that were there, and whose bytes have changed. */
  private possibleLosses({ files, repositories }: Changes): PossibleLoss[] {
    const lostWhole = repositories.flatMap(({ whole }) => whole?.group ?? []);
    return files.flatMap((change) => {
      const { path, group, before, after, shared } = change;
      if (!before || before.kind === "folder" || shared || NOT_WORK.test(path)) return [];
      const isPart = group !== undefined && (group !== path || lostWhole.includes(group));
      if (isPart && !isLostJournal(change, files)) return [];
      if (after && objectOf(after) === objectOf(before)) return [];
      return { ...change, before, file: this.store.onDisk(path) };
    });
  }

  /**
   * Overwriting the session's own output is no loss, unless the model wrote the file and this call does not name it. The
   * content from before the session still counts.
   */
  private asOthersWork(loss: PossibleLoss): PossibleLoss | undefined {
    const history = this.histories.get(loss.path);
    if (!history || !isSameState(history.last, loss.before)) return loss;
    if (history.isAuthored && !loss.named) return loss;
    return history.origin && { ...loss, before: history.origin };
  }

  private remember(files: FileChange[], told: PossibleLoss[]): void {
    for (const { path, before, after, named } of files) {
      const known = this.histories.get(path);
      const history = known && isSameState(known.last, before) ? known : { origin: before };
      const isAuthored = !!named || ("isAuthored" in history && history.isAuthored);
      this.histories.set(path, { origin: history.origin, last: after, isAuthored });
    }
    for (const { path } of told) this.histories.delete(path);
  }

  /** Settles a plain addition without starting git. */
  private mayHaveLostWords({ before, after }: PossibleLoss): boolean {
    const [was, is] = [before, after].map((state) => state && this.store.blobs.textOf(state));
    return was === undefined || is === undefined ? true : was !== "" && !is.includes(was);
  }

  /** Where git fails, a file has no entry, and so counts as uncommitted. */
  private withGitLookups(
    known: Map<string, InGit>,
    possibleLosses: PossibleLoss[],
  ): Map<string, InGit> {
    const all = new Map(known);
    for (const [top, some] of byRepository(possibleLosses.filter(({ file }) => !known.has(file)))) {
      const found = attempt(() =>
        lookUpInGit(some, { top, commits: ["HEAD", "HEAD"], blobs: this.store.blobs }),
      );
      for (const [file, inGit] of found ?? []) all.set(file, inGit);
    }
    return all;
  }

  private discardedAmong(
    possibleLosses: PossibleLoss[],
    inGit: Map<string, InGit>,
    intent: Intent,
  ): PossibleLoss[] {
    const isReverted = ({ file, after }: PossibleLoss) => !after || !!inGit.get(file)?.holds(after);
    const rewritten = possibleLosses.filter(
      (one) => !isReverted(one) && !intent.edited.includes(one.file),
    );
    const committed = new Map<string, string>();
    for (const [top, some] of byRepository(rewritten)) {
      const objects = some.flatMap(({ file }) => inGit.get(file)?.committed || []);
      for (const pair of attempt(() => textsInGit(top, objects)) ?? []) committed.set(...pair);
    }
    const isOverwritten = ({ file, before, after }: PossibleLoss) => {
      const [was, is] = [before, after].map((state) => state && this.store.blobs.textOf(state));
      if (was === undefined || is === undefined)
        return (after?.size ?? 0) < before.size * SURVIVING_SHARE;
      const [old, now] = [wordsOf(committed.get(inGit.get(file)?.committed ?? "")), wordsOf(is)];
      const uncommitted = [...wordsOf(was)].filter((word) => !old.has(word));
      const surviving = uncommitted.filter((word) => now.has(word));
      return surviving.length < uncommitted.length * SURVIVING_SHARE;
    };
    const overwritten = new Set(rewritten.filter(isOverwritten));
    return possibleLosses.filter((loss) => overwritten.has(loss) || isReverted(loss));
  }

  /** A file that was moved and then edited has lost nothing. */
  private withoutRenamed(possibleLosses: PossibleLoss[], { files }: Changes): PossibleLoss[] {
    const made = files.flatMap(({ before, after }) => (!before && after?.id ? after : []));
    if (possibleLosses.length === 0 || made.length === 0 || made.length > MOST_RENAMES)
      return possibleLosses;
    const texts = made.map((state) => wordsOf(this.store.blobs.textOf(state)));
    return possibleLosses.filter(({ before, after }) => {
      const words = after ? [] : [...wordsOf(this.store.blobs.textOf(before))];
      const isIn = (text: Set<string>) =>
        words.filter((word) => text.has(word)).length >= words.length / 2;
      return words.length === 0 || !texts.some(isIn);
    });
  }
}

/** SQLite removes its log once that is in the database. If the database is as it was, the log's rows are lost. */
function isLostJournal({ path, group, before, after }: FileChange, all: FileChange[]): boolean {
  if (path !== `${group}-wal` || !before?.size || after) return false;
  return all.some((one) => one.path === group && isSameState(one.before, one.after));
}

/** An ignored file counts as build output, unless it looks like data or the call named it. So does a rebuilt folder. */
function withoutOutput(
  possibleLosses: PossibleLoss[],
  { inGit, removedTops }: Changes,
  coverage: Coverage,
) {
  const mayBeOutput = ({ file, path, named, before, group }: PossibleLoss) =>
    !named &&
    !group &&
    !before.database &&
    !inGit.get(file)?.committed &&
    !looksLikeData(path) &&
    !coverage.isHeld(file);
  // A removed worktree's files are asked about as if they were another worktree's.
  const asked = possibleLosses.filter(mayBeOutput).flatMap((loss) => {
    const [top, other] = [...removedTops].findLast(([folder]) => within(loss.file, folder)) ?? [];
    if (top && !other) return [];
    return { loss, file: top ? other + loss.file.slice(top.length) : loss.file };
  });
  const output = new Set(
    asked.filter(({ file }) => coverage.isRebuilt(file)).map(({ loss }) => loss),
  );
  for (const [top, some] of byRepository(asked)) {
    const names = some.map(({ file }) => `./${file.slice(child(top, "").length)}`);
    const asking = ["check-ignore", "--no-index", "-z", "--stdin"];
    const printed = attempt(() => askGit(top, asking, { input: names.join("\0"), none: 1 }));
    const ignored = new Set(printed?.toString().split("\0"));
    for (const [at, { loss }] of some.entries()) if (ignored.has(names[at] ?? "")) output.add(loss);
  }
  return possibleLosses.filter((loss) => !output.has(loss));
}

const wordsOf = (text = ""): Set<string> => new Set(text.match(/[\w\x80-\xff]+/g));

/** Files outside git are left out. */
function byRepository<Item extends { file: string }>(items: Item[]): [string, Item[]][] {
  const tops = new Map<string, string | undefined>();
  const groups = groupBy(items, ({ file }) => {
    const folder = parentOf(file);
    if (!tops.has(folder)) tops.set(folder, checkoutOf(folder)?.top);
    return tops.get(folder);
  });
  return [...groups].flatMap(([top, some]) => (top ? [[top, some]] : []));
}
