// Where the worktrees of one /best-of lie. Inside the project, a candidate's imports would find the user's
// packages in a folder above, and the project's test runner would collect the candidate's tests.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { checkoutOf } from "../../guard/rules/checkout.ts";
import { attempt, real, resolve, within } from "../../shared/disk.ts";
import { git } from "../../shared/git.ts";

/** Kept in run.json, under `bestOf`. */
export interface Location {
  /** What each worktree is a copy of: the repository that holds the project, or else the project. */
  top: string;
  /** Holds the run's worktrees and nothing else. Absent in a run of release 0.1, which had them in `code/`. */
  away?: string;
}

/** Tells a worker, and so its own children, which worktree is its own. The value is a `CandidateLocation` as JSON. */
export const CANDIDATE_VARIABLE = "HARNESS_CANDIDATE";

export interface CandidateLocation extends Required<Location> {
  worktree: string;
}

/** The folder above a worktree is the candidate's too. It takes the dependencies that lie outside `top`. */
export const worktreeIn = (away: string, name: string): string =>
  resolve(away, name.replace("candidate-", ""), name);

export async function chooseLocation(root: string, runId: string): Promise<Required<Location>> {
  const top = await topOf(real(resolve(root)));
  // Not the cache, where the guard lets anything be deleted. The temporary folder may not outlast a crash.
  const state = process.env.XDG_STATE_HOME || path.join(os.homedir(), ".local/state");
  for (const parent of [path.join(state, "create-harness/worktrees"), os.tmpdir()]) {
    const away = real(resolve(parent, runId));
    if (!within(away, top) && attempt(() => fs.mkdirSync(away, { recursive: true, mode: 0o700 })))
      return { top, away };
  }
  throw new Error(`The worktrees need a folder outside ${top}. Set XDG_STATE_HOME to one.`);
}

/** A repository that ignores the project, or that is the whole home folder, is not the project's. */
async function topOf(root: string): Promise<string> {
  const top = checkoutOf(root)?.top ?? root;
  if (top === root || within(real(resolve(os.homedir())), top)) return root;
  return git(["check-ignore", "--quiet", root], { cwd: top }).then(
    () => root,
    () => top,
  );
}

/** The location of an earlier run. Its folder gets deleted, so a folder that is not named for the run is ignored. */
export function recordedLocation(
  root: string,
  runId: string,
  record: Partial<Location> = {},
): Location {
  const { top = root, away } = record;
  return away && path.basename(away) === runId ? { top, away } : { top: root };
}
