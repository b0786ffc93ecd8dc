// Which of the commands in a guide does which job.

import { Directory } from "../directory.ts";
import type { Given } from "../guide/commands.ts";
import type { Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import type { Role } from "../stacks/stack.ts";
import { type Candidate, formats, isUsualName, VAGUE_NAMES } from "./candidates.ts";
import type { Follower } from "./follow.ts";
import { inFolder, lineOf, programName, type Step, stepsOf, unwrap } from "./steps.ts";
import { TASK_FILES } from "./tasks.ts";
import { does, doesFor, isNarrowed, needsBrowser } from "./tools.ts";

export interface Guided extends Candidate {
  /** The part that it serves. Absent: the whole project. */
  part?: Part;
  /** Lower is more likely. Two ranks with the same integer part have equal support in the guide. */
  rank?: number;
}

interface Project {
  files: ProjectFiles;
  follower: Follower;
  parts: Part[];
}

const TASK_CALL =
  /^(make|just|task|mise|npm|pnpm|yarn|bun(?= run)|composer|deno(?= task)|poe)(?: run-script| run| task)? ([\w:.-]+)(.*)/;
const FOR_ANY_STACK = /^(make|just|task|mise)$/;

const MOST_WORDS_AROUND = 14;
const ALL_HOOKS = /^(pre-commit|prek) run (-a|--all-files)$/;
const ONLY_ONCE = /^( --)?( --(run|no-watch|watch(All)?=false|silent))?$/;
const SCRIPT = /^(bash |sh )?((\.\/|scripts?\/|bin\/|tools\/)\S+)/;
const FOR_PEOPLE = /(^|\/)(contributing|develop\w+|hacking|testing|readme|architecture)\.md/i;

const PLACEHOLDER =
  /[<>[\]{}$|…]|(?<!\/)\.{3}|path\/to|\b(my|your|some)[_-]|\b(foo|example)|[_-]name\b| [A-Z_]{4,}( |$)/;
/** One test, one file or one package. */
const PICKS_SOME =
  /\S\.(py|rb|[jt]sx?|php|exs|go|rs|dart)\b|::| (test_|Test[A-Z])|\b[A-Z_]+=\S+$| (-t|-m|-w|-F|--workspace[ =]\S+|--project|--group|--testsuite)( |=|$)/;
const SPECIAL =
  /\b(single|specific|individual|particular|one|only|matching|subset|watch\w*|e2e|end.to.end|integration|system|browser|coverage|snapshots?|bench\w*|debug\w*|verbose|docs|documentation|windows|release|staged|changed|profil\w+)\b/i;

const LABELS: Record<Role, RegExp> = {
  test: /^\W*((to )?runs? )?(the )?(all |full )?(the )?(unit )?(test(s| suite|ing)?|(?<=full )suite)\b/i,
  lint: /^\W*((to )?runs? )?(the |all )?lint(ers?|ing|s)?\b/i,
  typecheck:
    /^\W*((to )?runs? )?(the )?(type.?check(ing|er|s)?|check (the )?types|typescript checks?)\b/i,
  format: /^\W*((to )?runs? )?(the |auto.?)?format(ters?|ting|s)?\b/i,
  build: /^\W*(to )?builds?( the project| all| everything)?\W*($|builds the)/i,
};

/** The likeliest first. A command whose task or script is gone is passed over. */
export function fromGuide(project: Project, given: Given[], role: Role): Guided[] {
  const fits = given.flatMap((one) => {
    if (PLACEHOLDER.test(one.command)) return [];
    // A guide gives its linter with `--fix`, and the same command without it only looks.
    const command =
      role === "lint" ? one.command.replace(/(?<! --) --fix\b(?![=-])/, "") : one.command;
    // A guide has "Front end" over `pnpm test`, and leaves out the `cd`.
    const folders = one.folder ? [one.folder] : [...foldersMeant(one, project.parts), ""];
    const [found] = folders.flatMap((folder) => {
      const result = fit(project, { ...one, command, folder }, role);
      return result ? { ...result, command, folder, source: one.source } : [];
    });
    // What is written for agents comes before what is written for people.
    return found ? { ...found, rank: found.rank + (FOR_PEOPLE.test(one.source) ? 10 : 0) } : [];
  });
  return fits.sort((a, b) => a.rank - b.rank);
}

/** The folder of the one part that the words around the command name, or that alone has its kind of manifest. */
function foldersMeant({ command, label, context }: Given, parts: Part[]): string[] {
  const words = `${label} ${context}`
    .toLowerCase()
    .split(/[^\w./-]+/)
    .map((word) => word.replace(/^\.\/|[./]+$/g, ""));
  const named = parts.filter(({ dir }) => dir.folder && words.includes(dir.folder.toLowerCase()));
  const forNode = /^(npm|pnpm|yarn|bun|npx) /.test(command)
    ? parts.filter(({ stack }) => stack.name === "js")
    : [];
  const hasRoot = forNode.some(({ dir }) => !dir.folder);
  const [only, second] = named.length > 0 && !hasRoot ? named : forNode;
  return only && !second ? [only.dir.folder] : [];
}

/** A lower rank is likelier. */
type Fit = { part?: Part; rank: number } | undefined;

/** One command, with what is known of it. */
interface Call extends Given {
  typed: Step;
  /** The programs that it comes to. */
  steps: Step[];
  role: Role;
  doesJob: boolean;
  /** The guide calls it by the job's plain name. */
  isLabelled: boolean;
}

function fit(project: Project, given: Given, role: Role): Fit {
  const [typed, second] = stepsOf(given.command, given.folder).map(unwrap);
  if (!typed || second) return undefined;
  const steps = project.follower.programsOf(given);
  const runsTests = steps.some((step) => does(step, "test"));
  if (runsTests ? role !== "test" : steps.some(needsBrowser)) return undefined;

  const doesJob = steps.some((step) => (role === "format" ? formats(step) : does(step, role)));
  const isLabelled = LABELS[role].test(given.label) && !isSpecial(given.label);
  const call = { ...given, typed, steps, role, doesJob, isLabelled };
  const [, runner = "", name = "", rest = ""] = TASK_CALL.exec(lineOf(typed)) ?? [];
  if (hasTask(project, given.folder, runner, name))
    return ONLY_ONCE.test(rest) ? asTask(project, call, runner, name) : undefined;
  const args = lineOf(typed).replace(/^(python[\d.]* )?\S+/, "");
  // In CI, a toolchain such as `+nightly` marks a special job. In a guide it is the way to do it.
  const isPartial = isNarrowed({ ...typed, words: typed.words.filter((word) => word[0] !== "+") });
  if (isSpecial(given.label) || isPartial || PICKS_SOME.test(args)) return undefined;
  // A program named in the middle of a long sentence is usually a mention, and not a command to run.
  if (!isLabelled && given.label.split(" ").length > MOST_WORDS_AROUND) return undefined;
  const script = SCRIPT.exec(given.command)?.[2];
  if (
    script &&
    (/\.(ps1|bat|cmd)$/.test(script) || !project.files.has(inFolder(given.folder, script)))
  )
    return undefined;
  if (role === "format" && ALL_HOOKS.test(lineOf(typed))) return { rank: 3 };
  // A script that does many things is for the whole project, unless it is named for its tool.
  const isForTool = steps.some(({ words }) =>
    script?.endsWith(`/${programName(words[0] ?? "")}.sh`),
  );
  const known = script && steps.length > 1 && !isForTool ? undefined : asProgram(project, call);
  // Where the root has two stacks, a program that we do not know may serve either.
  const isUnclear =
    !script &&
    project.parts.filter(({ dir, share }) => !dir.folder && share > 0.1).length > 1 &&
    role !== "test";
  return known ?? (runner || given.folder || isUnclear ? undefined : asUnknown(call, !!script));
}

const isSpecial = (label: string): boolean => SPECIAL.test(label.replace(/\(.*\)/g, ""));
const tableOf = (runner: string): string => runner.replace(/^(pnpm|yarn|bun)$/, "npm");

/** Where tasks come from files that we do not read, the guide is believed. */
function hasTask(
  { files, follower }: Project,
  folder: string,
  runner: string,
  name: string,
): boolean {
  if (follower.tasks(folder, tableOf(runner)).some((task) => task.name === name)) return true;
  const dir = new Directory(files, folder);
  const names = FOR_ANY_STACK.test(runner) && TASK_FILES.get(runner)?.names;
  const text = names ? dir.text(...dir.names(names)) : "";
  return !!text && (runner === "mise" || /^(-?include|import|mod|includes:)\s/m.test(text));
}

function asTask({ parts }: Project, call: Call, runner: string, name: string): Fit {
  const { folder, role, isLabelled, doesJob } = call;
  const isUsual = isUsualName(name, role);
  const isVague = VAGUE_NAMES.includes(name) && (role === "lint" || role === "typecheck");
  if (!isUsual && !(isLabelled && (doesJob || isVague) && !SPECIAL.test(name.replace(/\W/g, " "))))
    return undefined;
  // `test` before `test:unit` and `test:all`, whatever the guide says of each.
  const rank = name === role || name === "fmt" ? -1 : isUsual ? Number(!isLabelled) : 2;
  const isForAny = FOR_ANY_STACK.test(runner);
  if (isForAny && !folder) return { rank };
  const part = parts.find(
    ({ dir, taskCalls }) => dir.folder === folder && (isForAny || taskCalls?.[tableOf(runner)]),
  );
  return part && { part, rank };
}

/** Of two alike, the shorter has fewer special options. */
function asProgram({ parts }: Project, { steps, role, command, isLabelled }: Call): Fit {
  const serves = (step: Step, part: Part) =>
    role === "format"
      ? step.folder === part.dir.folder && formats(step, part)
      : doesFor(step, role, part);
  const part = parts.find((one) => steps.some((step) => serves(step, one)));
  return part && { part, rank: Number(!isLabelled) + command.length / 1000 };
}

/** A script of the team's, or a program that we know little of, such as Bazel. Its words and the guide's must agree. */
function asUnknown({ typed, role, doesJob, isLabelled }: Call, isScript: boolean): Fit {
  const line = lineOf(typed);
  const words = line.replace(/\.\w+\b/g, "").split(/[ /]|\brun[_-]/);
  const isNamed = words.some((word) => isUsualName(word, role) || word.startsWith(`${role}:`));
  const isMeant = isScript
    ? isNamed && typed.words.length <= 2
    : isLabelled &&
      !doesJob &&
      ((isNamed && typed.words.length > 1) ||
        /^(tox|nox|docker[ -]compose (run|exec))\b/.test(line));
  return isMeant ? { rank: Number(!isLabelled) + 0.5 } : undefined;
}
