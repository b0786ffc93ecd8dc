// Decides what `.pi/lib/` holds: all that the code which stays imports, whoever wrote that code, and no more.
import { UserError } from "../errors.ts";
import { isScript } from "../input/script-name.ts";
import { LIB_FOLDER } from "../paths.ts";
import { importedBy, relativeImports } from "../render/imports.ts";
import { FORMER_PARSER, FORMER_PATHS, LIB, runtimeFile } from "../render/runtime.ts";
import { withCopy } from "./backup.ts";
import { type Change, YOURS } from "./change.ts";
import { withConflictFiles } from "./conflict.ts";
import { FORMER_LIMITS } from "./former-limits.ts";
import { holdEditedModules } from "./former-runtime.ts";
import { planGenerated } from "./generated.ts";
import { afterwards } from "./hold.ts";
import type { Lock } from "./lock.ts";
import { planOrphans } from "./orphans.ts";
import type { PlanInput } from "./plan.ts";

const FORMER_LICENCE = FORMER_PARSER.replace(/mjs$/, "LICENSE");

/** Adds the changes in `.pi/lib/`. `locked` is what the lock has there, less the team's files that are rendered. */
export async function withRuntime(
  planned: Change[],
  locked: Lock,
  input: PlanInput,
): Promise<Change[]> {
  const { disk, catalog } = input;
  const former = [...locked]
    .filter(
      ([file, { hashed }]) => FORMER_PATHS.has(file) && (!hashed || isFormerParser(file, input)),
    )
    .map(([file]) => file);
  const { changes, edited, held } = await holdEditedModules(planned, former, input);
  const textOf = stayingText(changes, input);
  refuseTakenPaths(changes, textOf, input);

  /** `staying` are the files that stay as they are; `needed` is all that is imported. */
  const follow = (importers: string[]) => {
    const staying = new Set(held);
    for (const importer of edited.size > 0 ? importers : []) {
      const reached = importedBy([importer], textOf);
      const runsAnEdit = [...edited].some((file) => reached.has(file));
      for (const file of runsAnEdit ? former : []) if (reached.has(file)) staying.add(file);
    }
    for (const file of staying) if (!disk.read(file)) staying.delete(file);
    const isUsers = (file: string) =>
      !locked.has(file) && FORMER_PATHS.has(file) && textOf(file) !== undefined;
    const ours = (file: string) =>
      staying.has(file) || isUsers(file) ? undefined : runtimeFile(file, catalog);
    const needed = importedBy(importers, (file) => ours(file)?.text ?? textOf(file));
    if (staying.has(FORMER_PARSER)) needed.add(FORMER_LICENCE);
    return { needed, ours };
  };
  const importers = [...changes.map(({ path }) => path), ...disk.scripts()].filter(
    (file) => isScript(file) && !locked.has(file) && !runtimeFile(file, catalog),
  );
  const nearby = follow(importers);
  const isAnyUnused = [...locked.keys()].some((file) => !nearby.needed.has(file));
  // Looking through the whole project is slow, so it is done only before something would be deleted.
  const { needed, ours } = isAnyUnused ? follow([...importers, ...disk.importersOfLib()]) : nearby;

  const runtime: Change[] = [];
  for (const path of [...needed].sort()) {
    const [file, entry] = [ours(path), locked.get(path)];
    if (file)
      runtime.push(withConflictFiles(await planGenerated(file, entry, disk), path, entry, disk));
    else if (entry && disk.read(path))
      runtime.push({ path, module: LIB, action: "unchanged", writes: [], entry });
  }
  const unused = new Map([...locked].filter(([file]) => !needed.has(file)));
  const leaving = await planOrphans(unused, input);
  const isSpent = (file: string) =>
    former.includes(file) && (!edited.has(file) || file === FORMER_LIMITS);
  return [
    ...changes,
    ...runtime,
    ...leaving.map((change) => (isSpent(change.path) ? deleted(change, input) : change)),
  ];
}

const isFormerParser = (file: string, { disk, catalog }: PlanInput): boolean =>
  file === FORMER_PARSER && disk.read(file)?.text !== runtimeFile(file, catalog)?.text;

/** A file's text after this run. For one that the user deleted or that is in conflict, also the text that may yet come. */
function stayingText(changes: Change[], { files, disk }: PlanInput) {
  const planned = afterwards(changes, disk);
  const pending = changes.filter(({ action }) => action === "absent" || action === "conflict");
  const coming = new Map(
    pending.map(({ path }) => [path, files.find((file) => file.path === path)?.text]),
  );
  return (file: string): string | undefined =>
    coming.has(file) ? `${planned(file) ?? ""}\n${coming.get(file) ?? ""}` : planned(file);
}

/** An edit in a former file has been moved, or given up with --force. */
function deleted(change: Change, { disk }: PlanInput): Change {
  const mine = disk.read(change.path);
  if (change.action !== "keep" || !mine) return change;
  const writes = [...change.writes, { path: change.path }];
  return withCopy({ path: change.path, module: LIB, action: "delete", writes }, mine, disk);
}

/** A team's file may not take a former path while code that stays expects ours there. */
function refuseTakenPaths(
  changes: Change[],
  textOf: (file: string) => string | undefined,
  { files, lock, disk }: PlanInput,
): void {
  for (const { path: taken, module, writes } of changes) {
    if (module !== LIB || writes.length === 0 || !FORMER_PATHS.has(taken) || !lock.has(taken))
      continue;
    const imports = (file: string, text = "") => relativeImports(file, text).includes(taken);
    const isMeant = (file: string) => imports(file, files.find(({ path }) => path === file)?.text);
    // Where the lock has a text for the path, it may be the team's own, which the user's code then means.
    const expectsOurs = (file: string) =>
      lock.get(taken)?.hashed || (lock.get(file)?.module ?? YOURS) !== YOURS;
    const importer = disk
      .scripts()
      .filter((file) => !file.startsWith(LIB_FOLDER))
      .find((file) => imports(file, textOf(file)) && !isMeant(file) && expectsOurs(file));
    if (!importer) continue;
    throw new UserError(
      `${taken}  is the runtime's, and ${importer} imports it. Rename the team's file of that name, and its imports.`,
    );
  }
}
