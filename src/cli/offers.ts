// Whether `import` and `learn` would help a new harness. Neither question starts Pi.
import type { Answers } from "../generate/answers/schema.ts";
import type { ProjectFiles } from "../generate/detect/project-files.ts";
import type { Imported } from "../generate/import/import.ts";
import type { Budget } from "../generate/learn/task.ts";
import type { Catalog } from "../generate/modules/catalog.ts";
import { child, lstat } from "../shared/disk.ts";
import { counted } from "../shared/text.ts";

export const DEFAULT_BUDGET: Budget = { dollars: 2, turns: 30, minutes: 15 };

/** Without one of these, the importer's code is not loaded. */
const OTHER_AGENTS = `.claude .cursor .cursorrules .cursorignore
  .github/copilot-instructions.md .github/instructions .github/prompts .github/agents`.split(/\s+/);

const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|py|ipynb|go|rs|rb|php|java|kt|scala|clj|swift|dart|cs|fs|exs?|erl|hs|ml|c|cc|cpp|m|zig|lua|jl|r|tf|sh|sql)$/i;
/** With so many lines written down, a team has said what a model would only guess at. */
const ENOUGH_RULES = 5;

/** Undefined unless there is something to bring over. */
export async function importable(
  root: string,
  answers: Answers,
  catalog: Catalog,
): Promise<Imported | undefined> {
  if (!OTHER_AGENTS.some((name) => lstat(child(root, name)))) return undefined;
  const imported = (await import("../generate/import/import.ts")).importFrom(
    root,
    answers,
    catalog,
  );
  return imported.brought.length > 0 ? imported : undefined;
}

/** Such as "3 things from .claude, .cursor". */
export function whatImportBrings({ brought }: Imported): string {
  const places = new Set(brought.map(({ from }) => from.split(/[/ ]/)[0]));
  return `${counted(brought.length, "thing")} from ${[...places].join(", ")}`;
}

/** `lessons` are those that a person wrote. What detection puts into a lead is facts, and no lesson. */
export function isWorthLearning(
  files: ProjectFiles,
  { conventions = [], conventionFiles = [] }: Answers,
  lessons: string[] = [],
): boolean {
  const guides = conventionFiles.flatMap((file) => [
    file,
    ...(files.text(file).match(/(?<=^@)\S+/gm) ?? []),
  ]);
  const lines = guides.flatMap((file) => files.text(file).match(/^(?![#@]).*\w.*/gm) ?? []);
  if (new Set([...conventions, ...lessons, ...lines]).size >= ENOUGH_RULES) return false;
  return files
    .folders()
    .some((folder) => files.namesIn(folder).some((name) => SOURCE_FILE.test(name)));
}
