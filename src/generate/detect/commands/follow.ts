// Follows a command through the tasks and shell scripts that it calls, down to the programs that do the work.

import { parseArguments } from "../../../shared/arguments.ts";
import { attempt } from "../../../shared/disk.ts";
import { picomatch } from "../../../shared/input/parsers.ts";
import { Directory } from "../directory.ts";
import type { ProjectFiles } from "../project-files.ts";
import { shellPath } from "../stacks/stack.ts";
import { workspaces } from "../workspaces.ts";
import { type Caller, inFolder, programName, type Step, stepsOf, unwrap } from "./steps.ts";
import { readTasks, TASK_FILES, type Task } from "./tasks.ts";

/** The program of a step that calls a task which could not be read. */
export const UNREAD = "(unread)";

const FOLDER_OPTIONS = "-C --directory --dir --cwd --prefix";
const MEMBER_OPTIONS = "-F --filter -w --workspace --scope";
const VALUED = `${FOLDER_OPTIONS} ${MEMBER_OPTIONS} -f --file --concurrency --workspace-concurrency`;
const LOADS_ENVIRONMENT = /\b(dotenvx?|env-cmd|env-file|xvfb-run)\b/;
const MANAGER_VERBS = /^(i|ci|install|add|publish|pack|audit)$/;

export class Follower {
  readonly members: string[];
  readonly files: ProjectFiles;
  private readonly read = new Map<string, Task[]>();
  /** The choice of commands, the chores and each lead ask about the same ones. */
  private readonly traced = new Map<string, Step[]>();
  /** What the command at hand has called already. Tasks may call each other in a circle. */
  private readonly seen = new Set<string>();

  constructor(files: ProjectFiles) {
    this.files = files;
    this.members = workspaces(files);
  }

  tasks(folder: string, runner: string): Task[] {
    const key = `${runner} ${folder}`;
    const tasks = this.read.get(key) ?? readTasks(new Directory(this.files, folder), runner);
    this.read.set(key, tasks);
    return tasks;
  }

  /** Equal for two commands that do the same work. */
  workOf(call: { command: string; folder: string }): string {
    return JSON.stringify(this.programsOf(call));
  }

  programsOf(call: { command: string; folder: string }): Step[] {
    return this.trace(call).map(({ callers: _, ...step }) => step);
  }

  /** The same, each with its `callers`. The list and its steps are shared, and must not be changed. */
  trace({ command, folder }: { command: string; folder: string }): Step[] {
    const key = `${folder}\0${command}`;
    this.seen.clear();
    const steps =
      this.traced.get(key) ?? stepsOf(command, folder).flatMap((step) => this.follow(step));
    this.traced.set(key, steps);
    return steps;
  }

  private follow(written: Step): Step[] {
    const step = unwrap(written);
    const key = JSON.stringify([step.folder, step.words]);
    if (this.seen.has(key) || this.seen.size > 2000) return [];
    this.seen.add(key);

    const [first = "", ...args] = step.words;
    const program = programName(first);
    switch (program) {
      case "make":
      case "just":
      case "task":
        return this.targets(step, program, args);
      case "npm":
      case "pnpm":
      case "yarn":
      case "bun":
        return this.packageScript(step, program, args);
      case "run-s":
      case "run-p":
      case "npm-run-all":
        return parseArguments(args).operands.flatMap((name) => this.scripts(step, name));
      case "concurrently":
        return this.shell(
          step,
          args.map((arg) => arg.replace(/^(npm|pnpm|yarn|bun):/, "npm run ")),
        );
      case "turbo":
      case "nx":
      case "lerna":
        return this.inMembers(
          step,
          parseArguments(args, VALUED).values(MEMBER_OPTIONS),
          args.flatMap((arg) => arg.split(/[=,]/)),
        );
      case "tox":
      case "nox":
        return this.sessions(step, program, args);
      case "sh":
      case "bash":
        if (args[0] === "-c") return this.shell(step, args.slice(1, 2));
        return this.scriptFile(step, parseArguments(args).operands[0] ?? "", true);
      default:
        if (TASK_FILES.has(program)) return this.taskOrProgram(step, program, args);
        return first.includes("/") ? this.scriptFile(step, first, false) : [step];
    }
  }

  private shell(caller: Step, lines: string[], task: Caller = {}): Step[] {
    const setsEnvironment = task.setsEnvironment || LOADS_ENVIRONMENT.test(caller.text);
    const callers = [
      ...(caller.callers ?? []),
      { passesArguments: task.passesArguments, setsEnvironment },
    ];
    return lines
      .flatMap((line) => stepsOf(line, caller.folder))
      .flatMap((step) => this.follow({ ...step, variables: caller.variables, callers }));
  }

  private task(step: Step, runner: string, name: string, args: string[] = []): Step[] | undefined {
    const task = this.tasks(step.folder, runner).find((one) => one.name === name);
    const lines = task?.lines();
    const passed = args
      .filter((arg) => arg !== "--")
      .map((arg) => (/^[\w=-]+$/.test(arg) ? arg : shellPath(arg)));
    return (
      lines && this.shell(step, [...lines.slice(0, -1), [lines.at(-1), ...passed].join(" ")], task)
    );
  }

