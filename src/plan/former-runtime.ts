// In release 0.1 the runtime was source files that users could edit. Such an edit cannot be merged into
// a bundle, so each module that runs the edited file stays at its version, with the files that it imports.
import { isScript } from "../input/script-name.ts";
import { importedBy } from "../render/imports.ts";
import { FORMER_PARSER, FORMER_PATHS, LIB } from "../render/runtime.ts";
import type { Change } from "./change.ts";
import { isSame } from "./edited.ts";
import { FORMER_LIMITS, withLimitsMoved } from "./former-limits.ts";
import { hold } from "./hold.ts";
import type { PlanInput } from "./plan.ts";

export interface Migration {
  changes: Change[];
  /** Former files with an edit that is still in use, each of which keeps what it imports as it is. */
  edited: Set<string>;
  /** Former files that the held modules import. */
  held: Set<string>;
}

/** `former` are the former runtime files that the lock has. */
export async function holdEditedModules(
  planned: Change[],
  former: string[],
  input: PlanInput,
): Promise<Migration> {
  const { lock, disk, choose } = input;
  const edited = new Set<string>();
  for (const path of former) {
    const text = disk.read(path)?.text;
    if (text === undefined || path === FORMER_PARSER || choose?.({ path, module: LIB })) continue;
    if (!(await isSame(path, lock.get(path)?.base, text))) edited.add(path);
  }

  const running = modulesAndTheirImports(former, input);
  const causesOf = (module: string) => [...edited].filter((file) => running.get(module)?.has(file));
  const canMove = causesOf("team").every((file) => file === FORMER_LIMITS);
  const moved =
    former.includes(FORMER_LIMITS) && canMove
      ? await withLimitsMoved(planned, lock, disk)
      : undefined;

  let changes = moved ?? planned;
  const held = new Set<string>();
  for (const [module, imports] of running) {
    const causes = causesOf(module).filter((file) => !(moved && file === FORMER_LIMITS));
    const isForced = causes.every((path) => choose?.({ path, module }));
    if (isForced) continue;
    for (const file of imports) if (FORMER_PATHS.has(file)) held.add(file);
    changes = holdModule(changes, module, causes, input);
  }
  return { changes, edited, held };
}

/** Each installed module, and the former files that its code on disk imports, however indirectly. */
function modulesAndTheirImports(former: string[], { lock, disk, modules }: PlanInput) {
  const importsOf = (module: string) => {
    const own = [...lock].filter(([file, entry]) => entry.module === module && isScript(file));
    const reached = importedBy(
      own.map(([file]) => file),
      (file) => disk.read(file)?.text,
    );
    return new Set(former.filter((file) => reached.has(file)));
  };
  return new Map(former.length > 0 ? modules.map((module) => [module, importsOf(module)]) : []);
}

function holdModule(
  changes: Change[],
  module: string,
  causes: string[],
  input: PlanInput,
): Change[] {
  const files = causes.join(", ");
  const message = `${module} stays at its version, since you edited ${files}. Move your change into an extension of your own, then run \`update --force\`, which keeps a copy.`;
  const first = changes.find((change) => change.module === module);
  return changes.map((change) => {
    if (change.module !== module) return change;
    const isSettled = change.writes.length === 0 && change.action !== "conflict";
    const held = isSettled
      ? { ...change, entry: input.lock.get(change.path) ?? change.entry }
      : hold(change, input.lock, `you edited ${files}`);
    return change === first ? { ...held, warning: { code: "module-held", message } } : held;
  });
}
