// The checkpoints of one agent. Calls that run at once share one, which ends with the last of them.

import { serialQueue } from "../../shared/serial-queue.ts";
import type { Place } from "../rules/activity.ts";
import type { Rules } from "../rules/rules-format.ts";
import { projectFolder } from "../rules/state-folder.ts";
import { Baseline } from "./baseline.ts";
import { Checkpoint } from "./checkpoint.ts";
import { Coverage } from "./coverage.ts";
import { describeGaps, listed } from "./describe.ts";
import { type FileChange, timeOfId } from "./entry.ts";
import { importFormat1 } from "./format-1.ts";
import { Losses } from "./losses.ts";
import { isSessionsOwn } from "./own-work.ts";
import { isSweepDue, pruneOtherStores, sweep } from "./prune.ts";
import {
  type CheckedCall,
  namedRoots,
  predictedLosses,
  reachOfCall,
  resolvedTarget,
} from "./reach.ts";
import { recordCutOffCalls, takeUnreported } from "./running.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { type DiskNode, isSameState } from "./state.ts";
import { storeFor, type UndoStore } from "./store.ts";
import { nodeAt } from "./tree.ts";

/** What a checkpoint would hold of a call's targets. */
export interface Preview {
  project: string;
  leftOut: Map<string, DiskNode>;
  /** Folders that the call would delete, and that hold only this session's work. */
  ownFolders: string[];
}

export class Checkpoints {
  readonly store: UndoStore;
  readonly place: Place;
  /** The user's session, also in a child. */
  readonly session: string;
  /** For the user only. The host removes each one that it shows. */
  readonly notices: string[] = [];
  /** Hears of the files that this agent's calls, or its children's, have changed. */
  onChanged: ((files: string[]) => void) | undefined;
  private readonly sessionFolders: string[];
  private readonly baseline: Baseline;
  private readonly losses: Losses;
  private readonly stopping = new AbortController();
  /** The entries that need no notice, since this agent made them or has seen them. */
  private readonly known = new Set<string>();
  private covering: { key: string; coverage: Coverage } | undefined;
  private current: Checkpoint | undefined;
  /** Code mode may begin one call while another ends. */
  private readonly enqueue = serialQueue();
  private recovering: Promise<void> | undefined;
  private hasReportedGaps = false;

  constructor(place: Place, session: string, sessionFolders: string[] = []) {
    this.place = place;
    this.session = session;
    this.sessionFolders = sessionFolders;
    this.store = storeFor(projectFolder(place), place);
    this.baseline = new Baseline(this.store);
    this.losses = new Losses(this.store);
  }

  /** Takes the first snapshot ahead of need. A failure shows at the first call that may write. */
  async warmUp(rules: Rules): Promise<void> {
    const coverage = this.coverageFor(rules);
    try {
      await this.recover(rules);
      if (!coverage.isWalked || this.current?.calls.some((call) => reachOfCall(call) === "project"))
        return;
      this.store.open(rules.undo);
      if (this.baseline.latest || rules.problem) return;
      const snapshot = await this.baseline.update(coverage, undefined, this.stopping.signal);
      this.reportGaps(snapshot, coverage);
      await this.enqueue(async () => {
        await this.store.locked(() => this.baseline.stored(this.baseline.latest ?? snapshot));
        await this.sweepIfDue(coverage);
      });
    } catch {}
  }

  /** Once: tells of the calls that a killed agent left, and clears what is too old. */
  recover(rules: Rules): Promise<void> {
    const recovering = async () => {
      if (this.place.env.HARNESS_CHILD) return;
      await importFormat1(this.store, this.place, rules.undo, { move: true });
      await recordCutOffCalls(this.store, this.place);
      for (const { id, command, files } of takeUnreported(this.store)) {
        const changed = files.length > 0 ? listed(files.map(({ path }) => path)) : "git's refs";
        this.notices.push(
          `An earlier Pi was killed during \`${listed([command])}\`, and ${changed} changed. /undo ${id} puts it back.`,
        );
      }
      await pruneOtherStores(this.store, rules.undo, this.place);
    };
    this.recovering ??= recovering().catch(() => {});
    return this.recovering;
  }

  /** Takes the snapshot before the user is asked. The checkpoint then reuses it. */
  preview(call: CheckedCall, rules: Rules, signal?: AbortSignal): Promise<Preview> {
    return this.enqueue(async () => {
      await this.recover(rules);
      const snapshots = await this.checkpoint(rules).cover([call], signal);
      const roots = new Map(snapshots.flatMap((snapshot) => [...snapshot.roots]));
      const isOwn = (folder: string) => {
        const node = nodeAt(roots, folder);
        return !!node && isSessionsOwn(folder, node, this.store, this.session);
      };
      const losses = predictedLosses(call.activity);
      // A move may put the user's work there first.
      const swept = losses.some(({ moved }) => moved) ? [] : losses.filter((one) => one.sweeping);
      return {
        project: this.store.project,
        leftOut: new Map(snapshots.flatMap((snapshot) => [...snapshot.leftOut])),
        ownFolders: swept.map(resolvedTarget).filter(isOwn),
      };
    });
  }

  /** Throws if no checkpoint can be taken. */
  async begin(call: CheckedCall, rules: Rules, signal?: AbortSignal): Promise<void> {
    if (reachOfCall(call) === "nothing") return;
    await this.enqueue(async () => {
      await this.recover(rules);
      const checkpoint = this.checkpoint(rules);
      await checkpoint.add([call], signal);
      if (this.baseline.latest) this.reportGaps(this.baseline.latest, checkpoint.coverage);
    });
  }

