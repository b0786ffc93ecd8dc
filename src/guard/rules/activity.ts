// What a tool call would do, found without running it. The rest of the guard either fills this in or judges it.

/** Stands for the part of a word that only running the command would tell. */
export const UNKNOWN = "\uE000";

/**
 * `list` sees names only and `search` the lines that match. `update` changes a file in an orderly way (SQL, chmod),
 * `write` changes its bytes, and `replace` discards what it held.
 */
export type Access = "list" | "search" | "read" | "update" | "write" | "replace" | "delete";

export interface FromScript {
  /** The project's scripts that lead to it, outermost first. Absent: the call says it outright. */
  script?: string[];
}

export interface Effect extends FromScript {
  action: Access;
  /** Absolute, unless it starts with UNKNOWN. */
  path: string;
  /** A guess, so a rule that would block it asks. */
  maybe?: boolean;
  /** A delete in the manner of `rm -r`. */
  sweeping?: boolean;
  /** A write that may drop some of what the file held, as `sed -i` may and `>>` cannot. */
  inPlace?: boolean;
  /** A formatter does it, and these are all the paths that it was given. */
  formatted?: string[];
  /** A delete that is one half of a move. */
  moved?: boolean;
  /** It clears a script's own output, which the next build makes again. */
  rebuilt?: boolean;
  /** Git does it, and only git knows to which of the files there. */
  byGit?: boolean;
  /** Git gives the file the text that is committed or staged. */
  restores?: boolean;
  /** Whether a search or a diff would print lines of this file. */
  reveals?: (file: string) => boolean;
}

/** The kinds of harm that `askBefore` can name. */
export const GROUPS = [
  "git",
  "cloud",
  "kubernetes",
  "infrastructure",
  "containers",
  "databases",
  "hosts",
  "publishing",
  "processes",
  "disks",
] as const;
export type Group = (typeof GROUPS)[number];

/** `askBefore` can name these too. They are a team's way of working and no harm, so nothing but their name turns them on. */
export const HABITS = ["default-branch", "skip-hooks"] as const;
export type Habit = (typeof HABITS)[number];

interface Harm extends FromScript {
  group: Group | Habit;
  reason: string;
  /** How to get the same done without a question. */
  advice?: string;
  /** The program, its verb and its target. It holds UNKNOWN if the target is known only once the call runs. */
  key: string;
}

export interface Text extends FromScript {
  kind: "command" | "sql" | "code";
  text: string;
  /** The program is named by its path, or started by one that sets it up, such as `uv run`. */
  indirect?: boolean;
}

export interface Activity {
  harms: Harm[];
  effects: Effect[];
  /** The folders in which git changes something. */
  gitFolders: string[];
  /** It runs `harness undo`. */
  undoes?: boolean;
  /** Folders that were too large to look through, so that `effects` may lack some of their files. */
  unseen: string[];
  /** It leaves something running in the background. */
  outlivesCall?: boolean;
  /** What `bashToolPatterns` see. */
  texts: Text[];
  /** Why the call could not be followed to its end. */
  doubts: string[];
  /** It runs a program that may change more than `effects` says. */
  opaque: boolean;
}

/** Where a call runs. The rules' paths start at `root`; `cwd` differs from it in a worktree. All three paths are real. */
export interface Place {
  root: string;
  cwd: string;
  home: string;
  env: Record<string, string | undefined>;
  /** `cwd` is a subfolder of the root, and no worktree, so the rules' paths do not start there. */
  inSubfolder?: boolean;
  host: Host;
}

/** All that the guard knows of the agent whose calls it judges. */
export interface Host {
  /** What its own tools do with their `path` or `command`. `prose` has neither. Any other tool is judged by its name and arguments. */
  tools: Map<string, Access | "bash" | "powershell" | "prose">;
  /** The files that a tool may mean by a path. */
  filesMeant(toolName: string, given: string, place: Place): string[];
  /** Globs of its own files. A change there asks, and a delete is blocked. */
  protectedPaths: string[];
  /** Those of them that may be changed unasked. */
  editablePaths: string[];
  /** What a refusal calls them. */
  protectedName: string;
  /** A rule's glob, and the same wherever the user has moved one of the agent's folders. */
  globsMeant(glob: string, place: Place): string[];
  /** Where the guard keeps files for a folder that is neither in git nor has a harness. */
  dataFolder: string;
  hasHarness(root: string): boolean;
  /** Without it, Taskfiles are not followed. */
  parseYaml?: (text: string) => unknown;
}

export const noActivity = (): Activity => ({
  harms: [],
  effects: [],
  gitFolders: [],
  unseen: [],
  texts: [],
  doubts: [],
  opaque: false,
});

export const isChange = ({ action }: Effect): boolean =>
  !["list", "search", "read"].includes(action);

/** False only if the call is known to do nothing but read. */
export function changesAnything({ effects, doubts, opaque }: Activity): boolean {
  return opaque || doubts.length > 0 || effects.some(isChange);
}

/** What the user has allowed for the session: harms as verdicts name them, and globs. */
export interface Allowed {
  harms: Set<string>;
  paths: string[];
  /** Folders that hold only the agent's own work, so that `rm -r` of one need not ask. */
  ownFolders?: string[];
}
