// What a stack's file declares. To add a stack, write such a file and add it to the list in ../stacks.ts.
// Only `name`, `markers` and `read` are needed.
import { asRecord, asTexts } from "../../../shared/narrow.ts";
import type { Directory } from "../directory.ts";

export const ROLES = ["test", "lint", "typecheck", "format", "build"] as const;
export type Role = (typeof ROLES)[number];
export type Commands = Partial<Record<Role, string>>;

export interface Stack {
  /** As in a task named `go:test`. Stacks of one name build the same code, so only the first counts in a folder. */
  name: string;
  /** The names of the files that show it in a folder, the most telling first. */
  markers: RegExp[];
  /** The same for the ending of a folder, such as `App.xcodeproj`. */
  folderMarker?: RegExp;
  /** A file that often serves another stack, so it counts only in a folder with no other. */
  weakMarker?: RegExp;
  /** The weak marker counts in a subfolder too, even if the root has a stack. */
  isWeakMarkerEnough?: boolean;
  /** At the root, it builds the folders below it too. */
  buildsSubfolders?: boolean;
  /** It deploys other code, as a rule. So it is a part only if it is the most of the project. */
  deploys?: boolean;
  /** Its tools work from the root, wherever its code is. */
  needsNoManifest?: boolean;
  read(dir: Directory): Manifest;
  /** The root's list of members, as folders or globs, and a file that each has. A `!` takes members away. */
  workspace?: { members(root: Directory): string[]; marker: RegExp };
  /** Where its own tools keep named tasks, by the program that runs them. */
  taskFiles?: Record<string, TaskFile>;
  /** Makes a line from CI fit to run on a developer's machine. */
  fromCi?(line: string): string;
  programs?: Programs;
  files?: FileKinds;
  testRunners?: TestRunner[];
  migrators?: Migrator[];
  generators?: Generator[];
  /** What a reviewer looks for first, in each language that the answers may name. */
  reviewHints?: [language: RegExp, hint: string][];
}

/** All that a tool with no language of its own declares. */
export type Traits = Omit<Stack, "name" | "markers" | "read">;

/** What one folder's manifest says. */
export interface Manifest {
  language: string;
  /** What it is built on, going by what it needs at run time. */
  framework?: string;
  /** How many files of code it has, if their extensions do not tell. */
  size?: number;
  packageManager?: string;
  name?: unknown;
  description?: unknown;
  /** What goes before a tool that the project installs, such as `uv run`. */
  runner?: string;
  /** What goes before a task's name, for each of the stack's `taskFiles` that can give a command. */
  taskCalls?: Record<string, string>;
  /** The language's own commands. Each is there only if something in the project shows that it works. */
  defaults: Commands;
}

/** Regular expressions that match the start of a command line, up to the end of a word. Under a role: what does that job. */
interface Programs extends Commands {
  /** They never end. */
  watchers?: string[];
  /** They change files. */
  writers?: string[];
  /** They change files, unless they have a flag such as `--check` (`CHECK_FLAG` in ../commands/tools.ts). */
  formatters?: string[];
  /** They install, deploy, publish, or drop data. */
  sideEffects?: string[];
  /** It installs what the manifest lists, which a test or a build may do first. */
  install?: string;
  /** They need the manifest's `runner` before them, though CI has them on its PATH. */
  needRunner?: string;
  /** Each starts the command that follows it, and has these options that take a value. */
  wrappers?: [wrapper: string, valued: string][];
  /** These match anywhere in a line that runs only some of the tests. */
  narrowed?: RegExp[];
}

/** A program whose command line is rewritten for a chore. */
export interface Tool {
  /** Matches the start of its command line, up to its last subcommand. */
  program: string;
  /** Its options that take a value. */
  valued?: string;
  /** Its options that clash with the arguments that we add. */
  replaced?: string;
  /** It reads no option after its first operand. */
  optionsFirst?: boolean;
}

