// The commands that might do a job, from each kind of evidence, likeliest first.
import path from "node:path";
import { stat } from "../../../shared/disk.ts";
import type { Part } from "../parts.ts";
import { DOCS, EXAMPLES } from "../side-folders.ts";
import { type Role, shellPath } from "../stacks/stack.ts";
import type { Follower } from "./follow.ts";
import { inFolder, lineOf, type Step } from "./steps.ts";
import type { Task } from "./tasks.ts";
import { changesFiles, does, doesFor, isNarrowed, onceFlag, starting, watches } from "./tools.ts";

export interface Candidate {
  command: string;
  folder: string;
  source: string;
}

/** In a task's name, `-` and `_` count as `:`. */
const USUAL_NAMES: Record<Role, string[]> = {
  test: [
    "test",
    "tests",
    "test:unit",
    "unit:test",
    "unit:tests",
    "unittest",
    "unittests",
    "unit",
    "test:run",
    "test:ci",
    "test:once",
    "test:all",
    "spec",
  ],
  lint: ["lint", "lint:check", "check:lint", "lint:ci", "test:lint", "eslint", "clippy", "vet"],
  typecheck: [
    "typecheck",
    "type:check",
    "typecheck:packages",
    "check:types",
    "check:type",
    "types:check",
    "test:types",
    "lint:types",
    "ts:check",
    "tsc",
    "mypy",
  ],
  format: [
    "format",
    "fmt",
    "format:write",
    "format:fix",
    "fix:format",
    "prettier:write",
    "prettier:fix",
    "prettier",
  ],
  build: ["build", "compile"],
};

/** Such a name counts only if the task runs a program for that job. */
export const VAGUE_NAMES = ["check", "types", "check:static", "analyse", "analyze"];

/** Names of tasks that mend what a linter finds. One that runs a formatter stands in for `format`. */
const FIXING_NAMES = [
  "fix",
  "check:fix",
  "check:write",
  "lint:fix",
  "fix:lint",
  "lint:write",
  "cs:fix",
  "biome:fix",
  "style",
  "pretty",
];

const FORMATTER = /fmt|format|^(prettier|black|biome|pint|php-cs-fixer|ultracite)\b|spotless/i;

/** Whether the step formats code. With a part, whether it is one of that stack's programs. */
export function formats(step: Step, part?: Part): boolean {
  const line = lineOf(step);
  const { writers = [], formatters = [] } = part?.stack.programs ?? {};
  const isOwn =
    !part || starting(...writers, ...formatters, part.stack.programs?.lint ?? "-").test(line);
  return isOwn && FORMATTER.test(line) && changesFiles(step);
}

/** What goes before a task's name. A Makefile or the like serves every stack in its folder. */
export const TASK_RUNNERS = { make: "make", just: "just", task: "task", mise: "mise run" };

export function fromTasks(
  follower: Follower,
  folder: string,
  role: Role,
  calls: Record<string, string> = TASK_RUNNERS,
): Candidate[] {
  const doesTheJob = (candidate: Candidate) => {
    const steps = follower.programsOf(candidate);
    const runs = (job: Role) => steps.some((step) => does(step, job));
    return runs(role) && (role === "test" || (role !== "build" && !runs("test")));
  };
  const fixesFormat = (candidate: Candidate) =>
    follower.programsOf(candidate).some((step) => formats(step));
  return Object.entries(calls).flatMap((runner) => [
    ...callsTo(follower, folder, runner, USUAL_NAMES[role]),
    ...(role === "format"
      ? callsTo(follower, folder, runner, FIXING_NAMES).filter(fixesFormat)
      : callsTo(follower, folder, runner, VAGUE_NAMES).filter(doesTheJob)),
  ]);
}

/** What a task's name calls one side of a project, besides its folder and its language. */
const SIDES = ["backend", "server", "api", "frontend", "client", "web", "ui"];

/** The root's tasks that do the job for this part, such as `go:test` and `test-web`. */
export function fromRootTasks(follower: Follower, part: Part, role: Role): Candidate[] {
  const sides = [path.posix.basename(part.dir.folder), part.stack.name, ...SIDES].filter((side) =>
    /^\w[\w-]*$/.test(side),
  );
  const names = USUAL_NAMES[role].flatMap((name) => [
    ...sides.map(withColons).flatMap((side) => [`${side}:${name}`, `${name}:${side}`]),
    name,
  ]);
  return Object.entries(TASK_RUNNERS)
    .flatMap((runner) => callsTo(follower, "", runner, names))
    .filter((one) => follower.programsOf(one).some((step) => doesFor(step, role, part)));
}

const withColons = (name: string): string => name.replace(/[-_]/g, ":");

export const isUsualName = (name: string, role: Role): boolean =>
  USUAL_NAMES[role].includes(withColons(name));

const tasksCalled = (tasks: Task[], names: string[]): Task[] =>
  names.flatMap((wanted) => tasks.filter(({ name }) => withColons(name) === wanted));

