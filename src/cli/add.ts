import { existsSync } from "node:fs";
import path from "node:path";
import { formatAnswers } from "../generate/answers/format.ts";
import type { AnswerFields } from "../generate/answers/schema.ts";
import { withDetected } from "../generate/detect/detect.ts";
import { findModule, moduleNames } from "../generate/modules/catalog.ts";
import { parseAnswers } from "../generate/modules/check-answers.ts";
import { editAnswers } from "../generate/modules/edit-answers.ts";
import { readAnswersText, requireAnswers } from "../generate/pipeline.ts";
import { ANSWERS, LOCK } from "../shared/paths.ts";
import { openCatalog } from "./catalog.ts";
import type { Replies } from "./interview/replies.ts";
import { findRoot, projectTop } from "./root.ts";
import { confirmAndWrite, mayConfirm, repair, type WriteOptions } from "./write.ts";

export async function add(names: string[], options: WriteOptions & { pi?: string }): Promise<void> {
  const root = findRoot() ?? projectTop();
  const catalog = await openCatalog(root, options.from);
  const added = names.map((name) => findModule(catalog, name).name);
  const asking = mayConfirm(options);
  await repair(root, options);

  // A project that we never wrote to is adopted: it gets answers of its own, and just these modules.
  const adopting = !existsSync(path.join(root, LOCK));
  const detected = () =>
    withDetected({ version: 1, from: catalog.from, modules: [] }, root, catalog);
  let replies: Replies = {};
  if (asking) {
    const text = readAnswersText(root);
    const stored = text === undefined ? detected() : parseAnswers(text, ANSWERS, catalog);
    replies = await (await import("./interview/revisit.ts")).revisit(stored, added, {
      root,
      catalog,
      pi: options.pi,
    });
  }

  const { personal, ...asked } = replies;
  const extend = ({ modules }: AnswerFields) => ({
    ...asked,
    modules: moduleNames(catalog, modules, added),
  });
  const answers = (current: string | undefined) =>
    current === undefined && adopting
      ? formatAnswers({ ...detected(), ...extend({ modules: [] }) })
      : editAnswers(requireAnswers(current), catalog, extend);
  const choose = ({ module }: { module: string }) =>
    options.force && added.includes(module) ? "replace" : undefined;
  await confirmAndWrite(
    { root, catalog, answers, personal, restore: added, choose },
    options,
    asking,
  );
}
