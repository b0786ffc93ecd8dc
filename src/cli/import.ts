import { existsSync } from "node:fs";
import path from "node:path";
import { formatAnswers } from "../generate/answers/format.ts";
import { withDetected } from "../generate/detect/detect.ts";
import { importFrom } from "../generate/import/import.ts";
import { parseAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { readAnswersText, requireAnswers } from "../generate/pipeline.ts";
import { UserError } from "../shared/errors.ts";
import { ANSWERS, LOCK } from "../shared/paths.ts";
import { openCatalog } from "./catalog.ts";
import { findRoot, projectTop } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function importCommand(options: WriteOptions): Promise<void> {
  const root = findRoot() ?? projectTop();
  const catalog = await openCatalog(root);
  const asking = mayConfirm(options);
  await repair(root, options);

  // As with `add`, a project that we never wrote to gets answers of its own, and just the modules that are needed.
  const text = readAnswersText(root);
  const adopting = text === undefined && !existsSync(path.join(root, LOCK));
  const stored = adopting
    ? withDetected({ version: 1, modules: [] }, root, catalog)
    : parseAnswers(requireAnswers(text), ANSWERS, catalog);
  const imported = importFrom(root, stored, catalog);
  if (adopting && imported.brought.length + imported.left.length === 0) {
    throw new UserError(`${root} has nothing of Claude Code's, Cursor's or Copilot's to import.`);
  }
  const answers = (current: string | undefined) =>
    current === undefined
      ? formatAnswers({ ...stored, ...imported.answers })
      : editAnswers(current, catalog, () => imported.answers);
  await confirmAndWrite({ root, catalog, answers, imported }, options, asking);
}
