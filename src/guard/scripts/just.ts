// Follows the recipes that just would run.

import { parseArguments } from "../../shared/arguments.ts";
import { child, parentOf, resolve } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import type { Call } from "../shell/call.ts";
import { followCode } from "../shell/code.ts";
import type { ShellState } from "../shell/shell-state.ts";
import {
  evaluateJust,
  expandJustBody,
  type Justfile,
  type JustRecipe,
  type JustScope,
  justScope,
  parseJustfile,
} from "./justfile.ts";
import { asShellWord, inScript } from "./named-scripts.ts";
import { foldersUpFrom, inEnvironment, scriptReader } from "./script-files.ts";

const JUST_VALUED =
  "-f --justfile -d --working-directory --shell --color -E --dotenv-path --dotenv-filename";
const JUST_ONLY_SHOWS =
  "-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --groups --fmt --init -h --help -V --version";
const JUSTFILE_NAMES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const JUST_SYSTEMS: Record<string, RegExp> = { win32: /\bwindows\b/, darwin: /\b(macos|unix)\b/ };

const readJustfile = scriptReader(parseJustfile);

interface JustRun {
  justfile: Justfile;
  /** Where the justfile is, and where its recipes run. */
  home: string;
  folder: string;
  startedIn: string;
  overrides: Map<string, string>;
}

/** True if it runs no recipe. */
export function just({ args, shell }: Call): true | undefined {
  const line = [...args];
  // `--set name value` is `name=value`.
  const settings: string[] = [];
  while (line.includes("--set"))
    settings.push(line.splice(line.indexOf("--set"), 3).slice(1).join("="));
  const { operands: words, has, values } = parseArguments(line, JUST_VALUED, true);
  if (has(JUST_ONLY_SHOWS)) return true;
  while (/^[\w-]+=/.test(words[0] ?? "")) settings.push(words.shift() ?? "");
  const overrides = new Map(
    settings.map((one) => [one.replace(/=.*/s, ""), one.replace(/.*?=/s, "")]),
  );

  // As in `just api/build`.
  const [, below = "", first] = /^(.*\/)?(.+)?$/s.exec(words.shift() ?? "") ?? [];
  const places = foldersUpFrom(resolve(shell.cwd, below)).flatMap((folder) =>
    JUSTFILE_NAMES.map((name) => child(folder, name)),
  );
  const named = values("-f --justfile").map((file) => shell.path(file));
  const run = openJustfile(named.length > 0 ? named : places, overrides, shell);
  const [folder] = values("-d --working-directory");
  if (run)
    runJustWords(
      first ? [first, ...words] : words,
      folder ? { ...run, folder: shell.path(folder) } : run,
      shell,
    );
}

function openJustfile(
  places: string[],
  overrides: Map<string, string>,
  shell: ShellState,
): JustRun | undefined {
  const file = places.find((place) => readJustfile(place, shell));
  if (!file) return;
  const files = new Set([file]);
  const parts: Justfile[] = [];
  for (const one of files) {
    const part = readJustfile(one, shell);
    if (part) parts.push(part);
    for (const name of part?.imports ?? []) files.add(resolve(parentOf(one), name));
  }
  // What the importing file says overrules what it imports.
  const merged = <T>(mapOf: (part: Justfile) => Map<string, T>) =>
    new Map(parts.toReversed().flatMap((part) => [...mapOf(part)]));
  const justfile: Justfile = {
    recipes: parts.flatMap(({ recipes }) => recipes),
    aliases: merged(({ aliases }) => aliases),
    variables: merged(({ variables }) => variables),
    settings: merged(({ settings }) => settings),
    modules: merged(({ modules }) => modules),
    imports: [],
  };
  const home = parentOf(file);
  const folder = resolve(home, justfile.settings.get("working-directory")?.slice(1, -1) ?? ".");
  return { justfile, home, folder, startedIn: shell.cwd, overrides };
}

