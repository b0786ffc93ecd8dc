// Programs that run another command. The guard follows that command as if it stood alone.

import { parseArguments } from "../../shared/arguments.ts";
import { listedName, noteHarms } from "../harms/harms.ts";
import { UNKNOWN } from "../rules/activity.ts";
import { followOnDisk } from "../scripts/shell-scripts.ts";
import { type Call, type Program, programsOf } from "./call.ts";
import { otherProgram } from "./other.ts";
import type { ShellState } from "./shell-state.ts";

interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** It is a wrapper only when one of these words comes first, as in `uv run`. */
  verbs?: string;
  /** How many operands of its own come before the command. */
  skip?: number;
  /** Options whose value is shell text, or the folder to run in. */
  script?: string;
  folder?: string;
}

const WRAPPERS: Record<string, Wrapper> = {
  "sudo doas": { valued: "-u -g -h -p -U --user", folder: "-D --chdir" },
  "env cross-env": { valued: "-u --unset", script: "-S --split-string", folder: "-C --chdir" },
  "nohup setsid busybox shx unbuffer chronic caffeinate xvfb-run": {},
  "exec nice ionice stdbuf time strace": { valued: "-a -n -c -o -e -f" },
  "timeout gtimeout taskset": { valued: "-s -k --signal --kill-after", skip: 1 },
  "flock su": { valued: "-w", skip: 1, script: "-c --command" },
  dotenv: { valued: "-e -f" },
  "npx bunx pnpx uvx": { valued: "-p --package --from --with --python", script: "-c --call" },
  uv: {
    verbs: "run",
    valued: "--with --python -p --env-file --extra --group --package --project",
    folder: "--directory",
  },
  "poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi": {
    verbs: "run",
    valued: "-n --name -p -e",
  },
  "npm pnpm yarn bundle": {
    verbs: "exec dlx x",
    valued: "-p --package -w --workspace -F --filter",
    folder: "-C --dir --cwd --prefix",
    script: "-c --call",
  },
  direnv: { verbs: "exec", skip: 1 },
};

const LOADS_VARIABLES = /^(dotenv|direnv|pipenv|conda|mamba|micromamba|pixi)$/;

/** Worth following inside a container, where the project's folder is often mounted. */
const IN_CONTAINER =
  /^(.*\/)?((ba|z)?sh|rm|psql|mysql|mariadb|sqlite3|dropdb|redis-cli|mongosh|python3?|node)$/;

export const RUNNERS: Record<string, Program> = {
  ...programsOf(WRAPPERS, wrap),
  "sh bash zsh dash ksh ash fish": newShell,
  "command builtin": ({ args, input, shell }) => {
    const { operands, has } = parseArguments(args, "", true);
    return has("-v -V") ? operands.join("\n") : shell.run(operands, input);
  },
  eval: ({ args, input, shell }) => {
    shell.loadUnseenVariables();
    return shell.script(args.join(" "), input);
  },
  trap: ({ args: [text = ""], shell }) => shell.traps.push(text),
  watch: ({ args, shell }) =>
    shell.script(parseArguments(args, "-n --interval", true).operands.join(" ")),
  "source .": ({ args, shell }) => scriptFile(args, true, shell),
  "xargs parallel": xargs,
  "fd fdfind": fd,
  ssh: ({ args, input, shell }) => {
    const valued = "-i -p -o -l -F -J -L -R -D";
    const [host, ...rest] = parseArguments(args, valued, true).operands;
    const command = parseArguments(rest, valued, true).operands;
    shell.activity.opaque = true;
    return shell.subshell(() => {
      shell.cwd = "/on-another-machine";
      shell.variables.set("SSH_HOST", [host ?? ""]);
      shell.script(command.join(" ") || (input ?? ""), input);
      return UNKNOWN;
    });
  },
  "docker podman docker-compose kubectl": (call) => {
    const { args, input, shell } = call;
    const verb = args.findIndex((arg) => arg === "exec" || arg === "run");
    const start = args.findIndex((arg, at) => verb >= 0 && at > verb + 1 && IN_CONTAINER.test(arg));
    if (start >= 0) shell.subshell(() => shell.run(args.slice(start), input));
    return otherProgram({ ...call, args: start < 0 ? args : args.slice(0, start) });
  },
};

