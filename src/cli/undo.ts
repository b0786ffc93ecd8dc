import { existsSync, realpathSync } from "node:fs";
import { Cancelled, UserError } from "../errors.ts";
import { yamlValue } from "../input/yaml-value.ts";
import { print, printableLines, printJson } from "../report/style.ts";
import { layersReader } from "../runtime/personal/layers.ts";
import { foldersUpFrom, personalPlace } from "../runtime/personal/whereabouts.ts";
import type { Place } from "../runtime/rules/activity.ts";
import { personalStore } from "../runtime/rules/agent-folder.ts";
import { placeAt } from "../runtime/rules/paths.ts";
import { type Rules, rulesReader } from "../runtime/rules/rules.ts";
import { lostItems } from "../runtime/undo/keep.ts";
import {
  CannotUndo,
  describeEntry,
  describeItem,
  describeRestored,
  findEntry,
  restore,
} from "../runtime/undo/restore.ts";
import { type UndoEntry, UndoStore } from "../runtime/undo/store.ts";
import { findRoot, projectTop } from "./root.ts";
import { mayConfirm, type WriteOptions } from "./write.ts";

export async function undo(
  id: string | undefined,
  options: WriteOptions & { list?: boolean },
): Promise<void> {
  const place = placeOfCopies();
  const store = new UndoStore(place.root, !!place.personal);
  if (options.list) return list(store.list(), options);
  try {
    const entry = findEntry(store, id);
    if (mayConfirm(options)) await confirm(entry);
    if (options.dryRun) return preview(entry, lostItems(store, entry).map(describeItem), options);
    const result = restore(store, entry, rulesAt(place), place);
    if (options.json) printJson({ version: 1, dryRun: false, ...result });
    else print(printableLines(describeRestored(result)));
  } catch (error) {
    throw error instanceof CannotUndo ? new UserError(error.message) : error;
  }
}

/** The project's, unless the personal guard has kept something for a nearer folder, or for one that is no project. */
function placeOfCopies(): Place {
  const cwd = realpathSync(".");
  const root = findRoot();
  const project = placeAt(cwd, root ?? projectTop());
  const personal = personalPlace(cwd);
  const above = foldersUpFrom(personal.cwd).filter((folder) => existsSync(personalStore(folder)));
  const others = [personal.root, ...above].map((folder) => ({ ...personal, root: folder }));
  const places = root ? [project, ...others] : [...others, project];
  return places.find((place) => new UndoStore(place.root).list().length > 0) ?? project;
}

function rulesAt(place: Place): Rules {
  if (!place.personal) return rulesReader(place.root, yamlValue)();
  return layersReader(place, "untrusted", yamlValue)().rules;
}

function list(entries: UndoEntry[], { json }: WriteOptions): void {
  const shown = entries.map(({ id, time, command, bytes, restored, items }) => ({
    ...{ id, time, command, bytes, restored },
    items: items.map((item) => ({
      kind: item.kind,
      ...("name" in item ? { name: item.name } : { path: item.path }),
    })),
  }));
  const text = entries.map(describeEntry).join("\n\n") || "The guard has kept nothing.";
  if (json) printJson({ version: 1, entries: shown });
  else print(printableLines(text));
}

async function confirm(entry: UndoEntry): Promise<void> {
  print(printableLines(describeEntry(entry)));
  const ask = await import("../interview/ask.ts");
  if (!(await ask.confirm("Put this back?", true))) throw new Cancelled();
}

function preview({ id }: UndoEntry, restored: string[], { json }: WriteOptions): void {
  if (json) printJson({ version: 1, dryRun: true, id, restored });
  else
    print(
      printableLines(
        `Dry run: nothing was written. It would put back ${restored.join(", ") || "nothing"}.`,
      ),
    );
}
