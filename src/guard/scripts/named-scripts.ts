// Analyses one of the project's scripts or recipes. A part that cannot be analysed does not make the guard ask.
import { type Activity, type Effect, UNKNOWN } from "../rules/activity.ts";
import { expandBraces, globSource } from "../rules/glob.ts";
import { asFarAsPossible } from "../shell/deadline.ts";
import type { ShellState } from "../shell/shell-state.ts";

const DEEPEST_SCRIPT = 12;
const MOST_SCRIPTS = 500;
interface NamedScript {
  name: string;
  folder: string;
  /** What else tells this run of it from another, such as its arguments. */
  given?: string;
  /** It runs in the caller's shell, as with `source`, so its variables, functions and folder stay. */
  isSourced?: boolean;
}

/** `follow` gets a shell of the script's own. The same run of it is followed once in a call, which ends a cycle. */
export function inScript(
  { name, folder, given, isSourced }: NamedScript,
  outer: ShellState,
  follow: (shell: ShellState) => void,
): void {
  if (!outer.scripts) return;
  const { names, followed } = outer.scripts;
  const key = [folder, name, given, ...outer.variables].join("\0");
  if (followed.has(key) || followed.size >= MOST_SCRIPTS || names.length >= DEEPEST_SCRIPT) return;
  followed.add(key);

  const shell = outer.another();
  shell.scripts = { ...outer.scripts, names: [...names, name] };
  shell.cwd = folder;
  shell.variables = new Map(outer.variables);
  if (isSourced) Object.assign(shell, { functions: outer.functions, options: outer.options });
  else shell.variables.set("ARGV", []);
  // Both act on the same disk.
  Object.assign(shell, {
    folders: outer.folders,
    written: outer.written,
    links: outer.links,
    guesses: outer.guesses,
  });
  asFarAsPossible(() => follow(shell));
  if (isSourced)
    Object.assign(outer, { variables: shell.variables, possibleCwds: shell.possibleCwds });
  takeWhatIsKnown(shell.activity, shell.scripts.names, outer.activity);
}

function takeWhatIsKnown(inner: Activity, script: string[], outer: Activity): void {
  const named = <T>(item: T) => ({ script, ...item });
  // Deletes of unknown paths are kept, because they still ask in a script named like `db:reset`.
  const counts = ({ path, action, maybe }: Effect) =>
    !path.includes(UNKNOWN) || (action === "delete" && !maybe);
  outer.effects.push(...inner.effects.filter(counts).map(named));
  outer.harms.push(...inner.harms.map(named));
  outer.texts.push(...inner.texts.map(named));
  outer.gitFolders.push(...inner.gitFolders);
  outer.undoes ||= inner.undoes;
  outer.unseen.push(...inner.unseen);
  outer.outlivesCall ||= inner.outlivesCall;
  outer.opaque = true;
}

/** The end of a reason, such as ", in the script fresh > wipe". */
export const scriptClause = (names?: string[]): string =>
  names ? `, in the script ${names.join(" > ").replaceAll(UNKNOWN, "…")}` : "";

/** Tests names against a glob such as `build:*`, in which a colon parts a name as a slash parts a path. */
export function taskMatcher(glob: string): (name: string) => boolean {
  const sources = expandBraces(glob.replaceAll(":", "/")).map((one) => globSource(one));
  const regex = new RegExp(`^(${sources.join("|")})$`);
  return (name) => regex.test(name.replaceAll(":", "/"));
}

/** An argument as shell text. */
export const asShellWord = (word: string): string =>
  /^[\w./:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
