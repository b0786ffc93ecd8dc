// Nobody reviews the runtime, so audit does: by this release's own copy.

import manifest from "../../../package.json" with { type: "json" };
import { isSameButForFormatting } from "../../generate/merge/formatting.ts";
import type { Catalog } from "../../generate/modules/catalog.ts";
import { type Lock, newerRelease, sha256 } from "../../generate/plan/lock.ts";
import { runtimeFile } from "../../generate/render/runtime.ts";
import type { Files } from "../../shared/input/files.ts";
import { LOCK } from "../../shared/paths.ts";
import type { Records } from "../inventory/records.ts";
import { broken, built, type Judgement } from "../judgement.ts";

/** The text of a file of the runtime that is gone, if this release has the very one. */
export function lostRuntime(file: string, lock: Lock, catalog: Catalog): string | undefined {
  const locked = lock.get(file);
  const text = runtimeFile(file, catalog)?.text;
  return text !== undefined && (!locked || locked.base === sha256(text)) ? text : undefined;
}

/** Undefined for a file that is no part of the runtime. */
export function readRuntime(
  file: string,
  text: string,
  { files, catalog, records }: { files: Files; catalog: Catalog; records: Records },
): Judgement | undefined {
  const released = runtimeFile(file, catalog)?.text;
  if (released === undefined) return undefined;
  if (isSameButForFormatting(file, released, text)) return built("It is this release's own copy.");
  // Only the lock can say what an earlier release wrote. So such a file is never run as this release's own.
  if (records.olderRelease && records.lock.get(file)?.base === sha256(text))
    return built(`The lock says that release ${records.olderRelease} wrote it.`);
  const newer = newerRelease(files.text(LOCK) ?? "");
  return broken(
    "runtime-differs",
    `It differs from the copy in create-harness ${manifest.version}.`,
    newer
      ? `The lock names release ${newer}: audit with that one.`
      : "Run `npx create-harness update`, which restores it and keeps a copy.",
  );
}
