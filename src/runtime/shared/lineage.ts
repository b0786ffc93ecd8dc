// What a Pi knows of its parent, which tells it through the environment.
import type { CommittedRoles } from "./settings-format.ts";

export interface Assignment {
  run: { id: string; folder: string };
  node: string;
  tools: string[];
  commands: Record<string, string>;
  /** A child in a worktree does not read the project's settings. */
  roles: CommittedRoles;
}

/** 0 in the user's own Pi. */
export const depth = Number(process.env.HARNESS_CHILD ?? 0);

export const assignment: Assignment | undefined =
  JSON.parse(process.env.HARNESS_ASSIGNMENT ?? "null") ?? undefined;

export const projectRoot = (cwd: string): string => process.env.HARNESS_ROOT ?? cwd;

export function childEnv(root: string, given: Assignment): NodeJS.ProcessEnv {
  const HARNESS_ASSIGNMENT = JSON.stringify(given);
  return {
    ...process.env,
    HARNESS_CHILD: String(depth + 1),
    HARNESS_ROOT: root,
    HARNESS_ASSIGNMENT,
  };
}
