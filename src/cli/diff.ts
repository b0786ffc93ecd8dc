import { requireAnswers } from "../generate/answers/stored.ts";
import { preview } from "../generate/pipeline.ts";
import { type Change, OWN, YOURS } from "../generate/plan/change.ts";
import { type Disk, openDisk } from "../generate/plan/disk.ts";
import { isAsLocked, isSame } from "../generate/plan/edited.ts";
import type { Lock } from "../generate/plan/lock.ts";
import { loadLock } from "../generate/plan/recover.ts";
import { withLf } from "../shared/input/text.ts";
import { openCatalog } from "./catalog.ts";
import { warningLine } from "./report/changes.ts";
import { hunks, paintPatch } from "./report/patch.ts";
import { paint, print, printable, printJson } from "./report/style.ts";
import { requireRoot } from "./root.ts";

interface FileDiff {
  path: string;
  action: string;
  patch: string;
}

export async function diff({ json, from }: { json?: boolean; from?: string }): Promise<void> {
  const root = requireRoot();
  const disk = openDisk(root);
  const { changes, warnings } = await preview({
    root,
    catalog: await openCatalog(root, { from }),
    answers: requireAnswers,
  });
  const files = changes.filter((change) => change.module !== OWN && change.module !== YOURS);
  const { lock } = loadLock(disk);
  const edits = files.flatMap((change) => editOf(change, lock, disk) ?? []);
  const update = files.flatMap((change) => effectOf(change, disk) ?? []);
  if (json) return printJson({ version: 1, edits, update, warnings });

  const section = (title: string, none: string, diffs: FileDiff[]) => {
    const parts = diffs.map(({ path, action, patch }) =>
      `${paint("bold", printable(path))} (${action})\n${paintPatch(patch)}`.trimEnd(),
    );
    return diffs.length > 0 ? [paint("bold", title), ...parts] : [none];
  };
  const parts = [
    ...section(
      "Your changes to the generated files:",
      "You have not changed any generated file.",
      edits,
    ),
    ...section("What `update` would do:", "`update` would change none of the files.", update),
    ...warnings.map(warningLine),
  ];
  print(parts.join("\n\n"));
}

/** From the text last generated (without a lock, today's) to the file on disk. */
function editOf(change: Change, lock: Lock, disk: Disk): FileDiff | undefined {
  const path = change.from ?? change.path;
  const entry = lock.get(path) ?? change.entry;
  const mine = disk.read(path);
  if (!mine) return change.action === "absent" ? { path, action: "deleted", patch: "" } : undefined;
  if (!entry) return undefined;
  if (!entry.hashed) {
    const isEdited = !isSame(path, entry.base, mine.text);
    return isEdited ? { path, action: "edited", patch: hunks(entry.base, mine.text) } : undefined;
  }
  const isEdited = change.action !== "unchanged" && !isAsLocked(path, entry, mine.text);
  return isEdited ? { path, action: "edited", patch: "" } : undefined;
}

function effectOf(
  { path, action, from = path, writes, marked, entry }: Change,
  disk: Disk,
): FileDiff | undefined {
  if (writes.length === 0 && action !== "conflict" && action !== "wait") return undefined;
  const bytes = writes.find((write) => write.path === path)?.bytes;
  const after = marked ?? (bytes && withLf(new TextDecoder().decode(bytes)));
  const whole = after === undefined || action === "create" || entry?.hashed;
  return { path, action, patch: whole ? "" : hunks(disk.read(from)?.text ?? "", after) };
}
