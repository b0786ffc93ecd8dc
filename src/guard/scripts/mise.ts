// Follows the tasks that mise would run, from its TOML files and its folders of scripts.

import { parseArguments, splitAtDashes } from "../../shared/arguments.ts";
import { attempt, child, resolve, walk } from "../../shared/disk.ts";
import { asRecord, asTexts, isRecord, strings } from "../../shared/narrow.ts";
import { UNKNOWN } from "../rules/activity.ts";
import type { Call } from "../shell/call.ts";
import { followCode } from "../shell/code.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { asShellWord, inScript, taskMatcher } from "./named-scripts.ts";
import { foldersUpFrom, inEnvironment, scriptReader } from "./script-files.ts";
import { SHELL_SHEBANG } from "./shell-scripts.ts";
import { parseToml } from "./toml.ts";

const MISE_VALUED = "-C --cd -E --env -j --jobs -o --output -s --shell -t --tool --timeout";
/** A task with one of these names needs `mise run`. */
const MISE_COMMANDS =
  /^(activate|bootstrap|cache|config|deps|doctor|env|fmt|format|gen|generate|help|i|install|link|list|lock|ls|outdated|prune|set|settings|shell|sync|tasks?|trust|uninstall|up|upgrade|use|version|where|which)$/;
/** In each list, a later one overrules an earlier. */
const MISE_CONFIGS = `.config/mise/config.toml .config/mise.toml .mise/config.toml mise/config.toml
  .mise.toml mise.toml .mise.local.toml mise.local.toml`.split(/\s+/);
const MISE_TASK_FOLDERS = [
  ".config/mise/tasks",
  ".mise/tasks",
  "mise/tasks",
  ".mise-tasks",
  "mise-tasks",
];

