import { realpathSync, rmSync } from "node:fs";
import { Coverage } from "../guard/checkpoints/coverage.ts";
import { describeEntry, itemsOf } from "../guard/checkpoints/describe.ts";
import { blobsOf, type UndoEntry } from "../guard/checkpoints/entry.ts";
import { formerStores } from "../guard/checkpoints/format-1.ts";
import {
  allEntries,
  CannotUndo,
  entryNamed,
  isNextToUndo,
  undoEntries,
} from "../guard/checkpoints/restore.ts";
import { describeRestored } from "../guard/checkpoints/restored.ts";
import { isInModelsCall } from "../guard/checkpoints/running.ts";
import { storeFor, type UndoStore } from "../guard/checkpoints/store.ts";
import type { Place } from "../guard/rules/activity.ts";
import type { Rules } from "../guard/rules/rules-format.ts";
import { projectFolder } from "../guard/rules/state-folder.ts";
import { inAgentFolder, PERSONAL } from "../runtime/project/agent-folder.ts";
import { harnessAbove } from "../runtime/project/harness-root.ts";
import { hasPersonalRules } from "../runtime/project/layers.ts";
import { placeAt } from "../runtime/project/place.ts";
import { rulesReader } from "../runtime/project/rules-reader.ts";
import { folderAndParents } from "../shared/disk.ts";
import { Cancelled, messageOf, UserError } from "../shared/errors.ts";
import { yamlValue } from "../shared/input/yaml-value.ts";
import { paintPatch } from "./report/patch.ts";
import { print, printableLines, printJson } from "./report/style.ts";
import { undoDiff } from "./report/undo-diff.ts";
import { mayConfirm, type WriteOptions } from "./write.ts";

interface UndoFlags extends WriteOptions {
  list?: boolean;
  forget?: boolean;
}

const UNDO = "npx create-harness undo";
/** Before a yes, all of a call's files are named, up to this many. */
const MOST_NAMED = 50;

export async function undo(id: string | undefined, flags: UndoFlags): Promise<void> {
  if (flags.forget && (id || flags.list))
    throw new UserError(
      "--forget erases all of this project's checkpoints. Give it no id and no --list.",
    );
  try {
    const { place, store } = nearestStore();
    if (!flags.list && !flags.dryRun && isInModelsCall(store, place))
      throw new UserError(
        "Undo is the user's to run, and a model's call started this. Tell the user instead.",
      );
    if (flags.forget) return await forget(store, place, flags);
    const rules = rulesAt(place);
    const entries = await allEntries(store, place, rules.undo);
    if (flags.list) return list(entries, flags);
    const entry = id ? entryNamed(id, store) : entries.find(isNextToUndo);
    if (!entry) throw new UserError("The guard has kept nothing that is still to put back.");
    await undoOne(entry, store, new Coverage(store.project, rules, place), flags);
  } catch (error) {
    if (error instanceof CannotUndo) throw new UserError(error.message);
    const { code = "" } = error as NodeJS.ErrnoException;
    if (!/^(ENOSPC|EDQUOT|EFBIG|EROFS|EACCES|ENOTDIR)$/.test(code)) throw error;
    throw new UserError(
      `Undo keeps what it displaces, and cannot write that: ${messageOf(error)}. Mend that, and undo again.`,
    );
  }
}

/** The project may have lost its `.pi` and its `.git`, so its store is what marks it. */
function nearestStore(): { place: Place; store: UndoStore } {
  const { cwd, home } = placeAt(realpathSync("."));
  const at = (root: string) => {
    const place = placeAt(cwd, root);
    return { place, store: storeFor(projectFolder(place), place) };
  };
  for (const folder of folderAndParents(cwd)) {
    if (folder === home && folder !== cwd) break;
    const { place, store } = at(folder);
    const isOwn = store.project === folder && store.info();
    if (isOwn || formerStores(place).length > 0 || harnessAbove(folder) === folder)
      return { place, store };
  }
  return at(cwd);
}

/** With none, those that are missing still close the usual files. */
function rulesAt({ root }: Place): Rules {
  const isPersonal = harnessAbove(root) !== root && hasPersonalRules();
  return (
    isPersonal
      ? rulesReader(inAgentFolder(), yamlValue, PERSONAL.rules)
      : rulesReader(root, yamlValue)
  )();
}

function list(entries: UndoEntry[], { json }: UndoFlags): void {
  const shown = entries.map((entry) => {
    const { id, time, command, restored, cutOff, undoes } = entry;
    const bytes = blobsOf(entry).reduce((sum, { size }) => sum + size, 0);
    return { id, time, command, bytes, restored, cutOff, undoes, items: itemsOf(entry) };
  });
  const text = entries.map((entry) => describeEntry(entry)).join("\n\n");
  if (json) printJson({ version: 1, entries: shown });
  else print(printableLines(text || "The guard has kept nothing."));
}

async function undoOne(entry: UndoEntry, store: UndoStore, coverage: Coverage, flags: UndoFlags) {
  const { dryRun = false, json } = flags;
  const ask = mayConfirm(flags) ? await import("./interview/ask.ts") : undefined;
  if (!json) print(printableLines(describeEntry(entry, MOST_NAMED)));
  if (ask && !(await ask.confirm("Put this back?", true))) throw new Cancelled();
  const confirm = ask && ((question: string) => ask.confirm(question, false));
  const { result, units } = await undoEntries([entry], store, { confirm, dryRun });
  const diff = dryRun ? undoDiff(units, store, coverage) : undefined;
  const isShort = result.skipped.some(({ declined }) => !declined);
  if (isShort && !dryRun) process.exitCode = 1;
  if (json) {
    const skipped = result.skipped.map(({ name, reason }) => ({ name, reason }));
    return printJson({ version: 1, dryRun, id: entry.id, ...result, skipped, diff });
  }
  if (diff) print(`\n${paintPatch(diff)}\n`);
  print(printableLines(describeRestored(result, UNDO, dryRun)));
  if (result.skipped.some(({ declined, reason }) => !declined && /since|unsafe/.test(reason)))
    print(`In a terminal, \`${UNDO} ${entry.id}\` asks about what has changed.`);
  if (dryRun) print("Dry run: nothing was written.");
}

async function forget(store: UndoStore, place: Place, flags: UndoFlags): Promise<void> {
  const { dryRun = false, json } = flags;
  const entries = store.ids().length;
  if (mayConfirm(flags)) {
    const ask = await import("./interview/ask.ts");
    const question = `Erase every checkpoint of ${store.project}? No earlier call can then be undone.`;
    if (!(await ask.confirm(printableLines(question), false))) throw new Cancelled();
  }
  for (const folder of dryRun ? [] : [store.folder, ...formerStores(place)])
    rmSync(folder, { recursive: true, force: true });
  if (json) printJson({ version: 1, dryRun, forgotten: entries, store: store.folder });
  else print(printableLines(`${dryRun ? "Dry run: it would erase" : "Erased"} ${store.folder}.`));
}