  private targets(caller: Step, runner: string, args: string[]): Step[] {
    const { operands, values } = parseArguments(args, VALUED);
    const step = { ...caller, folder: inFolder(caller.folder, values(FOLDER_OPTIONS)[0] ?? "") };
    const names = operands.filter((name) => !/=|^\d+$/.test(name));
    if (names.length === 0) return [unread(step)];
    return names.flatMap((name) => this.task(step, runner, name) ?? unread(step));
  }

  private packageScript(caller: Step, manager: string, args: string[]): Step[] {
    // To pnpm, -w is the workspace's root, and takes no value.
    const own = manager === "pnpm" ? args.filter((arg) => arg !== "-w") : args;
    const { operands, values, has } = parseArguments(own, VALUED);
    const step = { ...caller, folder: inFolder(caller.folder, values(FOLDER_OPTIONS)[0] ?? "") };
    const [verb = "", next = ""] = operands;
    if (!verb || MANAGER_VERBS.test(verb) || (manager === "bun" && /^(test|build)$/.test(verb)))
      return [step];

    const filters = verb === "workspace" ? [next] : values(MEMBER_OPTIONS);
    if (verb === "exec" && filters.length > 0) {
      const words = own.slice(own.indexOf(verb) + 1);
      return this.membersNamed(filters).flatMap((folder) =>
        this.follow({ ...step, folder, words }),
      );
    }
    if (filters.length > 0 || verb === "workspaces" || has("-r --recursive --workspaces -ws"))
      return this.inMembers(step, filters, operands);

    const name = /^run(-script)?$/.test(verb) ? next : verb;
    const rest = own.slice(own.indexOf(name) + 1);
    const found = this.scripts(step, name, rest);
    const isScript = this.tasks(step.folder, "npm").some((task) => task.name === name);
    // With no such script, the manager runs the program of that name.
    return isScript || found.length > 0 ? found : this.follow({ ...step, words: [name, ...rest] });
  }

  /** The members that filters pick, by name or by folder. All, if the filters are not understood. */
  private membersNamed(filters: string[]): string[] {
    const globs = filters.filter((one) => /^[^!]/.test(one)).map((one) => one.replace(/^\.\//, ""));
    if (globs.length === 0) return this.members;
    const isPicked = picomatch()(globs.filter(Boolean));
    const nameOf = (member: string) =>
      new Directory(this.files, member).data("package.json")("name");
    const named = this.members.filter((one) => isPicked(one) || isPicked(String(nameOf(one))));
    return named.length > 0 ? named : this.members;
  }

  /** Any word that is a member's script counts as called. */
  private inMembers(step: Step, filters: string[], words: string[]): Step[] {
    const found = this.membersNamed(filters).flatMap((folder) =>
      words.flatMap((name) => this.scripts({ ...step, folder }, name)),
    );
    return [step, ...found];
  }

  /** The package scripts that a name, a glob or pnpm's /pattern/ picks, each with its pre and post script. */
  private scripts(step: Step, pattern: string, args: string[] = []): Step[] {
    return this.tasks(step.folder, "npm")
      .filter(({ name }) => picks(pattern, name))
      .flatMap(({ name }) => [
        ...(this.task(step, "npm", `pre${name}`) ?? []),
        ...(this.task(step, "npm", name, args) ?? []),
        ...(this.task(step, "npm", `post${name}`) ?? []),
      ]);
  }

  private sessions(step: Step, runner: "tox" | "nox", args: string[]): Step[] {
    const option = "-e -s --session";
    const names = parseArguments(args, option).values(option)[0]?.split(",") ?? [];
    const usual = runner === "tox" ? [""] : ["test", "tests"];
    const wanted = names.length > 0 ? names.map((name) => name.replace(/^py[\d.]*$/, "")) : usual;
    const steps = wanted.flatMap((name) => this.task(step, runner, name) ?? []);
    return steps.length > 0 ? steps : [unread(step)];
  }

  private taskOrProgram(step: Step, runner: string, args: string[]): Step[] {
    const hasVerb = /^(run|run-script|task)$/.test(args[0] ?? "");
    if (runner === "deno" && args[0] !== "task") return [step];
    const [name = "", ...rest] = parseArguments(args.slice(hasVerb ? 1 : 0), "", true).operands;
    const found = this.task(step, runner, name, rest);
    if (found) return found;
    if (!hasVerb) return [step];
    if (runner !== "pdm" && runner !== "hatch") return [unread(step)];
    return this.follow({ ...step, words: [name.replace(/^[\w-]+:/, ""), ...rest] });
  }

  private scriptFile(step: Step, name: string, isShell: boolean): Step[] {
    const file = inFolder(step.folder, name);
    const isWrapper = /(^|\/)(gradlew|mvnw)$/.test(file);
    const text = this.files.has(file) && !isWrapper ? this.files.text(file) : "";
    if (!text) return [isShell ? unread(step) : step];
    return isShell || /^#!.*\b(ba|z)?sh\b/.test(text) ? this.shell(step, [text]) : [step];
  }
}

const unread = (step: Step): Step => ({ ...step, words: [UNREAD] });

function picks(pattern: string, name: string): boolean {
  const expression = /^\/(.+)\/$/.exec(pattern)?.[1];
  if (expression) return attempt(() => new RegExp(expression).test(name)) ?? false;
  return name === pattern || (pattern.includes("*") && picomatch().isMatch(name, pattern));
}
