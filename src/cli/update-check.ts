// `update --check`: says whether the files are behind. It asks nothing and writes nothing.
import { requireAnswers } from "../generate/answers/stored.ts";
import { findBehind } from "../generate/behind.ts";
import { isUnfinished } from "../generate/pipeline.ts";
import { openCatalog } from "./catalog.ts";
import { changesJson } from "./report/changes.ts";
import { checkText } from "./report/check.ts";
import { print, printJson } from "./report/style.ts";
import { requireRoot } from "./root.ts";
import type { WriteOptions } from "./write.ts";

export async function checkUpdate({ from, json }: WriteOptions): Promise<void> {
  const root = requireRoot();
  const catalog = await openCatalog(root, { from, fetch: "without-prompts" });
  const { outcome, behind } = await findBehind({ root, catalog, answers: requireAnswers });
  const upToDate = behind.length === 0 && !isUnfinished(root);
  // What was typed may hold a token.
  const fix = upToDate ? undefined : updateCommand(from && (catalog.pinned?.from ?? from));

  if (json) {
    const paths = behind.map(({ path }) => path);
    printJson({ ...changesJson(root, outcome, true), upToDate, behind: paths, fix });
  } else print(checkText(outcome, behind, fix));
  if (!upToDate) process.exitCode = 1;
}

function updateCommand(from: string | undefined): string {
  return `npx create-harness update${from ? ` --from ${shellWord(from)}` : ""}`;
}

const shellWord = (text: string): string =>
  /^[\w@+:./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
