import type { Answers } from "../generate/answers/schema.ts";
import { type Catalog, findModule, moduleNames, withNeeds } from "../generate/modules/catalog.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { openDisk } from "../generate/plan/disk.ts";
import { loadLock } from "../generate/plan/recover.ts";
import { UserError } from "../shared/errors.ts";
import { openCatalog } from "./catalog.ts";
import { requireRoot } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function remove(names: string[], options: WriteOptions): Promise<void> {
  const root = requireRoot();
  const catalog = await openCatalog(root);
  const removed = names.map((name) => findModule(catalog, name).name);
  const asking = mayConfirm(options);
  await repair(root, options);
  const kept = [...loadLock(openDisk(root)).lock.values()].flatMap((entry) =>
    entry.kept ? entry.module : [],
  );
  const answers = (current: string | undefined) =>
    editAnswers(current, catalog, (stored) => ({
      modules: remaining(stored, removed, kept, catalog),
    }));
  const choose = ({ module }: { module: string }) =>
    options.force && removed.includes(module) ? "replace" : undefined;
  await confirmAndWrite({ root, catalog, answers, choose }, options, asking);
}

/** `kept` are modules that were removed before, and whose files stayed. */
function remaining(stored: Answers, removed: string[], kept: string[], catalog: Catalog): string[] {
  const installed = moduleNames(catalog, stored.modules);
  const staying = installed.filter((name) => !removed.includes(name));
  for (const name of removed) {
    if (![...installed, ...kept].includes(name))
      throw new UserError(`${name} is not installed. \`list\` shows what is.`);
    const dependents = staying.filter((other) =>
      withNeeds(catalog, [other]).some((module) => module.name === name),
    );
    if (dependents.length === 0) continue;
    const together = [...removed, ...dependents].join(" ");
    throw new UserError(
      `${name} is needed by ${dependents.join(", ")}. To take them out together: remove ${together}`,
    );
  }
  return staying;
}
