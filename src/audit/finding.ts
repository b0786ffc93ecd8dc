// What audit's steps hand to each other: inventory and read make a Survey, load and run amend its findings.
import type { Answers } from "../generate/answers/schema.ts";
import type { FindingCode, WarningCode } from "./codes.ts";
import type { Usage } from "./usage/schema.ts";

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

/** What `audit --fix` would do. */
export type Fix = { summary: string } & (
  | { action: "move"; from: string; to: string }
  | { action: "write-runtime"; path: string }
  /** Without `to`, these two remove the key or the entry. */
  | { action: "edit-setting"; keys: string[]; to?: string }
  | { action: "edit-entry"; key: string; entry: string; to?: string }
  | { action: "unignore"; lines: string[] }
);

export interface AuditWarning {
  code: WarningCode;
  message: string;
  /** The file that it is about, if there is one. */
  path?: string;
  line?: number;
  fix?: Fix;
}

/** What a hand-written guard made of the standard calls. */
export interface GuardResult {
  stops: string[];
  /** It asked the user, who said no. */
  asks: string[];
  misses: string[];
  /** Ordinary calls that it blocked or asked about. */
  hinders: string[];
}

/** One line of the report. */
export interface Finding {
  /** From the project's root, with `/`. For a skill's or an extension's folder, its entry file. */
  path: string;
  /** The module that wrote it, or "yours". */
  module: string;
  kind: Kind;
  status: Status;
  /** Why it is not built. */
  code?: FindingCode;
  evidence: Evidence;
  /** It differs from the lock's text. Never true of a file that is not in the lock. */
  edited: boolean;
  /** One sentence: what is wrong, or for a built file what was seen. */
  reason: string;
  line?: number;
  /** One sentence: what to do. Every file that is not built has one. */
  next?: string;
  fix?: Fix;
  /** Of an extension: it handles tool calls, and has the means to block one. */
  mayBlock?: true;
  guard?: GuardResult;
  /** The file at fault for this one not having been run. */
  blockedBy?: string;
  /** Listed only when it is not built: the answers, the lock, `.pi/lib/`. */
  quiet?: boolean;
}

/** Whether a probe can run it. A persona that only lacks a command or a model starts on the scripted one. */
export const isRunnable = ({ status, code }: Finding): boolean =>
  status === "built" || code === "no-command" || code === "no-model";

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
  /** Those with literal names, and those that its module declares. */
  tools: string[];
  commands: string[];
  /** It handles tool calls, and has the means to block one. */
  mayBlock: boolean;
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
  /** The folders that each count as one skill or extension, by the file that stands for them. */
  folders: Map<string, string>;
  /** The Pi packages and global extensions, whose code audit does not run, may add tools and models. */
  hasOtherCode: boolean;
  /** What today's templates give for the project's answers, by path. Empty without usable answers. */
  fresh: Map<string, string>;
  /** Whether the user's Pi would load this project without being asked. */
  trusted: boolean;
  warnings: AuditWarning[];
  /** What each file adds to every request, as far as reading shows. */
  rent: Map<string, Size>;
}

export interface Size {
  words: number;
  tokens: number;
}

export interface Rent extends Size {
  path: string;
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
  warnings: AuditWarning[];
  rent: Rent[];
  usage?: Usage;
}
