// The files of this folder run inside the audited Pi and its children, from a copy. They report through one log.
import { appendFileSync } from "node:fs";

export interface Inspection {
  version: string;
  /** Whether the recorder has caught a program that it started itself. No probe runs without it. */
  recording: boolean;
  /** provider/id of the model that Pi chose. */
  model?: string;
  /** Those of the asked models that the user's own Pi does not know. */
  unknownModels: string[];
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

export function log(entry: Entry): void {
  appendFileSync(process.env.HARNESS_AUDIT_LOG ?? "", `${JSON.stringify(entry)}\n`);
}
