// Follows the tasks of a Taskfile that `task` would run.
import { parse } from "unbash";
import { parseArguments, splitAtDashes } from "../../shared/arguments.ts";
import { child, parentOf, resolve } from "../../shared/disk.ts";
import { asList, asRecord, isRecord, strings } from "../../shared/narrow.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { escapeRegExp } from "../rules/glob.ts";
import type { Call } from "../shell/call.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { fillTemplate, goSystem } from "./go-template.ts";
import { asShellWord, inScript } from "./named-scripts.ts";
import { foldersUpFrom, inEnvironment, scriptReader } from "./script-files.ts";

const TASK_VALUED = "-d --dir -t --taskfile -o --output -C --concurrency -I --interval --sort";
const TASK_ONLY_SHOWS =
  "-n --dry -l --list -a --list-all --summary --status -i --init -h --help --version";
const TASKFILE_NAMES = ["", ".dist"].flatMap((dist) =>
  ["yml", "yaml"].flatMap((end) => [`Taskfile${dist}.${end}`, `taskfile${dist}.${end}`]),
);
const DEEPEST_INCLUDE = 6;

const readTaskfile = scriptReader((text, { host }) => withMerged(host.parseYaml?.(text)));

type TaskVariables = Map<string, string>;

interface Taskfile {
  fields: Record<string, unknown>;
  home: string;
  /** Where its tasks run. */
  folder: string;
  variables: TaskVariables;
  /** Those that include it, outermost first. */
  parents: Taskfile[];
}

/** True if it runs no task. */
export function task({ args, shell }: Call): true | undefined {
  const [own, passedOn] = splitAtDashes(args);
  const { operands, has, values } = parseArguments(own, TASK_VALUED);
  if (has(TASK_ONLY_SHOWS)) return true;
  if (!shell.place.host.parseYaml) return;
  const [folder] = has("-g --global")
    ? [shell.place.home]
    : values("-d --dir").map((one) => shell.path(one));
  const named = values("-t --taskfile").map((one) => shell.path(one));
  const file = taskfileAt(
    named.length > 0 ? named : foldersUpFrom(resolve(folder ?? shell.cwd)),
    shell,
  );
  if (!file) return;

  const home = parentOf(file);
  const settings = operands.filter((word) => word.includes("="));
  const given: TaskVariables = new Map([
    ["ROOT_DIR", home],
    ["USER_WORKING_DIR", shell.cwd],
    ["TASK_EXE", "task"],
    ["CLI_ARGS", passedOn.map(asShellWord).join(" ")],
    ...settings.map((word) => [word.replace(/=.*/s, ""), word.replace(/.*?=/s, "")] as const),
  ]);
  const names = operands.filter((word) => !word.includes("="));
  for (const name of names.length > 0 ? names : ["default"]) {
    inScript({ name, folder: home, given: JSON.stringify([file, args]) }, shell, (inner) => {
      const root = openTaskfile(
        file,
        resolve(named.length > 0 && folder ? folder : home),
        given,
        [],
        inner,
      );
      runTask(name, new Map(), root, inner);
    });
  }
}

/** The first Taskfile among these files and folders. */
const taskfileAt = (places: string[], shell: ShellState): string | undefined =>
  places
    .flatMap((place) => [place, ...TASKFILE_NAMES.map((name) => child(place, name))])
    .find((file) => readTaskfile(file, shell));

/** A map, with what YAML's `<<` merges into it. Not every parser does that itself. */
function withMerged(value: unknown): Record<string, unknown> {
  const own = asRecord(value);
  return Object.assign({}, ...[own["<<"] ?? []].flat().map(withMerged), own);
}

function openTaskfile(
  file: string,
  folder: string,
  given: TaskVariables,
  parents: Taskfile[],
  shell: ShellState,
): Taskfile {
  const [fields, home] = [readTaskfile(file, shell) ?? {}, parentOf(file)];
  if (fields.dotenv) shell.loadUnseenVariables();
  const variables = new Map(given).set("TASKFILE_DIR", home);
  // What the command line gives overrules the first file.
  const kept = parents.length === 0 ? given : undefined;
  for (const part of [fields.env, fields.vars]) setTaskVariables(part, variables, shell, kept);
  return { fields, home, folder, variables, parents };
}

const filledIn = (text: unknown, variables: TaskVariables, shell: ShellState): string =>
  fillTemplate(
    `${text}`,
    (name) =>
      variables.get(name) ??
      inEnvironment(name, shell) ??
      (shell.knowsAllVariables ? undefined : UNKNOWN),
  );

