// A shell as a program sees it: where it is, what it has done so far, and the means to run more. shell.ts follows the scripts.
import type * as Bash from "unbash";
import {
  child,
  isAbsolutePath,
  isFolder,
  isWindows,
  lstat,
  real,
  resolve,
  slashed,
  stat,
  within,
} from "../../shared/disk.ts";
import {
  type Access,
  type Activity,
  type Effect,
  noActivity,
  type Place,
  UNKNOWN,
} from "../rules/activity.ts";
import { isGlob } from "../rules/glob.ts";
import { matchPath, tempOf } from "../rules/paths.ts";

const MAX_POSSIBLE_CWDS = 8;
const STREAM = /^\/dev\/(null|zero|stdout|stderr|stdin|tty|fd\/\d+)$/;
const SHOWS_FILES =
  /^(cat|tac|head|tail|less|more|bat|nl|[ef]?grep|rg|sed|awk|cut|sort|jq|yq|base64|xxd|strings|diff|curl|wget|cp|scp|rsync|tar|zip|pi)( |$)/;

/** Stands for a number that only a run would tell. It names no guarded file. */
export const SOME_NUMBER = "00";
/** A variable that is set once the shell has loaded others that the guard cannot see. */
const LOADED = "loaded unseen";

/** What a command reads on its standard input. Absent: nothing was piped in. */
export type Input = string | undefined;

export interface ScriptTrail {
  /** The scripts that the shell is in, outermost first. */
  names: string[];
  /** All that the call has followed so far. */
  followed: Set<string>;
  /** The no-access globs. */
  closed: string[];
}

export abstract class ShellState {
  readonly activity: Activity = noActivity();
  readonly place: Place;
  /** The lists of guarded globs, no-delete first, so that `find` looks there before anywhere else. */
  readonly guarded: string[][];
  /** More than one where branches disagree. */
  possibleCwds: string[] = [];
  /** Each is a list, for arrays. ARGV holds $1, $2 and so on. */
  variables = new Map<string, string[]>();
  /** Where the shell stays if a `cd` of this statement went to a folder that does not exist. */
  ifCdFails: string[] = [];
  /** What is printed now goes to another command or a file. If not, there is no need to work it out. */
  outputIsUsed = false;
  /** It goes only to programs that read the files which it names, as `xargs wc` does. */
  outputIsOnlyRead = false;
  /** What the command that is being followed prints goes to /dev/null. */
  outputIsDropped = false;
  /** What is printed now ends up in `$(…)`. */
  inSubstitution = false;
  /** Absent: the project's scripts are not opened. */
  scripts?: ScriptTrail;
  readonly options = new Set<string>();
  /** Arguments that came from a glob or from `find`, not by name. */
  readonly unnamed = new Set<string>();
  /** What earlier commands of this script did to the disk: folders made or deleted, files' texts, links' targets. */
  readonly folders = new Map<string, boolean>();
  readonly written = new Map<string, string>();
  readonly links = new Map<string, string>();
  /** `script` names the project's script that defined it. */
  readonly functions = new Map<string, { body: Bash.SyntaxNode; script?: string }>();
  /** What substitutions were taken to print. That is good enough for a path, but not to rule out a branch. */
  readonly guesses = new Set([UNKNOWN, SOME_NUMBER]);
  /** In a script: the `exit`, `return`, `break` or `continue` that has been reached. */
  stopped: string | undefined;
  /** The scripts on disk that were sure to fail when they last ran. */
  readonly failed = new Set<string>();
  /** Shell text that runs when the script ends. */
  readonly traps: string[] = [];
  /** Files that a test has found absent, on the way to the command that is being followed. */
  protected absent: string[] = [];

  constructor(place: Place, guarded: string[][] = []) {
    this.place = place;
    this.guarded = guarded;
    this.cwd = place.cwd;
  }

  get cwd(): string {
    return (this.possibleCwds.length === 1 && this.possibleCwds[0]) || UNKNOWN;
  }

  set cwd(folder: string) {
    this.possibleCwds = [folder];
  }

  get isInScript(): boolean {
    return !!this.scripts?.names.length;
  }

  /** After this, a variable that the guard has not seen may still be set. */
  loadUnseenVariables(): void {
    this.variables.set(LOADED, []);
  }

  get knowsAllVariables(): boolean {
    return !this.variables.has(LOADED);
  }

  /** Sets variables for as long as `run` takes. */
  withVariables<T>(own: Map<string, string[]>, run: () => T): T {
    const before = [...own].map(([name]) => [name, this.variables.get(name)] as const);
    for (const [name, values] of own) this.variables.set(name, values);
    const output = run();
    this.restoreVariables(before);
    return output;
  }

  protected restoreVariables(before: (readonly [string, string[] | undefined])[]): void {
    for (const [name, values] of before.toReversed()) {
      if (values) this.variables.set(name, values);
      else this.variables.delete(name);
    }
  }