function wrap(
  { valued = "", verbs, skip = 0, script = "", folder = "" }: Wrapper,
  call: Call,
): unknown {
  const { shell, input } = call;
  const options = `${valued} ${script} ${folder}`;
  const own = parseArguments(call.args, options, true);
  if (verbs && !verbs.split(" ").includes(own.operands[0] ?? "")) return otherProgram(call);
  const inner = parseArguments(own.operands.slice(verbs ? 1 : skip), options, true);
  const command = inner.operands.slice(verbs ? skip : 0);
  const values = (names: string) => [...own.values(names), ...inner.values(names)];
  return shell.subshell(() => {
    if (LOADS_VARIABLES.test(call.name)) shell.loadUnseenVariables();
    for (const target of values(folder)) shell.run(["cd", target]);
    while (/^\w+=/.test(command[0] ?? "")) {
      const [name = "", value = ""] = command.shift()?.split(/=(.*)/s) ?? [];
      shell.variables.set(name, [value]);
    }
    const [text] = values(script);
    return text === undefined ? shell.run(command, input) : shell.script(text, input);
  });
}

function newShell({ args, input, shell }: Call): string {
  const { operands, has } = parseArguments(args, "-o -O", true);
  const [first, ...rest] = operands;
  if (has("-n --version")) return "";
  return shell.subshell(() => {
    shell.variables.set("ARGV", has("-c") ? rest.slice(1) : rest);
    if (has("-c") && rest[0] !== undefined) shell.variables.set("0", [rest[0]]);
    if (has("-c")) return shell.script(first ?? "", input);
    return first === undefined || first === "-" || has("-s")
      ? shell.script(input ?? "")
      : scriptFile(operands, false, shell);
  });
}

/** One that this same command wrote gets none of the leeway of the project's scripts. */
function scriptFile([file = "", ...args]: string[], isSourced: boolean, shell: ShellState): string {
  shell.touch("read", [file]);
  shell.activity.opaque = true;
  const text = shell.textOf(file);
  if (text !== undefined) return shell.script(text);
  if (followOnDisk(file, args, isSourced ? "sourced" : "given to a shell", shell)) return UNKNOWN;
  if (isSourced) shell.loadUnseenVariables();
  // As in `sh gradlew publish`.
  else noteHarms({ name: listedName(file), args, input: undefined, shell });
  return UNKNOWN;
}

function xargs({ name, args, input = UNKNOWN, shell }: Call): string {
  const { operands, has, values } = parseArguments(
    args,
    "-I -J -R -S -n -P -L -d -a -s -E -j --max-args --max-procs",
    true,
  );
  const listed = operands.includes(":::")
    ? operands.splice(operands.indexOf(":::")).slice(1)
    : undefined;
  const mark =
    values("-I -J")[0] ?? (operands.some((word) => word.includes("{}")) ? "{}" : undefined);
  shell.touch("read", values("-a --arg-file"));
  const text = has("-a --arg-file") ? UNKNOWN : input;
  const items = listed ?? text.split(mark || has("-0 --null -d") ? "\n" : /\s+/).filter(Boolean);
  // With no command, parallel takes each item for one.
  if (name === "parallel" && operands.length === 0)
    return (listed ?? text.split("\n"))
      .map((line) => shell.subshell(() => shell.script(line)))
      .join("");
  const command = operands.length > 0 ? operands : ["echo"];
  const run = (argv: string[]) =>
    shell.subshell(() => (name === "parallel" ? shell.script(argv.join(" ")) : shell.run(argv)));
  if (!mark) return run([...command, ...items]);
  // BSD's -J puts all the items in the place of its mark.
  if (has("-J"))
    return run(
      command.flatMap((word) =>
        word === mark ? items.flatMap((item) => item.split(/\s+/)) : word,
      ),
    );
  const each = items.length > 0 ? items : [""];
  return each.map((item) => run(command.map((word) => word.replaceAll(mark, () => item)))).join("");
}

/** `fd` is put in the terms of `find`. */
function fd({ args, shell }: Call): string {
  const at = args.findIndex((arg) => /^(-x|-X|--exec|--exec-batch)$/.test(arg));
  const command = at < 0 ? [] : args.slice(at + 1);
  const { operands, has, values } = parseArguments(
    at < 0 ? args : args.slice(0, at),
    "-e --extension -t --type -d -E",
  );
  const [pattern = "", ...folders] = operands;
  const tests = [
    has("-g --glob")
      ? ["-name", pattern]
      : /^[\w-]*$/.test(pattern)
        ? ["-iname", `*${pattern}*`]
        : ["-iregex", `.*/[^/]*${pattern}[^/]*`.replace("[^/]*^", "")],
    values("-e --extension").length === 1 ? ["-name", `*.${values("-e --extension")}`] : [],
    has("-H --hidden -u") ? [] : ["!", "-path", "*/.*"],
    at < 0 ? [] : ["-exec", ...command, ...(command.includes("{}") ? [] : ["{}"]), ";"],
  ];
  return shell.run(["find", ...folders, ...tests.flat()]);
}
