// The scripts of package.json, and the programs that run them.

import { type Arguments, parseArguments, splitAtDashes } from "../../shared/arguments.ts";
import { attempt } from "../../shared/disk.ts";
import { globRegExp } from "../rules/glob.ts";
import { type Call, type Program, programsOf } from "../shell/call.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { asShellWord, inScript, taskMatcher } from "./named-scripts.ts";
import { nearestPackage, nearestWorkspace, type Package, workspacePackages } from "./packages.ts";

interface Manager {
  /** Options that choose a folder, some packages, or all of them. */
  folder: string;
  filter: string;
  all: string;
  /** Other options that take a value. */
  valued: string;
  /** Its own commands. Any other word is a script or a program. Absent: no word is. */
  own?: RegExp;
}

const SHARED_COMMANDS =
  "add|audit|bin|cache|config|create|dedupe|dlx|exec|help|info|init|licenses|link|list|login|logout|outdated|pack|patch|patch-commit|publish|rebuild|remove|unlink|up|upgrade|version|why";
const ownCommands = (more: string) => new RegExp(`^(${SHARED_COMMANDS}|${more})$`);

const MANAGERS: Record<string, Manager> = {
  npm: {
    folder: "-C --prefix",
    filter: "-w --workspace",
    all: "--workspaces --ws",
    valued: "--loglevel --registry --script-shell --userconfig --cache --omit",
  },
  pnpm: {
    folder: "-C --dir --prefix",
    filter: "-F --filter --filter-prod",
    all: "-r --recursive",
    valued: "--loglevel --reporter --workspace-concurrency --resume-from",
    own: ownCommands("deploy|env|fetch|import|ln|ls|prune|rm|root|setup|store|un|uninstall|update"),
  },
  yarn: {
    folder: "--cwd",
    filter: "--include --from",
    all: "--workspaces",
    valued: "-j --jobs --exclude --mutex",
    own: ownCommands("check|global|import|npm|plugin|set|workspaces"),
  },
  bun: {
    folder: "--cwd",
    filter: "-F --filter",
    all: "--workspaces",
    valued: "-e --eval -p --print -r --preload --env-file",
    own: ownCommands("a|build|pm|repl|rm|test|update|x"),
  },
};

const RUN_VERB = /^(run|run-script|rum|urn)$/;
const INSTALL_VERB = /^(i|install|ci)$/;
const NPM_SHORT_FORMS = /^(test|start|stop|restart)$/;

/** Each gives true if it has followed the whole call as that of another program. */
export const PACKAGE_RUNNERS: Record<string, Program> = {
  ...programsOf(MANAGERS, manage),
  corepack: ({ args, input, shell }) => {
    if (Object.hasOwn(MANAGERS, args[0] ?? "")) shell.run(args, input);
  },
  node: ({ args, shell }) => {
    const { values, operands } = parseArguments(args, "--run", true);
    const [name] = values("--run");
    const found = name && nearestPackage(shell);
    if (found) runPackageScript(found, name, operands, shell);
  },
  "npm-run-all npm-run-all2 run-s run-p": ({ args, shell }) => {
    const [own] = splitAtDashes(args);
    for (const task of parseArguments(own, "--max-parallel --npm-path").operands) {
      const [pattern = "", ...rest] = task.split(/\s+/).filter((word) => word !== "--");
      runMatching(taskMatcher(pattern), rest, shell);
    }
  },
  "concurrently conc": ({ args, shell }) => {
    const valued = "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes";
    for (const command of parseArguments(args, valued).operands) {
      const [, pattern, rest = ""] = /^(?:npm|pnpm|yarn|bun|node):(\S+)(.*)/s.exec(command) ?? [];
      if (!pattern) shell.subshell(() => shell.script(command));
      else {
        const [, glob = "", omitted] = /^(.*?)(?:\(!(.*)\))?$/.exec(pattern) ?? [];
        const matches = (name: string) =>
          globRegExp(glob).test(name) && !(omitted && name.includes(omitted));
        runMatching(matches, rest.match(/\S+/g)?.filter((word) => word !== "--") ?? [], shell);
      }
    }
  },
  "turbo lerna": ({ name, args, shell }) => {
    const { operands, has, values } = parseArguments(args, "-F --filter --scope --concurrency");
    if (has("--dry --dry-run") || (name === "lerna" && operands[0] !== "run")) return;
    for (const one of workspacePackages(values("-F --filter --scope"), shell)) {
      for (const task of operands) runWithHooks(one, task, [], shell);
    }
  },
};

