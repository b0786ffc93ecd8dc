import { createHash } from "node:crypto";
import manifest from "../../../package.json" with { type: "json" };
import { isOlderThan } from "../../runtime/project/oldest-pi.ts";
import { UserError } from "../../shared/errors.ts";
import { withLf } from "../../shared/input/text.ts";
import type { RenderedFile } from "../render/file.ts";
import { helpers } from "../render/helpers.ts";

export interface LockEntry {
  module: string;
  /** What was last rendered: the merge base. Of a generated file, only its hash. */
  base: string;
  hashed?: boolean;
  /** A newer render that is in conflict with the user's file. */
  conflict?: string;
  /** Its module was removed, and stays whole since the user edited its code. */
  kept?: boolean;
}

export type Lock = Map<string, LockEntry>;

export const LOCK_VERSION = 2;

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

export function entryFor({ module, text, generated }: RenderedFile): LockEntry {
  const base = withLf(text);
  return generated ? { module, base: sha256(base), hashed: true } : { module, base };
}

/** The first release did not name itself. */
const releaseOf = (text: string): string =>
  /^release: ["']?(\d+\.\d+\.\d+)/m.exec(text)?.[1] ?? "0.1.0";

/** The release that wrote a lock, if it is newer than this one. */
export const newerRelease = (text: string): string | undefined =>
  isOlderThan(manifest.version, releaseOf(text)) ? releaseOf(text) : undefined;

export const olderRelease = (text: string): string | undefined =>
  isOlderThan(releaseOf(text), manifest.version) ? releaseOf(text) : undefined;

/** `file` is the lock, as the message names it. */
export function refuseNewerRelease(text: string | undefined, file: string): void {
  const newer = newerRelease(text ?? "");
  if (newer)
    throw new UserError(
      `${file}  was written by release ${newer}, whose files this one would take back: upgrade create-harness.`,
    );
}

export const isOfThisRelease = (text: string): boolean =>
  text.includes(`\nrelease: ${manifest.version}\n`);

export function formatLock(lock: Lock): string {
  const entries = [...lock]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([file, { module, base, hashed, conflict, kept }]) => [
      `  ${helpers.yaml(file)}:`,
      `    module: ${helpers.yaml(module)}`,
      `    ${hashed ? "sha256" : "text"}: ${block(base)}`,
      ...(kept ? ["    kept: true"] : []),
      ...(conflict === undefined ? [] : [`    conflict: ${block(conflict)}`]),
    ]);
  const header =
    "# What create-harness last wrote: the base for merging in your edits. Commit it; do not edit it.";
  return `${[header, `version: ${LOCK_VERSION}`, `release: ${manifest.version}`, "files:", ...entries].join("\n")}\n`;
}

/** A literal block diffs and merges by line, but holds only ordinary text unchanged. */
export function block(text: string): string {
  const ordinary =
    /^\S/.test(text) &&
    /\S\n$/.test(text) &&
    !/[^\P{Cc}\n\t]|[\u2028\u2029\ufeff\ufffe\uffff]/u.test(text);
  return ordinary ? `|\n${text.slice(0, -1).replace(/^(?=.)/gm, "      ")}` : helpers.json(text);
}
