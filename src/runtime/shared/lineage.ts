// What a Pi knows of its parent, which tells it through the environment.
import { real, resolve } from "../../shared/disk.ts";
import { harnessAbove } from "../project/harness-root.ts";
import type { CommittedRoles } from "./settings-format.ts";

/** The tools that the user's flags leave to child agents. Each entry is a name, or a pattern with `*`. */
export interface Bounds {
  /** Absent: all. */
  allowed?: string[];
  denied: string[];
  /** With --no-extensions, all the tools that there are. */
  loaded?: string[];
}

/** The same for every descendant of one Pi. */
export interface Inheritance {
  bounds: Bounds;
  /** Those of -e. */
  extensions: string[];
  noExtensions: boolean;
  noContextFiles: boolean;
  /** The user's --append-system-prompt has taken the place of their own APPEND_SYSTEM.md. */
  noOwnPrompt: boolean;
}

export interface Assignment {
  run: { id: string; folder: string };
  node: string;
  parentPid: number;
  inherited: Inheritance;
  tools: string[];
  commands: Record<string, string>;
  /** A child in a worktree does not read the project's settings. */
  roles: CommittedRoles;
}

/** 0 in the user's own Pi. */
export const depth = Number(process.env.HARNESS_CHILD ?? 0);

export const assignment: Assignment | undefined =
  JSON.parse(process.env.HARNESS_ASSIGNMENT ?? "null") ?? undefined;

/** The folder that holds `.pi/`. A child agent in a worktree is told which that is. */
export const projectRoot = (cwd: string): string =>
  process.env.HARNESS_ROOT || (harnessAbove(cwd) ?? cwd);

export const realProjectRoot = (cwd: string): string => real(resolve(projectRoot(cwd)));

export function childEnv(root: string, given: Assignment): NodeJS.ProcessEnv {
  return {
    ...process.env,
    HARNESS_CHILD: String(depth + 1),
    HARNESS_ROOT: root,
    // Its checkpoints carry this.
    HARNESS_AGENT: `${process.env.HARNESS_AGENT ?? given.run.id} ${given.node}`,
    HARNESS_ASSIGNMENT: JSON.stringify(given),
  };
}
