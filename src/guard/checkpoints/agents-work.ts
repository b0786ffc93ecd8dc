// Which files a child agent and its own children changed, from the checkpoints around their calls.
import { setTimeout as sleep } from "node:timers/promises";
import type { ChangedFile } from "../../shared/changed-files.ts";
import { groupBy } from "../../shared/group-by.ts";
import type { Place } from "../rules/activity.ts";
import { shortPath } from "../rules/paths.ts";
import { projectFolder } from "../rules/state-folder.ts";
import { type FileChange, timeOfId, type UndoEntry } from "./entry.ts";
import { type RunningRecord, recordCutOffCalls, runningCalls } from "./running.ts";
import { isSameState } from "./state.ts";
import { readJson, storeFor } from "./store.ts";

export interface AgentsChange extends ChangedFile {
  /** Another agent's call ran at the same time, and either may have made it. */
  isUnsure: boolean;
}

/** A child's own children end a moment after it, and record their last calls then. */
const GRACE = { tries: 30, ms: 100 };

/** `agent` is its `HARNESS_AGENT`. It has ended, and began at `since`. */
export async function changesByAgent(agent: string, since: number, place: Place) {
  const store = storeFor(projectFolder(place), place);
  const isOwn = (entry: UndoEntry) => `${entry.agent} `.startsWith(`${agent} `);
  const running = () =>
    runningCalls(store).flatMap(
      ({ file, isAlive }) => (isAlive && readJson<RunningRecord>(file)?.entry) || [],
    );
  for (let left = GRACE.tries; left > 0 && running().some(isOwn); left--) await sleep(GRACE.ms);
  await recordCutOffCalls(store, place);

  const isOtherRunning = !running().every(isOwn);
  const entries = store.list().reverse();
  const changesIn = (some: UndoEntry[]) =>
    groupBy(some.flatMap(({ files }) => files).filter(isOfFile), ({ path }) => path);
  const others = changesIn(entries.filter((one) => !isOwn(one) && timeOfId(one.id) >= since));
  return [...changesIn(entries.filter(isOwn))].flatMap(([path, all]): AgentsChange | [] => {
    // Calls that run at once each see all that changed meanwhile.
    const twins = ({ after }: FileChange) =>
      (others.get(path) ?? []).filter((one) => isSameState(one.after, after));
    const own = all.filter((one) => one.named || !twins(one).some(({ named }) => named));
    const [before, after] = [own[0]?.before, own.at(-1)?.after];
    if (isSameState(before, after)) return [];
    const isUnsure = own.every(
      (one) => !one.named && (isOtherRunning || one.shared || twins(one).length > 0),
    );
    const how = !before ? "created" : after ? "changed" : "deleted";
    return { file: shortPath(store.onDisk(path), place), how, isUnsure };
  });
}

const isOfFile = ({ path, before, after, timing }: FileChange): boolean =>
  (after ?? before)?.kind !== "folder" && timing !== "open" && !/(^|\/)\.git\//.test(path);
