import * as z from "zod";
import { UserError } from "../../shared/errors.ts";
import { formatVersion } from "../../shared/input/version.ts";
import { parseYaml } from "../../shared/input/yaml.ts";
import { isOuterWorkflow, isProjectPath, LOCK } from "../../shared/paths.ts";
import { LOCK_VERSION, type Lock } from "./lock.ts";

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
