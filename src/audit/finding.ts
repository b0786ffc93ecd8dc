// What audit's steps hand to each other: inventory and read make a Survey, load and run amend its findings.
import type { Answers } from "../answers/schema.ts";
import type { Warning } from "../report/warning.ts";

export const STATUSES = ["built", "design", "broken", "missing", "stray", "unknown"] as const;
export type Status = (typeof STATUSES)[number];

export const EVIDENCE = ["read", "loaded", "ran"] as const;
export type Evidence = (typeof EVIDENCE)[number];

export const KINDS = [
  "extension",
  "library",
  "rules",
  "conventions",
  "settings",
  "prompt",
  "skill",
  "theme",
  "persona",
  "expertise",
  "chain",
  "plan",
  "probe",
  "other",
] as const;
export type Kind = (typeof KINDS)[number];

/** One line of the report. */
export interface Finding {
  /** From the project's root, with `/`. For a skill's or an extension's folder, its entry file. */
  path: string;
  /** The module that wrote it, or "yours". */
  module: string;
  kind: Kind;
  status: Status;
  evidence: Evidence;
  /** It differs from the lock's text. Never true of a file that is not in the lock. */
  edited: boolean;
  /** One sentence: what is wrong, or for a built file what was seen. */
  reason: string;
  line?: number;
  /** One sentence: what to do. Every file that is not built has one. */
  next?: string;
  /** The file at fault for this one not having been run. */
  blockedBy?: string;
  /** Listed only when it is not built: the answers, the lock, `.pi/lib/`. */
  quiet?: boolean;
}

/** What an extension's code and all that it imports show, without running it. */
export interface ExtensionFacts {
  /** How Pi comes to load it: found in `.pi/extensions/`, named in settings, or passed by `-e` in a script. */
  loadedBy: "discovery" | "settings" | "flag";
  /** The project's files that it imports, however indirectly, lazily too. Type-only imports are left out. */
  imports: string[];
  /** Every import that it has resolves to one of `imports`, Node's own modules or those that Pi supplies. */
  selfContained: boolean;
  /** The project's files that it names in string literals and that are there: a rules file, a plan. */
  reads: string[];
  events: string[];
  /** Those with literal names. */
  tools: string[];
  commands: string[];
  /** A guard handles tool calls and reads a rules file. An injector puts a plan file before the model. */
  role?: { name: "guard" | "injector"; file: string };
}

export interface Survey {
  root: string;
  answers?: Answers;
  findings: Finding[];
  /** By path, for each finding of the kind "extension" that parses. */
  extensions: Map<string, ExtensionFacts>;
  /** The text (LF, no BOM) of each finding's file and of each imported file, unless it is binary or too large. */
  texts: Map<string, string>;
  /** What today's templates give for the project's answers, by path. Empty without usable answers. */
  fresh: Map<string, string>;
  /** Whether the user's Pi would load this project without being asked. */
  trusted: boolean;
  warnings: Warning[];
  /** The text that each file adds to every request, as far as reading shows. */
  rent: Map<string, string>;
}

export interface Rent {
  path: string;
  words: number;
  tokens: number;
}

export interface Report {
  version: 1;
  mode: "live" | "static";
  /** Pi's version. null in a static audit. */
  pi: string | null;
  /** Why the audit is static. */
  modeReason?: string;
  summary: Record<Status, number>;
  files: Omit<Finding, "quiet">[];
  warnings: Warning[];
  rent: Rent[];
}
