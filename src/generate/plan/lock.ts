import { createHash } from "node:crypto";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { UserError } from "../../shared/errors.ts";
import { withLf } from "../../shared/input/text.ts";
import { formatVersion } from "../../shared/input/version.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { isOuterWorkflow, isProjectPath, LOCK } from "../../shared/paths.ts";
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

const LOCK_VERSION = 2;

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

export function entryFor({ module, text, generated }: RenderedFile): LockEntry {
  const base = withLf(text);
  return generated ? { module, base: sha256(base), hashed: true } : { module, base };
}

export const projectPath = z
  .string()
  .refine(isProjectPath, "is not a path inside the project. Remove it.");

const lockedPath = z
  .string()
  .refine(
    (file) => isProjectPath(file) || isOuterWorkflow(file),
    "is not a path inside the project. Remove it.",
  );

const entrySchema = z
  .strictObject({
    module: z.string(),
    text: z.string().optional(),
    sha256: z.string().optional(),
    conflict: z.string().optional(),
    kept: z.boolean().optional(),
  })
  .refine(({ text, sha256 }) => (text ?? sha256) !== undefined, "has no text.");

const lockSchema = z.strictObject({
  version: z.literal([1, LOCK_VERSION]),
  release: z.string().optional(),
  files: z.record(lockedPath, entrySchema).default({}),
});

export function parseLock(text: string): Lock {
  const { files } = parseYaml(text, LOCK, lockSchema);
  return new Map(
    Object.entries(files).map(([file, { text, sha256, ...entry }]) => [
      file,
      { ...entry, base: text ?? sha256 ?? "", hashed: text === undefined || undefined },
    ]),
  );
}

/** A newer lock may not even parse as ours, so its version is checked before all else. */
export function refuseNewerLock(text: string): void {
  const [line = "", version] = /^version:\s*(\d+)/m.exec(text) ?? [];
  if (Number(version) <= LOCK_VERSION || !line) return;
  const at = text.slice(0, text.indexOf(line)).split("\n").length;
  throw new UserError(
    `${LOCK}:${at}:1  version ${formatVersion.safeParse(Number(version)).error?.issues[0]?.message}`,
  );
}

/** The release that wrote a lock, if it is newer than this one. */
export function newerRelease(text: string): string | undefined {
  const release = /^release: ["']?(\d+\.\d+\.\d+)/m.exec(text)?.[1];
  return release && release.localeCompare(manifest.version, "en", { numeric: true }) > 0
    ? release
    : undefined;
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
function block(text: string): string {
  const ordinary =
    /^\S/.test(text) &&
    /\S\n$/.test(text) &&
    !/[^\P{Cc}\n\t]|[\u2028\u2029\ufeff\ufffe\uffff]/u.test(text);
  return ordinary ? `|\n${text.slice(0, -1).replace(/^(?=.)/gm, "      ")}` : helpers.json(text);
}