  /** After a dialog: what the user changed meanwhile must not count as the waiting calls' work. */
  async retakeSnapshot(): Promise<void> {
    const renew = async () => (this.current?.calls.length ? this.current.add([]) : undefined);
    await this.enqueue(renew).catch(() => {});
  }

  /** Ends one call, or with no id all. After the last, gives the line that tells of any loss. */
  finish(id?: string): Promise<string | undefined> {
    if (!this.current) return Promise.resolve(undefined);
    return this.enqueue(async () => {
      const checkpoint = this.current;
      if (!checkpoint) return undefined;
      if (id === undefined) checkpoint.open.clear();
      else if (checkpoint.open.delete(id)) checkpoint.hasStarted = true;
      if (checkpoint.open.size > 0) return undefined;
      this.current = undefined;
      if (checkpoint.calls.length === 0) return undefined;
      try {
        const notice = await this.record(checkpoint);
        checkpoint.close();
        await this.sweepIfDue(checkpoint.coverage);
        return notice;
      } catch (error) {
        checkpoint.close(true);
        return `The guard could not record what this call changed (${(error as Error).message}). The copies from before it are kept: mend that, and see /undo list.`;
      }
    });
  }

  /** What this session's children have said of their losses since the last time. */
  childrensNotices(since: number): string[] {
    const ids = this.store.ids().filter((id) => timeOfId(id) >= since && !this.known.has(id));
    for (const id of ids) this.known.add(id);
    const entries = this.store.list(ids).filter(({ session }) => session === this.session);
    this.reportChanged(entries.flatMap(({ files }) => files));
    return entries
      .flatMap(({ notice }) => notice || [])
      .map((notice) => notice.replace(/^This call/, "A child agent's call"));
  }

  stop(): void {
    this.stopping.abort();
  }

  private async record(checkpoint: Checkpoint): Promise<string | undefined> {
    const { calls, coverage, entry } = checkpoint;
    if (!checkpoint.isOnRecord())
      return calls.some(({ activity }) => activity.undoes)
        ? undefined
        : "The checkpoints were erased during this call, so undo cannot put back what it changed.";
    const changes = await checkpoint.changes();
    this.reportChanged(changes.files);
    const effects = calls.flatMap(({ activity }) => activity.effects);
    const intent = {
      edited: effects.filter((one) => one.action === "write" && !one.script).map(resolvedTarget),
      onlyEdits: calls.every(({ tool }) => tool === "edit"),
      output: effects.filter((one) => one.rebuilt).map(resolvedTarget),
    };
    const clauses = this.losses.recoverable(changes, coverage, intent);
    const subject = calls.length > 1 ? "This call or one beside it" : "This call";
    const sentences = [
      clauses.length > 0 && `${subject} ${clauses.join(", and ")}. /undo ${entry.id} puts it back.`,
      this.losses.unrecoverable(changes, coverage, intent),
      changes.gitFailure &&
        `Git failed (${listed([changes.gitFailure])}), so undo may lack a branch, a stash or staged text that was lost.`,
    ];
    const notice = sentences.filter(Boolean).join(" ") || undefined;
    this.known.add(entry.id);
    checkpoint.save(changes, notice);
    return notice;
  }

  private reportChanged(files: FileChange[]): void {
    const changed = files.filter(
      ({ before, after }) => (after ?? before)?.kind !== "folder" && !isSameState(before, after),
    );
    if (changed.length > 0) this.onChanged?.(changed.map(({ path }) => this.store.onDisk(path)));
  }

  private async sweepIfDue({ limits }: Coverage): Promise<void> {
    const { store, baseline } = this;
    if (!isSweepDue(store, limits, baseline.latest?.count ?? 0)) return;
    const sweeping = store.locked(() => {
      if (baseline.latest) baseline.writeTree(baseline.latest.roots);
      sweep(store, limits);
    });
    await sweeping.catch(() => {});
  }

  /** Says once what no checkpoint holds. */
  private reportGaps(snapshot: Snapshot, { limits }: Coverage): void {
    if (this.hasReportedGaps || this.place.env.HARNESS_CHILD) return;
    this.hasReportedGaps = true;
    const gaps = describeGaps(snapshot, limits, this.store);
    if (gaps.length > 0) this.notices.push(`Undo does not cover ${gaps.join("; ")}.`);
  }

  private checkpoint(rules: Rules): Checkpoint {
    this.current ??= new Checkpoint(
      this.store,
      this.baseline,
      this.coverageFor(rules),
      this.session,
    );
    return this.current;
  }

  private coverageFor(rules: Rules): Coverage {
    // Broken rules name no disposable path, and node_modules is not to be copied for that.
    if (rules.problem && this.covering) return this.covering.coverage;
    const coverage = new Coverage(this.store.project, rules, this.place, this.sessionFolders);
    const key = JSON.stringify(coverage.rules);
    if (this.covering?.key !== key) this.covering = { key, coverage };
    return this.covering.coverage;
  }
}

/** The same snapshot from outside any session. It reads no file, and writes nothing. */
export async function previewOf(call: CheckedCall, rules: Rules, place: Place): Promise<Preview> {
  const coverage = new Coverage(projectFolder(place), rules, place);
  const roots = [...(coverage.isWalked ? [coverage.project] : []), ...namedRoots(call, coverage)];
  const { leftOut } = await takeSnapshot(roots, { coverage });
  return { project: coverage.project, leftOut, ownFolders: [] };
}