function setTaskVariables(
  written: unknown,
  variables: TaskVariables,
  shell: ShellState,
  kept?: TaskVariables,
): TaskVariables {
  for (const [name, value] of Object.entries(withMerged(written))) {
    if (kept?.has(name)) continue;
    const { sh } = asRecord(value);
    const printed = sh ? shell.substitute(parse(filledIn(sh, variables, shell))).trim() : UNKNOWN;
    if (printed) shell.guesses.add(printed);
    const isPlain = typeof value !== "object" || value === null;
    variables.set(name, isPlain ? filledIn(value ?? "", variables, shell) : printed || UNKNOWN);
  }
  return variables;
}

function findTask(
  name: string,
  taskfile: Taskfile,
  shell: ShellState,
): { task: unknown; taskfile: Taskfile } | undefined {
  const { fields, home, folder, variables, parents } = taskfile;
  const tasks = Object.entries(asRecord(fields.tasks));
  const fits = (key: string) =>
    key.includes("*") && new RegExp(`^${key.split("*").map(escapeRegExp).join(".*")}$`).test(name);
  const own =
    tasks.find(([key, task]) => key === name || strings(asRecord(task).aliases).includes(name)) ??
    tasks.find(([key]) => fits(key));
  if (own) return { task: own[1], taskfile };

  for (const [space, entry] of parents.length < DEEPEST_INCLUDE
    ? Object.entries(asRecord(fields.includes))
    : []) {
    const include = isRecord(entry) ? entry : { taskfile: entry };
    const prefix = [space, ...strings(include.aliases)].find((one) =>
      `${name}:`.startsWith(`${one}:`),
    );
    const rest = include.flatten ? name : prefix && (name.slice(prefix.length + 1) || "default");
    const at = (text: unknown) => resolve(home, filledIn(text, variables, shell));
    const file = rest && taskfileAt([at(include.taskfile ?? include.dir)], shell);
    if (!file) continue;
    const given = setTaskVariables(include.vars, new Map(variables), shell);
    const inner = openTaskfile(
      file,
      include.dir ? at(include.dir) : folder,
      given,
      [...parents, taskfile],
      shell,
    );
    const found = findTask(rest, inner, shell);
    if (found) return found;
  }
}

function runTask(name: string, given: TaskVariables, from: Taskfile, shell: ShellState): void {
  const [root = from] = from.parents;
  const found =
    (!name.startsWith(":") && findTask(name, from, shell)) ||
    findTask(name.replace(/^:/, ""), root, shell);
  if (!found) return;
  const { taskfile } = found;
  const fields = isRecord(found.task) ? withMerged(found.task) : { cmds: [found.task].flat() };
  if (fields.dotenv) shell.loadUnseenVariables();
  const variables = new Map([...taskfile.variables, ...given, ["TASK", name], ["MATCH", UNKNOWN]]);
  setTaskVariables(fields.vars, variables, shell);
  const fill = (text: unknown) => filledIn(text, variables, shell);
  const runsHere = ({ platforms, if: condition }: Record<string, unknown>) =>
    fill(condition).trim() !== "false" &&
    (!platforms ||
      strings(platforms).some((one) => one.startsWith(goSystem()) || /^\w+\d\d$/.test(one)));
  if (!runsHere(fields)) return;
  shell.cwd = shell.path(resolve(taskfile.folder, fill(fields.dir ?? ".")));
  variables.set("TASK_DIR", shell.cwd);
  for (const env of [...taskfile.parents, taskfile, { fields }].map((one) =>
    withMerged(one.fields.env),
  )) {
    for (const [key, value] of Object.entries(env))
      if (inEnvironment(key, shell) === undefined)
        shell.variables.set(key, [isRecord(value) ? UNKNOWN : fill(value)]);
  }

  const follow = (step: Record<string, unknown>): void => {
    if (!runsHere(step)) return;
    if (step.defer) follow(isRecord(step.defer) ? step.defer : { cmd: step.defer });
    if (step.cmd) shell.subshell(() => shell.script(fill(step.cmd)));
    if (!step.task) return;
    const [other, all] = [fill(step.task), setTaskVariables(step.vars, new Map(variables), shell)];
    const passed = new Map([...all].filter(([key]) => key in withMerged(step.vars)));
    inScript(
      { name: other, folder: taskfile.folder, given: JSON.stringify([taskfile.home, ...passed]) },
      shell,
      (inner) => runTask(other, passed, taskfile, inner),
    );
  };
  const steps = [
    ...asList(fields.deps).map((one) => (isRecord(one) ? one : { task: one })),
    ...asList(fields.cmds ?? [fields.cmd]).map((one) => (isRecord(one) ? one : { cmd: one })),
  ];
  for (const step of steps.map(withMerged)) {
    const { as = "ITEM", var: listed, split } = asRecord(step.for);
    const words = variables.get(`${listed}`)?.split(typeof split === "string" ? split : /\s+/);
    for (const item of Array.isArray(step.for) ? step.for : (words ?? [UNKNOWN])) {
      variables.set(`${as}`, fill(item));
      follow(step);
    }
  }
}
