// The commands that might do a job, from each kind of evidence, likeliest first.
import path from "node:path";
import { stat } from "../../../shared/disk.ts";
import type { Directory } from "../directory.ts";
import type { Part } from "../parts.ts";
import type { Role } from "../stacks/stack.ts";
import type { CiStep } from "./ci.ts";
import type { Follower } from "./follow.ts";
import type { Task } from "./tasks.ts";
import { does, doesFor, isNarrowed, onceFlag, starting, watches } from "./tools.ts";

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
const VAGUE_NAMES = ["check", "types", "check:static", "analyse", "analyze"];

const TASK_RUNNERS: [runner: string, call: string][] = [
  ["make", "make"],
  ["just", "just"],
  ["task", "task"],
  ["mise", "mise run"],
];

/** From a Makefile or the like, which serves every stack in its folder. */
export function fromTaskRunners(follower: Follower, folder: string, role: Role): Candidate[] {
  return TASK_RUNNERS.flatMap(([runner, call]) =>
    named(follower, folder, role, runner, (name) => `${call} ${name}`),
  );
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
  return TASK_RUNNERS.flatMap(([runner, call]) =>
    tasksCalled(follower.tasks("", runner), names).map(({ name, source }) => ({
      command: `${call} ${name}`,
      folder: "",
      source,
    })),
  ).filter(({ command }) =>
    follower.programsOf(command, "").some((step) => doesFor(step, role, part)),
  );
}

const withColons = (name: string): string => name.replace(/[-_]/g, ":");

const tasksCalled = (tasks: Task[], names: string[]): Task[] =>
  names.flatMap((wanted) => tasks.filter(({ name }) => withColons(name) === wanted));

function named(
  follower: Follower,
  folder: string,
  role: Role,
  runner: string,
  call: (name: string) => string,
): Candidate[] {
  const called = (names: string[]) =>
    tasksCalled(follower.tasks(folder, runner), names).map(({ name, source }) => ({
      command: call(name),
      folder,
      source,
    }));
  const doesTheJob = ({ command }: Candidate) => {
    const steps = follower.programsOf(command, folder);
    const runs = (job: Role) => steps.some((step) => does(step, job));
    return runs(role) && (role === "test" || (role !== "build" && !runs("test")));
  };
  return [...called(USUAL_NAMES[role]), ...called(VAGUE_NAMES).filter(doesTheJob)];
}

export function fromManifest(follower: Follower, part: Part, role: Role): Candidate[] {
  const { stack, packageManager = "", dir, taskCalls } = part;
  if (taskCalls)
    return Object.entries(taskCalls).flatMap(([runner, call]) =>
      named(follower, dir.folder, role, runner, (name) => `${call} ${name}`),
    );
  if (stack.name !== "js") return [];

  const scripts = named(follower, dir.folder, role, "npm", (name) =>
    scriptCall(packageManager, name),
  );
  const all = [
    ...scripts,
    ...(dir.folder ? [] : inEveryMember(follower, packageManager, dir, role)),
  ];
  return role === "test" ? [...all, ...all.flatMap((one) => toldNotToWatch(follower, one))] : all;
}

/** `bun test` is Bun's own runner, not the script. */
const scriptCall = (manager: string, name: string): string =>
  name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;

function inEveryMember(
  follower: Follower,
  manager: string,
  dir: Directory,
  role: Role,
): Candidate[] {
  const calls: Record<string, string | false> = {
    npm: "npm run % --workspaces --if-present",
    pnpm: "pnpm -r run %",
    bun: "bun run --filter '*' %",
    // Yarn 1 fails at a member without the script.
    yarn: dir.has(".yarnrc.yml") && "yarn workspaces foreach -A run %",
  };
  const call = calls[manager];
  const tasks = follower.members.flatMap((member) => follower.tasks(member, "npm"));
  const [task] = tasksCalled(tasks, USUAL_NAMES[role]);
  return call && task
    ? [{ command: call.replace("%", task.name), folder: "", source: task.source }]
    : [];
}

function toldNotToWatch(follower: Follower, candidate: Candidate): Candidate[] {
  const { command, folder } = candidate;
  const watcher = follower.programsOf(command, folder).find(watches);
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

/** The plainest comes first: the others add coverage, reports or a special setting. */
export function fromCi(follower: Follower, steps: CiStep[], part: Part, role: Role): Candidate[] {
  const doesTheJob = ({ text, folder }: CiStep) => {
    const programs = follower.programsOf(text, folder);
    const own = programs.filter((step) => doesFor(step, role, part));
    if (own.every(isNarrowed)) return false;
    return role === "test" || !programs.some((step) => does(step, "test"));
  };
  return steps
    .filter(doesTheJob)
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ text, folder, source }) => ({ command: withRunner(text, part), folder, source }));
}

/** CI often has the project's tools on its PATH. The user's shell does not. */
function withRunner(text: string, { runner, stack }: Part): string {
  const [, variables = "", command = ""] =
    /^((?:\w+=(?:"[^"]*"|'[^']*'|\S*) +)*)(.*)/.exec(text) ?? [];
  const tools = stack.programs?.needRunner;
  return runner && tools && starting(tools).test(command)
    ? `${variables}${runner} ${command}`
    : text;
}
