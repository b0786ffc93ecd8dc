// What the detectors of chores look at, and the commands that it offers them.
import { type Candidate, TASK_RUNNERS, withRunner } from "../commands/candidates.ts";
import type { Follower } from "../commands/follow.ts";
import { lineOf, type Step } from "../commands/steps.ts";
import { starting } from "../commands/tools.ts";
import { Directory } from "../directory.ts";
import type { Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import type { Generator, Stack } from "../stacks/stack.ts";

export interface Project {
  files: ProjectFiles;
  parts: Part[];
  follower: Follower;
  /** The chosen `commands.test`. */
  test?: string;
  /** The commands of the project's guide, as written. They beat its tasks, which beat a stack's default. */
  guide: Candidate[];
}

const MOST_TASKS = 40;

/** `<name>`, `[name]`, or a word with `path/to/` in it. */
export const PLACEHOLDER = /(?:[^\s=]*(?:<[\w ./:|-]+>|\[[\w-]+\]|path\/to\/))+\S*/g;

/** The guide's commands, each with `{name}` for its placeholders, which a shell would take for redirections. */
export const guideCommands = ({ guide }: Project): Candidate[] =>
  guide.map((one) => ({ ...one, command: one.command.replace(PLACEHOLDER, "{name}") }));

/** The calls of the tasks with such a name, at the root and then in each part. */
export function tasksNamed({ parts, follower }: Project, pattern: RegExp): Candidate[] {
  const folders = new Set(["", ...parts.map(({ dir }) => dir.folder)]);
  const calls = [...folders].flatMap((folder) => {
    const own = parts.filter(({ dir }) => dir.folder === folder).map((part) => part.taskCalls);
    const runners: Record<string, string> = Object.assign({}, TASK_RUNNERS, ...own);
    return Object.entries(runners).flatMap(([runner, call]) =>
      follower
        .tasks(folder, runner)
        .filter(({ name }) => /^\w[\w:.-]*$/.test(name) && pattern.test(name))
        .map(({ name, source }) => ({
          command: `${call} ${name}`.replace(/^(npm|pnpm|yarn) run test$/, "$1 test"),
          folder,
          source,
        })),
    );
  });
  return calls.slice(0, MOST_TASKS);
}

/** The usual command of each tool, in each folder that shows it. The `common` ones serve any stack. */
export function usualCommands<T extends Pick<Generator, "usual">>(
  { files, parts }: Project,
  own: (stack: Stack) => T[] | undefined,
  common: T[],
): { tool: T; candidate: Candidate }[] {
  const from = (tools: T[], dir: Directory, part?: Part) =>
    tools.flatMap((tool) => {
      const command = tool.usual?.(dir);
      if (!command) return [];
      const source = part?.source ?? (dir.folder || ".");
      return {
        tool,
        candidate: { command: withRunner(command, part), folder: dir.folder, source },
      };
    });
  const folders = new Set(["", ...parts.map(({ dir }) => dir.folder)]);
  return [
    ...parts.flatMap((part) => from(own(part.stack) ?? [], part.dir, part)),
    ...[...folders].flatMap((folder) => from(common, new Directory(files, folder))),
  ];
}

export const runs = (step: Step, { program }: { program: string }): boolean =>
  starting(program).test(lineOf(step));

export const inContainer = (step: Step): boolean =>
  /^(docker|podman|sail|ddev|lando|kubectl|vagrant)\b/.test(lineOf(step));
