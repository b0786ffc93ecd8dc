import { moduleNames } from "../generate/modules/catalog.ts";
import { parseAnswers } from "../generate/modules/check-answers.ts";
import { readAnswersText } from "../generate/pipeline.ts";
import { ANSWERS } from "../shared/paths.ts";
import { openCatalog } from "./catalog.ts";
import { modulesText } from "./report/modules.ts";
import { print, printJson } from "./report/style.ts";
import { findRoot } from "./root.ts";

export async function list({ json, from }: { json?: boolean; from?: string }): Promise<void> {
  const root = findRoot();
  const catalog = await openCatalog(root ?? ".", from);
  const text = root && readAnswersText(root);
  const installed =
    text === undefined ? [] : moduleNames(catalog, parseAnswers(text, ANSWERS, catalog).modules);
  const modules = catalog.modules.map(({ name, summary, preset, needs }) => ({
    name,
    installed: installed.includes(name),
    summary,
    preset,
    needs,
  }));
  if (json) printJson({ version: 1, modules });
  else print(modulesText(catalog, installed));
}
