import { moduleNames } from "../generate/modules/catalog.ts";
import { readAnswers } from "../generate/modules/check-answers.ts";
import { openCatalog } from "./catalog.ts";
import { modulesText } from "./report/modules.ts";
import { print, printJson } from "./report/style.ts";
import { findRoot } from "./root.ts";

export async function list({ json, from }: { json?: boolean; from?: string }): Promise<void> {
  const root = findRoot();
  const catalog = await openCatalog(root ?? ".", { from });
  const answers = root && readAnswers(root, catalog);
  const installed = answers ? moduleNames(catalog, answers.modules) : [];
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
