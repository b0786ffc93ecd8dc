// The files of this folder run inside the audited Pi and its children, from a copy. They report through one log.
import { appendFileSync, existsSync } from "node:fs";
import path from "node:path";

export interface Inspection {
  version: string;
  /** Whether the recorder has caught a program that it started itself. No probe runs without it. */
  recording: boolean;
  /** provider/id of the model that Pi chose. */
  model?: string;
  /** Those of the asked models that the user's own Pi does not know. */
  unknownModels: string[];
  /** The providers that it does know. */
  providers: string[];
  /** The extensions that Pi's own discovery picks, and the skills, prompts and themes that it took in. */
  taken: string[];
  diagnostics: { path?: string; message: string }[];
  commands: { name: string; source: string; path: string }[];
  /** `declared` is what the model is sent of an active tool. */
  tools: { name: string; path: string; parameters: unknown; declared: string }[];
}

export interface Entry {
  /** A command that would have run. */
  ran?: string;
  /** A tool call that every extension let through. */
  arrived?: string;
  started?: number;
  ended?: number;
  footer?: string;
  inspection?: Inspection;
}

export const RECORDED = "Recorded by the audit, and not run.";

/**
 * Each is a file beside the log. programs-fail: a recorded program exits 1. record-children: a child Pi is recorded
 * too. judge-only: every call is stopped once the extensions have seen it.
 */
export const SWITCHES = ["programs-fail", "record-children", "judge-only"] as const;
export type Switch = (typeof SWITCHES)[number];

export const isOn = (name: Switch): boolean =>
  existsSync(`${process.env.HARNESS_AUDIT_LOG}.${name}`);

/** The temporary folder that holds this one, and each copy of the harness. */
export const scratchFolder = (): string =>
  path.resolve(process.env.HARNESS_AUDIT_LOG ?? "", "../..") + path.sep;

export function log(entry: Entry): void {
  appendFileSync(process.env.HARNESS_AUDIT_LOG ?? "", `${JSON.stringify(entry)}\n`);
}
