// In release 0.1 the runtime was source files that users could edit. Such an edit cannot be merged into
// a bundle, so each module that runs the edited file stays at its version, with the files that it imports.
import { isScript } from "../input/script-name.ts";
import { importedBy } from "../render/imports.ts";
import { FORMER_PARSER, FORMER_PATHS, LIB, runtimeFile } from "../render/runtime.ts";
import { RULES_FILE } from "../runtime/rules/rules.ts";
import type { Change } from "./change.ts";
import { isSame } from "./edited.ts";
import { DISPATCH, FORMER_LIMITS, hasOtherLimits, withLimitsMoved } from "./former-limits.ts";
import { hold } from "./hold.ts";
import type { PlanInput } from "./input.ts";
import type { Lock } from "./lock.ts";

export interface Migration {
  changes: Change[];
  /** The files of release 0.1's runtime that the lock still has. The lists below are parts of it. */
  former: string[];
  /** Those with an edit that the user has not given up. */
  edited: string[];
  /** Those that the held modules import. */
  held: string[];
  /** Those that may go once nothing imports them: an edit in one has been moved or given up. */
  spent: string[];
}

/** Moves changed limits, and holds the modules that run any other edit. `locked` is what the lock has in `.pi/lib/`. */
export async function migrate(
  planned: Change[],
  locked: Lock,
  input: PlanInput,
): Promise<Migration> {
  const former = [...locked.keys()].filter((file) => isFormer(file, input));
  const edited: string[] = [];
  for (const file of former) if (await hasEdit(file, input)) edited.push(file);
  const editsRunBy = (module: string) => importsOf(module, edited, input);

  const mayMoveLimits =
    former.includes(FORMER_LIMITS) && editsRunBy("team").every((file) => file === FORMER_LIMITS);
  const moved = mayMoveLimits ? await withLimitsMoved(planned, input) : undefined;

  let changes = moved ?? planned;
  const held: string[] = [];
  for (const module of input.modules) {
    const causes = editsRunBy(module).filter((file) => !(moved && file === FORMER_LIMITS));
    const isForced = causes.every((path) => input.choose?.({ path, module }));
    if (causes.length === 0 || isForced) continue;
    held.push(...importsOf(module, former, input));
    changes = holdModule(changes, module, causes, input.lock);
  }
  const spent = former.filter((file) => !edited.includes(file) || file === FORMER_LIMITS);
  return { changes, former, edited, held, spent };
}

/** A former path may have a stand-in by now. The lock has that by hash, as it had the former parser. */
function isFormer(file: string, { lock, disk, catalog }: PlanInput): boolean {
  if (file === FORMER_PARSER) return disk.read(file)?.text !== runtimeFile(file, catalog)?.text;
  return FORMER_PATHS.has(file) && !lock.get(file)?.hashed;
}

/** A file that is empty or does not parse is damaged, and has no effect to keep. */
async function hasEdit(path: string, input: PlanInput): Promise<boolean> {
  const { lock, disk, choose } = input;
  const text = disk.read(path)?.text ?? "";
  const isGivenUp = choose?.({ path, module: LIB });
  if (isGivenUp || path === FORMER_PARSER || text.trim() === "") return false;
  const isAsWritten = isSame(path, lock.get(path)?.base, text);
  if (isAsWritten) return path === FORMER_LIMITS && hasOtherLimits(input);
  return !(await import("../input/syntax.ts")).syntaxError(path, text);
}

/** Those of `files` that a module's code on disk imports, however indirectly. */
function importsOf(module: string, files: string[], { lock, disk }: PlanInput): string[] {
  if (files.length === 0) return [];
  const own = [...lock.keys()].filter(
    (file) => lock.get(file)?.module === module && isScript(file),
  );
  const reached = importedBy(own, (file) => disk.read(file)?.text);
  return files.filter((file) => reached.has(file));
}

function holdModule(changes: Change[], module: string, causes: string[], lock: Lock): Change[] {
  const files = causes.join(", ");
  const warning = { code: "module-held", message: whyHeld(module, files, changes) };
  // A path that the user has just closed must be closed now. older-guard.ts sees that the rules stay readable.
  const own = changes.filter((change) => change.module === module && change.path !== RULES_FILE);
  return changes.map((change) => {
    if (!own.includes(change)) return change;
    const isSettled = change.writes.length === 0 && change.action !== "conflict";
    const held = isSettled
      ? { ...change, entry: lock.get(change.path) ?? change.entry }
      : hold(change, lock, `you edited ${files}`);
    return change === own[0] ? { ...held, warning } : held;
  });
}

function whyHeld(module: string, files: string, changes: Change[]): string {
  const isInConflict = changes.some(
    ({ path, action }) => path === DISPATCH && action === "conflict",
  );
  return files === FORMER_LIMITS && isInConflict
    ? `${module} stays at its version: your limits in ${files} now belong in ${DISPATCH}, where your edit conflicts with the template's. Take that edit back and run \`update\`; or \`update --force\` settles it the template's way, keeping a copy.`
    : `${module} stays at its version, since you edited ${files}. Move your change into an extension of your own, then run \`update --force\`, which keeps a copy.`;
}