/** Each recipe takes as many of the words after it as it has parameters. */
function runJustWords(words: string[], run: JustRun, shell: ShellState): void {
  const { recipes, modules } = run.justfile;
  const usual =
    recipes.find(({ attributes }) => /[[, ]default[\],]/.test(attributes)) ?? recipes[0];
  const [first = usual?.name ?? "", ...after] = words;
  const [name = "", ...inModule] = first.split("::");
  const places = modules.get(name)?.map((file) => resolve(run.home, file));
  const module = places && openJustfile(places, run.overrides, shell);
  if (module) runJustWords([...inModule, ...after], module, shell);
  const recipe = recipeNamed(name, run.justfile);
  if (!recipe) return;
  const takesAll = recipe.parameters.some(({ takesRest }) => takesRest);
  runJustRecipe(
    recipe,
    after.splice(0, takesAll ? after.length : recipe.parameters.length),
    run,
    shell,
  );
  if (after.length > 0) runJustWords(after, run, shell);
}

function recipeNamed(word: string, { recipes, aliases }: Justfile): JustRecipe | undefined {
  const thisSystem = JUST_SYSTEMS[process.platform] ?? /\b(linux|unix)\b/;
  const runsHere = (attributes: string) =>
    !/[[, ](windows|macos|linux|unix)[\],]/.test(attributes) || thisSystem.test(attributes);
  const wanted = aliases.get(word) ?? word;
  return recipes.find(({ name, attributes }) => name === wanted && runsHere(attributes));
}

function runJustRecipe(recipe: JustRecipe, args: string[], run: JustRun, outer: ShellState): void {
  const { name, attributes, parameters, dependencies } = recipe;
  const own = /working-directory\s*[(:]\s*['"](.*?)['"]/.exec(attributes)?.[1] ?? ".";
  const folder = attributes.includes("no-cd") ? run.startedIn : resolve(run.folder, own);
  inScript(
    { name, folder, given: JSON.stringify([run.home, args, [...run.overrides]]) },
    outer,
    (shell) => {
      const values = new Map(run.overrides);
      const scope = justScope(values, run.justfile, justFunctions(run, shell));
      for (const [at, { name, fallback, takesRest }] of parameters.entries()) {
        const given = args.slice(at, takesRest ? undefined : at + 1);
        const usual =
          fallback === undefined && !takesRest ? UNKNOWN : evaluateJust(fallback ?? "", scope);
        values.set(name, given.length > 0 ? given.join(" ") : usual);
      }
      for (const [needed = "", ...given] of dependencies) {
        const found = recipeNamed(needed, run.justfile);
        if (found)
          runJustRecipe(
            found,
            given.map((one) => evaluateJust(one, scope)),
            run,
            shell,
          );
      }
      shell.variables.set("ARGV", args);
      shell.loadUnseenVariables();
      followJustBody(recipe, scope, shell);
    },
  );
}

function justFunctions(run: JustRun, shell: ShellState): JustScope["call"] {
  return (name, args) => {
    const [first = "", fallback = UNKNOWN] = args;
    if (/^env(_var(_or_default)?)?$/.test(name)) return inEnvironment(first, shell) ?? fallback;
    if (/^(justfile|source)_dir(ectory)?$/.test(name)) return run.home;
    if (/^invocation_dir(ectory)?$/.test(name)) return run.startedIn;
    if (/^home_dir(ectory)?$/.test(name)) return shell.place.home;
    if (name === "just_executable") return "just";
    if (name === "join") return args.join("/");
    return name === "quote" ? asShellWord(first) : UNKNOWN;
  };
}

function followJustBody(
  { body, attributes }: JustRecipe,
  scope: JustScope,
  shell: ShellState,
): void {
  const lines = expandJustBody(body, scope);
  const text = lines.join("\n");
  // The shell sees the variables and parameters that just exports.
  for (const [, name = ""] of text.matchAll(/\$\{?([a-z]\w*)/gi)) {
    if (scope.variable(name) !== UNKNOWN) shell.variables.set(name, [scope.variable(name)]);
  }
  const interpreter =
    /^#!.*/.exec(text)?.[0] ??
    /\bscript\b[^\]]*/.exec(attributes.replace(/(doc|group|confirm)\(.*?\)/g, ""))?.[0];
  if (interpreter === undefined) {
    for (const line of lines) shell.subshell(() => shell.script(line.replace(/^[@-]+/, "")));
  } else if (/^script$|\b(ba|z|da|k)?sh\b/.test(interpreter)) shell.script(text);
  else followCode(text, shell);
}