  /** Follows a program once for each folder that the shell may be in. A glob would have to be expanded for each. */
  inEachCwd<T>(args: string[], run: () => T): T[] {
    const folders = this.possibleCwds;
    const isUnknown = folders.some((folder) => folder.includes(UNKNOWN));
    if (folders.length === 1 || isUnknown || args.some(isGlob)) return [run()];
    const outputs = folders.map((folder) => {
      this.cwd = folder;
      return run();
    });
    this.possibleCwds = folders;
    return outputs;
  }

  protected mayAlsoBeIn(folders: string[]): void {
    const all = [...new Set([...this.possibleCwds, ...folders])];
    this.possibleCwds = all.length > MAX_POSSIBLE_CWDS ? [UNKNOWN] : all;
  }

  /** An argument as an absolute path. A trailing slash stays, since it makes `rm` follow a link. */
  path(argument: string): string {
    if (argument.startsWith(UNKNOWN)) return argument;
    const text = slashed(argument);
    const file = isAbsolutePath(text) ? this.fromRoot(text) : child(this.cwd, text);
    if (file.includes(UNKNOWN)) return file;
    // The kernel follows a symlink before it goes up from it.
    const [, upward, rest = ""] = (file.includes("/..") && /^(.*\/\.\.)(\/.*|$)/s.exec(file)) || [];
    const plain = resolve(upward ? real(upward) + rest : file);
    // Windows has a short name, such as PROGRA~1, for each long one.
    const isShort = isWindows() && /~\d/.test(plain) && !lstat(plain)?.isSymbolicLink();
    const long = isShort ? real(plain) : plain;
    return /.\/\.?$/.test(text) ? child(long, "") : long;
  }

  /** On Windows, `/c/a` is on drive C, `/tmp` is the user's temporary folder, and `/a` is on the project's drive. */
  private fromRoot(file: string): string {
    if (!isWindows()) return file;
    const hasDrive = /^(\w:|\/\/)/.test(this.place.cwd);
    if (hasDrive && /^\/tmp(\/|$)/.test(file)) return tempOf(this.place) + file.slice(4);
    return resolve(this.place.cwd, file);
  }

  isFolder(argument: string): boolean {
    const file = this.path(argument).replace(/(.)\/$/, "$1");
    return this.folders.get(file) ?? isFolder(file);
  }

  touch(action: Access, files: string[], details: Partial<Effect> = {}): void {
    for (const argument of files) {
      if (argument === "" || argument === "-" || STREAM.test(argument)) continue;
      let file = this.path(argument);
      for (const [link, target] of this.links) {
        const through = file.startsWith(`${link}/`) || (file === link && action !== "delete");
        if (through) file = target + file.slice(link.length);
      }
      const writes = action === "replace" || action === "write" || action === "update";
      // The file is there, so this branch will not run.
      if (writes && this.absent.includes(file) && this.stillHasFile(file)) continue;
      if (scriptOnlyLoads(action, file, this)) continue;
      this.activity.effects.push({ action, path: file, ...details });
      if (action === "delete") this.folders.set(file, false);
    }
  }

  /** It is on the disk, and no earlier command of this script has deleted it. */
  stillHasFile(argument: string): boolean {
    const file = this.path(argument);
    const isDeleted = [...this.folders].some(([path, isThere]) => !isThere && within(file, path));
    return !isDeleted && !!stat(file)?.isFile();
  }

  /** A file's text, if this script wrote it. */
  textOf(file: string): Input {
    return this.written.get(this.path(file));
  }

  /** The file that `<(…)` stands for. */
  pipeFile(text: string): string {
    const file = `/dev/fd/${this.written.size + 63}`;
    this.written.set(file, text);
    return file;
  }

  /** Follows shell text, and gives what it prints. */
  abstract script(text: string, input?: Input): string;
  abstract parsedScript(script: Bash.ParsedScript, input?: Input): string;
  /** Follows one program with its arguments, and gives what it prints. */
  abstract run(words: string[], input?: Input): string;
  abstract substitute(script: Bash.ParsedScript | undefined): string;
  abstract subshell<T>(run: () => T): T;
  abstract visitChildren(node: Bash.SyntaxNode, input?: Input): string;
  /** A shell in the same project that has done nothing yet. */
  abstract another(): ShellState;
}

/** A project's scripts load its secrets, as in `source .env`. That counts as a read only if it shows or copies them. */
function scriptOnlyLoads(action: Access, file: string, shell: ShellState): boolean {
  if (!shell.isInScript || (action !== "read" && action !== "search")) return false;
  const program = shell.activity.texts.at(-1)?.text ?? "";
  const shows = !shell.inSubstitution && SHOWS_FILES.test(program);
  return !shows && !!matchPath(shell.scripts?.closed ?? [], file, shell.place);
}