function manage(manager: Manager, call: Call): boolean {
  const { input, shell } = call;
  const { options, words, isRun } = readManagerLine(manager, call);
  if (options.has("-h --help -v --version")) return false;
  for (const folder of options.values(manager.folder)) shell.run(["cd", folder]);
  const [name = call.name === "yarn" && !isRun ? "install" : "", ...args] = words;
  const installs = !isRun && INSTALL_VERB.test(name);
  const isOwn = manager.own ? manager.own.test(name) : !NPM_SHORT_FORMS.test(name);
  if (!name || (isOwn && !isRun && !installs && name !== "exec")) return false;

  const packages = chosenPackages(manager, options, call);
  const runInEach = (argv: string[], folders: string[]) => {
    for (const folder of folders) {
      shell.cwd = folder;
      shell.run(argv, input);
    }
    return folders.length > 0;
  };
  const isElsewhere = options.has(`${manager.filter} ${manager.all} --workspace-root`);
  const folders = packages.map(({ folder }) => folder);
  if (name === "exec" && !isRun) return isElsewhere && runInEach(["npx", ...args], folders);

  const run = options.has("--ignore-scripts") ? runPackageScript : runWithHooks;
  if (installs) {
    if (args.some((arg) => arg[0] !== "-") || call.args.includes("--ignore-scripts")) return false;
    for (const one of packages) {
      for (const hook of ["preinstall", "install", "postinstall", "prepare"])
        runPackageScript(one, hook, [], shell);
    }
    return false;
  }
  const named = packages.flatMap((one) => scriptsNamed(name, one).map((key) => ({ one, key })));
  for (const { one, key } of named) run(one, key, args, shell);
  const mayBeProgram = call.name !== "npm" && !(call.name === "pnpm" && isRun);
  const isFile = call.name === "bun" && /[./]/.test(name);
  if (named.length > 0 || !mayBeProgram || isFile || NPM_SHORT_FORMS.test(name)) return false;
  return runInEach(words, isElsewhere && folders.length > 0 ? folders : [shell.cwd]);
}

/** Parts the manager's own options from the script's name and its arguments. */
function readManagerLine({ folder, filter, valued }: Manager, { name, args }: Call) {
  const takesValue = `${folder} ${filter} ${valued}`;
  const own: string[] = [];
  let words = args.map((arg) => (arg === "-ws" ? "--ws" : arg));
  const takeOptions = () => {
    // npm takes its options from anywhere before `--`. The others stop at the script's name.
    const { operands } = parseArguments(words, takesValue, name !== "npm");
    own.push(...(name === "npm" ? words : words.slice(0, words.length - operands.length)));
    words = operands;
  };
  const takeVerb = (count: number, ...asOptions: string[]) => {
    own.push(...asOptions);
    words = words.slice(count);
    if (name !== "npm") takeOptions();
  };
  takeOptions();
  if (name === "yarn" && words[0] === "workspace") takeVerb(2, "--include", words[1] ?? "");
  if (name === "yarn" && words[0] === "workspaces" && /^(foreach|run)$/.test(words[1] ?? ""))
    takeVerb(words[1] === "foreach" ? 2 : 1, "--workspaces");
  if (name === "pnpm" && words[0] === "recursive") takeVerb(1, "--recursive");
  const isRun = RUN_VERB.test(words[0] ?? "");
  if (isRun) takeVerb(1);
  if (!isRun && /^(t|tst)$/.test(words[0] ?? "")) words[0] = "test";
  if (name !== "npm" && words[1] === "--") words.splice(1, 1);
  if (name === "pnpm" && own.includes("-w")) own.unshift("--workspace-root");
  return { options: parseArguments(own, takesValue), words, isRun };
}

function chosenPackages({ filter, all }: Manager, options: Arguments, { shell }: Call): Package[] {
  if (options.has("--workspace-root")) shell.cwd = nearestWorkspace(shell)?.folder ?? shell.cwd;
  const isSeveral = options.has(`${filter} ${all}`) && nearestWorkspace(shell);
  const several = isSeveral ? workspacePackages(options.values(filter), shell) : [];
  const alsoNearest = !isSeveral || options.has("--include-workspace-root");
  const nearest = alsoNearest ? nearestPackage(shell) : undefined;
  return nearest ? [nearest, ...several] : several;
}

/** pnpm also takes a regular expression between slashes. */
function scriptsNamed(name: string, { scripts }: Package): string[] {
  if (scripts.has(name)) return [name];
  const regex = /^\/.+\/$/.test(name) && attempt(() => new RegExp(name.slice(1, -1)));
  return regex ? [...scripts.keys()].filter((key) => regex.test(key)) : [];
}

function runMatching(matches: (name: string) => boolean, args: string[], shell: ShellState): void {
  const found = nearestPackage(shell);
  if (!found) return;
  for (const name of found.scripts.keys())
    if (matches(name)) runWithHooks(found, name, args, shell);
}

function runWithHooks(found: Package, name: string, args: string[], shell: ShellState): void {
  if (!found.scripts.has(name)) return;
  runPackageScript(found, `pre${name}`, [], shell);
  runPackageScript(found, name, args, shell);
  runPackageScript(found, `post${name}`, [], shell);
}

function runPackageScript(found: Package, name: string, args: string[], outer: ShellState): void {
  const text = found.scripts.get(name);
  if (text === undefined) return;
  const given = [text, ...args.map(asShellWord)].join(" ");
  inScript({ name, folder: found.folder, given }, outer, (shell) => {
    shell.variables.set("npm_execpath", ["npm"]);
    shell.variables.set("npm_lifecycle_event", [name]);
    shell.variables.set("INIT_CWD", [outer.cwd]);
    shell.script(given);
  });
}