export interface TestRunner extends Tool {
  /** The arguments that pick tests by `{name}` or by `{file}`. */
  one: string | ((dir: Directory) => string | undefined);
  /** The arguments that pick the tests of a folder. `path` leads there from where the tests run. */
  folder?(path: string, dir: Directory): string | undefined;
  /** Its options that would add other folders' tests to those. */
  wide?: string;
  /** The operand for all tests, if none does not mean all. */
  all?: string;
}

export interface Migrator extends Tool {
  /** The arguments that give the migration its `{name}`. */
  naming?: string;
  /** It asks questions or changes a database, so only a person runs it. */
  needsPerson?: boolean;
  /** The command without `naming` and the runner, if this folder shows that it is the one. */
  usual?(dir: Directory): string | false | undefined;
}

export interface Generator {
  /** Matches the start of its command line. */
  program: string;
  /** Matches the path or the header of a file that it made. */
  signature?: RegExp;
  /** The command without the runner, if this folder holds its settings. */
  usual?(dir: Directory): string | false | undefined;
}

/** Globs of names, and extensions without their dot. */
export interface FileKinds {
  /** The extensions of each language's source files. Those under "" may be in any of them. */
  code?: Record<string, string[]>;
  /** The names of the files that hold tests. */
  tests?: RegExp;
  /** How a test reads, where tests lie in the files that they test. */
  testText?: RegExp;
  /** Files with such an extension that only configure the project. */
  setUp?: string[];
  /** A folder with one is a package, which is not split among leads. */
  packages?: string[];
  locks?: string[];
  /** Only generators write these. */
  generated?: string[];
  /** People write these too, so the files' headers decide. */
  maybeGenerated?: string[];
  /** Nothing in them is guarded, and at the root they get no lead. */
  buildFolders?: string[];
  /** Folders at the root that get no lead. */
  supportFolders?: string[];
  /** The extensions that a database migration may have. */
  migrations?: string[];
  /** Paths that only a migration tool writes, each with the way from beside it to the migrations. */
  migrationMarkers?: [marker: string, folder: string][];
  /** How a migration reads, for tools that do not number them. */
  migrationText?: RegExp;
  /** They lie among migrations, and are edited. */
  besideMigrations?: string[];
  /** Secret, unless they are committed. */
  credentials?: RegExp[];
}

/** Shell text for each task, worked out at need. Each line starts in the task's own folder. */
export type Tasks = Map<string, () => string[]>;

export interface TaskFile {
  names: RegExp;
  read(dir: Directory, file: string): Tasks;
  /** A task gets the arguments after its name, each as one word. */
  passesArguments?: boolean;
  /** In the file, it shows that tasks get variables which their lines do not show. */
  environment?: RegExp;
}

/** Reads the tasks under one key of a data file. */
export function taskTable(key: string, linesOf: (task: unknown) => string[]): TaskFile["read"] {
  return (dir, file) => {
    const tasks = Object.entries(asRecord(dir.data(file)(key)));
    const open = tasks.filter(([, task]) => !asRecord(task).internal);
    return new Map(open.map(([name, task]) => [name, () => linesOf(task)]));
  };
}

export const callsOf = (runner: string, tasks: unknown): string[] =>
  asTexts(tasks).map((name) => `${runner} ${name}`);

/** From a table with `members` and `exclude`. */
export function membersIn(table: unknown): string[] {
  const { members, exclude } = asRecord(table);
  return [...asTexts(members), ...asTexts(exclude).map((pattern) => `!${pattern}`)];
}

export const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);

/** The first command whose condition holds. */
export const firstOf = (...choices: [holds: unknown, command: string][]): string | undefined =>
  choices.find(([holds]) => holds)?.[1];

/** The first of the table's frameworks whose package is needed. So one comes before those that it is built on. */
export const frameworkOf = (
  table: Record<string, string>,
  needs: (name: string) => unknown,
): string | undefined => Object.entries(table).find(([name]) => needs(name))?.[1];

/** A path as one word of a shell command, which no program takes for an option. */
export function shellPath(file: string): string {
  const word = file.startsWith("-") ? `./${file}` : file;
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
