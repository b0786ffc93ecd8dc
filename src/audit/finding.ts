// What audit's steps hand to each other: inventory and read make a Survey, load and run amend its findings.

import type * as z from "zod";
import type { Answers } from "../generate/answers/schema.ts";
import type { Module } from "../generate/modules/catalog.ts";
import type { InstalledPi } from "../pi/package.ts";
import type { FindingCode, WarningCode } from "./codes.ts";
import type { Fix } from "./fix/fix.ts";
import type { History } from "./history.ts";
import type { reportSchema } from "./report-schema.ts";

type Reported = z.output<typeof reportSchema>;

/** The schema leaves the codes and the fixes open, for later releases to add to. */
type WithCode<Item, Code> = Omit<Item, "code" | "fix"> & { code?: Code; fix?: Fix };

export type AuditWarning = WithCode<Reported["warnings"][number], WarningCode> & {
  code: WarningCode;
};

/** One line of the report. */
export interface Finding extends WithCode<Omit<Reported["files"][number], "also">, FindingCode> {
  also?: Fault[];
  /** Listed only when it is not built: the answers, the lock, `.pi/lib/`. */
  quiet?: boolean;
}

export type GuardResult = NonNullable<Finding["guard"]>;

export const stoppedBy = ({ stops, asks }: GuardResult): number => stops.length + asks.length;

export interface Report extends Omit<Reported, "files" | "warnings"> {
  files: Omit<Finding, "quiet">[];
  warnings: AuditWarning[];
}

export type Fault = Pick<Finding, "status" | "code" | "reason" | "line" | "next">;

/** One part of the file does nothing, and the rest of it runs. */
const PARTIAL: (string | undefined)[] = [
  "dead-event",
  "ignored-result",
  "wrong-call",
  "unknown-member",
  "hidden-command",
  "hidden-shortcut",
  "unfilled-placeholder",
] satisfies FindingCode[];

export const isPartial = ({ code }: Pick<Finding, "code">): boolean => PARTIAL.includes(code);

/** Whether Pi can load the file. */
export const isWorking = (finding: Finding): boolean =>
  finding.status === "built" || finding.status === "design" || isPartial(finding);

/** Whether a probe can run it. A persona that only lacks a command or a model starts on the scripted one. */
export const isRunnable = ({ status, code }: Finding): boolean =>
  status === "built" || code === "no-command" || code === "no-model" || isPartial({ code });

/** What an extension's code and all that it imports show, without running it. */
export interface ExtensionFacts {
  /** The module that wrote it. */
  module?: Module;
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
  pi?: InstalledPi;
  git: History;
  /** The earlier release that wrote the harness, if one did. */
  olderRelease?: string;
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
  guards?: Report["guards"];
  /** What each file adds to every request, as far as reading shows. */
  tokenCost: Map<string, Size>;
}

export interface Size {
  words: number;
  tokens: number;
}
