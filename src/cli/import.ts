import { importFrom } from "../generate/import/import.ts";
import { requiredAnswers } from "../generate/modules/check-answers.ts";
import { UserError } from "../shared/errors.ts";
import { openCatalog } from "./catalog.ts";
import { adoptedAnswers, rerunRequest } from "./rerun.ts";
import { findRoot, projectTop } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function importCommand(options: WriteOptions): Promise<void> {
  const root = findRoot() ?? projectTop();
  const catalog = await openCatalog(root);
  const asking = mayConfirm(options);
  await repair(root, options);

  const adopted = adoptedAnswers(root, catalog);
  const imported = importFrom(root, adopted ?? requiredAnswers(root, catalog), catalog);
  if (adopted && imported.brought.length + imported.left.length === 0) {
    throw new UserError(`${root} has nothing of Claude Code's, Cursor's or Copilot's to import.`);
  }
  const request = await rerunRequest({ root, catalog, given: imported.answers, adopted });
  await confirmAndWrite({ ...request, imported }, options, asking);
}
