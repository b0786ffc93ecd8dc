import { createHash } from "node:crypto";
import * as z from "zod";
import { UserError } from "../errors.ts";
import { withLf } from "../input/text.ts";
import { formatVersion } from "../input/version.ts";
import { parseYaml } from "../input/yaml.ts";
import { isProjectPath, isVendored, LOCK } from "../paths.ts";
import { helpers } from "../render/helpers.ts";
import type { RenderedFile } from "../render/render.ts";

export interface LockEntry {
  module: string;
  /** The `fingerprint` of what was last rendered: the merge base. */
  base: string;
  /** The fingerprint of a newer render that is in conflict with the user's file. */
  conflict?: string;
}

export type Lock = Map<string, LockEntry>;

/** What the lock holds of a text: itself, or only a hash for other people's code. */
export function fingerprint(file: string, text: string): string {
  return isVendored(file) ? createHash("sha256").update(text).digest("hex") : text;
}

export const entryFor = ({ path, module, text }: RenderedFile): LockEntry => ({
  module,
  base: fingerprint(path, withLf(text)),
});

export const projectPath = z
  .string()
  .refine(isProjectPath, "is not a path inside the project. Remove it.");

const entrySchema = z
  .strictObject({
    module: z.string(),
    text: z.string().optional(),
    sha256: z.string().optional(),
    conflict: z.string().optional(),
  })
  .refine(({ text, sha256 }) => (text ?? sha256) !== undefined, "has no text.");

const lockSchema = z.strictObject({
  version: formatVersion,
  files: z.record(projectPath, entrySchema).default({}),
});

export function parseLock(text: string): Lock {
  const { files } = parseYaml(text, LOCK, lockSchema);
  return new Map(
    Object.entries(files).map(([file, { module, text, sha256, conflict }]) => [
      file,
      { module, base: text ?? sha256 ?? "", conflict },
    ]),
  );
}

/** A newer lock may not even parse as ours, so its version is checked before all else. */
export function refuseNewerLock(text: string): void {
  const [line = "", version] = /^version:\s*(\d+)/m.exec(text) ?? [];
  if (Number(version) <= 1 || !line) return;
  const at = text.slice(0, text.indexOf(line)).split("\n").length;
  throw new UserError(
    `${LOCK}:${at}:1  version ${formatVersion.safeParse(Number(version)).error?.issues[0]?.message}`,
  );
}

export function formatLock(lock: Lock): string {
  const entries = [...lock]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([file, { module, base, conflict }]) => [
      `  ${helpers.yaml(file)}:`,
      `    module: ${helpers.yaml(module)}`,
      `    ${isVendored(file) ? "sha256" : "text"}: ${block(base)}`,
      ...(conflict === undefined ? [] : [`    conflict: ${block(conflict)}`]),
    ]);
  const header =
    "# What create-harness last wrote: the base for merging in your edits. Commit it; do not edit it.";
  return `${[header, "version: 1", "files:", ...entries].join("\n")}\n`;
}

/** A literal block diffs and merges by line, but holds only ordinary text unchanged. */
function block(text: string): string {
  const ordinary =
    /^\S/.test(text) &&
    /\S\n$/.test(text) &&
    !/[^\P{Cc}\n\t]|[\u2028\u2029\ufeff\ufffe\uffff]/u.test(text);
  return ordinary ? `|\n${text.slice(0, -1).replace(/^(?=.)/gm, "      ")}` : helpers.json(text);
}