function callsTo(
  follower: Follower,
  folder: string,
  [runner, call]: [string, string],
  names: string[],
): Candidate[] {
  return tasksCalled(follower.tasks(folder, runner), names).map(({ name, source }) => ({
    // Bun has no short form: `bun test` is its own runner, not the script.
    command: `${call} ${name}`.replace(/^(npm|pnpm|yarn) run test$/, "$1 test"),
    folder,
    source,
  }));
}

export function fromManifest(follower: Follower, part: Part, role: Role): Candidate[] {
  const { dir, taskCalls = {} } = part;
  const own = fromTasks(follower, dir.folder, role, taskCalls);
  if (!taskCalls.npm) return own;
  const all = dir.folder ? own : [...own, ...inEveryMember(follower, part, role)];
  return role === "test" ? [...all, ...all.flatMap((one) => toldNotToWatch(follower, one))] : all;
}

function inEveryMember(follower: Follower, part: Part, role: Role): Candidate[] {
  const calls: Record<string, string | false> = {
    npm: "npm run % --workspaces --if-present",
    pnpm: "pnpm -r run %",
    bun: "bun run --filter '*' %",
    // Yarn 1 fails at a member without the script.
    yarn: part.dir.has(".yarnrc.yml") && "yarn workspaces foreach -A run %",
  };
  const call = calls[part.packageManager ?? ""];
  const tasks = follower.members
    .filter((member) => !DOCS.test(member) && !EXAMPLES.test(member))
    .flatMap((member) => follower.tasks(member, "npm"));
  const [task] = tasksCalled(tasks, USUAL_NAMES[role]);
  return call && task
    ? [{ command: call.replace("%", task.name), folder: "", source: task.source }]
    : [];
}

export function toldNotToWatch(follower: Follower, candidate: Candidate): Candidate[] {
  const { command } = candidate;
  const watcher = follower.programsOf(candidate).find(watches);
  if (!watcher) return [];
  const withFlag = `${command}${command.startsWith("npm") ? " --" : ""} ${onceFlag(watcher)}`;
  return [withFlag, `CI=true ${command}`].map((one) => ({ ...candidate, command: one }));
}

/** `scripts/test`, `bin/lint.sh` and the like. */
export function fromScriptFiles({ dir, stack, runner }: Part, role: Role): Candidate[] {
  const names = ["scripts", "script", "bin"].flatMap((folder) => [
    `${folder}/${role}`,
    `${folder}/${role}.sh`,
  ]);
  return names
    .filter((name) => dir.has(name))
    .flatMap((name) => {
      const source = dir.path(name);
      const mode = stat(path.join(dir.files.root, source))?.mode ?? 0;
      const isProgram = mode & 0o100;
      if (!isProgram && !name.endsWith(".sh")) return [];
      const call = isProgram ? name : `bash ${name}`;
      const needsRunner = stack.name === "python" && runner && !dir.text(name).includes(runner);
      return { command: needsRunner ? `${runner} ${call}` : call, folder: dir.folder, source };
    });
}

/** Output and reports for CI to parse. */
const FOR_MACHINES =
  / (-f|--[\w-]*(format|report(er)?|output))[= ](github|gitlab|checkstyle|junit|sarif|json)\S*| --coverage(=\S+)?(?= -|$)/g;

/** The plainest comes first: the others add coverage, reports or a special setting. */
export function fromCi(follower: Follower, ci: Candidate[], part: Part, role: Role): Candidate[] {
  const doesTheJob = (candidate: Candidate) => {
    const programs = follower.programsOf(candidate);
    const own = programs.filter((step) => doesFor(step, role, part));
    if (own.every(isNarrowed)) return false;
    // A script of CI's that runs the linter on its way has a purpose of its own, and an untracked one was installed there.
    const script = /^(\.\/)?((scripts?|bin|ci|tools|hack)\/\S+)/.exec(candidate.command)?.[2];
    const isOwnScript = part.dir.files.has(inFolder(candidate.folder, script ?? ""));
    if (script && (!isOwnScript || (programs.length > 1 && !/test|lint|type|build/.test(script))))
      return false;
    return role === "test" || !programs.some((step) => does(step, "test"));
  };
  return ci
    .filter(doesTheJob)
    .sort((a, b) => a.command.length - b.command.length)
    .map((one) => ({ ...one, command: withRunner(one.command.replace(FOR_MACHINES, ""), part) }));
}

/** CI and tasks have the project's tools on their PATH. The user's shell does not. */
export function withRunner(text: string, part?: Part): string {
  const [, variables = "", command = ""] =
    /^((?:\w+=(?:"[^"]*"|'[^']*'|\S*) +)*)(.*)/s.exec(text) ?? [];
  const tools = part?.stack.programs?.needRunner;
  return part?.runner && tools && starting(tools).test(command)
    ? `${variables}${part.runner} ${command}`
    : text;
}

export const fromRoot = ({ command, folder }: Candidate): string =>
  folder ? `(cd ${shellPath(folder)} && ${command})` : command;
