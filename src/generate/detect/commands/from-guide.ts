// Which of the commands in a guide does which job.
import type { Given } from "../guide/commands.ts";
import type { Part } from "../parts.ts";
import type { ProjectFiles } from "../project-files.ts";
import type { Role } from "../stacks/stack.ts";
import { type Candidate, formats, isUsualName } from "./candidates.ts";
import { type Follower, UNREAD } from "./follow.ts";
import { inFolder, lineOf, stepsOf, unwrap } from "./steps.ts";
import { does, doesFor, isNarrowed, needsBrowser } from "./tools.ts";

export interface Guided extends Candidate {
  /** The part that it serves. Absent: the whole project. */
  part?: Part;
}

interface Project {
  files: ProjectFiles;
  follower: Follower;
  parts: Part[];
}

const TASK_CALL =
  /^(make|just|task|mise|npm|pnpm|yarn|bun(?= run)|composer|deno(?= task)|poe)(?: run-script| run| task)? ([\w:.-]+)(.*)/;
const FOR_ANY_STACK = /^(make|just|task|mise)$/;

const PLACEHOLDER =
  /[<>[\]{}$|…]|(?<!\/)\.{3}|path\/to|\b(my|your|some)[_-]|\b(foo|example)|[_-]name\b| [A-Z_]{4,}( |$)/;
/** One test, one file or one package. */
const PICKS_SOME =
  /\S\.(py|rb|[jt]sx?|php|exs|go|rs|dart)\b|::| (test_|Test[A-Z])|\b[A-Z_]+=\S+$| (-t|-m|-w|-F|--workspace[ =]\S+|--project|--group|--testsuite)( |=|$)/;
const SPECIAL =
  /\b(single|specific|individual|particular|one|only|matching|subset|watch\w*|e2e|end.to.end|integration|system|browser|coverage|snapshots?|bench\w*|debug\w*|verbose|docs|documentation|windows|release|staged|changed|profil\w+)\b/i;

const LABELS: Record<Role, RegExp> = {
  test: /^\W*((to )?runs? )?(the )?(all |full )?(the )?(unit )?test(s| suite|ing)?\b/i,
  lint: /^\W*((to )?runs? )?(the |all )?lint(ers?|ing|s)?\b/i,
  typecheck: /^\W*((to )?runs? )?(the )?(type.?check(ing|er|s)?|check (the )?types)\b/i,
  format: /^\W*((to )?runs? )?(the |auto.?)?format(ters?|ting|s)?\b/i,
  build: /^\W*(to )?builds?( the project| all| everything)?\W*$/i,
};

/** The likeliest first. A command whose task or script is gone is passed over. */
export function fromGuide(project: Project, given: Given[], role: Role): Guided[] {
  const fits = given.flatMap((one) => {
    if (PLACEHOLDER.test(one.command)) return [];
    // A guide has "Front end" over `pnpm test`, and leaves out the `cd`.
    const folders = one.folder ? [one.folder] : ["", ...foldersMeant(one, project.parts)];
    const found = folders.map((folder) => fit(project, { ...one, folder }, role));
    return found.findLast(Boolean) ?? [];
  });
  return fits.sort((a, b) => a.rank - b.rank).map(({ rank: _, ...guided }) => guided);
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

function fit(
  { files, follower, parts }: Project,
  given: Given,
  role: Role,
): (Guided & { rank: number }) | undefined {
  const { command, folder, source, label } = given;
  const typed = stepsOf(command, folder).map(unwrap);
  const [first] = typed;
  if (!first || typed.length > 1) return undefined;
  const steps = follower.programsOf(given);
  const isLabelled = LABELS[role].test(label) && !SPECIAL.test(label);
  const rank = isLabelled ? 0 : 1;
  const doesJob = steps.some((step) => (role === "format" ? formats(step) : does(step, role)));
  const doesMore = role !== "test" && steps.some((step) => does(step, "test"));
  if (doesMore || (steps.some(needsBrowser) && !steps.some((step) => does(step, "test"))))
    return undefined;

  const [, runner = "", name = "", rest = ""] = TASK_CALL.exec(lineOf(first)) ?? [];
  const table = /^(pnpm|yarn|bun)$/.test(runner) ? "npm" : runner;
  if (follower.tasks(folder, table).some((task) => task.name === name)) {
    const isUsual = isUsualName(name, role);
    const isFit = isUsual || (isLabelled && doesJob && !SPECIAL.test(name.replace(/\W/g, " ")));
    if (!isFit || !/^( --)?( --(run|no-watch|watch(All)?=false|silent))?$/.test(rest))
      return undefined;
    const part = parts.find(
      (one) =>
        one.dir.folder === folder && (FOR_ANY_STACK.test(runner) ? folder : one.taskCalls?.[table]),
    );
    const isForAll = !folder && FOR_ANY_STACK.test(runner);
    // `test` before `test:unit` and `test:all`, whatever the guide says of each.
    const byName = name === role || name === "fmt" ? -1 : isUsual ? rank : 2;
    return part || isForAll ? { command, folder, source, part, rank: byName } : undefined;
  }

  const line = lineOf(first).replace(/^(python[\d.]* )?(\S*\/)?manage\.py /, "");
  if (
    SPECIAL.test(label.replace(/\(.*\)|\bonly use\b/gi, "")) ||
    isNarrowed(first) ||
    PICKS_SOME.test(` ${line.replace(/^\S+/, "")}`)
  )
    return undefined;
  const part = parts.find((one) =>
    steps.some((step) =>
      role === "format"
        ? step.folder === one.dir.folder && formats(step, one)
        : doesFor(step, role, one),
    ),
  );
  const script = /^(bash |sh )?((\.\/|scripts?\/|bin\/|tools\/)\S+)/.exec(command)?.[2];
  if (script && !files.has(inFolder(folder, script))) return undefined;
  if (part && !(script && steps.length > 1))
    return { command, folder, source, part, rank: rank + command.length / 1000 };

  // A program that we know nothing of, such as Bazel or a script of the team's.
  const isUnknown =
    !runner && (script || (!doesJob && !steps.some(({ words }) => words[0] === UNREAD)));
  const words = line.replace(/\.\w+\b/g, "").split(/[ /]|\brun[_-]/);
  const isNamed = words.some((word) => isUsualName(word, role));
  const isMeant = isNamed && (script ? first.words.length <= 2 : isLabelled);
  const isOwnRunner = /^(tox|nox|docker[ -]compose (run|exec))\b/.test(line) && isLabelled;
  return !folder && (isOwnRunner || (isUnknown && isMeant))
    ? { command, folder, source, rank: rank + 0.5 }
    : undefined;
}
