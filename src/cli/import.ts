import { existsSync } from "node:fs";
import path from "node:path";
import { formatAnswers } from "../answers/format.ts";
import { withDetected } from "../detect/detect.ts";
import { UserError } from "../errors.ts";
import { importFrom } from "../import/import.ts";
import { parseAnswers } from "../modules/check-answers.ts";
import { editAnswers } from "../modules/edit-answers.ts";
import { ANSWERS, LOCK } from "../paths.ts";
import { readAnswersText, requireAnswers } from "../pipeline.ts";
import { openCatalog } from "./catalog.ts";
import { findRoot, projectTop } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function importCommand(options: WriteOptions): Promise<void> {
  const root = findRoot() ?? projectTop();
  const catalog = openCatalog(root);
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
