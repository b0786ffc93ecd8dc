// Follows the recipes that make would run.

import { parseArguments } from "../../shared/arguments.ts";
import { attempt, resolve, stat } from "../../shared/disk.ts";
import { UNKNOWN } from "../rules/activity.ts";
import type { Call } from "../shell/call.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { expandMake, type MakeScope, patternStem } from "./make-variables.ts";
import {
  expandRecipe,
  Makefile,
  type MakeInputs,
  type MakeRule,
  type MakeStart,
  splitMakeLines,
} from "./makefile.ts";
import { inScript } from "./named-scripts.ts";
import { inEnvironment, scriptReader } from "./script-files.ts";

const MAKE_VALUED = "-C --directory -f --file --makefile -I --include-dir -o -W";
const RUNS_NO_RECIPE =
  "-n --dry-run --just-print --recon -q --question -t --touch -h --help -v --version";
const MAKEFILE_NAMES = ["GNUmakefile", "makefile", "Makefile"];
const MOST_TARGETS = 2000;
/** A project may have thousands, and their recipes only compile. */
const OBJECT_FILE = /\.(o|obj|lo|xo|class)$/;
const MOST_MAKEFILES_KEPT = 100;

const readMakeLines = scriptReader(splitMakeLines);

interface MakeRun {
  makefile: Makefile;
  /** With -B, no target is up to date. */
  always: boolean;
  /** Whether each target so far would be made anew. */
  remade: Map<string, boolean>;
}

/** True if it runs no recipe, so that even the name of its target does no harm. */
export function make({ args, shell }: Call): true | undefined {
  const { operands, has, values } = parseArguments(args, MAKE_VALUED);
  const folder = resolve(shell.cwd, ...values("-C --directory"));
  if (has(RUNS_NO_RECIPE)) return true;
  if (folder.includes(UNKNOWN)) return;
  const named = values("-f --file --makefile");
  const isThere = (name: string) => readMakeLines(resolve(folder, name), shell);
  const files = named.length > 0 ? named : [MAKEFILE_NAMES.find(isThere) ?? "Makefile"];
  if (!files.some(isThere)) return;
  // A make that another starts is given the same overrides.
  const settings = [
    ...(shell.variables.get("MAKEOVERRIDES") ?? []),
    ...operands.filter((word) => word.includes("=")),
  ];
  const overrides = Object.fromEntries(settings.map((word) => word.split(/:?=(.*)/s, 2)));
  // A number is that of `-j 4`.
  const goals = operands.filter((word) => !/=|^\d+$/.test(word));

  const start = { folder, files, goals, overrides };
  const inputs: MakeInputs = {
    lines: (file) => readMakeLines(file, shell),
    environment: (name) => inEnvironment(name, shell),
  };
  const makefile = loadMakefile(start, inputs);
  const scope = makefile.scope((_, ask) => ask(inputs));
  const chosen = attempt(() => expandMake("$(.DEFAULT_GOAL)", scope).replace(UNKNOWN, "").trim());
  const run = { makefile, always: has("-B --always-make"), remade: new Map() };
  for (const goal of goals.length > 0 ? goals : [chosen || makefile.firstTarget || ""]) {
    inScript({ name: goal, folder, given: JSON.stringify(start) }, shell, (inner) => {
      inner.variables.set("MAKEOVERRIDES", settings);
      inner.loadUnseenVariables();
      makeTarget(goal, scope, run, inner);
    });
  }
}

const loadedMakefiles = new Map<string, Makefile>();

function loadMakefile(start: MakeStart, inputs: MakeInputs): Makefile {
  const key = JSON.stringify(start);
  const last = loadedMakefiles.get(key);
  if (last?.isCurrent(inputs)) return last;
  if (loadedMakefiles.size >= MOST_MAKEFILES_KEPT) loadedMakefiles.clear();
  const makefile = new Makefile(start, inputs);
  loadedMakefiles.set(key, makefile);
  return makefile;
}

/** False if the target is up to date, so that its recipe would not run. */
function makeTarget(target: string, outer: MakeScope, run: MakeRun, shell: ShellState): boolean {
  if (OBJECT_FILE.test(target)) return true;
  const { makefile, remade } = run;
  const { start } = makefile;
  if (remade.has(target) || remade.size >= MOST_TARGETS) return remade.get(target) ?? false;
  remade.set(target, false);
  const rules = rulesFor(target, makefile);
  const scope = makefile.targetScope(target, outer);

  const changedAt = (name: string) => stat(resolve(start.folder, name))?.mtimeMs;
  const isPhony = makefile.rules
    .get(".PHONY")
    ?.some(({ prerequisites }) => prerequisites.includes(target));
  const built = isPhony || run.always ? undefined : changedAt(target);
  let isStale = built === undefined;
  for (const { prerequisites } of rules) {
    // Those after a | only have to exist.
    let counts = true;
    for (const name of prerequisites) {
      if (name === "|") counts = false;
      else if (makeTarget(name, scope, run, shell) || (changedAt(name) ?? 0) > (built ?? 0))
        isStale ||= counts;
    }
  }
  if (!isStale || rules.length === 0) return false;
  remade.set(target, true);
  for (const rule of rules) {
    if (rule.recipe.length === 0) continue;
    const follow = (inner: ShellState) => followRecipe(target, rule, scope, makefile, inner);
    if (shell.scripts?.names.at(-1) === target) follow(shell);
    else
      inScript(
        { name: target, folder: start.folder, given: JSON.stringify([start, rule.recipe]) },
        shell,
        follow,
      );
  }
  return true;
}

/** Its own rules, and if none has a recipe, the closest one with a pattern. */
function rulesFor(target: string, { rules }: Makefile): MakeRule[] {
  const own = rules.get(target) ?? [];
  if (own.some(({ recipe }) => recipe.length > 0)) return own;
  let closest: MakeRule | undefined;
  for (const [pattern, candidates] of rules) {
    const stem = pattern.includes("%") && pattern !== "%" && patternStem(pattern, target);
    const rule = stem && candidates.find(({ recipe }) => recipe.length > 0);
    if (!rule || (closest?.stem && closest.stem.length <= stem.length)) continue;
    const prerequisites = rule.prerequisites.map((name) => name.replace("%", () => stem));
    closest = { ...rule, prerequisites, stem };
  }
  return closest ? [...own, closest] : own;
}

function followRecipe(
  target: string,
  rule: MakeRule,
  outer: MakeScope,
  makefile: Makefile,
  shell: ShellState,
): void {
  const { lines, expand } = expandRecipe(target, rule, outer);
  for (const text of makefile.rules.has(".ONESHELL") ? [lines.join("\n")] : lines) {
    shell.subshell(() => {
      // The shell sees the variables that make exports.
      for (const [, name = ""] of text.matchAll(/\$\{?([A-Z]\w*)/g)) {
        const value = expand(`$(${name})`);
        if (value) shell.variables.set(name, [value]);
      }
      return shell.script(text);
    });
  }
}