const readToml = scriptReader(parseToml);
/** A script's `#MISE` lines are TOML. */
const readTaskHeader = scriptReader((text) => {
  const lines = text.match(/(?<=^(#|\/\/) ?(MISE|\[MISE\]|mise) ).*/gm) ?? [];
  return attempt(() => parseToml(lines.join("\n"))) ?? {};
});

interface MiseTask {
  name: string;
  /** The folder of the project that defines it. */
  root: string;
  fields: Record<string, unknown>;
}

interface MiseProject {
  tasks: Map<string, MiseTask>;
  env: Record<string, unknown>;
  vars: Record<string, unknown>;
  startedIn: string;
}

/** True if it runs no task. */
export function mise({ args, input, shell }: Call): true | undefined {
  const own = parseArguments(args, MISE_VALUED, true);
  const [verb = "", ...rest] = own.operands.slice(
    /^tasks? r(un)?\b/.test(own.operands.join(" ")) ? 1 : 0,
  );
  const isRun = /^(run|r|watch|w)$/.test(verb);
  const isExec = verb === "exec" || verb === "x";
  const inner = parseArguments(
    isRun || isExec ? rest : own.operands,
    `${MISE_VALUED}${isExec ? " -c --command" : ""}`,
    !isExec,
  );
  const values = (names: string) => [...own.values(names), ...inner.values(names)];
  for (const folder of values("-C --cd")) shell.run(["cd", folder]);
  shell.loadUnseenVariables();
  if (isExec) {
    for (const text of values("-c --command")) shell.script(text, input);
    shell.run(splitAtDashes(rest)[1], input);
    return true;
  }
  if ([own, inner].some(({ has }) => has("-n --dry-run -h --help"))) return true;
  if (!isRun && (!verb || MISE_COMMANDS.test(verb))) return;

  const profiles = values("-E --env")[0] ?? inEnvironment("MISE_ENV", shell);
  const project = miseProject(shell.cwd, profiles?.split(",") ?? [], shell);
  for (const line of inner.operands.join("\0").split("\0:::\0")) {
    const [name, ...given] = line.split("\0").filter((word) => word !== "--");
    runMiseTasks(name || "default", given, project, shell);
  }
}

function miseProject(startedIn: string, profiles: string[], shell: ShellState): MiseProject {
  const project: MiseProject = { tasks: new Map(), env: {}, vars: {}, startedIn };
  const names = [
    ...MISE_CONFIGS,
    ...profiles.flatMap((one) => [`.mise.${one}.toml`, `mise.${one}.toml`]),
  ];
  for (const root of foldersUpFrom(startedIn).reverse()) {
    const configs = names.map((name) => readToml(child(root, name), shell) ?? {});
    const settings = Object.assign({}, ...configs.map((config) => config.task_config));
    const add = (name: string, task: unknown) => {
      const fields = isRecord(task) ? task : { run: task };
      // A table with no `run` only adds to the script of its name.
      const script = fields.run ? {} : project.tasks.get(name)?.fields;
      project.tasks.set(name, { name, root, fields: { dir: settings.dir, ...script, ...fields } });
    };
    const addAll = (tasks: unknown) =>
      Object.entries(asRecord(tasks)).map(([name, task]) => add(name, task));
    for (const place of settings.includes ? strings(settings.includes) : MISE_TASK_FOLDERS) {
      const folder = resolve(root, place);
      if (place.endsWith(".toml")) addAll(readToml(folder, shell));
      for (const [file, entry] of walk([folder]).found) {
        if (entry.isDirectory()) continue;
        const name = file.slice(folder.length + 1).replace(/(\/_default)?(\.\w+)?$/, "");
        add(name.replaceAll("/", ":"), { ...readTaskHeader(file, shell), file });
      }
    }
    for (const { tasks, env, vars } of configs) {
      addAll(tasks);
      Object.assign(project.env, asRecord(env));
      Object.assign(project.vars, asRecord(vars));
    }
  }
  return project;
}

function runMiseTasks(
  pattern: string,
  args: string[],
  project: MiseProject,
  shell: ShellState,
): void {
  // In a monorepo, `//apps/api:test` is a task of that folder.
  const [, folder, name = ""] = /^(?:\/\/([^:]*))?:?(.*)/s.exec(pattern) ?? [];
  const own =
    folder === undefined ? project : miseProject(resolve(shell.place.cwd, folder), [], shell);
  const matches = taskMatcher(name);
  for (const task of own.tasks.values()) {
    const names = [task.name, ...asTexts(task.fields.alias)];
    if (
      names.some((one) => matches(one) || matches(one.replace(/\.sh$/, "")) || `${one}.sh` === name)
    )
      runMiseTask(task, args, own, shell);
  }
}

function runMiseTask(
  { name, root, fields }: MiseTask,
  args: string[],
  project: MiseProject,
  outer: ShellState,
): void {
  inScript({ name, folder: root, given: args.join("\0") }, outer, (shell) => {
    const vars = { ...project.vars, ...asRecord(fields.vars) };
    let takesArguments = !!fields.usage;
    const fill = (text: unknown): string =>
      `${text}`.replace(/\{%.*?%\}|\{\{-?\s*(.*?)\s*-?\}\}/gs, (_, inside?: string) => {
        if (inside === undefined) return "";
        const [, kind, key = ""] = /^(vars|env)\.(\w+)$/.exec(inside) ?? [];
        if (kind === "env") return inEnvironment(key, shell) ?? UNKNOWN;
        if (kind) return typeof vars[key] === "string" ? fill(vars[key]) : UNKNOWN;
        takesArguments ||= /^(arg|option|flag)\(/.test(inside);
        if (inside === "cwd") return project.startedIn;
        return inside === "config_root" ? root : UNKNOWN;
      });
    for (const key of ["MISE_PROJECT_ROOT", "MISE_CONFIG_ROOT"]) shell.variables.set(key, [root]);
    shell.variables.set("MISE_ORIGINAL_CWD", [project.startedIn]);
    for (const [key, value] of Object.entries({ ...project.env, ...asRecord(fields.env) }))
      shell.variables.set(key, [typeof value === "string" ? fill(value) : UNKNOWN]);

    const runOthers = (other: unknown) => {
      const { task = other, tasks = [task], args: more } = asRecord(other);
      for (const line of [tasks].flat()) {
        const words = [line].flat().flatMap((one) => fill(one).split(/\s+/));
        const [first = "", ...given] = words.filter((word) => !/^[A-Z_]+=/.test(word));
        runMiseTasks(first, [...given, ...strings(more).map(fill)], project, shell);
      }
    };
    [fields.depends ?? [], fields.depends_post ?? []].flat().forEach(runOthers);
    shell.cwd = resolve(root, fill(fields.dir ?? "."));
    shell.options.add("errexit");
    if (typeof fields.file === "string") shell.run([resolve(root, fill(fields.file)), ...args]);
    const steps = [(process.platform === "win32" && fields.run_windows) || fields.run || []].flat();
    for (const [at, step] of steps.entries()) {
      if (typeof step !== "string") runOthers(step);
      else {
        const text = fill(step).trim();
        const given = at === steps.length - 1 && !takesArguments ? args : [];
        followMiseScript(text, fields.shell, given, shell);
      }
    }
  });
}

function followMiseScript(text: string, program: unknown, args: string[], shell: ShellState): void {
  const hasShebang = text.startsWith("#!");
  const isShell = SHELL_SHEBANG.test(hasShebang ? text : `#! ${program ?? "sh"}`);
  if (!isShell) followCode(text, shell);
  else
    shell.subshell(() => {
      if (hasShebang) shell.variables.set("ARGV", args);
      return shell.script(hasShebang ? text : [text, ...args.map(asShellWord)].join(" "));
    });
}
