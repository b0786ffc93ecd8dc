// Decides what `.pi/lib/` holds: all that the code which stays imports, whoever wrote that code, and no more.
// A "former" file is a source file of release 0.1's runtime. It gives way to a stand-in, unless an edit needs it.
import { UserError } from "../errors.ts";
import { isScript } from "../input/script-name.ts";
import { LIB_FOLDER } from "../paths.ts";
import type { RenderedFile } from "../render/file.ts";
import { importedBy, relativeImports } from "../render/imports.ts";
import { FORMER_PARSER, FORMER_PATHS, LIB, runtimeFile } from "../render/runtime.ts";
import { withCopy } from "./backup.ts";
import { type Change, YOURS } from "./change.ts";
import { withConflictFiles } from "./conflict.ts";
import { type Migration, migrate } from "./former-runtime.ts";
import { planGenerated } from "./generated.ts";
import { afterwards } from "./hold.ts";
import type { PlanInput } from "./input.ts";
import type { Lock } from "./lock.ts";
import { planOrphans } from "./orphans.ts";

type TextOf = (file: string) => string | undefined;

/** Each file that is imported, with our version of it if we are to write one. */
type Needed = Map<string, RenderedFile | undefined>;

interface Situation {
  input: PlanInput;
  locked: Lock;
  migration: Migration;
  textOf: TextOf;
}

const FORMER_LICENCE = FORMER_PARSER.replace(/mjs$/, "LICENSE");

/** A quoted path into `.pi/lib/`, as in `import(join(root, ".pi/lib/job.ts"))`. */
const QUOTED_PATH = /(?<=(?:\.\.|\.pi)\/lib\/)[\w./-]+(?=["'`])/g;

/** Adds the changes in `.pi/lib/`. `locked` is what the lock has there, less the team's files that are rendered. */
export async function withRuntime(
  planned: Change[],
  locked: Lock,
  input: PlanInput,
): Promise<Change[]> {
  const migration = await migrate(planned, locked, input);
  const textOf = stayingText(migration.changes, input);
  refuseTakenPaths(migration.changes, textOf, input);

  const situation = { input, locked, migration, textOf };
  const needed = neededFiles(situation);
  return [
    ...migration.changes,
    ...(await planNeeded(needed, situation)),
    ...(await planUnused(needed, situation)),
  ];
}

function neededFiles(situation: Situation): Needed {
  const { input, locked, migration } = situation;
  const importers = [...migration.changes.map(({ path }) => path), ...input.disk.scripts()].filter(
    (file) => isScript(file) && !locked.has(file) && !runtimeFile(file, input.catalog),
  );
  const nearby = neededBy(importers, situation);
  if ([...locked.keys()].every((file) => nearby.has(file))) return nearby;
  // Looking through the whole project is slow, so it is done only before something would be deleted.
  return neededBy([...importers, ...input.disk.importersOfLib()], situation);
}

function neededBy(importers: string[], situation: Situation): Needed {
  const { input, locked, textOf } = situation;
  const quoted = importers
    .flatMap((file) => textOf(file)?.match(QUOTED_PATH) ?? [])
    .map((name) => LIB_FOLDER + name);
  const starts = [...importers, ...quoted.filter((file) => locked.has(file))];

  const staying = formerFilesThatStay(starts, situation);
  const isUsers = (file: string) =>
    !locked.has(file) && FORMER_PATHS.has(file) && textOf(file) !== undefined;
  const ours = (file: string) =>
    staying.has(file) || isUsers(file) ? undefined : runtimeFile(file, input.catalog);
  const reached = importedBy(starts, (file) => ours(file)?.text ?? textOf(file));
  if (staying.has(FORMER_PARSER)) reached.add(FORMER_LICENCE);
  return new Map([...reached].sort().map((file) => [file, ours(file)]));
}

/** Those of the held modules, and those of any other code that runs an edited one. */
function formerFilesThatStay(importers: string[], situation: Situation): Set<string> {
  const { input, migration, textOf } = situation;
  const { former, edited, held } = migration;
  const besideAnEdit = (importer: string) => {
    const reached = importedBy([importer], textOf);
    const runsAnEdit = edited.some((file) => reached.has(file));
    return runsAnEdit ? former.filter((file) => reached.has(file)) : [];
  };
  const files = [...held, ...(edited.length > 0 ? importers.flatMap(besideAnEdit) : [])];
  return new Set(files.filter((file) => input.disk.read(file)));
}

async function planNeeded(needed: Needed, { input, locked }: Situation): Promise<Change[]> {
  const { disk } = input;
  const changes: Change[] = [];
  for (const [path, file] of needed) {
    const entry = locked.get(path);
    if (file) {
      changes.push(withConflictFiles(await planGenerated(file, entry, disk), path, entry, disk));
    } else if (entry && disk.read(path)) {
      changes.push({ path, module: LIB, action: "unchanged", writes: [], entry });
    }
  }
  return changes;
}

async function planUnused(needed: Needed, situation: Situation): Promise<Change[]> {
  const { input, locked, migration } = situation;
  const unused = new Map([...locked].filter(([file]) => !needed.has(file)));
  const changes = await planOrphans(unused, input);
  return changes.map((change) =>
    migration.spent.includes(change.path) ? deletedWithCopy(change, input) : change,
  );
}

/** A file's text after this run. For one that the user deleted or that is in conflict, also the text that may yet come. */
function stayingText(changes: Change[], { files, disk }: PlanInput): TextOf {
  const planned = afterwards(changes, disk);
  const pending = changes.filter(({ action }) => action === "absent" || action === "conflict");
  const coming = new Map(
    pending.map(({ path }) => [path, files.find((file) => file.path === path)?.text]),
  );
  return (file) =>
    coming.has(file) ? `${planned(file) ?? ""}\n${coming.get(file) ?? ""}` : planned(file);
}

/** Deletes a file that would have been kept for its edit. */
function deletedWithCopy(change: Change, { disk }: PlanInput): Change {
  const mine = disk.read(change.path);
  if (change.action !== "keep" || !mine) return change;
  const writes = [...change.writes, { path: change.path }];
  return withCopy({ path: change.path, module: LIB, action: "delete", writes }, mine, disk);
}

/** A team's file may not take a former path while code that stays expects ours there. */
function refuseTakenPaths(
  changes: Change[],
  textOf: TextOf,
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
